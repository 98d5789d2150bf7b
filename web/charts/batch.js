// One batch's course in a sensor, over the band of the ordinary batches that are most like it.
import { number, titled, withUnit } from "../format.js";
import { bottomAxis, numberLabels, sideAxis } from "./axes.js";
import { UNDRAWN, chart } from "./chart.js";
import { withPen } from "./pen.js";
import { COLOURS } from "./theme.js";

/** The blamed phase is shaded. @param {import("./pen.js").Pen} pen @param {BatchChart} batch */
function markPhases(pen, { phases, phase, outlier }) {
  phases.forEach(({ name, from }, i) => {
    const left = pen.x(from);
    const right = i + 1 < phases.length ? pen.x(phases[i + 1].from) : pen.right;
    if (outlier && name === phase) pen.box(left, right, pen.top, pen.bottom, COLOURS.outlierWash);
    if (i > 0) pen.line([left, pen.top], [left, pen.bottom], COLOURS.muted, [2, 3]);
    if (pen.widthOf(name) < right - left) pen.text(name, (left + right) / 2, pen.top - 3, "center");
  });
}

/** @param {BatchChart} batch @param {string} unit @returns {import("./chart.js").Drawing} */
function drawBatch(batch, unit) {
  const { places, values, lows, highs } = batch;
  const edge = { stroke: COLOURS.ordinary, points: UNDRAWN.points };
  const own = { ...edge, stroke: batch.outlier ? COLOURS.outlier : COLOURS.trend, width: 1.5 };
  return {
    data: [places, highs, lows, values],
    options: {
      padding: [20, 12, 0, 0],
      scales: { x: { time: false } },
      axes: [bottomAxis("Rows from its start", numberLabels), sideAxis(titled(batch.column, unit))],
      series: [{}, edge, edge, own],
      bands: [{ series: [1, 2], fill: COLOURS.ordinary }],
      hooks: { drawClear: [withPen((pen) => markPhases(pen, batch))] },
    },
    tip: (plot, left) => {
      const i = plot.posToIdx(left);
      const [value, low, high] = [values[i], lows[i], highs[i]];
      return [
        `Row ${batch.first_row + places[i]}`,
        value === null ? "No reading" : withUnit(number(value), unit),
        low !== null && high !== null && `Usually ${number(low)} to ${number(high)}`,
      ];
    },
  };
}

/** @param {BatchChart} batch @param {string} name @param {string} unit */
export const batchChart = (batch, name, unit) =>
  chart(`${batch.column} in ${name}, over the usual band`, 280, () => drawBatch(batch, unit));
