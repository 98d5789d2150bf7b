// A worker and the one analysis that it holds. Cancelling ends the worker; if the session is asked
// anything after that, a new one makes the analysis again.

/** @param {string} id */
const textOf = (id) => document.getElementById(id)?.textContent ?? "";

const script = URL.createObjectURL(new Blob([textOf("worker")], { type: "text/javascript" }));
const binary = atob(textOf("library"));
const code = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));

export class Cancelled extends Error {}

export class Session {
  /** @type {Worker | null} */
  #worker = null;
  /** The worker answers in order.
   * @type {{ resolve: (answer: any) => void, reject: (error: Error) => void }[]} */
  #waiting = [];

  /** @param {(stage: string, done: number) => void} onProgress @param {Job} [job] */
  constructor(onProgress, job) {
    this.onProgress = onProgress;
    this.job = job;
  }

  /** @template {keyof Requests} Method
   * @param {Method} method @param {Parameters<Requests[Method]>} values
   * @returns {Promise<ReturnType<Requests[Method]>>} */
  ask(method, ...values) {
    const worker = (this.#worker ??= this.#start());
    worker.postMessage([method, ...values]);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** @param {Error} [cause] for those who are waiting */
  stop(cause = new Cancelled()) {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = null;
    this.#waiting.splice(0).forEach(({ reject }) => reject(cause));
  }

  #start() {
    const worker = new Worker(script);
    worker.onmessage = ({ data }) => this.#receive(data);
    worker.onerror = () => this.stop(new Error("this browser could not start astray"));
    worker.postMessage(code);
    if (this.job) {
      worker.postMessage(["analyse", this.job]);
      this.#waiting.push({ resolve: () => {}, reject: () => {} });
    }
    return worker;
  }

  /** A failure may have cut a call short, so the worker is not used again. @param {Reply} reply */
  #receive(reply) {
    if ("progress" in reply) this.onProgress(...reply.progress);
    else if ("failure" in reply) this.stop(new Error(reply.failure));
    else this.#waiting.shift()?.resolve(reply.answer);
  }
}
