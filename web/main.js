// The report: it lays out and draws what the core found, and computes no statistics.
import { render } from "./charts/chart.js";
import { isScan, loadReport } from "./data.js";
import { announcer, button, h } from "./dom.js";
import { followLinks } from "./links.js";
import { batchesSection } from "./sections/batches.js";
import { columnsSection } from "./sections/columns.js";
import { healthSection, methodSection } from "./sections/details.js";
import { faultsSection } from "./sections/faults.js";
import { findingsSection } from "./sections/findings.js";
import { suspectsSection } from "./sections/suspects.js";
import { timelineSection } from "./sections/timeline.js";

/** @param {HTMLElement[]} sections */
function navigation(sections) {
  const links = sections.map(({ id, firstChild }) =>
    h("a", { href: `#${id}` }, firstChild?.textContent),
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

const report = loadReport();
const scanned = isScan(report);
const sections = [
  scanned ? batchesSection(report) : null,
  findingsSection(report),
  ...(scanned ? [timelineSection(report), faultsSection(report), suspectsSection(report)] : []),
  columnsSection(report),
  healthSection(report),
  methodSection(report),
].filter((section) => section !== null);

const baseline = scanned && report.model.baseline;
const kind = scanned ? "Outlier report" : "Column report";
const title = h(
  "header",
  "title",
  h("p", "kind", h("span", "on-paper", "astray · "), kind),
  h("h1", { title: report.name }, report.words.title),
  h("p", "", report.words.table, baseline && ", judged against a baseline"),
);
document.title = `${report.words.title} · ${kind}`;
document.body.prepend(navigation(sections));
document.querySelector("main")?.append(title, ...sections, announcer);
followLinks();
addEventListener("beforeprint", () => layOutForPaper(true));
addEventListener("afterprint", () => layOutForPaper(false));
