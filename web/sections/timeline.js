// The timeline with its controls, and the events that can be picked from it.
import { TimelineChart } from "../charts/timeline.js";
import { button, h, legend, section } from "../dom.js";
import { count, number } from "../format.js";
import { EventBrowser } from "./events.js";

/** @param {TimelineChart} timeline @param {HTMLElement} frame takes the keys */
function controls(timeline, frame) {
  const moves = [
    { text: "←", label: "Earlier", keys: ["ArrowLeft"], act: () => timeline.zoom(1, -0.4) },
    { text: "→", label: "Later", keys: ["ArrowRight"], act: () => timeline.zoom(1, 0.4) },
    { text: "+", label: "Zoom in", keys: ["+", "="], act: () => timeline.zoomIn() },
    { text: "−", label: "Zoom out", keys: ["-"], act: () => timeline.zoom(2) },
    { text: "Show all", label: "", keys: ["0", "Escape"], act: () => timeline.zoom(Infinity) },
  ];
  frame.addEventListener("keydown", (event) => {
    const move = moves.find(({ keys }) => keys.includes(event.key));
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move.act();
  });
  const range = h("output", "note");
  timeline.onZoom = () => {
    const [min, max] = timeline.view;
    range.value = `Rows ${count(Math.ceil(min))} to ${count(Math.floor(max))}`;
  };
  timeline.onZoom();
  return h("div", "controls", range, ...moves.map((m) => button(m.text, m.act, m.label)));
}

/** @param {Scan} scan */
export function timelineSection(scan) {
  const timeline = new TimelineChart(scan, (row, lines) => events?.pickRow(row, lines));
  const events = scan.events.length > 0 ? new EventBrowser(scan, timeline) : null;
  const frame = h("div", {
    class: "timeline",
    tabindex: "0",
    role: "group",
    "aria-label": "Timeline: plus and minus zoom, the arrows move, and 0 shows all",
  });
  const keys = legend({
    ordinary: "Ordinary rows",
    outlier: scan.outliers > 0 && "Outliers",
    limit: `Limit (${number(scan.model.limit_score, 3)})`,
    span: scan.outliers > 0 && "Chosen event",
  });
  const caveat = scan.model.baseline
    ? "It compares the row with the baseline, and a few normal rows pass the limit by chance."
    : "A row under the limit is still an outlier if one of its values stands apart, or if the rows around it are unusual too.";
  const hint = `Drag to zoom${events ? "; click an outlier to see its event" : ""}.`;
  frame.append(
    h("div", "toolbar", keys, controls(timeline, frame)),
    ...timeline.elements,
    h("p", "note hint", hint),
  );
  return section(
    "timeline",
    scan.input.in_order ? "Timeline" : "Row by row",
    `The score says how unusual a row is, taking all its sensors together. ${caveat} ${scan.words.order}`,
    frame,
    events?.element,
  );
}
