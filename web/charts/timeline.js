// The score of every row, over lanes that show where each fault and mode occurs.
import { numbers, readings, splitFault } from "../data.js";
import { count, number, shortened } from "../format.js";
import { COLOURS, chart, sideAxis } from "./chart.js";
import { Clock } from "./clock.js";
import { withPen } from "./pen.js";

const [SIDE_PIXELS, LANE_PIXELS, PICK_PIXELS] = [64, 30, 14];
const FEWEST_BUCKETS = 12;
/** The score's axis is linear up to about here, and logarithmic beyond. */
const BEND = 5;

/** @import Plot from "uplot" */
/** @typedef {{ label: string, colour: string, bits: number[], bit: number }} Lane */

/** @param {string[]} labels @param {number} lanes @param {string} rest */
const shareLast = (labels, lanes, rest) =>
  labels.length > lanes ? [...labels.slice(0, lanes - 1), rest] : labels;

/** @param {Scan} scan @returns {Lane[]} */
function lanesOf({ faults, faults_total, modes, timeline }) {
  /** @param {string[]} labels @param {Series} series @param {string} colour */
  const lanes = (labels, series, colour) => {
    const bits = numbers(series);
    return labels.map((label, i) => ({ label, colour, bits, bit: 1 << i }));
  };
  const faultLabels = shareLast(
    faults.map((fault, i) => `${i + 1}. ${splitFault(fault).symptom}`),
    timeline.fault_lanes,
    `${count(faults_total - timeline.fault_lanes + 1)} lesser faults`,
  );
  const modeLabels = shareLast(
    modes.map(({ name }) => (name.startsWith("mode ") ? `M${name.slice(1)}` : `Mode: ${name}`)),
    timeline.mode_lanes,
    `${modes.length - timeline.mode_lanes + 1} other modes`,
  );
  return [
    ...lanes(faultLabels, timeline.faults, COLOURS.outlier),
    ...lanes(modes.length > 1 ? modeLabels : [], timeline.modes, COLOURS.blue),
  ];
}

/** Round scores that are well apart on the bent axis. @param {number} low @param {number} high */
function scoreTicks(low, high) {
  const apart = (Math.asinh(high / BEND) - Math.asinh(low / BEND)) / 9;
  const ticks = [0];
  for (let power = 1; power <= high; power *= 10)
    for (const score of [power, 2 * power, 5 * power]) {
      const room = Math.asinh(score / BEND) - Math.asinh(ticks[ticks.length - 1] / BEND);
      if (score <= high && room >= apart) ticks.push(score);
    }
  return ticks;
}

export class TimelineChart {
  /** @param {Scan} scan @param {(row: number, score: number) => void} onPick an outlier row */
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
        if (i >= 0) this.onPick(this.outlierRows[i], this.outlier[i] ?? 0);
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
  markScores(pen) {
    const drawn = new Set();
    this.outlier.forEach((score, i) => {
      const row = this.outlierRows[i];
      if (score === null || row < this.view[0] || row > this.view[1]) return;
      const [x, y] = [pen.x(row), pen.y(score)];
      const pixel = Math.round(x) * 1000 + Math.round(y);
      if (!drawn.has(pixel)) pen.dot(x, y, this.scan.outliers > 200 ? 2 : 3.5, COLOURS.outlier);
      drawn.add(pixel);
    });
    const limit = this.scan.model.limit_score;
    pen.line([pen.left, pen.y(limit)], [pen.right, pen.y(limit)], COLOURS.ink, [4, 3]);
    pen.text(`Limit ${number(limit, 3)}`, pen.left + 4, pen.y(limit) - 2, "left");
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
      range: (_, low, high) => [Math.min(low ?? 0, 0) - 0.2, 1.25 * Math.max(high ?? 0, limit, 1)],
    };
    const scoreAxis = sideAxis("Score (standard deviations)", {
      size: SIDE_PIXELS - 18,
      splits: (_, __, low, high) => scoreTicks(low, high),
      filter: (_, scores) => scores,
      values: (_, scores) => scores.map((s) => (s < 1e5 ? number(s) : s.toExponential())),
    });
    const area = { stroke: COLOURS.ordinary, fill: `${COLOURS.ordinary}70`, width: 0.75 };
    return {
      data: [this.centres, this.ordinary, this.outlier],
      options: {
        padding: [8, 18, 0, 0],
        scales: { x: this.rowScale(), y },
        axes: [this.clock.axis(), scoreAxis],
        series: [
          {},
          { ...area, fillTo: (plot) => plot.scales.y.min ?? 0, points: { show: false } },
          { paths: () => null, points: { show: false } },
        ],
        ...this.interactive(pick, {
          drawClear: [withPen((pen) => this.markChosen(pen))],
          draw: [withPen((pen) => this.markScores(pen))],
        }),
      },
      tip: (plot, left, top) => this.describe(plot, pick(plot, left, top), plot.posToIdx(left)),
    };
  }

  /** @param {Plot} plot @param {number} picked a bucket, or -1 @param {number} [under] the pointer */
  describe(plot, picked, under = -1) {
    plot.over.style.cursor = picked < 0 ? "" : "pointer";
    if (picked >= 0) {
      const score = number(this.outlier[picked] ?? 0);
      return [this.clock.describe(this.outlierRows[picked]), `Outlier, with a score of ${score}`];
    }
    const score = this.ordinary[under] ?? null;
    if (score === null) return [];
    const what = this.size > 1 ? `Highest score in ${count(this.size)} rows:` : "Score";
    const row = this.scan.timeline.first_row + under * this.size;
    return [this.clock.describe(row), `${what} ${number(score)}`];
  }

  /** @param {import("./pen.js").Pen} pen @param {Lane} lane @param {number} top */
  markLane(pen, { label, colour, bits, bit }, top) {
    pen.text(shortened(label, Math.floor((pen.right - pen.left) / 6)), pen.left, top + 16, "left");
    pen.box(pen.left, pen.right, top + 18, top + 27, COLOURS.wash);
    for (let i = 0; i < bits.length; i++) {
      const first = i;
      while (bits[i] & bit) i++;
      if (i === first) continue;
      const [left, right] = [first, i].map((edge) => pen.x(this.whole[0] + edge * this.size));
      pen.box(left, right, top + 18, top + 27, colour, colour === COLOURS.outlier ? 1.5 : 0.5);
    }
  }

  /** @returns {import("./chart.js").Drawing} */
  drawLanes() {
    /** @param {Plot} plot @param {number} left @param {number} top */
    const pick = (plot, left, top) => {
      const lane = this.lanes[Math.floor(top / LANE_PIXELS)];
      return lane ? this.outlierNear(plot, left, (i) => (lane.bits[i] & lane.bit ? 0 : NaN)) : -1;
    };
    const draw = withPen((pen) =>
      this.lanes.forEach((lane, i) => this.markLane(pen, lane, pen.top + i * LANE_PIXELS)),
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
