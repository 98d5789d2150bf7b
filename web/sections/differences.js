// The answer to `compare`.
import { differenceChart } from "../charts/difference.js";
import { foldAway, h, paragraph, section, table } from "../dom.js";
import { count, counted } from "../format.js";

const LEADING = 10;

/** @param {Side[]} compared */
function sidesTable(compared) {
  const hasTimes = compared.some(({ start }) => start !== null);
  const rows = compared.map(({ name, rows, first_row, last_row, start, end }) => [
    name,
    count(rows),
    `${count(first_row)} to ${count(last_row)}`,
    ...(hasTimes ? [start === null ? "" : `${start} to ${end}`] : []),
  ]);
  return h(
    "div",
    "long sides",
    table(["Compared", "#Rows", "From among rows", ...(hasTimes ? ["Time"] : [])], rows),
  );
}

/** @param {Comparison} comparison */
export function differencesSection({ summary, differences, misses, compared, warnings }) {
  const isEmpty = differences.length === 0;
  const figures = (isEmpty ? misses : differences).map((difference, i) =>
    h(
      "figure",
      "",
      h("figcaption", "", !isEmpty && h("b", "", `${i + 1}. `), difference.text),
      differenceChart(difference, compared),
    ),
  );
  const key =
    "Each side runs from its first row to its last. The line is the mean, and the band is one standard deviation each way.";
  return section(
    "differences",
    "Differences",
    "",
    paragraph(summary.headline, "headline"),
    paragraph(summary.left_out, "note"),
    warnings.length > 0 && h("div", "warning", ...warnings.map((text) => paragraph(text))),
    sidesTable(compared),
    isEmpty &&
      figures.length > 0 &&
      h("h3", "", "The nearest misses, none of which is beyond chance and ordinary wander"),
    paragraph(figures.length > 0 && key, "note"),
    h("div", "figures", ...figures),
    foldAway(figures, LEADING, `Show ${counted(figures.length - LEADING, "lesser difference")}`),
  );
}
