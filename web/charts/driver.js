// The mean outcome along one of its drivers.
import { unitOf } from "../data.js";
import { h, paragraph } from "../dom.js";
import {
  count,
  counted,
  number,
  percent,
  shortened,
  shortenedApart,
  titled,
  withUnit,
} from "../format.js";
import { LETTER_PIXELS, bottomAxis, numberLabels, sideAxis } from "./axes.js";
import { UNDRAWN, chart } from "./chart.js";
import { withPen } from "./pen.js";
import { rangeOf, sketch } from "./sketch.js";
import { COLOURS } from "./theme.js";

/** @type {[number, string][]} */
const TIME_UNITS = [
  [86400, "days"],
  [3600, "hours"],
  [60, "minutes"],
  [1, "seconds"],
];
/** As in explain/driver.h. */
const MOST_CATEGORIES = 16;

/** @param {number | string} value */
const spell = (value) => (typeof value === "string" ? value : number(value));

/** @param {Scan} scan @param {Driver} driver @param {string} outcome
 * @returns {import("./chart.js").Drawing} */
function drawDriver(scan, { column, shape, points, low, high }, outcome) {
  const named = shape === "category";
  const [unit, isNumber] = [unitOf(scan, column), scan.target?.is_number];
  const xs = points.map(({ value }, i) => (named ? i : Number(value)));
  const ys = points.map(({ net }) => net);
  const spreads = points.map(({ spread }) => (isNumber ? (spread ?? 0) : 0));
  const edges = named ? [] : [low, high].flatMap((edge) => (edge === null ? [] : Number(edge)));
  const outcomeUnit = unitOf(scan, scan.target?.condition ?? "");
  const draw = withPen((pen) => {
    const places = xs.map((x, i) => [pen.x(x), pen.y(ys[i])]);
    places.forEach(([x], i) =>
      pen.box(x - 2, x + 2, pen.y(ys[i] + spreads[i]), pen.y(ys[i] - spreads[i]), COLOURS.rule),
    );
    for (const edge of edges) {
      const label = number(edge, 12);
      pen.threshold(pen.x(edge));
      pen.text(label, pen.within(pen.x(edge), pen.widthOf(label) / 2), pen.top - 2, "center");
    }
    const crosses = (/** @type {number} */ i) =>
      edges.some((edge) => xs[i - 1] <= edge && edge < xs[i]);
    places.forEach(
      (place, i) => !named && i > 0 && !crosses(i) && pen.line(places[i - 1], place, COLOURS.blue),
    );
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
      scales: {
        x: {
          time: false,
          range: named ? [-0.5, xs.length - 0.5] : rangeOf([...xs, ...edges], 0.05),
        },
        y: {
          range: rangeOf(
            ys.flatMap((y, i) => [y - spreads[i], y + spreads[i]]),
            0.08,
          ),
        },
      },
      axes: [
        bottomAxis(
          titled(shortened(column, 30), shortened(unit, 8)),
          named ? byName : numberLabels,
        ),
        sideAxis(
          titled(shortened(outcome, 26), shortened(outcomeUnit, 8)),
          isNumber ? {} : { values: (_, all) => all.map(percent) },
        ),
      ],
      series: [{}, UNDRAWN],
      hooks: { draw: [draw] },
    },
    tip: (plot, left) => {
      const point = points[plot.posToIdx(left)];
      const { value, net, spread, cases } = point;
      const mean = isNumber
        ? withUnit(`${number(net, 4)} ± ${number(spread ?? 0, 2)}`, outcomeUnit)
        : percent(net);
      return [
        `${named ? "" : "About "}${withUnit(spell(value), unit)}`,
        `${outcome}: ${mean}`,
        `From ${counted(cases, "case")}`,
      ];
    },
  };
}

/** How well the driver fits at each delay. @param {Driver} driver */
function drawDelays({ delays, lag_rows }) {
  const longest = delays[delays.length - 1].lag_seconds ?? 0;
  const [size, unit] = TIME_UNITS.find(([seconds]) => longest >= 3 * seconds) ?? [0, "rows"];
  const xs = delays.map((delay) => (size ? Number(delay.lag_seconds) / size : delay.lag_rows));
  const fits = delays.map(({ fit }) => 100 * fit);
  return sketch({
    xs,
    ys: [...fits, 0],
    bottom: bottomAxis(titled("Delay", unit), numberLabels),
    side: "Fit (% of the best)",
    draw: (pen) => {
      pen.path(xs, fits, COLOURS.blue);
      pen.threshold(pen.x((lag_rows * xs[xs.length - 1]) / delays[delays.length - 1].lag_rows));
    },
    tip: (i) => [
      `${number(xs[i], 3)} ${unit} earlier`,
      `${count(Math.round(fits[i]))}% of the best fit`,
    ],
  });
}

/** @param {Driver} driver */
export function delayFigure(driver) {
  const caption = `Why that delay: how well ${driver.column} explains the outcome at each`;
  return (
    driver.delays.length > 1 &&
    h(
      "figure",
      "",
      h("figcaption", "", caption),
      chart(caption, 190, () => drawDelays(driver)),
    )
  );
}

/** @param {Scan} scan @param {Driver} driver */
export function driverFigure(scan, driver) {
  const outcome = `${scan.target?.is_number ? "Mean" : "Rows with"} ${scan.target?.condition}${driver.is_net ? ", net" : ""}`;
  return h(
    "figure",
    "",
    h("figcaption", "", driver.text),
    chart(`${outcome}, by ${driver.column}`, 190, () => drawDriver(scan, driver, outcome)),
    paragraph(
      driver.shape === "category" &&
        driver.points.length >= MOST_CATEGORIES &&
        `At most ${MOST_CATEGORIES} values are drawn: those that are named, and the commonest.`,
      "note",
    ),
  );
}
