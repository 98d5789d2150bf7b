// The list of the events in view, beside the chosen one.
import { discardCharts } from "../charts/chart.js";
import { spellsOf } from "../charts/closeup.js";
import { bySize, eventsOf } from "../data.js";
import { choice, fill, h, paragraph, tableOf } from "../dom.js";
import { capitalised, count, counted, number } from "../format.js";
import { eventPanel, outlierPanel } from "./event-panel.js";

/** @import { Pick, Stack } from "../charts/stack.js" */

/** @type {Record<string, (a: ListedEvent, b: ListedEvent) => number>} */
const ORDERS = {
  "Most rows": bySize,
  "Highest score": (a, b) => b.peak - a.peak,
  Earliest: (a, b) => (a.start_time ?? Infinity) - (b.start_time ?? Infinity) || a.event - b.event,
};
/** So short a list goes above the chosen event, not beside it. */
const FEW_EVENTS = 4;
const ZOOMED_TRENDS = 5;
/** As in paper.css. */
const PRINTED_EVENTS = 10;
/** @type {Record<string, number>} */
const KEY_STEPS = { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity, Enter: 0, " ": 0 };

/** @param {ListedEvent} event */
const cellsOf = (event) => [
  String(event.event),
  capitalised(event.moment),
  event.columns.join(", "),
  count(event.rows),
  number(event.peak, 3),
  String(event.fault_number ?? "–"),
];

export class EventBrowser {
  /** @param {Scan} scan @param {Stack} stack */
  constructor(scan, stack) {
    this.scan = scan;
    this.stack = stack;
    const table = tableOf(["#Event", "Starts", "Suspects", "#Rows", "#Score", "#Fault"]);
    this.body = table.body;
    this.rows = new Map(scan.events.map((event) => [event, table.row(cellsOf(event))]));
    this.rows.forEach((row, event) => this.listen(row, event));
    /** @type {ListedEvent[]} */
    this.listed = [];
    /** @type {{ event?: ListedEvent, pick?: Pick }} */
    this.chosen = {};
    this.order = bySize;
    this.title = h("h3");
    this.onPaper = h("p", "note on-paper");
    this.scroller = h("div", { class: "scroller", tabindex: "-1" }, table.element);
    this.panel = h("div", { class: "panel", role: "region", "aria-label": "The chosen event" });
    this.stacked = scan.events.length <= FEW_EVENTS;
    this.element = h(
      "div",
      this.stacked ? "events stacked" : "events",
      this.layOutList(),
      this.panel,
    );
    this.list();
    this.choose(eventsOf(scan, 1)[0] ?? this.listed[0]);
    // The first fault has the same charts, so paper is spared until the reader chooses.
    this.element.classList.add("untouched");
    stack.onZoom.push(() => this.followZoom());
    stack.onPick = (pick) => this.pick(pick);
  }

  layOutList() {
    const { events, events_total } = this.scan;
    const sorter = choice("Sort by", Object.keys(ORDERS), (i) => {
      this.order = Object.values(ORDERS)[i];
      this.list();
    });
    const partial =
      "These are the largest of each fault, and the highest scores; --events lists all.";
    return h(
      "div",
      "event-list",
      h("div", "toolbar", this.title, events.length > 1 && sorter),
      this.scroller,
      paragraph(events.length < events_total && partial, "note"),
      this.onPaper,
    );
  }

  /** @param {HTMLElement} row @param {ListedEvent} event */
  listen(row, event) {
    row.addEventListener("click", () => {
      this.choose(event);
      this.reveal();
    });
    row.addEventListener("keydown", (press) => {
      if (!(press.key in KEY_STEPS)) return;
      press.preventDefault();
      const place = this.listed.indexOf(event) + KEY_STEPS[press.key];
      const next = this.listed[Math.min(Math.max(place, 0), this.listed.length - 1)];
      this.choose(next);
      this.rows.get(next)?.focus();
    });
  }

  /** Those in view, from the top. */
  list() {
    const { scan, stack } = this;
    this.listed = scan.events
      .filter((e) => stack.isInView(e.first_row, e.last_row))
      .sort(this.order);
    fill(this.body, ...this.listed.map((event) => this.rows.get(event)));
    this.scroller.scrollTop = 0;
    const [shown, all] = [this.listed.length, counted(scan.events_total, "event")];
    const title = shown < scan.events_total ? `${count(shown)} of ${all}` : all;
    fill(this.title, title, stack.zoomed && ", from the rows in view");
    fill(this.onPaper, shown > PRINTED_EVENTS && `The first ${PRINTED_EVENTS} are printed.`);
    this.markChosen();
  }

  /** An event that has left the view gives way to the first that is in it. */
  followZoom() {
    this.list();
    const [first, last] = this.stack.chosen ?? [NaN, NaN];
    if (!this.stack.isInView(first, last) && this.listed.length > 0) {
      this.choose(this.listed[0]);
      this.stack.isTentative = true;
    }
    this.panel.classList.toggle(
      "out-of-view",
      this.listed.length === 0 && !this.stack.isInView(first, last),
    );
  }

  /** With the trends of its suspects, its rule and its sequence. */
  zoomToChosen() {
    const { event } = this.chosen;
    const parts = event ? [...event.closeup.traces, ...event.sequence] : [];
    this.stack.zoomToChosen();
    this.stack.showTrends([...new Set(parts.map(({ column }) => column))].slice(0, ZOOMED_TRENDS));
  }

  markChosen() {
    const entry = this.listed.find((event) => event === this.chosen.event) ?? this.listed[0];
    this.rows.forEach((row, event) => {
      row.tabIndex = event === entry ? 0 : -1;
      row.ariaCurrent = event === this.chosen.event ? "true" : null;
    });
  }

  /** @param {ListedEvent | undefined} event unless it has no chart @param {Pick} [pick] */
  choose(event, pick) {
    this.chosen = { event, pick };
    this.markChosen();
    this.element.classList.remove("untouched");
    this.panel.classList.remove("out-of-view");
    discardCharts(this.panel);
    if (event) {
      this.stack.choose(spellsOf(event));
      fill(
        this.panel,
        ...eventPanel(this.scan, event, this.stacked, () => this.zoomToChosen(), pick),
      );
    } else if (pick) {
      this.stack.choose([[pick.row, pick.row]]);
      fill(this.panel, ...outlierPanel(this.scan, pick));
    }
  }

  reveal() {
    this.panel.scrollIntoView({ block: "nearest" });
  }

  /** @param {Pick} pick */
  pick(pick) {
    const before = this.chosen;
    const event = this.scan.events.find((listed) => listed.event === pick.event);
    this.choose(event, pick);
    if (event) this.scroller.scrollTop = (this.rows.get(event)?.offsetTop ?? 0) - 100;
    return { reveal: () => this.reveal(), undo: () => this.choose(before.event, before.pick) };
  }
}
