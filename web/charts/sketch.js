// A chart that is drawn wholly with the pen, and read point by point.
import { sideAxis } from "./axes.js";
import { UNDRAWN } from "./chart.js";
import { withPen } from "./pen.js";

/** From the least to the greatest, with a margin. @param {number[]} values @param {number} share
 * @returns {[number, number]} */
export function rangeOf(values, share) {
  const known = values.filter(Number.isFinite);
  const low = known.reduce((a, b) => Math.min(a, b), known[0] ?? 0);
  const high = known.reduce((a, b) => Math.max(a, b), low);
  const room = share * (high - low || Math.abs(high) || 1);
  return [low - room, high + room];
}

/**
 * @param {object} parts
 * @param {number[]} parts.xs ascending
 * @param {number[]} parts.ys all that must be in view
 * @param {import("uplot").Axis} parts.bottom
 * @param {string} parts.side its title
 * @param {(pen: import("./pen.js").Pen) => void} parts.draw
 * @param {(point: number) => (string | false)[]} parts.tip
 * @returns {import("./chart.js").Drawing}
 */
export const sketch = ({ xs, ys, bottom, side, draw, tip }) => ({
  data: [xs, xs],
  options: {
    padding: [20, 18, 0, 0],
    scales: { x: { time: false, range: rangeOf(xs, 0.015) }, y: { range: rangeOf(ys, 0.06) } },
    axes: [bottom, sideAxis(side)],
    series: [{}, UNDRAWN],
    hooks: { draw: [withPen(draw)] },
  },
  tip: (plot, left) => tip(plot.posToIdx(left)),
});
