// The rows in view, which the timeline and every chart stacked under it share.
import { Clock } from "./clock.js";
import { watchGestures } from "./gestures.js";
import { COLOURS } from "./theme.js";

/** @import Plot from "uplot" */
/** An outlier or an event under the pointer. @typedef {{ row: number, event: number, lines: string[] }} Pick */
/** @typedef {(plot: Plot, left: number, top: number) => Pick | undefined} Picker */

/** Every stacked chart has these margins, so that rows line up. */
export const [SIDE_PIXELS, END_PIXELS] = [64, 18];
const [FEWEST_BUCKETS, FEWEST_ROWS] = [12, 30];
/** An event is shown with at least so many rows on each side. */
const MARGIN_ROWS = 50;
/** The longest that desktops wait for a second click, unless they are set otherwise. */
const DOUBLE_CLICK_MS = 500;

export class Stack {
  /** @param {Scan} scan @param {Host} [host] */
  constructor(scan, host) {
    const { timeline } = scan;
    this.host = host;
    this.fewestRows = Math.min(FEWEST_BUCKETS * timeline.bucket_rows, FEWEST_ROWS);
    this.whole = [timeline.first_row - 0.5, timeline.last_row + 0.5];
    this.view = this.whole;
    this.clock = new Clock(scan, timeline);
    /** @type {Set<Plot>} */
    this.plots = new Set();
    /** @type {number[] | null} the first and last row of the chosen event */
    this.chosen = null;
    /** @type {number[][]} and of each of its runs of outliers */
    this.spells = [];
    /** The zoom chose it, and the reader did not. */
    this.isTentative = false;
    /** @type {(() => void)[]} */
    this.onZoom = [];
    /** Shows what was picked. @type {(pick: Pick) => { reveal: () => void, undo: () => void } | void} */
    this.onPick = () => {};
    /** Adds the trends of some columns. @type {(columns: string[]) => void} */
    this.showTrends = () => {};
    this.undoClick = () => {};
    this.scrolling = 0;
  }

  get zoomed() {
    return this.view[1] - this.view[0] < this.whole[1] - this.whole[0];
  }

  /** The first and last row in view. */
  get rows() {
    return [Math.ceil(this.view[0]), Math.floor(this.view[1])];
  }

  /** Shows about this many rows around a centre. @param {number} centre @param {number} rows */
  show(centre, rows) {
    const [first, last] = this.whole;
    const span = Math.min(Math.max(rows, this.fewestRows), last - first);
    const min = Math.min(Math.max(centre - span / 2, first), last - span);
    this.view = [min, min + span];
    this.plots.forEach((plot) => plot.setScale("x", { min, max: min + span }));
    this.onZoom.forEach((tell) => tell());
  }

  /** @param {number} factor of the rows in view @param {number} [shift] as a share of them */
  zoom(factor, shift = 0) {
    const [min, max] = this.view;
    this.show((min + max) / 2 + shift * (max - min), factor * (max - min));
  }

  /** @param {number} first @param {number} last */
  isInView(first, last) {
    return last > this.view[0] && first < this.view[1];
  }

  /** Towards the chosen event, if that is in view. */
  zoomIn() {
    const { chosen, view } = this;
    const [first, last] = chosen && this.isInView(chosen[0], chosen[1]) ? chosen : view;
    this.show((first + last) / 2, (view[1] - view[0]) / 2);
  }

  zoomToChosen() {
    const [first, last] = this.chosen ?? this.whole;
    this.show((first + last) / 2, last - first + 2 * Math.max(MARGIN_ROWS, (last - first) / 4));
  }

  /** @param {number} first @param {number} last */
  bringIntoView(first, last) {
    if (!this.isInView(first, last)) this.show((first + last) / 2, this.view[1] - this.view[0]);
  }

  /** @param {number[][]} spells the first and last row of each, in order */
  choose(spells) {
    this.spells = spells;
    this.isTentative = false;
    this.chosen = [spells[0][0], spells[spells.length - 1][1]];
    this.plots.forEach((plot) => plot.redraw(false));
  }

  /** @param {import("./pen.js").Pen} pen */
  markChosen(pen) {
    for (const [first, last] of this.spells) {
      const [left, right] = [pen.x(first - 0.5), pen.x(last + 0.5)];
      pen.box(left, right, pen.top, pen.bottom, COLOURS.outlierWash, 10);
      pen.box(left, right, pen.top - 3, pen.top, COLOURS.outlier, 10);
    }
  }

  /** A click may be half of a double-click, so it can be undone, and the page waits to scroll.
   * @param {Pick | undefined} pick */
  click(pick) {
    const shown = pick && this.onPick(pick);
    this.undoClick = shown ? shown.undo : () => {};
    if (shown) this.scrolling = window.setTimeout(shown.reveal, DOUBLE_CLICK_MS);
  }

  /** The hooks that put a chart in the stack. @param {Picker} [picker] @returns {Plot.Hooks.Arrays} */
  hooks(picker) {
    /** @param {Plot} plot */
    const init = (plot) => {
      this.plots.add(plot);
      plot.over.addEventListener("pointerdown", () => clearTimeout(this.scrolling));
      watchGestures(plot, {
        drag: (from, to) => this.show((from + to) / 2, to - from),
        click: (left, top) => this.click(picker?.(plot, left, top)),
        doubleClick: () => {
          this.undoClick();
          this.zoom(Infinity);
        },
      });
    };
    return { init: [init], destroy: [(plot) => void this.plots.delete(plot)] };
  }

  /** @returns {Plot.Scale} */
  scale() {
    return { time: false, range: () => [this.view[0], this.view[1]] };
  }
}
