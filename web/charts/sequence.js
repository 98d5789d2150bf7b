// An event's sequence: a bar for each sensor, from when it left its usual level until it came back.
import { unitOf } from "../data.js";
import { foldAway, h, tableOf } from "../dom.js";
import { count, numberNear, withUnit } from "../format.js";
import { columnLink } from "../links.js";

const SHOWN_STEPS = 8;

/** @param {Scan} scan @param {Departure} step */
function sayMove(scan, { column, usual, extreme, setting }) {
  const [from, to] = [usual, extreme].map((v) => numberNear(v, Math.abs(extreme - usual)));
  const verb = setting ? "Changed" : extreme > usual ? "Rose" : "Fell";
  return `${verb} from ${from} to ${withUnit(to, unitOf(scan, column))}`;
}

/** Rows run backwards in a newest-first log, so places are distances from the first step.
 * @param {ListedEvent} event */
function barsOf({ sequence, first_row, last_row }) {
  const after = (/** @type {number} */ row) => Math.abs(row - sequence[0].row);
  const rows = [first_row, last_row, ...sequence.map((step) => step.back_row ?? step.row)];
  const length = Math.max(...rows.map(after)) + 1;
  return sequence.map(({ row, back_row }) => {
    const end = back_row === null ? length : after(back_row);
    const bar = h("span", back_row === null ? "still-off" : "");
    bar.style.marginLeft = `${(100 * after(row)) / length}%`;
    bar.style.width = `${(100 * (end - after(row))) / length}%`;
    return h("div", { class: "spell", "aria-hidden": "true" }, bar);
  });
}

/** Nothing, unless several sensors moved. @param {Scan} scan @param {ListedEvent} event */
export function sequenceFigure(scan, event) {
  if (event.sequence.length < 2) return null;
  const { element, body, row } = tableOf(["Sensor", "Its move", "Off in rows"]);
  const bars = barsOf(event);
  const rows = event.sequence.map((step, i) => {
    const back = step.back_row === null ? "and did not come back" : `until ${step.back_row}`;
    const spell = h("div", "", bars[i], `From ${step.row}, ${back}`);
    return row([columnLink(scan, step.column), sayMove(scan, step), spell]);
  });
  body.append(...rows);
  const more = foldAway(rows, SHOWN_STEPS, `Show all ${count(rows.length)} sensors`);
  return h("div", "sequence", element, more);
}
