// Runs the library away from the page, which so never freezes. The first message is its code.
import { Library, Refusal } from "./library.js";

/** @param {Reply | { progress: [string, number] }} reply */
const send = (reply) => postMessage(reply);

/** @type {Promise<Library> | undefined} */
let loading;

addEventListener("message", async ({ data }) => {
  if (!loading) return void (loading = Library.load(data, (...progress) => send({ progress })));
  try {
    const [library, [method, ...values]] = [await loading, data];
    send({ answer: Reflect.get(library, method).apply(library, values) });
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    const isTrap = error instanceof WebAssembly.RuntimeError;
    const failure = isTrap ? `astray stopped because of a fault of its own (${message})` : message;
    send({ failure, isFatal: !(error instanceof Refusal) });
  }
});
