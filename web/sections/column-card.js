// One column's card: its histogram, groups and cut points.
import { histogramChart } from "../charts/histogram.js";
import { groupsOf, isScan } from "../data.js";
import { h, paragraph, table } from "../dom.js";
import { count, counted, percent, sayCut, sayRange, withUnit } from "../format.js";
import { trendLink } from "../links.js";

const [SHOWN_GROUPS, ALL_PRINTED] = [5, 60];

/**
 * @typedef {object} Card
 * @property {Column} column
 * @property {number} flagged the rows that it is blamed for, or its outlying values if they are more
 * @property {boolean} ailing
 * @property {boolean} charted
 * @property {HTMLElement} element
 */

/** @type {Record<string, string>} by role */
const WITHOUT_NUMBERS = {
  empty: "No values.",
  ignored: "Left out.",
  category: "Holds names, not readings.",
  time: "Holds times.",
};

/** @param {Group[]} groups @param {string} unit */
const groupTable = (groups, unit) =>
  table(
    ["Group", "#Size"],
    groups.map((group) => [
      h("span", "", h("i", group.outlying ? "outlier" : "ordinary"), sayRange(group, unit)),
      counted(group.count, group.outlying ? "outlying value" : "row"),
    ]),
  );

/** A long list is folded away, and made only when it is opened. @param {Column} column @param {Group[]} groups */
function groupSummary({ main_groups, outliers, unit }, groups) {
  if (groups.length <= SHOWN_GROUPS) return groupTable(groups, unit);
  const strays = `; ${counted(outliers, "outlying value")} in ${counted(groups.length - main_groups, "group")}`;
  const summary = h("summary", "", counted(main_groups, "main group"), outliers > 0 && strays);
  const details = h("details", "", summary);
  details.addEventListener("toggle", () => details.append(groupTable(groups, unit)), {
    once: true,
  });
  return details;
}

/** All of them; a long list scrolls. @param {Column} column @param {Group[]} groups */
function cutList({ cuts }, groups) {
  const text = `Cut at ${cuts.map((cut, i) => sayCut(cut, groups[i])).join("; ")}.`;
  const tabindex = cuts.length > SHOWN_GROUPS ? "0" : "";
  return cuts.length > 0 && h("p", { class: "note cuts", tabindex }, text);
}

/** @param {Table} report @param {Column} column */
function remarks(report, { missing, status_text }) {
  return [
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
export function makeCard(report, column, place) {
  const chart = histogramChart(column, report.histograms[place]);
  const ailments = report.health.filter((health) => health.column === column.name);
  const groups = groupsOf(report.histograms[place]);
  const cause = isScan(report) && report.causes.find((cause) => cause.column === column.name);
  const blamed = cause ? cause.rows : 0;
  const flagged = Math.max(blamed, column.outliers);
  const trend = trendLink(report, column.name, "Show its trend");
  const element = h(
    "article",
    { class: "card", id: `column-${place + 1}` },
    h(
      "header",
      "",
      h("h3", "", column.name),
      column.role !== "sensor" && h("span", "tag", column.role),
      ...[...new Set(ailments.map(({ kind }) => kind))].map((kind) => h("span", "tag alert", kind)),
      blamed > 0 && h("span", "flagged", `Main suspect in ${counted(blamed, "row")}`),
    ),
    chart ?? paragraph(describe(column)),
    chart && groupSummary(column, groups),
    cutList(column, groups),
    paragraph(remarks(report, column), "note"),
    trend && h("p", "note on-screen", trend),
  );
  // On paper nothing can be unfolded, so these are printed even if they are not on the screen.
  element.classList.toggle(
    "notable",
    flagged + column.cuts.length + ailments.length > 0 ||
      (!!chart && report.columns.length <= ALL_PRINTED),
  );
  return { column, flagged, ailing: ailments.length > 0, charted: !!chart, element };
}
