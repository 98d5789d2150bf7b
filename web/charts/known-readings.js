// One sensor's own readings: those that the report holds and, if the table is at hand, any in view.
import { numbers } from "../data.js";

/** The report's few readings show once a row is this wide. */
const ROW_PIXELS = 0.25;
/** More would be slow to draw, and look no different from the band. */
const MOST_FETCHED = 20000;

export class KnownReadings {
  /** @param {Scan} scan @param {string} column @param {import("./stack.js").Stack} stack */
  constructor({ windows = [] }, column, stack) {
    this.column = column;
    this.stack = stack;
    this.isFetching = false;
    /** @type {Map<number, number>} */
    this.byRow = new Map();
    for (const { first_row, readings } of windows.filter((each) => each.column === column))
      this.add(first_row, numbers(readings));
  }

  /** @param {number} first @param {number[] | Float64Array} values */
  add(first, values) {
    values.forEach((value, i) => this.byRow.set(first + i, value));
  }

  /** The rows in view, and one more each way; none if they are too many. @param {import("uplot")} plot */
  rowsToDraw(plot) {
    const { view, whole, host } = this.stack;
    if (view[1] - view[0] >= (host ? MOST_FETCHED : plot.width / ROW_PIXELS)) return [];
    const first = Math.max(Math.floor(view[0]), Math.ceil(whole[0]));
    const last = Math.min(Math.ceil(view[1]), Math.floor(whole[1]));
    return Array.from({ length: last - first + 1 }, (_, i) => first + i);
  }

  /** The plot is drawn again when they come, and then asks for any that it has since moved to.
   * @param {import("uplot")} plot */
  async fetch(plot) {
    const [{ host }, rows] = [this.stack, this.rowsToDraw(plot)];
    if (!host || this.isFetching || rows.every((row) => this.byRow.has(row))) return;
    this.isFetching = true;
    const values = await host.readings(this.column, rows[0], rows.length);
    this.isFetching = false;
    if (!values || !this.stack.plots.has(plot)) return;
    if (this.byRow.size > MOST_FETCHED) this.byRow.clear();
    this.add(rows[0], values);
    plot.redraw();
  }
}
