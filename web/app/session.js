// A worker, and the one analysis that it may hold. The only way to cancel its work is to end it.

/** @param {string} id */
const textOf = (id) => document.getElementById(id)?.textContent ?? "";

const script = URL.createObjectURL(new Blob([textOf("worker")], { type: "text/javascript" }));
const binary = atob(textOf("library"));
const code = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));

export class Cancelled extends Error {}

export class Session {
  isStopped = false;
  #worker = new Worker(script);
  /** The worker answers in order.
   * @type {{ resolve: (answer: any) => void, reject: (error: Error) => void }[]} */
  #waiting = [];

  /** @param {(stage: string, done: number) => void} onProgress */
  constructor(onProgress) {
    this.#worker.onmessage = ({ data }) =>
      "progress" in data ? onProgress(data.progress[0], data.progress[1]) : this.#receive(data);
    this.#worker.onerror = () => this.stop(new Error("this browser could not start astray"));
    this.#worker.postMessage(code);
  }

  get isBusy() {
    return this.#waiting.length > 0;
  }

  /** @template {keyof Requests} Method
   * @param {Method} method @param {Parameters<Requests[Method]>} values
   * @returns {Promise<ReturnType<Requests[Method]>>} */
  ask(method, ...values) {
    if (this.isStopped) return Promise.reject(new Cancelled());
    this.#worker.postMessage([method, ...values]);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** @param {Error} [cause] for those who are waiting */
  stop(cause = new Cancelled()) {
    this.isStopped = true;
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.#waiting.splice(0).forEach(({ reject }) => reject(cause));
  }

  /** @param {Reply} reply */
  #receive(reply) {
    if ("answer" in reply) this.#waiting.shift()?.resolve(reply.answer);
    else if (reply.isFatal) this.stop(new Error(reply.failure));
    else this.#waiting.shift()?.reject(new Error(reply.failure));
  }
}
