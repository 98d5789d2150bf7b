// A column's histogram, with its cut points and a marker for each outlying group, however small.
import { numbers } from "../data.js";
import { count, counted, number, numberNear, shortened, titled, withUnit } from "../format.js";
import { COLOURS, UNDRAWN, axis, chart, roundSteps, sideAxis } from "./chart.js";
import { withPen } from "./pen.js";

/** In widths of the bins together. Values further out than REACH are drawn beyond a break. */
const [REACH, BREAK, BEYOND] = [1.25, 0.12, 0.34];
const [MARKER_PIXELS, WIDEST_BAR] = [7, 28];
const compact = new Intl.NumberFormat("en-US", { notation: "compact" });

/** Places values so that the bins run from 0 to 1, and far ones cannot squash them. */
class Layout {
  /** @param {Column} column @param {number} low @param {number} range */
  constructor(column, low, range) {
    this.low = low;
    this.range = range;
    this.ends = [Math.min(Number(column.min), low), Math.max(Number(column.max), low + range)];
    this.reach = [(low - this.ends[0]) / range, (this.ends[1] - low) / range - 1];
    this.broken = this.reach.map((reach) => reach > REACH);
  }

  /** @param {number} value */
  place(value) {
    const at = (value - this.low) / this.range;
    if (at < 0 && this.broken[0]) return -BREAK + (BEYOND * at) / this.reach[0];
    if (at > 1 && this.broken[1]) return 1 + BREAK + (BEYOND * (at - 1)) / this.reach[1];
    return at;
  }

  /** Labels by place: round values, and the ends beyond a break. @param {number} pixels */
  ticks(pixels) {
    const from = this.broken[0] ? this.low : this.ends[0];
    const to = this.broken[1] ? this.low + this.range : this.ends[1];
    const letters = Math.max(...[from, to].map((end) => numberNear(end, 3 * this.range).length));
    const span = this.place(this.ends[1]) - this.place(this.ends[0]);
    const least = (this.range * span * (14 + 6.5 * letters)) / pixels;
    const step = roundSteps(least).find((size) => size >= least) ?? least;
    const first = Math.ceil(from / step);
    const round = Array.from(
      { length: Math.floor(to / step) - first + 1 },
      (_, i) => (first + i) * step,
    );
    /** @type {[number, string][]} */
    const labels = round.map((value) => [this.place(value), numberNear(value, step)]);
    this.ends.forEach((end, side) => {
      const digits = Math.ceil(Math.log10(Math.abs(end) / (this.reach[side] * this.range))) + 2;
      if (this.broken[side]) labels.push([this.place(end), number(end, Math.max(digits, 3))]);
    });
    return new Map(labels);
  }
}

/** The outlying groups, joined where their markers would overlap.
 * @param {number[]} strays @param {(value: number) => number} pixel */
function markersFor(strays, pixel) {
  const markers = [];
  for (let i = 0; i < strays.length; i += 3) {
    const [min, max, size] = strays.slice(i, i + 3);
    const last = markers[markers.length - 1];
    if (last && pixel(min) - pixel(last.min) < MARKER_PIXELS) {
      last.max = max;
      last.size += size;
    } else markers.push({ min, max, size });
  }
  return markers.map((marker) => ({ ...marker, x: (pixel(marker.min) + pixel(marker.max)) / 2 }));
}

/** @param {import("./pen.js").Pen} pen @param {Column} column @param {Histogram} histogram
 * @param {Layout} layout */
function drawMarks(pen, column, histogram, layout) {
  /** @param {number} value */
  const pixel = (value) => pen.x(layout.place(value));
  const levels = column.groups.filter((group) => !group.outlying);
  /** A long tail, beyond the bins. @param {number} left @param {number} right */
  const tail = (left, right) =>
    pen.box(left, right, pen.bottom - 1.5, pen.bottom, COLOURS.ordinary);
  for (const { min, max } of levels) {
    if (histogram.below > 0 && pixel(min) < pen.x(0))
      tail(pixel(min), Math.min(pixel(max), pen.x(0)));
    if (histogram.above > 0 && pixel(max) > pen.x(1))
      tail(Math.max(pixel(min), pen.x(1)), pixel(max));
  }
  new Set(column.cuts.map((cut) => Math.round(pixel(cut)))).forEach((x) => pen.threshold(x));
  layout.broken.forEach((broken, side) => {
    const x = pen.x(side ? 1 + BREAK / 2 : -BREAK / 2);
    for (const shift of broken ? [-2, 2] : [])
      pen.line([x + shift - 2, pen.bottom + 5], [x + shift + 2, pen.bottom - 5], COLOURS.ink);
  });
  let labelled = -Infinity;
  for (const { min, max, size, x } of markersFor(numbers(histogram.strays), pixel)) {
    pen.box(pixel(min), pixel(max), pen.bottom - 3, pen.bottom, COLOURS.outlier);
    pen.line([x, pen.bottom], [x, pen.bottom - 20], COLOURS.outlier);
    pen.dot(x, pen.bottom - 20, 3.5, COLOURS.outlier);
    const text = compact.format(size);
    if (x - 3.5 * text.length < labelled) continue;
    pen.text(text, x, pen.bottom - 25, "center", COLOURS.outlier);
    labelled = x + 3.5 * text.length + 2;
  }
}

/** @param {Column} column @param {Histogram} histogram @returns {import("./chart.js").Drawing} */
function drawHistogram(column, histogram) {
  const { low, width, estimated } = histogram;
  const counts = numbers(histogram.counts);
  const layout = new Layout(column, low, width * counts.length);
  const [start, end] = layout.ends.map((value) => layout.place(value));
  const margin = 0.03 * (end - start);
  const draw = withPen((pen) => {
    counts.forEach((rows, i) => {
      const [left, right] = [pen.x(i / counts.length), pen.x((i + 1) / counts.length)];
      const top = Math.min(pen.y(rows), pen.bottom - 1.5);
      const gap = Math.max((right - left - WIDEST_BAR) / 2, 0.25);
      if (rows > 0) pen.box(left + gap, right - gap, top, pen.bottom, COLOURS.ordinary);
    });
    drawMarks(pen, column, histogram, layout);
  });
  /** @type {Map<number, string>} */
  let labels;
  return {
    data: [counts.map((_, i) => (i + 0.5) / counts.length), counts],
    options: {
      padding: [8, 14, 0, 0],
      cursor: { x: false },
      scales: {
        x: { time: false, range: [start - margin, end + margin] },
        y: { range: [0, 1.05 * Math.max(...counts, 1)] },
      },
      axes: [
        axis(titled("Value", shortened(column.unit, 24)), {
          size: 20,
          labelSize: 16,
          splits: (plot) => [...(labels = layout.ticks(plot.width - 70)).keys()],
          values: () => [...labels.values()],
        }),
        sideAxis("Rows", {
          space: 24,
          values: (_, rows) => rows.map((n) => (Number.isInteger(n) ? compact.format(n) : "")),
        }),
      ],
      series: [{}, UNDRAWN],
      hooks: { draw: [draw] },
    },
    tip: (plot, left) => {
      /** @param {number} value */
      const pixel = (value) => plot.valToPos(layout.place(value), "x");
      const marker = markersFor(numbers(histogram.strays), pixel).find(
        ({ x }) => Math.abs(x - left) < MARKER_PIXELS,
      );
      if (marker) return [sayRange(marker, column.unit), counted(marker.size, "outlier")];
      const i = Math.floor(plot.posToVal(left, "x") * counts.length);
      if (i < 0 || i >= counts.length) return [];
      const edges = [i, i + 1].map((edge) => numberNear(low + edge * width, width));
      const rows = estimated ? `About ${count(Number(counts[i].toPrecision(2)))} rows` : "";
      return [withUnit(edges.join(" to "), column.unit), rows || counted(counts[i], "row")];
    },
  };
}

/** "10.1 to 14.2 bar". @param {{ min: number, max: number }} range @param {string} unit */
export function sayRange({ min, max }, unit) {
  const step = (max - min) / 10;
  const text =
    min === max ? number(min, 15) : `${numberNear(min, step)} to ${numberNear(max, step)}`;
  return withUnit(text, unit);
}

/** Nothing, if the column has no numbers that differ. @param {Column} column @param {Histogram} histogram */
export function histogramChart(column, histogram) {
  if (!histogram.counts || column.min === column.max) return null;
  const label = `Histogram of ${column.name}, with ${counted(column.cuts.length, "cut point")} and ${counted(column.outliers, "outlier")}`;
  return chart(label, 132, () => drawHistogram(column, histogram));
}
