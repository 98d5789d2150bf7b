// A close look at one event, or at an outlier whose event has no chart.
import { closeupFigure, closeupLegend } from "../charts/closeup.js";
import { sequenceFigure } from "../charts/sequence.js";
import { button, command, h, paragraph } from "../dom.js";
import { capitalised, count, number } from "../format.js";
import { trendLink, withCommas } from "../links.js";

/** @import { Pick } from "../charts/stack.js" */

/** @param {ListedEvent} event */
function sayEvent({ stretch, rows, peak, peak_row, fault_number, worst_text }) {
  const worst = `, with ${count(rows)} outlier rows. Row ${peak_row} is the worst`;
  const fault = fault_number && `Part of fault ${fault_number}.`;
  if (rows === 0) return `${capitalised(stretch)}, where no single row stands out. ${fault || ""}`;
  return `${capitalised(stretch)}${rows > 1 ? worst : ""}, with a score of ${number(peak, 3)}${worst_text && `: ${worst_text}`}. ${fault || ""}`;
}

/** @param {Scan} scan @param {ListedEvent} event @param {boolean} wide
 * @param {() => void} zoom @param {Pick} [pick] */
export function eventPanel(scan, event, wide, zoom, pick) {
  const { traces } = event.closeup;
  const height = traces.length > 1 && !wide ? 150 : 200;
  const trends = withCommas(traces.map(({ column }) => trendLink(scan, column)));
  return [
    h(
      "div",
      "toolbar",
      h("h3", "", `Event ${event.event}`),
      button("Zoom to it", zoom),
      closeupLegend(),
    ),
    paragraph(sayEvent(event), "note"),
    paragraph(pick && pick.row > 0 && `${pick.lines.filter(Boolean).join(". ")}.`, "note picked"),
    h(
      "div",
      wide ? "figures" : "",
      ...traces.map((trace) => closeupFigure(scan, event, trace, { height })),
    ),
    sequenceFigure(scan, event),
    trends.length > 0 && h("p", "note on-screen", "Add to the trends: ", ...trends),
    paragraph("To see every sensor in its worst row:", "note"),
    command(`${scan.words.explain} --event ${event.event}`),
  ];
}

/** @param {Scan} scan @param {Pick} pick */
export const outlierPanel = (scan, { row, lines: [title, ...lines] }) => [
  h("h3", "", title),
  ...lines.map((line) => paragraph(line)),
  paragraph(
    "That event is one of the smaller ones, which have no chart. To see every sensor:",
    "note",
  ),
  command(`${scan.words.explain} --row ${row}`),
];
