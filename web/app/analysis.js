// One job, and what can be asked about it afterwards.
import { Session } from "./session.js";

export class Analysis {
  /** @type {Session | null} */
  #session = null;
  #hasReadings = true;
  #writing = Promise.resolve(new Blob());

  /** @param {Job} job @param {(stage: string, done: number) => void} onProgress */
  constructor(job, onProgress) {
    this.job = job;
    this.onProgress = onProgress;
  }

  /** The job is run first, or again if a cancelled request took its result with it. */
  async #finished() {
    if (this.#session && !this.#session.isStopped) return this.#session;
    const session = (this.#session = new Session(this.onProgress));
    await session.ask("analyse", this.job).catch((error) => {
      session.stop();
      throw error;
    });
    return session;
  }

  /** @param {string} output */
  write(output) {
    return (this.#writing = this.#finished().then((session) => session.ask("write", output)));
  }

  /** @param {number} first @param {number} last */
  async period(first, last) {
    return (await this.#finished()).ask("period", first, last);
  }

  /** Nobody waits for these, so they start no job, and are given up at the first failure.
   * @param {number} column @param {number} first @param {number} count */
  async readings(column, first, count) {
    if (!this.#hasReadings || !this.#session || this.#session.isStopped) return null;
    return this.#session.ask("readings", column, first, count).catch((error) => {
      this.#hasReadings = Boolean(this.#session?.isStopped);
      throw error;
    });
  }

  /** An idle one keeps its result. */
  cancel() {
    if (this.#session?.isBusy) this.#session.stop();
  }

  /** Closes it once whatever it is saving is whole. */
  retire() {
    Promise.allSettled([this.#writing]).then(() => this.close());
  }

  close() {
    this.#session?.stop();
  }
}
