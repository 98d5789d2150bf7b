// One column before and after, side by side on one scale.
import { numbers } from "../data.js";
import { count, number, shortened, shortenedApart, titled, withUnit } from "../format.js";
import { LETTER_PIXELS, bottomAxis, sideAxis } from "./axes.js";
import { UNDRAWN, chart } from "./chart.js";
import { withPen } from "./pen.js";
import { COLOURS } from "./theme.js";

/** Each side is one unit wide. @param {Difference} difference */
const bucketsOf = ({ tracks }) =>
  tracks.flatMap((track, side) => {
    const [means, spreads] = [numbers(track.means), numbers(track.spreads)];
    const width = 1 / means.length;
    return means
      .map((mean, i) => ({ side, width, x: side + (i + 0.5) * width, mean, spread: spreads[i] }))
      .filter(({ mean }) => !Number.isNaN(mean));
  });

/** Its times, or else its rows. @param {Side} side */
function extentOf({ start, end, first_row, last_row }) {
  if (typeof start !== "string" || typeof end !== "string")
    return `rows ${count(first_row)} to ${count(last_row)}`;
  const isOneDay = start.slice(0, 10) === end.slice(0, 10);
  return isOneDay
    ? `${start.slice(0, 16)} to ${end.slice(11, 16)}`
    : `${start.slice(0, 10)} to ${end.slice(0, 10)}`;
}

/** @param {Difference} difference @param {Side[]} compared @returns {import("./chart.js").Drawing} */
function drawDifference(difference, compared) {
  const sides = difference.tracks.map(({ name }) => name);
  const extents = difference.tracks.map(({ side }) =>
    compared[side] ? extentOf(compared[side]) : "",
  );
  /** @param {number} _ @param {number} __ @param {number} pixels */
  const byName = (_, __, pixels) => {
    const letters = Math.max(Math.floor(pixels / 2 / LETTER_PIXELS) - 1, 8);
    const fits = extents.every((extent) => extent.length <= letters);
    return new Map(
      shortenedApart(sides, letters).map((name, i) => [
        i + 0.5,
        fits ? `${name}\n${extents[i]}` : name,
      ]),
    );
  };
  const { column, kind, unit } = difference;
  const buckets = bucketsOf(difference);
  const ends = buckets.flatMap(({ mean, spread }) => [mean - spread, mean + spread]);
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const draw = withPen((pen) => {
    for (const { side, width, x, mean, spread } of buckets) {
      const [left, right, y] = [pen.x(x - width / 2), pen.x(x + width / 2), pen.y(mean)];
      const wash = side ? COLOURS.outlierWash : COLOURS.rule;
      pen.box(left, right, pen.y(mean + spread), pen.y(mean - spread), wash);
      pen.box(left, right, y - 1, y + 1, side ? COLOURS.outlier : COLOURS.blue);
    }
    pen.threshold(pen.x(1));
  });
  const name = kind === "relation" ? "Less expected" : shortened(column, 18);
  return {
    data: [buckets.map(({ x }) => x), buckets.map(({ mean }) => mean)],
    options: {
      padding: [18, 18, 0, 0],
      scales: {
        x: { time: false, range: [0, 2] },
        y: { range: [low - (high - low) / 20, high + (high - low) / 20] },
      },
      axes: [bottomAxis("", byName, { size: 36 }), sideAxis(titled(name, shortened(unit, 8)), {})],
      series: [{}, UNDRAWN],
      hooks: { draw: [draw] },
    },
    tip: (plot, left) => {
      const { side, mean, spread } = buckets[plot.posToIdx(left)];
      return [sides[side], extents[side], withUnit(`${number(mean)} ± ${number(spread, 2)}`, unit)];
    },
  };
}

/** @param {Difference} difference @param {Side[]} compared */
export function differenceChart(difference, compared) {
  const sides = difference.tracks.map(({ name }) => name);
  const label = `${difference.column}, in ${sides.join(" and ")}`;
  return chart(label, 190, () => drawDifference(difference, compared));
}
