// Every batch's score, along time.
import { number } from "../format.js";
import { chart } from "./chart.js";
import { Clock } from "./clock.js";
import { sketch } from "./sketch.js";
import { COLOURS } from "./theme.js";
import { scoreAxis, scoreScale } from "./timeline.js";

/** @typedef {{ name: string, place: number, row: number, score: number, outlier: boolean }} ListedBatch */

/** @param {ListedBatch} batch */
export const sayScore = ({ score, outlier }) =>
  isNaN(score)
    ? "incomplete, and not judged"
    : `${outlier ? "unusual" : "ordinary"}, with a score of ${number(score, 3)}`;

/** @param {Scan} scan @param {ListedBatch[]} all @param {(batch: ListedBatch) => void} choose
 * @returns {import("./chart.js").Drawing} */
function drawScores(scan, all, choose) {
  const batches = [...all].sort((a, b) => a.row - b.row);
  const [clock, limit] = [new Clock(scan, scan.timeline), scan.batches?.limit ?? 0];
  const rows = batches.map(({ row }) => row);
  const { options, tip } = sketch({
    xs: rows,
    ys: [],
    bottom: clock.axis(),
    side: "",
    draw: (pen) => {
      for (const outlier of [false, true])
        for (const { row, score } of batches.filter((batch) => batch.outlier === outlier))
          pen.dot(
            pen.x(row),
            pen.y(score),
            outlier ? 3.5 : 2,
            COLOURS[outlier ? "outlier" : "ordinary"],
          );
      pen.level(limit);
    },
    tip: (i) => [`${batches[i].name}: ${sayScore(batches[i])}`, clock.describe(rows[i])],
  });
  /** The nearest to the pointer. @param {import("uplot")} plot @param {MouseEvent} click */
  const pick = (plot, { offsetX, offsetY }) => {
    const away = (/** @type {ListedBatch} */ { row, score }) =>
      Math.hypot(plot.valToPos(row, "x") - offsetX, plot.valToPos(score || 0, "y") - offsetY);
    choose(batches.reduce((a, b) => (away(b) < away(a) ? b : a)));
  };
  return {
    data: [rows, batches.map(({ score }) => (isNaN(score) ? null : score))],
    options: {
      ...options,
      scales: { ...options.scales, y: scoreScale(limit) },
      axes: [clock.axis(), scoreAxis()],
      hooks: {
        ...options.hooks,
        init: [(plot) => plot.over.addEventListener("click", (click) => pick(plot, click))],
      },
    },
    tip,
  };
}

/** @param {Scan} scan @param {ListedBatch[]} all @param {(batch: ListedBatch) => void} choose */
export const batchScores = (scan, all, choose) =>
  chart(`The score of each ${scan.batch_plots?.one}`, 190, () => drawScores(scan, all, choose));
