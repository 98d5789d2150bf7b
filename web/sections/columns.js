// A card for every column, to search, sort and filter.
import { histogramChart, sayRange } from "../charts/histogram.js";
import { button, choice, fill, h, legend, paragraph, section, table } from "../dom.js";
import { count, counted, numberNear, percent, withUnit } from "../format.js";
import { flaggedRows } from "./suspects.js";

const [FIRST_CARDS, SHOWN_GROUPS, SHOWN_CUTS, ALL_PRINTED] = [12, 3, 3, 60];
const names = new Intl.Collator("en", { numeric: true });

/**
 * @typedef {object} Card
 * @property {Column} column
 * @property {number} place in the file
 * @property {number} flagged rows, at either level
 * @property {boolean} ailing
 * @property {boolean} charted
 * @property {HTMLElement} element
 */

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

/** @type {Record<string, string>} by role */
const WITHOUT_NUMBERS = {
  empty: "No values.",
  ignored: "Left out.",
  category: "Holds names, not readings.",
  time: "Holds times.",
};

/** @param {Column} column */
function groupSummary({ groups, groups_total, main_groups, outliers, unit }) {
  const rows = groups.map((group) => [
    h("span", "", h("i", group.outlying ? "outlier" : "ordinary"), sayRange(group, unit)),
    counted(group.count, group.outlying ? "outlier" : "row"),
  ]);
  const list = table(["Group", "#Size"], rows);
  if (groups_total <= SHOWN_GROUPS) return list;
  const strays = `${counted(outliers, "outlier")} in ${counted(groups_total - main_groups, "group")}`;
  return h(
    "details",
    "",
    h("summary", "", `${counted(main_groups, "main group")}${outliers > 0 ? `; ${strays}` : ""}`),
    list,
    paragraph(groups.length < groups_total && `The first ${groups.length} are listed.`, "note"),
  );
}

/** @param {Table} report @param {Column} column */
function remarks(report, { cuts, groups, missing, status_text }) {
  const shown = cuts
    .slice(0, SHOWN_CUTS)
    .map((cut, i) => numberNear(cut, (cut - groups[i].max) / 10));
  const more = cuts.length > SHOWN_CUTS ? ` and ${count(cuts.length - SHOWN_CUTS)} more` : "";
  return [
    cuts.length > 0 && `Cut at ${shown.join("; ")}${more}.`,
    missing > 0 && `${count(missing)} missing (${percent(missing / report.rows)}).`,
    ...status_text.map((status) => `“${status.text}” × ${count(status.count)}.`),
  ]
    .filter(Boolean)
    .join(" ");
}

/** In place of a histogram. @param {Column} column */
function describe({ role, min, max, unit }) {
  if (min === null) return WITHOUT_NUMBERS[role] ?? "Holds text, which is not analysed.";
  if (min === max) return `Always ${withUnit(String(min), unit)}.`;
  return `From ${min} to ${withUnit(String(max), unit)}.`;
}

/** @param {Table} report @param {Column} column @param {number} place @returns {Card} */
function makeCard(report, column, place) {
  const chart = histogramChart(column, report.histograms[place]);
  const ailments = report.health.filter((health) => health.column === column.name);
  const flagged = Math.max(flaggedRows(column.levels), column.outliers);
  const element = h(
    "article",
    "card",
    h(
      "header",
      "",
      h("h3", "", column.name),
      column.role !== "sensor" && h("span", "tag", column.role),
      ...[...new Set(ailments.map(({ kind }) => kind))].map((kind) => h("span", "tag alert", kind)),
      flagged > 0 && h("span", "flagged", counted(flagged, "outlier row")),
    ),
    chart ?? paragraph(describe(column)),
    chart && groupSummary(column),
    paragraph(remarks(report, column), "note"),
  );
  // On paper nothing can be unfolded, so these are printed even if they are not on the screen.
  element.classList.toggle(
    "notable",
    flagged + column.cuts.length + ailments.length > 0 ||
      (!!chart && report.columns.length <= ALL_PRINTED),
  );
  return { column, place, flagged, ailing: ailments.length > 0, charted: !!chart, element };
}

/** @param {Table} report */
export function columnsSection(report) {
  const cards = report.columns.map((column, place) => makeCard(report, column, place));
  const state = { order: 0, filter: 0, unfolded: cards.length <= 2 * FIRST_CARDS };
  const search = h("input", {
    type: "search",
    placeholder: "Search by name",
    "aria-label": "Search columns",
  });
  const [grid, status, onPaper] = [h("div", "cards"), h("output", "note"), h("p", "note on-paper")];
  const more = button("", () => {
    update({ unfolded: true });
    const next = /** @type {HTMLElement} */ (grid.children[FIRST_CARDS]);
    next.tabIndex = -1;
    next.focus({ preventScroll: true });
  });
  more.className = "more";

  /** @param {Partial<typeof state>} change */
  function update(change) {
    Object.assign(state, change);
    const typed = search.value.trim().toLowerCase();
    const found = cards
      .filter(Object.values(FILTERS)[state.filter])
      .filter(({ column }) => column.name.toLowerCase().includes(typed))
      .sort(Object.values(ORDERS)[state.order]);
    found.forEach(({ element }, i) =>
      element.classList.toggle("folded", !state.unfolded && i >= FIRST_CARDS),
    );
    fill(grid, ...found.map((card) => card.element));
    status.value = `${count(found.length)} of ${counted(cards.length, "column")}`;
    more.textContent = `Show all ${counted(found.length, "column")}`;
    more.hidden = state.unfolded || found.length <= FIRST_CARDS;
    const unprinted = grid.querySelectorAll(".folded:not(.notable)").length;
    const note = `Not printed: ${counted(unprinted, "column")} with no outlier, cut point or health problem.`;
    onPaper.textContent = unprinted > 0 ? note : "";
  }
  search.addEventListener("input", () => update({}));
  update({});

  const controls = h(
    "div",
    "controls",
    search,
    choice("Show", Object.keys(FILTERS), (filter) => update({ filter })),
    choice("Sort by", Object.keys(ORDERS), (order) => update({ order })),
    status,
  );
  const keys = legend({
    ordinary: "Ordinary values",
    outlier: "Outliers, with their number",
    cut: "Cut point",
  });
  const sampled = report.histograms.some((histogram) => histogram.estimated);
  return section(
    "columns",
    "Columns",
    "A cut point lies in a gap between groups of values; a small group that is cut off is outlying. " +
      `Two slashes mark a break in the axis.${sampled ? " Bars come from a sample; groups and cuts are exact." : ""}`,
    h("div", "toolbar", controls, keys),
    grid,
    more,
    onPaper,
  );
}
