// A sensor's reading against its expected value, around an event.
import { numbers, readings, unitOf } from "../data.js";
import { h, legend } from "../dom.js";
import { number, shortened, titled, withUnit } from "../format.js";
import { COLOURS, chart, sideAxis } from "./chart.js";
import { Clock } from "./clock.js";
import { withPen } from "./pen.js";

export const closeupLegend = () =>
  legend({ reading: "Reading", expected: "Expected", outlier: "Outlier row", span: "The event" });

/** @param {Scan} scan @param {ListedEvent} event @param {Trace} trace
 * @returns {import("./chart.js").Drawing} */
function drawCloseup(scan, event, trace) {
  const [rows, flagged] = [numbers(event.closeup.rows), numbers(event.closeup.flagged)];
  const [values, expected] = [readings(trace.readings), readings(trace.expected)];
  const clock = new Clock(scan, event.closeup);
  const unit = unitOf(scan, trace.column);
  const shadeEvent = withPen((pen) => {
    const [left, right] = [pen.x(event.first_row - 0.5), pen.x(event.last_row + 0.5)];
    pen.box(left, right, pen.top, pen.bottom, COLOURS.outlierWash, 8);
  });
  const markOutliers = withPen((pen) => {
    const radius = event.rows > 30 ? 1.6 : 3;
    values.forEach((value, i) => {
      const within = event.first_row <= rows[i] && rows[i] <= event.last_row;
      if (within && flagged[i] && value !== null)
        pen.dot(pen.x(rows[i]), pen.y(value), radius, COLOURS.outlier);
    });
  });
  /** @param {number | null} value @param {number} digits */
  const quantity = (value, digits) =>
    value === null ? "missing" : withUnit(number(value, digits), unit);
  return {
    data: [rows, expected, values],
    options: {
      padding: [8, 18, 0, 0],
      scales: { x: { time: false, range: [rows[0] - 0.5, rows[rows.length - 1] + 0.5] } },
      axes: [clock.axis(), sideAxis(titled("Reading", shortened(unit, 10)))],
      series: [
        {},
        { stroke: COLOURS.blue, width: 1.25, points: { show: false } },
        { stroke: COLOURS.ink, width: 1, points: { size: 3, fill: COLOURS.ink, space: 8 } },
      ],
      hooks: { drawClear: [shadeEvent], draw: [markOutliers] },
    },
    tip: (plot, left) => {
      const i = plot.posToIdx(left);
      return [
        clock.describe(rows[i]),
        `Reading ${quantity(values[i], 12)}`,
        `Expected ${quantity(expected[i], 12)}`,
      ];
    },
  };
}

/** @param {Scan} scan @param {ListedEvent} event @param {Trace} trace
 * @param {{ note?: string, height?: number }} look */
export function closeupFigure(scan, event, trace, { note = "", height = 200 }) {
  const label = `${trace.column}: reading against expected value around event ${event.event}`;
  return h(
    "figure",
    "",
    h("figcaption", "", h("b", "", trace.column), note && ` ${note}`),
    chart(label, height, () => drawCloseup(scan, event, trace)),
  );
}
