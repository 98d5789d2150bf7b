// What the page and its worker say to one another.

type Command = "scan" | "compare";

/** A line of the library's table of options. */
interface OptionEntry {
  name: string;
  /** What help calls its value, such as COLUMN; empty for a flag. */
  value: string;
  help: string;
  group: string;
  question: string;
  isRepeated: boolean;
}

/** One analysis. No two of its files have the same name. */
interface Job {
  command: Command;
  files: File[];
  settings: [name: string, value: string | File][];
}

/** The library's methods, which are the requests that a worker takes. */
type Requests = import("./library.js").Library;
/** Before each, there may be any number of `{ progress: [stage, done] }`. */
type Reply = { answer: unknown } | { failure: string; isFatal: boolean };

/** Only workers have it. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
