// One sensor over the whole table, as a band from its lowest reading to its highest; and,
// zoomed in, its readings themselves where they are known.
import { readings, thresholdsOf, unitOf } from "../data.js";
import { count, number, numberNear, withUnit } from "../format.js";
import { sideAxis } from "./axes.js";
import { UNDRAWN, chart } from "./chart.js";
import { KnownReadings } from "./known-readings.js";
import { withPen } from "./pen.js";
import { rangeOf } from "./sketch.js";
import { END_PIXELS, SIDE_PIXELS } from "./stack.js";
import { COLOURS } from "./theme.js";

/** @import { Stack } from "./stack.js" */
/** @typedef {Record<"lows" | "highs", (number | null)[]>} Band by bucket */

/** @param {Trend} trend @returns {Band} */
function bandOf({ typical, grain, lows, heights }) {
  const [grains, above] = [readings(lows), readings(heights)];
  return {
    lows: grains.map((low) => (low === null ? null : typical + low * grain)),
    highs: grains.map((low, i) =>
      low === null ? null : typical + (low + (above[i] ?? 0)) * grain,
    ),
  };
}

/** A line bridges missing readings, but not rows that the report does not hold.
 * @param {import("./pen.js").Pen} pen @param {number[]} rows @param {Map<number, number>} known */
function markReadings(pen, rows, known) {
  const joined = rows.filter((row) => !Number.isNaN(known.get(row)));
  const values = joined.map((row) => known.get(row) ?? NaN);
  pen.path(joined, values, COLOURS.ink);
  if (pen.x(1) - pen.x(0) > 4)
    joined
      .slice(1, -1)
      .forEach((row, i) => pen.dot(pen.x(row), pen.y(values[i + 1]), 1.8, COLOURS.ink));
}

/** The band, cut back to the rows whose readings are not held.
 * @param {import("./pen.js").Pen} pen @param {number[]} rows @param {Map<number, number>} known */
function clipToUnknown(pen, rows, known) {
  pen.canvas.beginPath();
  for (const row of rows.filter((each) => !known.has(each))) {
    const left = Math.floor(pen.x(row - 0.5));
    pen.canvas.rect(left, 0, Math.ceil(pen.x(row + 0.5)) - left, pen.plot.height);
  }
  pen.canvas.clip();
}

/** At least a pixel each way, so that no spike is lost; a stem joins a band to the one before.
 * @param {import("./pen.js").Pen} pen @param {number[]} centres @param {number} size @param {Band} band
 * @param {string} colour */
function markBand(pen, centres, size, { lows, highs }, colour) {
  let before = null;
  for (let i = pen.plot.posToIdx(0); i <= pen.plot.posToIdx(pen.right - pen.left); i++) {
    const [low, high] = [lows[i], highs[i]];
    const here = low === null || high === null ? null : [pen.y(high) - 0.6, pen.y(low) + 0.6];
    const [left, right] = [pen.x(centres[i] - size / 2), pen.x(centres[i] + size / 2)];
    if (here) pen.box(Math.floor(left), Math.ceil(right), here[0], here[1], colour);
    if (here && before)
      pen.box(left, left, Math.min(here[1], before[1]), Math.max(here[0], before[0]), colour);
    before = here;
  }
}

/** The margin is fixed, so a long label reaches into the plot. @param {number[]} values
 * @param {import("./pen.js").Pen} pen */
function markValues(values, pen) {
  for (const value of values) {
    const label = numberNear(value, values[1] - values[0]);
    pen.text(
      label,
      Math.max(pen.left - 6, pen.widthOf(label) + 1),
      pen.y(value) + 6,
      "right",
      COLOURS.muted,
    );
  }
}

/** @param {Scan} scan @param {Trend} trend @param {Stack} stack @returns {import("./chart.js").Drawing} */
function drawTrend(scan, trend, stack) {
  const [band, size, unit] = [bandOf(trend), scan.trend_rows, unitOf(scan, trend.column)];
  const centres = band.lows.map((_, i) => stack.whole[0] + (i + 0.5) * size);
  const own = new KnownReadings(scan, trend.column, stack);
  const known = own.byRow;
  const isCoarse = size > 1 || stack.host !== undefined;
  /** @type {number[]} */
  let ticks = [];
  /** @type {import("uplot").Range.Function} */
  const range = (plot, low, high) => {
    const rows = own.rowsToDraw(plot);
    const values = rows.map((row) => known.get(row));
    if (rows.length > 0 && !values.includes(undefined)) return rangeOf(values.map(Number), 0.08);
    const room = Math.max(0.06 * (high - low), trend.grain, 1e-15 * Math.abs(high));
    return [(low ?? trend.typical) - room, (high ?? trend.typical) + room];
  };
  const drawBand = withPen((pen) => {
    const rows = isCoarse ? own.rowsToDraw(pen.plot) : [];
    const isBeside = rows.some((row) => known.has(row));
    if (isBeside) clipToUnknown(pen, rows, known);
    markBand(pen, centres, size, band, isBeside ? COLOURS.ordinary : COLOURS.trend);
  });
  const drawOver = withPen((pen) => {
    if (isCoarse) markReadings(pen, own.rowsToDraw(pen.plot), known);
    thresholdsOf(scan.rules, trend.column).forEach((value) => pen.level(value));
    markValues(ticks, pen);
  });
  /** @param {number} value */
  const spell = (value) => number(Math.round(value / trend.grain) * trend.grain, 12);
  return {
    data: [centres, band.lows, band.highs],
    options: {
      padding: [6, END_PIXELS, 0, 0],
      scales: { x: stack.scale(), y: { range } },
      axes: [
        stack.clock.axis(false),
        sideAxis(undefined, { size: SIDE_PIXELS, values: (_, all) => (ticks = all).map(() => "") }),
      ],
      series: [{}, UNDRAWN, UNDRAWN],
      hooks: {
        ...stack.hooks(),
        drawClear: [withPen((pen) => stack.markChosen(pen))],
        draw: [drawBand, drawOver, (plot) => own.fetch(plot)],
      },
    },
    stops: (plot) => own.rowsToDraw(plot).filter((row) => known.has(row)),
    tip: (plot, left) => {
      const row = Math.round(plot.posToVal(left, "x"));
      const value = own.rowsToDraw(plot).length > 0 ? known.get(row) : undefined;
      if (value !== undefined)
        return [
          stack.clock.describe(row),
          isNaN(value) ? "No reading" : withUnit(number(value, 12), unit),
        ];
      const i = plot.posToIdx(left);
      const ends = [band.lows[i], band.highs[i]].flatMap((end) => (end === null ? [] : spell(end)));
      const text = withUnit([...new Set(ends)].join(" to "), unit);
      return [
        stack.clock.describe(scan.timeline.first_row + i * size),
        ends.length === 0
          ? "No reading"
          : `About ${text}${size > 1 ? ` in ${count(size)} rows` : ""}`,
      ];
    },
  };
}

/** @param {Scan} scan @param {Trend} trend @param {Stack} stack */
export const trendChart = (scan, trend, stack) =>
  chart(`The trend of ${trend.column}`, 124, () => drawTrend(scan, trend, stack));
