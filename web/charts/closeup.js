// A sensor's reading against its expected value, around an event.
import { isThinned, numbers, readings, thresholdsOf, unitOf } from "../data.js";
import { h, legend } from "../dom.js";
import { count, number, shortened, titled, withUnit } from "../format.js";
import { columnLink } from "../links.js";
import { sideAxis } from "./axes.js";
import { chart } from "./chart.js";
import { Clock } from "./clock.js";
import { withPen } from "./pen.js";
import { rangeOf } from "./sketch.js";
import { COLOURS } from "./theme.js";

export const closeupLegend = () =>
  legend({
    reading: "Reading",
    expected: "Expected",
    span: "The event",
    outlier: "Its outliers",
    worst: "Its worst row",
    other: "Another event’s",
  });

/** Those of its fault's rule. @param {Scan} scan @param {ListedEvent} event @param {Trace} trace */
const thresholdsFor = ({ rules }, { fault_number }, { column }) =>
  thresholdsOf(
    rules.filter((rule) => rule.subject === "fault" && rule.fault_number === fault_number),
    column,
  );

/** The first and last row of each run of its outliers, or of all of it if it is one stretch.
 * @param {ListedEvent} event */
export function spellsOf({ event, closeup, is_stretch, first_row, last_row, rows: size }) {
  const [rows, events] = [numbers(closeup.rows), readings(closeup.events)];
  const own = rows.filter((_, i) => events[i] === event);
  if (is_stretch || own.length < size || size === 0) return [[first_row, last_row]];
  const ends = own.filter((row, i) => own[i + 1] !== row + 1);
  return own.filter((row, i) => own[i - 1] !== row - 1).map((row, k) => [row, ends[k]]);
}

/** @param {Scan} scan @param {ListedEvent} event @param {Trace} trace
 * @returns {import("./chart.js").Drawing} */
function drawCloseup(scan, event, trace) {
  const [rows, events] = [numbers(event.closeup.rows), readings(event.closeup.events)];
  const [values, expected] = [readings(trace.readings), readings(trace.expected)];
  const clock = new Clock(scan, event.closeup);
  const unit = unitOf(scan, trace.column);
  const shadeEvent = withPen((pen) => {
    for (const [first, last] of spellsOf(event))
      pen.box(pen.x(first - 0.5), pen.x(last + 0.5), pen.top, pen.bottom, COLOURS.outlierWash, 8);
  });
  const thresholds = thresholdsFor(scan, event, trace);
  const shown = [...values, ...expected, ...thresholds].map((value) => value ?? NaN);
  const markOutliers = withPen((pen) => {
    thresholds.forEach((value) => pen.level(value));
    const radius = event.rows > 30 ? 1.6 : 3;
    values.forEach((value, i) => {
      if (value === null) return;
      const [x, y] = [pen.x(rows[i]), pen.y(value)];
      // No line reaches a reading between two gaps.
      if (values[i - 1] === null && values[i + 1] === null) pen.dot(x, y, 1.5, COLOURS.ink);
      if (events[i] === event.event) pen.dot(x, y, radius, COLOURS.outlier);
      else if (events[i] !== null) pen.ring(x, y, 2.5, COLOURS.outlier);
    });
    const [x, worst] = [pen.x(event.peak_row), values[rows.indexOf(event.peak_row)] ?? null];
    if (worst === null) pen.threshold(x);
    else pen.ring(x, pen.y(worst), 6.5, COLOURS.ink);
  });
  /** @param {number} i */
  const verdict = (i) =>
    rows[i] === event.peak_row
      ? `The worst row of event ${event.event}`
      : events[i] !== null && `Outlier, in event ${count(events[i])}`;
  const spanGaps = trace.cadence > 1;
  /** @param {number | null} value @param {number} digits */
  const quantity = (value, digits) =>
    value === null ? "missing" : withUnit(number(value, digits), unit);
  return {
    data: [rows, expected, values],
    options: {
      padding: [8, 18, 0, 0],
      scales: {
        x: { time: false, range: [rows[0] - 0.5, rows[rows.length - 1] + 0.5] },
        y: { range: rangeOf(shown, 0.08) },
      },
      axes: [clock.axis(), sideAxis(titled("Reading", shortened(unit, 12)))],
      series: [
        {},
        { stroke: COLOURS.blue, width: 1.25, spanGaps, points: { show: false } },
        {
          stroke: COLOURS.ink,
          width: 1,
          spanGaps,
          points: { size: 3, fill: COLOURS.ink, space: 8 },
        },
      ],
      hooks: { drawClear: [shadeEvent], draw: [markOutliers] },
    },
    tip: (plot, left) => {
      const i = plot.posToIdx(left);
      return [
        clock.describe(rows[i]),
        verdict(i),
        `Reading ${quantity(values[i], 12)}`,
        trace.is_suspect &&
          `Expected ${expected[i] === null ? "" : "about "}${quantity(expected[i], 12)}`,
      ];
    },
  };
}

/** @param {Scan} scan @param {ListedEvent} event @param {Trace} trace
 * @param {{ note?: string, height?: number }} look */
export function closeupFigure(scan, event, trace, { note = "", height = 200 }) {
  const label = `${trace.column}: reading${trace.is_suspect ? " against expected value" : ""} around event ${event.event}`;
  const thresholds = thresholdsFor(scan, event, trace);
  const blamed = trace.column === event.peak_column && trace.column !== event.columns[0];
  return h(
    "figure",
    "",
    h(
      "figcaption",
      "",
      h("b", "", columnLink(scan, trace.column)),
      note && ` ${note}`,
      thresholds.length > 0 &&
        ` (the dashes are the rule’s ${thresholds.map((x) => number(x, 12)).join(" and ")})`,
      isThinned(event) && " (not every row)",
      blamed && " (main suspect in the worst row)",
    ),
    chart(label, height, () => drawCloseup(scan, event, trace)),
  );
}
