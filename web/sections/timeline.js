// The timeline with its controls, the trends that share its zoom, and the events picked from it.
import { laneCharts } from "../charts/lanes.js";
import { Stack } from "../charts/stack.js";
import { TimelineChart } from "../charts/timeline.js";
import { announce, button, h, legend, section } from "../dom.js";
import { count, number } from "../format.js";
import { EventBrowser } from "./events.js";
import { trendsPart } from "./trends.js";

/** @param {TimelineChart} timeline @param {EventBrowser | null} events */
function movesOf(timeline, events) {
  const { stack } = timeline;
  const [left, right] = stack.clock.backwards ? ["Later", "Earlier"] : ["Earlier", "Later"];
  /** @param {1 | -1} way */
  const pickNext = (way) => {
    const pick = timeline.pickNext(way);
    if (pick) stack.onPick(pick)?.reveal();
    announce(pick?.lines ?? ["No more outliers"]);
  };
  return [
    { text: "←", label: left, keys: ["ArrowLeft"], act: () => stack.zoom(1, -0.4) },
    { text: "→", label: right, keys: ["ArrowRight"], act: () => stack.zoom(1, 0.4) },
    { text: "+", label: "Zoom in", keys: ["+", "="], act: () => stack.zoomIn() },
    { text: "−", label: "Zoom out", keys: ["-"], act: () => stack.zoom(2) },
    { text: "Show all", label: "", keys: ["0", "Escape"], act: () => stack.zoom(Infinity) },
    { keys: ["z", "Z"], act: () => events?.zoomToChosen() },
    { keys: ["n", "N"], act: () => pickNext(1) },
    { keys: ["p", "P"], act: () => pickNext(-1) },
  ];
}

/** @param {TimelineChart} timeline @param {HTMLElement} frame takes the keys
 * @param {EventBrowser | null} events */
function controls(timeline, frame, events) {
  const [{ stack }, moves] = [timeline, movesOf(timeline, events)];
  frame.addEventListener("keydown", (event) => {
    const move = moves.find(({ keys }) => keys.includes(event.key));
    const taken = event.defaultPrevented || event.target instanceof HTMLSelectElement;
    if (!move || taken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move.act();
  });
  const range = h("output", "note");
  const sayRange = () => (range.value = `Rows ${stack.rows.map(count).join(" to ")}`);
  stack.onZoom.push(sayRange);
  sayRange();
  const buttons = moves.map(({ text, act, label }) => text && button(text, act, label));
  return h("div", "controls", range, stack.host && learnButton(stack, stack.host), ...buttons);
}

/** @param {Stack} stack @param {Host} host */
function learnButton(stack, host) {
  const learn = button("Use as the good period", () =>
    host.learnFrom(stack.rows[0], stack.rows[1]),
  );
  learn.className = "primary";
  learn.disabled = true;
  stack.onZoom.push(() => (learn.disabled = !stack.zoomed));
  return learn;
}

/** @param {Scan} scan @param {Host} [host] */
export function timelineSection(scan, host) {
  const stack = new Stack(scan, host);
  const timeline = new TimelineChart(scan, stack);
  const events = scan.events.length > 0 ? new EventBrowser(scan, stack) : null;
  const frame = h("div", {
    class: "timeline",
    tabindex: "0",
    role: "group",
    "aria-label":
      "Timeline: plus and minus zoom, the arrows move, 0 shows all, N and P pick outliers, and Z zooms to the chosen event",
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
  const hint = `Drag to zoom${host ? ", or to choose a good period" : ""}. ${events ? "Click an outlier, or press N and P, to see its event; Z zooms to it. " : ""}Shift and the arrows read a chart.`;
  frame.append(
    h("div", "toolbar", keys, controls(timeline, frame, events)),
    timeline.element,
    ...laneCharts(timeline),
    h("p", "note hint", hint),
    trendsPart(scan, stack) ?? "",
  );
  return section(
    "timeline",
    scan.input.in_order ? "Timeline" : "Row by row",
    `The score says how unusual a row is, taking all its sensors together. ${caveat} ${scan.words.order}`,
    frame,
    events?.element,
  );
}
