// One batch beside the ordinary ones: its course in a sensor, and the figure that it is blamed for.
import { numbers } from "../data.js";
import { count, number, shortened, titled, withUnit } from "../format.js";
import { bottomAxis, numberLabels } from "./axes.js";
import { sketch } from "./sketch.js";
import { COLOURS } from "./theme.js";

/** @param {BatchChart} batch */
const colourOf = (batch) => (batch.outlier ? COLOURS.outlier : COLOURS.trend);

/** The points of the step or part that is blamed, or else all: the first, and one past the last.
 * @param {BatchChart} batch */
export function blamedPoints({ phases, phase, part, is_own }) {
  const own = numbers(is_own);
  const k = phases.findIndex(({ name }) => name === phase);
  if (k >= 0) return [phases[k].from, phases[k + 1]?.from ?? own.length];
  if (!part) return [0, own.length];
  const length = own.filter(Boolean).length;
  return [Math.floor(part[0] * length), Math.ceil(part[1] * length)];
}

/** @param {import("./pen.js").Pen} pen @param {BatchChart} batch */
function markPhases(pen, batch) {
  const { phases, spacing, outlier } = batch;
  const edge = (/** @type {number} */ point) => pen.x((point - 0.5) * spacing);
  const [first, end] = blamedPoints(batch);
  if (outlier && end - first < numbers(batch.is_own).length)
    pen.box(edge(first), edge(end), pen.top, pen.bottom, COLOURS.outlierWash);
  phases.forEach(({ name, from }, i) => {
    const [left, right] = [
      edge(from),
      i + 1 < phases.length ? edge(phases[i + 1].from) : pen.right,
    ];
    if (i > 0) pen.line([left, pen.top], [left, pen.bottom], COLOURS.muted, [2, 3]);
    if (pen.widthOf(name) < right - left) pen.text(name, (left + right) / 2, pen.top - 3, "center");
  });
}

/** Where the blamed step ends, in this batch and in the others.
 * @param {import("./pen.js").Pen} pen @param {BatchChart} batch @param {BatchSensor} sensor */
function markEnds(pen, batch, sensor) {
  const [first, end] = blamedPoints(batch);
  const [own, usual] = [numbers(batch.is_own), numbers(sensor.usual)];
  const last = (/** @type {(i: number) => boolean} */ holds) =>
    [...own.keys()].slice(first, end).filter(holds).pop() ?? first;
  const ends = [last((i) => own[i] > 0), last((i) => !isNaN(usual[i]))];
  ends.forEach((point, k) => {
    const x = pen.x((point + 0.5) * batch.spacing);
    const label = k ? "Usual end" : "Its end";
    pen.threshold(x);
    pen.text(label, Math.min(x, pen.right) - 3, pen.top + 14 * (k + 1), "right");
  });
}

/** With `lessUsual`, it shows only the blamed step, as a difference from the others' median.
 * @param {BatchChart} batch @param {BatchSensor} sensor @param {string} unit @param {boolean} lessUsual */
export function drawCourse(batch, sensor, unit, lessUsual) {
  const [first, end] = lessUsual ? blamedPoints(batch) : [0, Infinity];
  const usual = numbers(sensor.usual).slice(first, end);
  const [values, lows, highs] = [sensor.values, sensor.lows, sensor.highs].map((series) =>
    numbers(series)
      .slice(first, end)
      .map((value, i) => value - (lessUsual ? usual[i] : 0)),
  );
  const places = values.map((_, i) => (first + i) * batch.spacing);
  const spell = (/** @type {number} */ value) => number(value, lessUsual ? 3 : 5);
  return sketch({
    xs: places,
    ys: [...values, ...lows, ...highs],
    bottom: bottomAxis("Rows from its start", numberLabels),
    side: titled(lessUsual ? "Less the usual" : shortened(sensor.column, 22), shortened(unit, 8)),
    draw: (pen) => {
      if (!lessUsual) markPhases(pen, batch);
      places.forEach((place, i) => {
        const [left, right] = [-0.5, 0.5].map((side) => pen.x(place + side * batch.spacing));
        const [top, bottom] = [pen.y(highs[i]) - 0.5, pen.y(lows[i]) + 0.5];
        pen.box(Math.floor(left), Math.ceil(right), top, bottom, COLOURS.ordinary);
      });
      pen.path(places, values, colourOf(batch), 2);
      if (batch.kind === "duration") markEnds(pen, batch, sensor);
    },
    tip: (i) => [
      `${count(places[i])} rows in`,
      isNaN(values[i]) ? "No reading" : `About ${withUnit(spell(values[i]), unit)}`,
      !isNaN(lows[i]) && `The others: ${spell(lows[i])} to ${spell(highs[i])}`,
    ],
  });
}

/** The blamed figure, less what is expected of each batch.
 * @param {BatchChart} batch @param {string} unit @param {string} noun
 * @param {(place: number) => string} nameOf */
export function drawNeighbours(batch, unit, noun, nameOf) {
  const { neighbours } = batch;
  const [places, values, expected] = [
    neighbours.places,
    neighbours.values,
    neighbours.expected,
  ].map(numbers);
  const excess = values.map((value, i) => value - expected[i]);
  return sketch({
    xs: places,
    ys: [...excess, 0],
    bottom: bottomAxis(`${noun}, in order`, numberLabels),
    side: titled("Less expected", shortened(unit, 8)),
    draw: (pen) => {
      pen.level(0);
      places.forEach((place, i) => {
        const isOwn = place === batch.place;
        const colour = isOwn ? colourOf(batch) : COLOURS.ordinary;
        pen.dot(pen.x(place), pen.y(excess[i]), isOwn ? 5 : 3, colour);
      });
    },
    tip: (i) => [
      nameOf(places[i]),
      `${withUnit(number(values[i], 5), unit)} where about ${number(expected[i], 5)} is expected`,
    ],
  });
}
