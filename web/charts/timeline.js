// The score of every row.
import { numbers, readings } from "../data.js";
import { count, number, withUnit } from "../format.js";
import { sideAxis } from "./axes.js";
import { UNDRAWN, chart } from "./chart.js";
import { withPen } from "./pen.js";
import { END_PIXELS, SIDE_PIXELS } from "./stack.js";
import { COLOURS } from "./theme.js";

export const PICK_PIXELS = 14;
/** The score's axis is linear up to about here, and logarithmic beyond. */
const BEND = 5;

/** @import Plot from "uplot" */

/** By bucket. @param {Scan} scan @param {(number | null)[]} scores of the outliers */
function causesOf(scan, scores) {
  const causes = numbers(scan.timeline.causes);
  const buckets = [...scores.keys()].filter((i) => scores[i] !== null);
  return new Map(buckets.map((bucket, k) => [bucket, causes.slice(4 * k, 4 * k + 4)]));
}

/** @param {Scan} scan @param {number[]} cause */
function sayCause(scan, [place, reading, expected]) {
  const column = scan.columns[place];
  if (!column || isNaN(reading + expected)) return column?.name ?? "";
  const quantity = withUnit(number(reading, 12), column.unit);
  return `${column.name} reads ${quantity} where about ${number(expected, 12)} is expected`;
}

/** Round scores that are well apart on the bent axis. @param {number} low @param {number} high */
function scoreTicks(low, high) {
  const apart = (Math.asinh(high / BEND) - Math.asinh(low / BEND)) / 11;
  const ticks = [0];
  for (let power = 1; power <= high; power *= 10)
    for (const score of [power, 2 * power, 5 * power]) {
      const room = Math.asinh(score / BEND) - Math.asinh(ticks[ticks.length - 1] / BEND);
      if (score <= high && room >= apart) ticks.push(score);
    }
  return ticks;
}

/** @param {number} limit @returns {Plot.Scale} */
export const scoreScale = (limit) => ({
  distr: 100,
  fwd: (score) => Math.asinh(score / BEND),
  bwd: (place) => Math.sinh(place) * BEND,
  range: (_, low, high) => [Math.min(low ?? 0, 0) - 0.3, 1.3 * Math.max(high ?? 0, limit, 1)],
});

export const scoreAxis = () =>
  sideAxis("Score", {
    size: SIDE_PIXELS - 18,
    splits: (_, __, low, high) => scoreTicks(low, high),
    filter: (_, scores) => scores,
    values: (_, scores) => scores.map((s) => (s < 1e5 ? number(s) : s.toExponential())),
  });

export class TimelineChart {
  /** @param {Scan} scan @param {import("./stack.js").Stack} stack */
  constructor(scan, stack) {
    const { timeline } = scan;
    this.scan = scan;
    this.stack = stack;
    this.size = timeline.bucket_rows;
    this.ordinary = readings(timeline.ordinary);
    this.outlier = readings(timeline.outlier);
    this.outlierRows = numbers(timeline.outlier_rows);
    this.causes = causesOf(scan, this.outlier);
    this.centres = this.ordinary.map((_, i) => stack.whole[0] + (i + 0.5) * this.size);
    /** The outlier that the keys last picked. */
    this.keyed = NaN;
    this.element = chart("The score of each row", 270, () => this.draw());
  }

  /** @param {number} bucket with an outlier @returns {import("./stack.js").Pick} */
  pickAt(bucket) {
    const [event, ...cause] = this.causes.get(bucket) ?? [];
    const row = this.outlierRows[bucket];
    const verdict = `Outlier in event ${count(event)}, with a score of ${number(this.outlier[bucket] ?? 0)}`;
    return {
      row,
      event,
      lines: [this.stack.clock.describe(row), verdict, sayCause(this.scan, cause)],
    };
  }

  /** The outlier nearest to the pointer, if any is near. @param {Plot} plot
   * @param {number} left @param {(bucket: number) => number} pixelsAbove NaN to pass one over */
  pickNear(plot, left, pixelsAbove) {
    let [nearest, least] = [-1, Infinity];
    const last = Math.min(plot.posToIdx(left + PICK_PIXELS) + 1, this.outlier.length - 1);
    for (let i = Math.max(plot.posToIdx(left - PICK_PIXELS) - 1, 0); i <= last; i++) {
      const across = Math.abs(plot.valToPos(this.outlierRows[i], "x") - left);
      const distance = across <= PICK_PIXELS ? Math.hypot(across, pixelsAbove(i)) : NaN;
      if (distance < least) [nearest, least] = [i, distance];
    }
    return nearest < 0 ? undefined : this.pickAt(nearest);
  }

  /** The next outlier for the keys, which start from the chosen event or else an edge of the view. @param {1 | -1} way */
  pickNext(way) {
    const { stack, keyed } = this;
    const [first, last] = stack.chosen ?? [NaN, NaN];
    const edges = stack.isInView(first, last) && !stack.isTentative ? [last, first] : stack.view;
    const isKeyed = keyed >= first && keyed <= last && stack.isInView(keyed, keyed);
    const from = isKeyed ? keyed : edges[way > 0 ? 0 : 1];
    const beyond = [...this.causes.keys()].filter((i) => way * (this.outlierRows[i] - from) > 0);
    if (beyond.length === 0) return undefined;
    const pick = this.pickAt(beyond[way > 0 ? 0 : beyond.length - 1]);
    this.keyed = pick.row;
    stack.bringIntoView(pick.row, pick.row);
    return pick;
  }

  /** @param {import("./pen.js").Pen} pen */
  markOrdinary(pen) {
    const width = pen.x(this.size) - pen.x(0);
    /** @type {Map<number, number>} the highest score in each column of pixels */
    const highest = new Map();
    for (let i = pen.plot.posToIdx(0); i <= pen.plot.posToIdx(pen.right - pen.left); i++) {
      const [x, score] = [pen.x(this.centres[i]) - width / 2, this.ordinary[i]];
      const left = width > 3 ? x : Math.floor(x);
      if (score !== null) highest.set(left, Math.max(score, highest.get(left) ?? score));
    }
    const filled = width > 3 ? width - 1 : Math.ceil(width);
    highest.forEach((score, left) =>
      pen.box(left, left + filled, pen.y(score), pen.bottom, COLOURS.ordinary),
    );
  }

  /** @param {import("./pen.js").Pen} pen */
  markOutliers(pen) {
    /** @type {Map<number, number[]>} one for each pixel */
    const dots = new Map();
    this.outlier.forEach((score, i) => {
      const row = this.outlierRows[i];
      if (score === null || !this.stack.isInView(row, row)) return;
      const [x, y] = [pen.x(row), pen.y(score)];
      dots.set(Math.round(x) * 1000 + Math.round(y), [x, y]);
    });
    dots.forEach(([x, y]) => pen.dot(x, y, dots.size > 100 ? 2 : 3.5, COLOURS.outlier));
    if (this.stack.isInView(this.keyed, this.keyed)) {
      const score = this.outlier[this.outlierRows.indexOf(this.keyed)] ?? 0;
      pen.ring(pen.x(this.keyed), pen.y(score), 6.5, COLOURS.ink);
    }
    pen.level(this.scan.model.limit_score);
  }

  /** @returns {import("./chart.js").Drawing} */
  draw() {
    const limit = this.scan.model.limit_score;
    /** @param {Plot} plot @param {number} left @param {number} top */
    const pick = (plot, left, top) =>
      this.pickNear(plot, left, (i) => plot.valToPos(this.outlier[i] ?? NaN, "y") - top);
    return {
      data: [this.centres, this.ordinary, this.outlier],
      options: {
        padding: [8, END_PIXELS, 0, 0],
        scales: { x: this.stack.scale(), y: scoreScale(limit) },
        axes: [this.stack.clock.axis(), scoreAxis()],
        series: [{}, UNDRAWN, UNDRAWN],
        hooks: {
          ...this.stack.hooks(pick),
          drawClear: [withPen((pen) => this.stack.markChosen(pen))],
          draw: [
            withPen((pen) => this.markOrdinary(pen)),
            withPen((pen) => this.markOutliers(pen)),
          ],
        },
      },
      tip: (plot, left, top) => {
        const picked = pick(plot, left, top);
        plot.over.style.cursor = picked ? "pointer" : "";
        return picked?.lines ?? this.describe(plot.posToIdx(left));
      },
    };
  }

  /** @param {number} bucket */
  describe(bucket) {
    if (this.causes.has(bucket)) return this.pickAt(bucket).lines;
    const score = this.ordinary[bucket] ?? null;
    if (score === null) return [];
    const what = this.size > 1 ? `Highest score in ${count(this.size)} rows:` : "Score";
    const row = this.scan.timeline.first_row + bucket * this.size;
    return [this.stack.clock.describe(row), `${what} ${number(score)}`];
  }
}
