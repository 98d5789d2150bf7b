// What a fault that lasts looks like: its level, with a drift’s line; or a spell beside a usual one.
import { eventsOf, numbers, unitOf } from "../data.js";
import { h } from "../dom.js";
import { number, shortened, titled, withUnit } from "../format.js";
import { chart } from "./chart.js";
import { Clock } from "./clock.js";
import { rangeOf, sketch } from "./sketch.js";
import { COLOURS } from "./theme.js";

/** @param {Scan} scan @param {string} column */
const sideOf = (scan, column) => titled(shortened(column, 18), shortened(unitOf(scan, column), 8));

/** @param {Scan} scan @param {string} column @param {Course} course @param {ListedEvent[]} shaded */
function drawCourse(scan, column, course, shaded) {
  const [rows, levels, line] = [course.rows, course.levels, course.line].map(numbers);
  const resets = numbers(course.resets);
  const clock = new Clock(scan, scan.timeline);
  return sketch({
    xs: rows,
    ys: [...levels, ...line],
    bottom: clock.axis(),
    side: sideOf(scan, column),
    draw: (pen) => {
      for (const { first_row, last_row } of shaded)
        pen.box(pen.x(first_row), pen.x(last_row), pen.top, pen.bottom, COLOURS.outlierWash);
      rows.forEach((row, i) => {
        pen.dot(pen.x(row), pen.y(levels[i]), 2, COLOURS.ink);
        if (i > 0 && resets[i]) pen.threshold(pen.x((rows[i - 1] + row) / 2));
        else if (i > 0) pen.path([rows[i - 1], row], [line[i - 1], line[i]], COLOURS.outlier, 2);
      });
    },
    tip: (i) => [
      clock.describe(rows[i]),
      `About ${withUnit(number(levels[i], 4), unitOf(scan, column))}`,
      resets[i] > 0 && "After a reset",
    ],
  });
}

/** @param {Scan} scan @param {Readings} window @param {number} height of the scale
 * @param {string} colour */
function drawSpell(scan, { column, first_row, readings }, height, colour) {
  const values = numbers(readings);
  const [low, high] = rangeOf(values, 0);
  const rows = values.map((_, i) => first_row + i);
  const clock = new Clock(scan, scan.timeline);
  return sketch({
    xs: rows,
    ys: [(low + high - height) / 2, (low + high + height) / 2],
    bottom: clock.axis(),
    side: sideOf(scan, column),
    draw: (pen) =>
      pen.path(
        rows.filter((_, i) => !isNaN(values[i])),
        values.filter((value) => !isNaN(value)),
        colour,
      ),
    tip: (i) => [
      clock.describe(rows[i]),
      isNaN(values[i])
        ? "No reading"
        : `About ${withUnit(number(values[i], 6), unitOf(scan, column))}`,
    ],
  });
}

/** @param {string} column @param {string} caption @param {() => import("./chart.js").Drawing} draw */
const figure = (column, caption, draw) =>
  h(
    "figure",
    "",
    h("figcaption", "", h("b", "", column), ` ${caption}`),
    chart(`${column} ${caption}`, 200, draw),
  );

/** @param {Scan} scan @param {number} place of the fault, from 1 */
export function patternFigures(scan, place) {
  const { columns, partner } = scan.faults[place - 1];
  const { course, usual, inside, partners = 0 } = scan.patterns[place - 1] ?? {};
  const [column] = columns;
  const net = partners > 0 ? `for the same ${partner}${partners > 1 ? " and others" : ""}, ` : "";
  if (course?.rows) {
    const isDrift = /\d/.test(course.line);
    const resets = course.resets.includes("1") ? "; dashes mark its resets" : "";
    const marks = isDrift ? `with a line at the stated rate${resets}` : "with the fault shaded";
    const draw = () => drawCourse(scan, column, course, isDrift ? [] : eventsOf(scan, place));
    return [figure(column, `${net}as medians, ${marks}`, draw)];
  }
  if (!usual || !inside) return [];
  const ranges = [usual, inside].map(({ readings }) => rangeOf(numbers(readings), 0));
  const height = Math.max(...ranges.map(([low, high]) => high - low));
  return [
    figure(column, `${net}in a usual stretch`, () => drawSpell(scan, usual, height, COLOURS.trend)),
    figure(column, `${net}in the fault, to the same scale`, () =>
      drawSpell(scan, inside, height, COLOURS.outlier),
    ),
  ];
}
