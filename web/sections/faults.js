// The evidence for each fault: what its sensors did, and when it happens.
import { closeupFigure, closeupLegend } from "../charts/closeup.js";
import { patternFigures } from "../charts/pattern.js";
import { ruleFigures } from "../charts/rule.js";
import { sequenceFigure } from "../charts/sequence.js";
import { eventsOf, findRule, generalRule, isThinned, numbers } from "../data.js";
import { foldAway, h, legend, paragraph, section } from "../dom.js";
import { counted } from "../format.js";
import { LEADING_FAULTS } from "./findings.js";

/** @param {string} title @param {HTMLElement | null} keys @param {HTMLElement[]} figures @param {string} [text] */
const evidence = (title, keys, figures, text) =>
  figures.length > 0 &&
  h(
    "div",
    "evidence",
    h("div", "toolbar", h("h4", "", title), keys),
    paragraph(text, "when"),
    h("div", "figures", ...figures),
  );

/** @param {Scan} scan @param {Rule | undefined} rule */
const ruleEvidence = (scan, rule) =>
  rule &&
  evidence(
    "When it happens",
    legend({ inside: "Condition met", ordinary: "Not met" }),
    ruleFigures(scan, rule),
    rule.text,
  );

/** @param {Scan} scan @param {Fault} fault @param {number} place */
function sequenceEvidence(scan, fault, place) {
  const event = eventsOf(scan, place).find(({ leads }) => leads);
  if (!event || !fault.sequence_text) return null;
  const title = h("h4", "", `How it began, in event ${event.event}`);
  return h("div", "evidence", title, paragraph(fault.sequence_text), sequenceFigure(scan, event));
}

/** The event with the worst row, and the largest one that shows something else.
 * @param {Scan} scan @param {Fault} fault @param {number} place */
function closeups(scan, fault, place) {
  const several = fault.columns.length > 1;
  const [worst, ...rest] = eventsOf(scan, place);
  if (!worst) return [];
  const shown = numbers(worst.closeup.rows);
  const second = rest.find(
    ({ peak_row, columns }) =>
      columns[0] !== worst.columns[0] || peak_row < shown[0] || peak_row > shown[shown.length - 1],
  );
  return (second && !(several && second.rows <= worst.rows) ? [worst, second] : [worst]).flatMap(
    (event) => {
      const note = `in event ${event.event}, ${event.moment}`;
      const all = event.closeup.traces;
      const own = all.filter((trace) => fault.columns.includes(trace.column));
      const [main] = own.length > 0 ? own : all;
      const traces = all.filter(
        (trace) =>
          trace === main ||
          (event === worst && (several || !trace.is_suspect || trace.column === event.peak_column)),
      );
      return traces.map((trace) => closeupFigure(scan, event, trace, { note }));
    },
  );
}

/** @param {Scan} scan @param {Fault} fault @param {number} place */
function faultCard(scan, fault, place) {
  const { symptom, extent } = scan.words.faults[place - 1];
  const pattern = patternFigures(scan, place);
  const [worst] = eventsOf(scan, place);
  // A few of a long spell's rows show nothing that its own chart does not, and may alias.
  const isEnough = pattern.length > 0 && fault.columns.length === 1 && worst && isThinned(worst);
  return h(
    "article",
    { id: `fault-${place}`, class: "fault" },
    h(
      "header",
      "",
      h("span", "rank", String(place)),
      h("h3", "", symptom),
      paragraph([`${extent}.`, fault.readings_text, fault.place_text].join(" "), "note"),
    ),
    evidence("What it looks like", null, pattern),
    sequenceEvidence(scan, fault, place),
    !isEnough && evidence("At its worst", closeupLegend(), closeups(scan, fault, place)),
    ruleEvidence(scan, findRule(scan, "fault", place)),
  );
}

/** @param {Scan} scan @param {string} title @param {Rule | undefined} rule */
const ruleCard = (scan, title, rule) =>
  rule && h("article", "fault", h("h3", "", title), ruleEvidence(scan, rule));

/** @param {Scan} scan */
export function faultsSection(scan) {
  if (scan.faults.length === 0 && scan.rules.length === 0) return null;
  const cards = scan.faults.map((fault, i) => faultCard(scan, fault, i + 1));
  const caveat =
    " A rule and its charts are measured on held-out rows, which it was not learned from. It shows what goes together, and does not prove a cause.";
  return section(
    "faults",
    "Faults",
    `The worst row is the one with the highest score. The expected value is what the other sensors imply.${scan.rules.length > 0 ? caveat : ""}`,
    ...cards,
    foldAway(
      cards,
      LEADING_FAULTS,
      `Show ${counted(cards.length - LEADING_FAULTS, "lesser fault")}`,
    ),
    ruleCard(scan, "All outliers together", generalRule(scan)),
    ruleCard(scan, scan.summary.target, findRule(scan, "target")),
  );
}
