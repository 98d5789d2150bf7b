// How often the outcome happens, along the column of one of a rule's conditions.
import { unitOf } from "../data.js";
import { h } from "../dom.js";
import {
  counted,
  number,
  numberNear,
  percent,
  shortened,
  shortenedApart,
  titled,
  withUnit,
} from "../format.js";
import { LETTER_PIXELS, bottomAxis, numberLabels, sideAxis } from "./axes.js";
import { UNDRAWN, chart } from "./chart.js";
import { withPen } from "./pen.js";
import { COLOURS } from "./theme.js";

const SIGNS = { ">": ">", "<=": "≤", "==": "=", "!=": "is not" };

/** @param {number | string} value */
const spell = (value) => (typeof value === "string" ? value : number(value, 12));

/** @param {Condition} condition */
const nameOf = (condition) => (condition.column === "(mode)" ? "Mode" : condition.column);

/** @param {Condition} condition @param {string} unit */
const sayCondition = (condition, unit) =>
  `${nameOf(condition)} ${SIGNS[condition.op]} ${withUnit(spell(condition.value), unit)}` +
  (condition.lag_rows ? ` (${counted(condition.lag_rows, "row")} earlier)` : "");

/** @param {Condition} condition @param {ConditionPlot} plot @param {string} unit
 * @param {string} outcome @returns {import("./chart.js").Drawing} */
function drawCondition(condition, { width, bars }, unit, outcome) {
  const step = width || 1;
  const centres = bars.map((bar, i) => (width ? Number(bar.value) + width / 2 : i));
  const drawBars = withPen((pen) => {
    const room = pen.x(centres[0] + step) - pen.x(centres[0]);
    const half = width ? room / 2 - 0.5 : Math.min(0.35 * room, 36);
    bars.forEach(({ rate, inside }, i) => {
      if (rate === null) return;
      const [x, top] = [pen.x(centres[i]), Math.min(pen.y(rate), pen.bottom - 1.5)];
      pen.box(x - half, x + half, top, pen.bottom, inside ? COLOURS.outlier : COLOURS.ordinary);
      if (!width) pen.text(percent(rate), x, top - 2, "center");
    });
    if (!width) return;
    const x = pen.x(Number(condition.value));
    pen.threshold(x);
    const label = spell(condition.value);
    pen.text(label, pen.within(x, pen.widthOf(label) / 2), pen.top - 2, "center");
  });
  /** @param {number} _ @param {number} __ @param {number} pixels */
  const byName = (_, __, pixels) => {
    const letters = Math.max(Math.floor(pixels / bars.length / LETTER_PIXELS) - 1, 3);
    const names = shortenedApart(
      bars.map((bar) => spell(bar.value)),
      letters,
    );
    return new Map(names.map((name, i) => [centres[i], name]));
  };
  const highest = Math.max(...bars.map((bar) => bar.rate ?? 0)) || 1;
  return {
    data: [centres, bars.map((bar) => bar.rate)],
    options: {
      padding: [18, 18, 0, 0],
      cursor: { x: false },
      scales: {
        x: { time: false, range: [centres[0] - step / 2, centres[bars.length - 1] + step / 2] },
        y: { range: [0, Math.min(1.15 * highest, 1)] },
      },
      axes: [
        bottomAxis(
          titled(shortened(nameOf(condition), 30), shortened(unit, 8)),
          width ? numberLabels : byName,
        ),
        sideAxis(shortened(outcome, 26), { values: (_, shares) => shares.map(percent) }),
      ],
      series: [{}, UNDRAWN],
      hooks: { draw: [drawBars] },
    },
    tip: (plot, left) => {
      const { value, rate, rows } = bars[plot.posToIdx(left)];
      const edges = [Number(value), Number(value) + width].map((edge) => numberNear(edge, step));
      return [
        withUnit(width ? edges.join(" to ") : spell(value), unit),
        rate === null
          ? "Too few rows to tell"
          : `${percent(rate)} of about ${counted(rows, "held-out row")}`,
      ];
    },
  };
}

/** One for each condition. @param {Scan} scan @param {Rule} rule */
export function ruleFigures(scan, rule) {
  const outcome = {
    fault: "Rows with the fault",
    outliers: "Outlier rows",
    target: `Rows with ${scan.target?.condition}`,
  }[rule.subject];
  const units = rule.conditions.map(({ column }) => unitOf(scan, column));
  const texts = rule.conditions.map((condition, k) => sayCondition(condition, units[k]));
  return scan.rule_plots[scan.rules.indexOf(rule)].map((plot, k) => {
    const others = texts.filter((_, other) => other !== k).join(" and ");
    return h(
      "figure",
      "",
      h("figcaption", "", h("b", "", texts[k]), others && ` among rows where ${others}`),
      chart(`${outcome}, by ${nameOf(rule.conditions[k])}`, 190, () =>
        drawCondition(rule.conditions[k], plot, units[k], outcome),
      ),
    );
  });
}
