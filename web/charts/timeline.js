// The score of every row, over lanes that show where each fault and mode occurs.
import { numbers, readings } from "../data.js";
import { count, number, withUnit } from "../format.js";
import { COLOURS, UNDRAWN, chart, sideAxis } from "./chart.js";
import { Clock } from "./clock.js";
import { LANE_PIXELS, lanesOf, markLane } from "./lanes.js";
import { withPen } from "./pen.js";

const [SIDE_PIXELS, PICK_PIXELS] = [64, 14];
const FEWEST_BUCKETS = 12;
/** The score's axis is linear up to about here, and logarithmic beyond. */
const BEND = 5;

/** @import Plot from "uplot" */

/** By bucket. @param {Scan} scan @param {(number | null)[]} scores of the outliers */
function causesOf(scan, scores) {
  const causes = numbers(scan.timeline.causes);
  const buckets = [...scores.keys()].filter((i) => scores[i] !== null);
  return new Map(buckets.map((bucket, k) => [bucket, causes.slice(3 * k, 3 * k + 3)]));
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

export class TimelineChart {
  /** @param {Scan} scan @param {(row: number, lines: string[]) => void} onPick an outlier */
  constructor(scan, onPick) {
    const { timeline } = scan;
    this.scan = scan;
    this.onPick = onPick;
    this.size = timeline.bucket_rows;
    this.whole = [timeline.first_row - 0.5, timeline.last_row + 0.5];
    this.view = this.whole;
    this.ordinary = readings(timeline.ordinary);
    this.outlier = readings(timeline.outlier);
    this.outlierRows = numbers(timeline.outlier_rows);
    this.causes = causesOf(scan, this.outlier);
    this.centres = this.ordinary.map((_, i) => this.whole[0] + (i + 0.5) * this.size);
    this.clock = new Clock(scan, timeline);
    this.lanes = lanesOf(scan);
    /** @type {Plot[]} */
    this.plots = [];
    /** @type {number[] | null} the first and last row of the chosen event */
    this.chosen = null;
    this.onZoom = () => {};
    this.elements = [chart("The score of each row", 270, () => this.drawScores())];
    const height = LANE_PIXELS * this.lanes.length;
    if (height > 0)
      this.elements.push(chart("Where each fault and mode occurs", height, () => this.drawLanes()));
  }

  /** Shows about this many rows around a centre. @param {number} centre @param {number} rows */
  show(centre, rows) {
    const [first, last] = this.whole;
    const span = Math.min(Math.max(rows, FEWEST_BUCKETS * this.size), last - first);
    const min = Math.min(Math.max(centre - span / 2, first), last - span);
    this.view = [min, min + span];
    this.plots.forEach((plot) => plot.setScale("x", { min, max: min + span }));
    this.onZoom();
  }

  /** @param {number} factor of the rows in view @param {number} [shift] as a share of them */
  zoom(factor, shift = 0) {
    const [min, max] = this.view;
    this.show((min + max) / 2 + shift * (max - min), factor * (max - min));
  }

  /** Towards the chosen event, if that is in view. */
  zoomIn() {
    const [min, max] = this.view;
    const [first, last] =
      this.chosen && this.chosen[1] > min && this.chosen[0] < max ? this.chosen : this.view;
    this.show((first + last) / 2, (max - min) / 2);
  }

  /** Marks some rows, and brings them into view. @param {number} first @param {number} last */
  choose(first, last) {
    this.chosen = [first, last];
    const [min, max] = this.view;
    if (last < min || first > max) this.show((first + last) / 2, max - min);
    this.plots.forEach((plot) => plot.redraw(false));
  }

  /** The bucket whose outlier is nearest to the pointer, or -1. @param {Plot} plot
   * @param {number} left @param {(bucket: number) => number} pixelsAbove NaN to pass one over */
  outlierNear(plot, left, pixelsAbove) {
    let [nearest, least] = [-1, Infinity];
    const last = Math.min(plot.posToIdx(left + PICK_PIXELS) + 1, this.outlier.length - 1);
    for (let i = Math.max(plot.posToIdx(left - PICK_PIXELS) - 1, 0); i <= last; i++) {
      const across = Math.abs(plot.valToPos(this.outlierRows[i], "x") - left);
      const distance = across <= PICK_PIXELS ? Math.hypot(across, pixelsAbove(i)) : NaN;
      if (distance < least) [nearest, least] = [i, distance];
    }
    return nearest;
  }

  /** What both plots share: dragging zooms, and clicking picks an outlier.
   * @param {(plot: Plot, left: number, top: number) => number} pick @param {Plot.Hooks.Arrays} hooks */
  interactive(pick, hooks) {
    /** @param {Plot} plot */
    const init = (plot) => {
      this.plots.push(plot);
      plot.over.addEventListener("dblclick", () => this.zoom(Infinity));
      plot.over.addEventListener("click", ({ offsetX, offsetY }) => {
        const i = pick(plot, offsetX, offsetY);
        if (i >= 0) this.onPick(this.outlierRows[i], this.describeOutlier(i));
      });
    };
    /** @param {Plot} plot */
    const setSelect = (plot) => {
      const { left, width } = plot.select;
      const [min, max] = [left, left + width].map((x) => plot.posToVal(x, "x"));
      plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
      if (width > 0) this.show((min + max) / 2, max - min);
    };
    return {
      cursor: { drag: { x: true, setScale: false, dist: 4 }, bind: { dblclick: () => null } },
      hooks: { init: [init], setSelect: [setSelect], ...hooks },
    };
  }

  /** @returns {Plot.Scale} */
  rowScale() {
    return { time: false, range: () => [this.view[0], this.view[1]] };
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
      if (score === null || row < this.view[0] || row > this.view[1]) return;
      const [x, y] = [pen.x(row), pen.y(score)];
      dots.set(Math.round(x) * 1000 + Math.round(y), [x, y]);
    });
    dots.forEach(([x, y]) => pen.dot(x, y, dots.size > 100 ? 2 : 3.5, COLOURS.outlier));
    const limit = this.scan.model.limit_score;
    pen.line([pen.left, pen.y(limit)], [pen.right, pen.y(limit)], COLOURS.ink, [4, 3]);
  }

  /** @param {import("./pen.js").Pen} pen */
  markChosen(pen) {
    if (!this.chosen) return;
    const [left, right] = [pen.x(this.chosen[0] - 0.5), pen.x(this.chosen[1] + 0.5)];
    pen.box(left, right, pen.top, pen.bottom, COLOURS.outlierWash, 10);
    pen.box(left, right, pen.top - 3, pen.top, COLOURS.outlier, 10);
  }

  /** @returns {import("./chart.js").Drawing} */
  drawScores() {
    const limit = this.scan.model.limit_score;
    /** @param {Plot} plot @param {number} left @param {number} top */
    const pick = (plot, left, top) =>
      this.outlierNear(plot, left, (i) => plot.valToPos(this.outlier[i] ?? NaN, "y") - top);
    /** @type {Plot.Scale} */
    const y = {
      distr: 100,
      fwd: (score) => Math.asinh(score / BEND),
      bwd: (place) => Math.sinh(place) * BEND,
      range: (_, low, high) => [Math.min(low ?? 0, 0) - 0.3, 1.3 * Math.max(high ?? 0, limit, 1)],
    };
    const scoreAxis = sideAxis("Score (standard deviations)", {
      size: SIDE_PIXELS - 18,
      splits: (_, __, low, high) => scoreTicks(low, high),
      filter: (_, scores) => scores,
      values: (_, scores) => scores.map((s) => (s < 1e5 ? number(s) : s.toExponential())),
    });
    return {
      data: [this.centres, this.ordinary, this.outlier],
      options: {
        padding: [8, 18, 0, 0],
        scales: { x: this.rowScale(), y },
        axes: [this.clock.axis(), scoreAxis],
        series: [{}, UNDRAWN, UNDRAWN],
        ...this.interactive(pick, {
          drawClear: [withPen((pen) => this.markChosen(pen))],
          draw: [
            withPen((pen) => this.markOrdinary(pen)),
            withPen((pen) => this.markOutliers(pen)),
          ],
        }),
      },
      tip: (plot, left, top) => this.describe(plot, pick(plot, left, top), plot.posToIdx(left)),
    };
  }

  /** @param {number} bucket */
  describeOutlier(bucket) {
    return [
      this.clock.describe(this.outlierRows[bucket]),
      `Outlier, with a score of ${number(this.outlier[bucket] ?? 0)}`,
      sayCause(this.scan, this.causes.get(bucket) ?? []),
    ];
  }

  /** @param {Plot} plot @param {number} picked a bucket, or -1 @param {number} [under] the pointer */
  describe(plot, picked, under = -1) {
    plot.over.style.cursor = picked < 0 ? "" : "pointer";
    if (picked >= 0) return this.describeOutlier(picked);
    const score = this.ordinary[under] ?? null;
    if (score === null) return [];
    const what = this.size > 1 ? `Highest score in ${count(this.size)} rows:` : "Score";
    const row = this.scan.timeline.first_row + under * this.size;
    return [this.clock.describe(row), `${what} ${number(score)}`];
  }

  /** @returns {import("./chart.js").Drawing} */
  drawLanes() {
    /** @param {Plot} plot @param {number} left @param {number} top */
    const pick = (plot, left, top) => {
      const lane = this.lanes[Math.floor(top / LANE_PIXELS)];
      return lane ? this.outlierNear(plot, left, (i) => (lane.bits[i] & lane.bit ? 0 : NaN)) : -1;
    };
    const draw = withPen((pen) =>
      this.lanes.forEach((lane, i) =>
        markLane(pen, lane, pen.top + i * LANE_PIXELS, this.scan.timeline),
      ),
    );
    return {
      data: [this.centres],
      options: {
        padding: [0, 18, 0, SIDE_PIXELS],
        scales: { x: this.rowScale() },
        axes: [{ show: false }, { show: false }],
        series: [{}],
        ...this.interactive(pick, { draw: [draw] }),
      },
      tip: (plot, left, top) => this.describe(plot, pick(plot, left, top)),
    };
  }
}
