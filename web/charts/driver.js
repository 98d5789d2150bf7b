// The mean outcome along one of its drivers.
import { unitOf } from "../data.js";
import { h } from "../dom.js";
import { number, percent, shortened, shortenedApart, titled, withUnit } from "../format.js";
import { LETTER_PIXELS, bottomAxis, numberLabels, sideAxis } from "./axes.js";
import { UNDRAWN, chart } from "./chart.js";
import { withPen } from "./pen.js";
import { COLOURS } from "./theme.js";

/** @param {number | string} value */
const spell = (value) => (typeof value === "string" ? value : number(value));

/** @param {Scan} scan @param {Driver} driver @param {string} outcome
 * @returns {import("./chart.js").Drawing} */
function drawDriver(scan, { column, shape, points, low, high }, outcome) {
  const named = shape === "category";
  const [unit, isNumber] = [unitOf(scan, column), scan.target?.is_number];
  const xs = points.map(({ value }, i) => (named ? i : Number(value)));
  const ys = points.map((point) => point.outcome);
  const margin = named ? 0.5 : (xs[xs.length - 1] - xs[0]) / 20 || 1;
  const draw = withPen((pen) => {
    const places = xs.map((x, i) => [pen.x(x), pen.y(ys[i])]);
    for (const edge of named ? [] : [low, high])
      if (edge !== null) pen.threshold(pen.x(Number(edge)));
    places.forEach((place, i) => !named && i > 0 && pen.line(places[i - 1], place, COLOURS.blue));
    places.forEach(([x, y]) => pen.dot(x, y, 3.5, COLOURS.blue));
  });
  /** @param {number} _ @param {number} __ @param {number} pixels */
  const byName = (_, __, pixels) => {
    const letters = Math.max(Math.floor(pixels / points.length / LETTER_PIXELS) - 1, 3);
    const names = points.map(({ value }) => spell(value));
    return new Map(shortenedApart(names, letters).map((name, i) => [i, name]));
  };
  return {
    data: [xs, ys],
    options: {
      padding: [18, 18, 0, 0],
      cursor: { x: false },
      scales: { x: { time: false, range: [xs[0] - margin, xs[xs.length - 1] + margin] } },
      axes: [
        bottomAxis(
          titled(shortened(column, 30), shortened(unit, 8)),
          named ? byName : numberLabels,
        ),
        sideAxis(shortened(outcome, 26), isNumber ? {} : { values: (_, all) => all.map(percent) }),
      ],
      series: [{}, UNDRAWN],
      hooks: { draw: [draw] },
    },
    tip: (plot, left) => {
      const point = points[plot.posToIdx(left)];
      const mean = isNumber ? number(point.outcome, 4) : percent(point.outcome);
      return [withUnit(spell(point.value), unit), `${outcome}: ${mean}`];
    },
  };
}

/** @param {Scan} scan @param {Driver} driver */
export function driverFigure(scan, driver) {
  const outcome = `${scan.target?.is_number ? "Mean" : "Rows with"} ${scan.target?.condition}`;
  return h(
    "figure",
    "",
    h("figcaption", "", driver.text),
    chart(`${outcome}, by ${driver.column}`, 190, () => drawDriver(scan, driver, outcome)),
  );
}
