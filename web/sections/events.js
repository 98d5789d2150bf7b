// The list of events, and a close look at the chosen one.
import { discardCharts } from "../charts/chart.js";
import { closeupFigure, closeupLegend } from "../charts/closeup.js";
import { bySize, eventsOf, splitFault } from "../data.js";
import { choice, command, fill, h, paragraph, tableOf } from "../dom.js";
import { capitalised, count, counted, number } from "../format.js";

/** @type {Record<string, (a: ListedEvent, b: ListedEvent) => number>} */
const ORDERS = {
  "Most rows": bySize,
  "Highest score": (a, b) => b.peak - a.peak,
  Earliest: (a, b) => a.event - b.event,
};
/** So short a list goes above the chosen event, not beside it. */
const FEW_EVENTS = 4;
/** As in paper.css. */
const PRINTED_EVENTS = 10;
/** @type {Record<string, number>} */
const KEY_STEPS = { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity, Enter: 0, " ": 0 };

export class EventBrowser {
  /** @param {Scan} scan @param {import("../charts/timeline.js").TimelineChart} timeline */
  constructor(scan, timeline) {
    this.scan = scan;
    this.timeline = timeline;
    const table = tableOf(["#Event", "Starts", "Suspects", "#Rows", "#Score", "#Fault"]);
    this.body = table.body;
    this.rows = new Map(scan.events.map((event) => [event, table.row(cellsOf(event))]));
    this.rows.forEach((row, event) => this.listen(row, event));
    this.listed = [...scan.events];
    this.sort(0);
    this.scroller = h("div", "scroller", table.element);
    this.panel = h("div", { class: "panel", role: "region", "aria-label": "The chosen event" });
    const partial = scan.events.length < scan.events_total;
    const title = partial
      ? `${count(scan.events.length)} of ${counted(scan.events_total, "event")}`
      : counted(scan.events_total, "event");
    const list = h(
      "div",
      "event-list",
      h(
        "div",
        "toolbar",
        h("h3", "", title),
        scan.events.length > 1 && choice("Sort by", Object.keys(ORDERS), (i) => this.sort(i)),
      ),
      this.scroller,
      paragraph(partial && "These are the largest of each fault; --events lists all.", "note"),
      paragraph(
        scan.events.length > PRINTED_EVENTS && `The first ${PRINTED_EVENTS} are printed.`,
        "note on-paper",
      ),
    );
    this.stacked = scan.events.length <= FEW_EVENTS;
    this.element = h("div", this.stacked ? "events stacked" : "events", list, this.panel);
    this.choose(eventsOf(scan, 1)[0] ?? this.listed[0]);
    // The first fault has the same charts, so paper is spared until the reader chooses.
    this.element.classList.add("untouched");
  }

  /** @param {HTMLElement} row @param {ListedEvent} event */
  listen(row, event) {
    row.tabIndex = -1;
    row.addEventListener("click", () => this.choose(event));
    row.addEventListener("keydown", (press) => {
      if (!(press.key in KEY_STEPS)) return;
      press.preventDefault();
      const place = this.listed.indexOf(event) + KEY_STEPS[press.key];
      const next = this.listed[Math.min(Math.max(place, 0), this.listed.length - 1)];
      this.choose(next);
      this.rows.get(next)?.focus();
    });
  }

  /** @param {number} order */
  sort(order) {
    this.listed.sort(Object.values(ORDERS)[order]);
    fill(this.body, ...this.listed.map((event) => this.rows.get(event)));
  }

  /** @param {import("../dom.js").Child[]} children */
  show(...children) {
    this.element.classList.remove("untouched");
    discardCharts(this.panel);
    fill(this.panel, ...children);
  }

  /** @param {ListedEvent} event */
  choose(event) {
    const { scan } = this;
    this.rows.forEach((row, other) => {
      row.tabIndex = other === event ? 0 : -1;
      row.ariaCurrent = other === event ? "true" : null;
    });
    this.timeline.choose(event.first_row, event.last_row);
    const place = event.fault_number;
    const height = event.closeup.traces.length > 1 && !this.stacked ? 150 : 200;
    const facts = `${capitalised(event.stretch)}${event.rows > 1 ? `, with ${count(event.rows)} outlier rows` : ""}.`;
    const fault = place && `Part of fault ${place}: ${splitFault(scan.faults[place - 1]).symptom}.`;
    this.show(
      h("div", "toolbar", h("h3", "", `Event ${event.event}`), closeupLegend()),
      paragraph(`${facts} ${fault || ""}`, "note"),
      h(
        "div",
        this.stacked ? "figures" : "",
        ...event.closeup.traces.map((trace) => closeupFigure(scan, event, trace, { height })),
      ),
      paragraph("To see every sensor in its worst row:", "note"),
      command(`${scan.words.explain} --event ${event.event}`),
    );
  }

  /** Shows the innermost event around an outlier row.
   * @param {number} row @param {string[]} about it, in case its event is not listed */
  pickRow(row, [title, ...lines]) {
    const around = this.scan.events.filter((e) => e.first_row <= row && row <= e.last_row);
    const [event] = around.sort((a, b) => a.last_row - a.first_row - (b.last_row - b.first_row));
    if (event) {
      this.choose(event);
      this.scroller.scrollTop = (this.rows.get(event)?.offsetTop ?? 0) - 100;
    } else {
      this.rows.forEach((other) => (other.ariaCurrent = null));
      this.timeline.choose(row, row);
      this.show(
        h("h3", "", title),
        ...lines.map((line) => paragraph(line)),
        paragraph(
          "Its event is one of the smaller ones, which have no chart. To see every sensor:",
          "note",
        ),
        command(`${this.scan.words.explain} --row ${row}`),
      );
    }
    this.panel.scrollIntoView({ block: "nearest" });
  }
}

/** @param {ListedEvent} event */
const cellsOf = (event) => [
  String(event.event),
  h("span", "whole", capitalised(event.moment)),
  h("span", { class: "clipped", title: event.columns.join(", ") }, event.columns.join(", ")),
  count(event.rows),
  number(event.peak, 3),
  String(event.fault_number ?? "–"),
];
