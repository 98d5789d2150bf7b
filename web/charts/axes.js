// Axes that have at least two numbers, none of them cut off.
import { numberNear } from "../format.js";
import { withPen } from "./pen.js";
import { COLOURS, FONT } from "./theme.js";

/** @import Plot from "uplot" */
/** @typedef {Map<number, string>} Labels by their places on the axis */

export const LETTER_PIXELS = 6.5;
/** About what the side axis and the padding take from a chart's width. */
const MARGIN_PIXELS = 70;

/** Multiples of 1, 2, 5, 10 and so on: about `apart` apart, or closer if that leaves only one.
 * @param {number} low @param {number} high @param {number} apart @param {number} [finest] */
export function roundValues(low, high, apart, finest = 0) {
  const power = Math.floor(Math.log10(Math.max(Math.min(apart, high - low), finest)));
  const steps = [-1, 0, 1]
    .flatMap((more) => [1, 2, 5].map((size) => Number(`${size}e${power + more}`)))
    .filter((step) => step >= finest);
  /** @param {number} step */
  const countOf = (step) => Math.floor(high / step) - Math.ceil(low / step) + 1;
  const roomy = steps.find((step) => step >= apart) ?? Infinity;
  const step = steps.filter((size) => size <= roomy && countOf(size) >= 2).pop() ?? steps[0];
  const length = Math.min(countOf(step) || 0, 100);
  return { step, values: Array.from({ length }, (_, i) => (Math.ceil(low / step) + i) * step) };
}

/** As many round numbers as have room. @param {number} low @param {number} high
 * @param {number} pixels @returns {Labels} */
export function numberLabels(low, high, pixels) {
  const letters = Math.max(...[low, high].map((end) => numberNear(end, 3 * (high - low)).length));
  const apart = ((high - low) / pixels) * (18 + LETTER_PIXELS * letters);
  const { step, values } = roundValues(low, high, apart);
  return new Map(values.map((value) => [value, numberNear(value, step)]));
}

/** @type {Plot.Axis} */
const PLAIN = {
  labelSize: 18,
  labelFont: FONT,
  font: FONT,
  stroke: COLOURS.muted,
  // uPlot draws no axis unless it finds a step of its own that fits, and this always does.
  space: 0,
  incrs: [10],
};

/** @type {WeakMap<Plot, Labels>} */
const bottomLabels = new WeakMap();

/** @param {string | undefined} title @param {(low: number, high: number, pixels: number) => Labels} label
 * @param {Plot.Axis} [more] @returns {Plot.Axis} */
export const bottomAxis = (title, label, more) => ({
  ...PLAIN,
  label: title,
  size: 24,
  grid: { show: false },
  ticks: { stroke: COLOURS.ordinary, width: 1, size: 4 },
  splits: (plot, _, low, high) => {
    const labels = label(low, high, plot.width - MARGIN_PIXELS);
    bottomLabels.set(plot, labels);
    return [...labels.keys()];
  },
  values: (_, places) => places.map(() => ""),
  ...more,
});

/** uPlot would let them run off the chart, or into one another. */
export const drawBottomLabels = withPen((pen) => {
  let taken = -Infinity;
  for (const [place, label] of [...(bottomLabels.get(pen.plot) ?? [])].sort(([a], [b]) => a - b)) {
    const lines = label.split("\n");
    const half = Math.max(...lines.map((line) => pen.widthOf(line))) / 2;
    const x = pen.within(pen.x(place), half);
    if (x - half < taken) continue;
    lines.forEach((line, i) =>
      pen.text(line, x, pen.bottom + 18 + 13 * i, "center", COLOURS.muted),
    );
    taken = x + half + 4;
  }
});

/** As wide as its labels need. @param {string | undefined} title
 * @param {Plot.Axis & { finest?: number }} [more] @returns {Plot.Axis} */
export const sideAxis = (title, more) => ({
  ...PLAIN,
  label: title,
  grid: { stroke: COLOURS.rule, width: 1 },
  ticks: { show: false },
  gap: 6,
  size: (_, labels) => 12 + LETTER_PIXELS * Math.max(3, ...(labels ?? []).map((l) => l.length)),
  splits: (plot, _, low, high) =>
    roundValues(low, high, ((high - low) / (plot.height - 40)) * 28, more?.finest).values,
  values: (_, values) => values.map((value) => numberNear(value, values[1] - values[0])),
  ...more,
});
