// The report: it lays out and draws what the core found, and computes no statistics.
import { render } from "./charts/chart.js";
import { isScan } from "./data.js";
import { button, h } from "./dom.js";
import { batchesSection } from "./sections/batches.js";
import { columnsSection } from "./sections/columns.js";
import { alarmsSection, healthSection, methodSection } from "./sections/details.js";
import { differencesSection } from "./sections/differences.js";
import { driversSection } from "./sections/drivers.js";
import { faultsSection } from "./sections/faults.js";
import { findingsSection } from "./sections/findings.js";
import { suspectsSection } from "./sections/suspects.js";
import { timelineSection } from "./sections/timeline.js";

/** @param {HTMLElement[]} sections */
export function navigation(sections) {
  const links = sections.map(({ id, firstElementChild }) =>
    h("a", { href: `#${id}` }, firstElementChild?.textContent),
  );
  const bar = h(
    "div",
    "",
    h("b", "brand", "astray"),
    ...links,
    button("Print", () => print()),
  );
  return h("nav", { "aria-label": "Sections" }, bar);
}

/** Charts cannot be drawn while a page prints, so it takes the paper's layout just before.
 * @param {boolean} printing */
function layOutForPaper(printing) {
  document.documentElement.classList.toggle("paper", printing);
  // No frame is shown between the two layouts, so no observer would see either.
  document
    .querySelectorAll(".chart")
    .forEach((chart) => (printing || chart.firstChild) && render(chart));
}

/** @param {Table} report @param {Host} [host] */
function tablePage(report, host) {
  const scanned = isScan(report);
  const baseline = scanned && report.model.baseline;
  return {
    kind: scanned ? "Outlier report" : "Column report",
    name: report.words.title,
    about: `${report.words.table}${baseline ? ", judged against a baseline" : ""}`,
    sections: [
      scanned ? batchesSection(report) : null,
      findingsSection(report),
      ...(scanned
        ? [
            driversSection(report),
            timelineSection(report, host),
            faultsSection(report),
            alarmsSection(report),
            suspectsSection(report),
          ]
        : []),
      columnsSection(report),
      healthSection(report),
      methodSection(report),
    ].filter((section) => section !== null),
  };
}

/** @param {Comparison} report */
const comparisonPage = (report) => ({
  kind: "Comparison",
  name: report.name,
  about: report.summary.sides,
  sections: [differencesSection(report)],
});

/** @param {Table | Comparison} report @param {Host} [host] if the table itself is at hand */
export function layOutReport(report, host) {
  const { kind, name, about, sections } =
    "differences" in report ? comparisonPage(report) : tablePage(report, host);
  const title = h(
    "header",
    "title",
    h("p", "kind", h("span", "on-paper", "astray · "), kind),
    h("h1", { title: report.name }, name),
    h("p", "", about),
  );
  document.title = `${name} · ${kind}`;
  return { title, sections };
}

export function prepareForPrinting() {
  addEventListener("beforeprint", () => layOutForPaper(true));
  addEventListener("afterprint", () => layOutForPaper(false));
}
