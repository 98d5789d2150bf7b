// A column's histogram, with its cut points and a marker for each outlying group, however small.
import { groupsOf, numbers } from "../data.js";
import {
  count,
  counted,
  number,
  numberNear,
  sayCut,
  sayRange,
  shortened,
  titled,
  withUnit,
} from "../format.js";
import { LETTER_PIXELS, bottomAxis, numberLabels, sideAxis } from "./axes.js";
import { UNDRAWN, chart } from "./chart.js";
import { withPen } from "./pen.js";
import { COLOURS } from "./theme.js";

/** In widths of the bins together. Values further out than REACH are drawn beyond a break. */
const [REACH, BREAK, BEYOND] = [1.25, 0.12, 0.34];
const [MARKER_PIXELS, WIDEST_BAR] = [5, 28];
const STEMS = [16, 38, 60];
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
    const span = this.place(this.ends[1]) - this.place(this.ends[0]);
    const round = numberLabels(from, to, (pixels * (this.place(to) - this.place(from))) / span);
    /** @type {[number, string][]} */
    const labels = [...round].map(([value, label]) => [this.place(value), label]);
    this.ends.forEach((end, side) => {
      const digits = Math.ceil(Math.log10(Math.abs(end) / (this.reach[side] * this.range))) + 2;
      if (this.broken[side]) labels.push([this.place(end), number(end, Math.max(digits, 3))]);
    });
    return new Map(labels);
  }
}

/** The outlying groups, each on the lowest stem where its count has room. Where there is none, a
 * group joins the marker before it, so that no value goes uncounted.
 * @param {Group[]} groups @param {(value: number) => number} pixel */
function markersFor(groups, pixel) {
  /** @type {(Group & { x: number, stem: number })[]} */
  const markers = [];
  for (const group of groups.filter(({ outlying }) => outlying)) {
    const [x, last] = [(pixel(group.min) + pixel(group.max)) / 2, markers[markers.length - 1]];
    const letters = compact.format(group.count).length + 1;
    const near = markers.slice(-STEMS.length).filter((other) => {
      const room = (LETTER_PIXELS * (letters + compact.format(other.count).length)) / 2;
      return x - other.x < room + 2;
    });
    const stem = STEMS.find((height) => near.every((other) => other.stem !== height));
    if (stem && !(x - last?.x < MARKER_PIXELS)) markers.push({ ...group, x, stem });
    else Object.assign(last, { max: group.max, count: last.count + group.count });
  }
  return markers;
}

/** @param {import("./pen.js").Pen} pen @param {Group[]} groups @param {(value: number) => number} pixel */
function drawMarkers(pen, groups, pixel) {
  const markers = markersFor(groups, pixel);
  for (const { min, max, x, stem } of markers) {
    pen.box(pixel(min), pixel(max), pen.bottom - 3, pen.bottom, COLOURS.outlier);
    pen.line([x, pen.bottom], [x, pen.bottom - stem], COLOURS.outlier);
    pen.dot(x, pen.bottom - stem, 3.5, COLOURS.outlier);
  }
  for (const { count, x, stem } of markers)
    pen.text(compact.format(count), x, pen.bottom - stem - 4, "center", COLOURS.outlier);
}

/** Each has a line, and its value if there is room. @param {import("./pen.js").Pen} pen
 * @param {number[]} cuts @param {Group[]} groups @param {(value: number) => number} pixel */
function drawCuts(pen, cuts, groups, pixel) {
  new Set(cuts.map((cut) => Math.round(pixel(cut)))).forEach((x) => pen.threshold(x));
  let taken = -Infinity;
  cuts.forEach((cut, i) => {
    const label = sayCut(cut, groups[i]);
    const half = pen.widthOf(label) / 2;
    const x = pen.within(pixel(cut), half);
    if (x - half < taken) return;
    pen.text(label, x, pen.top - 1, "center");
    taken = x + half + 6;
  });
}

/** @param {import("./pen.js").Pen} pen @param {Column} column @param {Histogram} histogram
 * @param {Layout} layout */
function drawMarks(pen, column, histogram, layout) {
  /** @param {number} value */
  const pixel = (value) => pen.x(layout.place(value));
  const groups = groupsOf(histogram);
  const levels = groups.filter((group) => !group.outlying);
  /** A long tail, beyond the bins. @param {number} left @param {number} right */
  const tail = (left, right) =>
    pen.box(left, right, pen.bottom - 1.5, pen.bottom, COLOURS.ordinary);
  for (const { min, max } of levels) {
    if (histogram.below > 0 && pixel(min) < pen.x(0))
      tail(pixel(min), Math.min(pixel(max), pen.x(0)));
    if (histogram.above > 0 && pixel(max) > pen.x(1))
      tail(Math.max(pixel(min), pen.x(1)), pixel(max));
  }
  drawCuts(pen, column.cuts, groups, pixel);
  layout.broken.forEach((broken, side) => {
    const x = pen.x(side ? 1 + BREAK / 2 : -BREAK / 2);
    for (const shift of broken ? [-2, 2] : [])
      pen.line([x + shift - 2, pen.bottom + 5], [x + shift + 2, pen.bottom - 5], COLOURS.ink);
  });
  drawMarkers(pen, groups, pixel);
}

/** @param {Histogram} histogram @param {number} bin @param {number} rows @param {string} unit */
function sayBin({ low, width, estimated }, bin, rows, unit) {
  const edges = [bin, bin + 1].map((edge) => numberNear(low + edge * width, width));
  const size = estimated
    ? `About ${count(Number(rows.toPrecision(2)))} rows`
    : counted(rows, "row");
  return [withUnit(edges.join(" to "), unit), size];
}

/** @param {Column} column @param {Histogram} histogram @returns {import("./chart.js").Drawing} */
function drawHistogram(column, histogram) {
  const { low, width } = histogram;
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
  const groups = groupsOf(histogram);
  /** @param {import("uplot")} plot */
  const markersOn = (plot) =>
    markersFor(groups, (value) => plot.valToPos(layout.place(value), "x"));
  return {
    data: [counts.map((_, i) => (i + 0.5) / counts.length), counts],
    options: {
      padding: [15, 14, 0, 0],
      scales: {
        x: { time: false, range: [start - margin, end + margin] },
        y: { range: [0, 1.05 * Math.max(...counts, 1)] },
      },
      axes: [
        bottomAxis(
          titled("Value", shortened(column.unit, 24)),
          (_, __, pixels) => layout.ticks(pixels),
          {
            size: 20,
            labelSize: 16,
          },
        ),
        sideAxis("Rows", {
          finest: 1,
          values: (_, rows) => rows.map(compact.format),
        }),
      ],
      series: [{}, UNDRAWN],
      hooks: { draw: [draw] },
    },
    stops: (plot) => [
      ...markersOn(plot).map(({ x }) => plot.posToVal(x, "x")),
      ...column.cuts.map((cut) => layout.place(cut)),
    ],
    tip: (plot, left) => {
      const marks = [
        ...markersOn(plot).map((marker) => ({
          away: Math.abs(marker.x - left),
          lines: [sayRange(marker, column.unit), counted(marker.count, "outlying value")],
        })),
        ...column.cuts.map((cut, i) => ({
          away: Math.abs(plot.valToPos(layout.place(cut), "x") - left),
          lines: [`Cut at ${withUnit(sayCut(cut, groups[i]), column.unit)}`],
        })),
      ];
      const [mark] = marks
        .filter(({ away }) => away < MARKER_PIXELS)
        .sort((a, b) => a.away - b.away);
      const bin = Math.floor(plot.posToVal(left, "x") * counts.length);
      return mark?.lines ?? (bin in counts ? sayBin(histogram, bin, counts[bin], column.unit) : []);
    },
  };
}

/** Nothing, if the column has no numbers that differ. @param {Column} column @param {Histogram} histogram */
export function histogramChart(column, histogram) {
  if (!histogram.counts || column.min === column.max) return null;
  const label = `Histogram of ${column.name}, with ${counted(column.cuts.length, "cut point")} and ${counted(column.outliers, "outlying value")}`;
  return chart(label, 140, () => drawHistogram(column, histogram));
}
