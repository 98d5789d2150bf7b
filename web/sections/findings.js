// The answer, in the summary's own words.
import { findRule, generalRule, isScan } from "../data.js";
import { h, paragraph, section } from "../dom.js";
import { capitalised, count, counted } from "../format.js";
import { columnLink, withCommas } from "../links.js";

export const LEADING_FAULTS = 5;
const [LEADING_HEALTH, LEADING_SUSPECTS] = [4, 3];
/** That a handful of events have no pattern is no news. */
const FEWEST_FOR_PATTERN = 5;

/** @param {Scan} scan @param {Fault} fault @param {number} place */
function faultItem(scan, fault, place) {
  const { symptom, extent } = scan.words.faults[place - 1];
  const rule = findRule(scan, "fault", place);
  const patternless = !rule && fault.rule_sought && fault.events >= FEWEST_FOR_PATTERN;
  const origin = fault.sequence_text && fault.first_suspect ? [fault.first_suspect] : [];
  const links = withCommas(
    [...new Set([...origin, ...fault.columns])].map((name) => columnLink(scan, name)),
  );
  const facts = [`${extent}.`, fault.place_text, patternless ? "No pattern found." : ""];
  return h(
    "li",
    "",
    h("span", "rank", String(place)),
    h("h3", "", h("a", { href: `#fault-${place}` }, symptom)),
    paragraph(fault.sequence_text),
    paragraph(rule?.text, "when"),
    paragraph(fault.early_signs_text, "when"),
    h(
      "p",
      "note",
      facts.join(" "),
      links.length > 0 && h("span", "on-screen", " See ", ...links, "."),
    ),
  );
}

/** @param {Scan} scan */
function scanFindings(scan) {
  const leading = scan.faults.slice(0, LEADING_FAULTS);
  const lesser = scan.faults_total - leading.length;
  const target = findRule(scan, "target")?.text ?? scan.summary.no_drivers;
  return [
    paragraph(scan.summary.headline, "headline"),
    leading.length > 0 &&
      h("ol", "findings", ...leading.map((fault, i) => faultItem(scan, fault, i + 1))),
    paragraph(lesser > 0 && `And ${counted(lesser, "lesser fault")}.`, "note"),
    paragraph(generalRule(scan)?.text, "when"),
    paragraph(scan.summary.shifts, "when"),
    paragraph(scan.summary.baseline, "note"),
    paragraph(scan.unusual.length > 0 && "The most unusual, though within the limit:", "note"),
    h("ul", "plain", ...scan.unusual.map(({ text }) => h("li", "", capitalised(text)))),
    paragraph(scan.summary.target),
    ...scan.drivers.map(({ text }, i) => paragraph(`${i + 1}. ${text}`, "when")),
    paragraph(target, "when"),
    paragraph(scan.summary.join, "note"),
  ];
}

/** @param {Table} report */
function columnFindings(report) {
  const { columns, outliers } = report;
  const odd = columns.filter((column) => column.outliers > 0);
  const leading = odd.sort((a, b) => b.outliers - a.outliers).slice(0, LEADING_FAULTS);
  const headline = `${counted(outliers, "row")} with an outlying value, in ${counted(odd.length, "column")}`;
  const items = leading.map((column, i) =>
    h(
      "li",
      "",
      h("span", "rank", String(i + 1)),
      h("h3", "", columnLink(report, column.name)),
      paragraph(`${counted(column.outliers, "value")} apart from the rest.`, "note"),
    ),
  );
  return [
    paragraph(outliers > 0 ? headline : "No value stands apart in its column.", "headline"),
    h("ol", "findings", ...items),
    paragraph("Each column was judged by itself; astray scan also judges whole rows.", "note"),
  ];
}

/** @param {Scan} scan */
function mainSuspects(scan) {
  const lines = scan.causes
    .slice(0, LEADING_SUSPECTS)
    .map(({ column, rows }) => h("li", "", columnLink(scan, column), ` (${counted(rows, "row")})`));
  const rest = scan.causes.length - lines.length;
  const more = rest > 0 && h("li", "", `And ${count(rest)} more.`);
  return (
    lines.length > 1 && h("div", "", h("h3", "", "Main suspects"), h("ul", "", ...lines, more))
  );
}

/** @param {string} title @param {(string | false)[]} texts */
const aside = (title, ...texts) =>
  texts.some(Boolean) && h("div", "", h("h3", "", title), ...texts.map((text) => paragraph(text)));

/** @param {Table} report */
export function findingsSection(report) {
  const { health, warnings } = report.words;
  const batches = isScan(report) && report.batch_plots;
  const hidden = health.length - LEADING_HEALTH;
  return section(
    "findings",
    batches ? "Rows" : "Findings",
    batches
      ? `Apart from whole ${batches.many}, single rows were judged too. These faults are of rows, and have their own numbers.`
      : "",
    h(
      "div",
      "overview",
      h(
        "div",
        "",
        ...(isScan(report) ? scanFindings(report) : columnFindings(report)),
        warnings.length > 0 && h("div", "warning", ...warnings.map((text) => paragraph(text))),
      ),
      h(
        "div",
        "aside",
        aside(
          "Sensor health",
          health.length === 0 && report.input.in_order && "No trouble found.",
          ...health.slice(0, LEADING_HEALTH),
          hidden > 0 && `And ${count(hidden)} more, listed below.`,
          !report.input.in_order &&
            "Stuck, dead and patchy sensors were not looked for, because the rows are not known " +
              "to be in time order. If they are, add --sequence.",
        ),
        aside("Alarms", report.words.alarms),
        isScan(report) && mainSuspects(report),
      ),
    ),
  );
}
