// The calls of app/front.c, for the worker.
import { fileImports, storedBlob } from "./files.js";
import { Memory } from "./memory.js";

const PROGRESS_MS = 80;
/** Output goes to the browser in pieces of this size, so that a cleaned table is never held whole. */
const PIECE_BYTES = 16 << 20;
const NO_ROOM = "the browser has no room for so large a file; the command has no such limit";
/** At each end of a period, so many rows are searched for a time. */
const END_ROWS = 1000;

/** The few calls that the C library makes of the system. @param {Memory} memory */
function systemImports(memory) {
  const NOT_SUPPORTED = 52;
  /** @type {Record<string, (...numbers: number[]) => void>} */
  const calls = {
    clock_time_get: (_clock, _precision, time) =>
      memory.view(time).setBigUint64(0, BigInt(Math.round(1e6 * performance.now())), true),
    environ_sizes_get: (...counts) => counts.forEach((count) => memory.bytes(count, 4).fill(0)),
    random_get: (address, size) => void crypto.getRandomValues(memory.bytes(address, size)),
  };
  // Standard input and output are linked in, but never used.
  return new Proxy(calls, { get: (_, name) => calls[String(name)] ?? (() => NOT_SUPPORTED) });
}

/** The library said no, and can still be used. */
export class Refusal extends Error {}

export class Library {
  #memory = new Memory();
  /** @type {Record<string, Function>} */
  #front = {};
  /** @type {File[]} */
  #files = [];
  /** @type {Job["settings"]} */
  #settings = [];
  /** @type {OptionEntry[]} */
  #listed = [];
  /** @type {Blob[]} */
  #pieces = [];
  /** @type {Uint8Array<ArrayBuffer>[]} */
  #unstored = [];
  #unstoredBytes = 0;

  /** @param {Uint8Array<ArrayBuffer>} code @param {(stage: string, done: number) => void} tell */
  static async load(code, tell) {
    const library = new Library();
    const { instance } = await WebAssembly.instantiate(code, {
      wasi_snapshot_preview1: systemImports(library.#memory),
      files: fileImports(library.#files, library.#memory),
      page: library.#pageImports(tell),
    });
    const { memory, ...front } = instance.exports;
    library.#memory.linear = /** @type {WebAssembly.Memory} */ (memory);
    library.#front = /** @type {Record<string, Function>} */ (front);
    library.#front._initialize();
    return library;
  }

  /** @param {(stage: string, done: number) => void} tell
   * @returns {Record<string, (...numbers: number[]) => void>} */
  #pageImports(tell) {
    const memory = this.#memory;
    let due = 0;
    return {
      progress: (stage, done) => {
        if (performance.now() < due) return;
        due = performance.now() + PROGRESS_MS;
        tell(memory.text(stage), done);
      },
      output: (address, size) => {
        this.#unstored.push(memory.bytes(address, size).slice());
        if ((this.#unstoredBytes += size) >= PIECE_BYTES) this.#store();
      },
      option: (...fields) => {
        const [name, value, help, group, question] = fields
          .slice(0, 5)
          .map((at) => memory.text(at));
        this.#listed.push({ name, value, help, group, question, isRepeated: Boolean(fields[5]) });
      },
    };
  }

  #store() {
    try {
      this.#pieces.push(storedBlob(this.#unstored.splice(0)));
    } catch {
      throw new Error(NO_ROOM);
    }
    this.#unstoredBytes = 0;
  }

  /** @param {string} text */
  #addressOf(text) {
    const bytes = new TextEncoder().encode(`${text}\0`);
    const address = this.#front.allocate(bytes.length);
    if (!address) throw new Error("out of memory");
    this.#memory.bytes(address, bytes.length).set(bytes);
    return address;
  }

  /** Returns what it writes. @param {string} name @param {(string | number)[]} values */
  #call(name, ...values) {
    const numbers = values.map((each) => (typeof each === "string" ? this.#addressOf(each) : each));
    const ok = this.#front[name](...numbers);
    const output = [...this.#pieces.splice(0), ...this.#unstored.splice(0)];
    this.#unstoredBytes = 0;
    if (!ok) throw new Refusal(this.#memory.text(this.#front.message()));
    return new Blob(output);
  }

  /** @param {string} command @param {Job["settings"]} settings */
  #setOptions(command, settings) {
    this.#call("begin", command);
    for (const [name, value] of settings)
      this.#call("set", name, value instanceof File ? value.name : value);
  }

  /** @param {Command | "fit"} command */
  options(command) {
    this.#call("listOptions", command);
    return this.#listed.splice(0);
  }

  demo() {
    return this.#call("demo");
  }

  /** Once, before any of the rest. @param {Job} job */
  analyse({ command, files, settings }) {
    const sideFiles = settings.flatMap(([, value]) => (value instanceof File ? value : []));
    this.#files.push(...files, ...sideFiles);
    this.#settings = settings;
    this.#setOptions(command, settings);
    files.forEach(({ name }) => this.#call("addFile", name));
    this.#call(command);
  }

  /** @param {string} name "model", or one that app/front.c lists */
  write(name) {
    if (name !== "model") return this.#call("write", name);
    const taken = this.options("fit").map((option) => option.name);
    this.#setOptions(
      "fit",
      this.#settings.filter(([option]) => taken.includes(option)),
    );
    return this.#call("fit");
  }

  /** @param {number} column @param {number} first @param {number} count */
  readings(column, first, count) {
    const cells = this.#call("readings", column, first, count);
    return new Float64Array(new FileReaderSync().readAsArrayBuffer(cells));
  }

  /** Those rows as FROM..TO. @param {number} first @param {number} last */
  period(first, last) {
    const [column, count] = [this.#front.periodColumn(), Math.min(END_ROWS, last - first + 1)];
    if (column < 0) return `${first}..${last}`;
    const times = [first, last - count + 1]
      .flatMap((row) => [...this.readings(column, row, count)])
      .filter(Number.isFinite);
    if (times.length === 0) throw new Refusal("those rows have no times, so choose others");
    return `${Math.min(...times)}..${Math.max(...times)}`;
  }
}
