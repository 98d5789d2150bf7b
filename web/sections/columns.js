// A card for every column, to search, sort and filter.
import { isScan } from "../data.js";
import { FRESH, button, choice, fill, h, legend, section } from "../dom.js";
import { count, counted } from "../format.js";
import { beforeGoingTo } from "../links.js";
import { makeCard } from "./column-card.js";

/** @import { Card } from "./column-card.js" */

const FIRST_CARDS = 12;
const names = new Intl.Collator("en", { numeric: true });

/** @type {Record<string, (a: Card, b: Card) => number>} */
const ORDERS = {
  "Most outliers": (a, b) =>
    b.flagged - a.flagged || +b.ailing - +a.ailing || +b.charted - +a.charted,
  "Most cut points": (a, b) => b.column.cuts.length - a.column.cuts.length,
  "Most missing": (a, b) => b.column.missing - a.column.missing,
  Name: (a, b) => names.compare(a.column.name, b.column.name),
  "Place in the file": () => 0,
};

/** @type {Record<string, (card: Card) => boolean>} */
const FILTERS = {
  "All columns": () => true,
  "With outliers": (card) => card.flagged > 0,
  "With cut points": (card) => card.column.cuts.length > 0,
  "With missing cells": (card) => card.column.missing > 0,
  "With health problems": (card) => card.ailing,
  Sensors: (card) => card.column.role === "sensor",
  "Not sensors": (card) => card.column.role !== "sensor",
};

/** The very name comes first, then those that start with it. @param {string} typed in lower case */
const closeness =
  (typed) =>
  (/** @type {Card} */ { column }) => {
    const name = column.name.toLowerCase();
    return Number(name === typed) + Number(name.startsWith(typed));
  };

class CardGrid {
  /** @param {Card[]} cards */
  constructor(cards) {
    this.cards = cards;
    this.state = { order: 0, filter: 0, unfolded: cards.length <= 2 * FIRST_CARDS };
    this.search = h("input", {
      type: "search",
      placeholder: "Search by name",
      "aria-label": "Search columns",
      ...FRESH,
    });
    this.search.addEventListener("input", () => this.update({}));
    this.filter = choice("Show", Object.keys(FILTERS), (filter) => this.update({ filter }));
    const order = choice("Sort by", Object.keys(ORDERS), (order) => this.update({ order }));
    this.status = h("output", "note");
    this.controls = h("div", "controls", this.search, this.filter, order, this.status);
    this.grid = h("div", "cards");
    this.onPaper = h("p", "note on-paper");
    this.more = button("", () => this.unfold());
    this.more.className = "more";
    this.update({});
    for (const card of cards) beforeGoingTo(card.element.id, () => this.reveal(card));
  }

  unfold() {
    this.update({ unfolded: true });
    const next = /** @type {HTMLElement} */ (this.grid.children[FIRST_CARDS]);
    next.tabIndex = -1;
    next.focus({ preventScroll: true });
  }

  /** Undoes whatever hides the card. @param {Card} card */
  reveal({ element }) {
    if (!element.isConnected) {
      this.search.value = "";
      this.filter.querySelectorAll("select").forEach((select) => (select.selectedIndex = 0));
      this.update({ filter: 0 });
    }
    if (element.classList.contains("folded")) this.update({ unfolded: true });
  }

  /** @param {Partial<CardGrid["state"]>} change */
  update(change) {
    const { order, filter, unfolded } = Object.assign(this.state, change);
    const typed = this.search.value.trim().toLowerCase();
    const rank = closeness(typed);
    const found = this.cards
      .filter(Object.values(FILTERS)[filter])
      .filter(({ column }) => column.name.toLowerCase().includes(typed))
      .sort((a, b) => rank(b) - rank(a) || Object.values(ORDERS)[order](a, b));
    found.forEach(({ element }, i) =>
      element.classList.toggle("folded", !unfolded && i >= FIRST_CARDS),
    );
    fill(this.grid, ...found.map((card) => card.element));
    this.status.value = `${count(found.length)} of ${counted(this.cards.length, "column")}`;
    this.more.textContent = `Show all ${counted(found.length, "column")}`;
    this.more.hidden = unfolded || found.length <= FIRST_CARDS;
    this.onPaper.textContent = this.sayUnprinted();
  }

  /** Paper has no controls, so it says what they left out. */
  sayUnprinted() {
    const [typed, { filter }] = [this.search.value.trim(), this.state];
    const limits = [
      typed && `the search for “${typed}”`,
      filter > 0 && `the filter “${Object.keys(FILTERS)[filter]}”`,
    ].filter(Boolean);
    const unprinted = this.grid.querySelectorAll(".folded:not(.notable)").length;
    return [
      limits.length > 0 && `Limited to ${this.status.value} by ${limits.join(" and ")}.`,
      unprinted > 0 &&
        `Not printed: ${counted(unprinted, "column")} with no outlier, cut point or health problem.`,
    ]
      .filter(Boolean)
      .join(" ");
  }
}

/** @param {Table} report */
export function columnsSection(report) {
  const cards = new CardGrid(report.columns.map((column, i) => makeCard(report, column, i)));
  const keys = legend({
    ordinary: "Ordinary values",
    outlier: "Outlying values, with their number",
    cut: "Cut point",
  });
  const sampled = report.histograms.some((histogram) => histogram.estimated);
  return section(
    "columns",
    "Columns",
    "A cut point lies in a gap between groups of values; a small group that is cut off is outlying. " +
      (isScan(report)
        ? "A column can be a row’s main suspect with an ordinary value, if that does not fit the others. "
        : "") +
      `Two slashes mark a break in the axis.${sampled ? " Bars come from a sample; groups and cuts are exact." : ""}`,
    h("div", "toolbar", cards.controls, keys),
    cards.onPaper,
    cards.grid,
    cards.more,
  );
}
