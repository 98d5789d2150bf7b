// The answer to `compare`.
import { differenceChart } from "../charts/difference.js";
import { foldAway, h, paragraph, section } from "../dom.js";
import { counted } from "../format.js";

const LEADING = 10;

/** @param {Comparison} comparison */
export function differencesSection({ summary, differences, warnings }) {
  const figures = differences.map((difference, i) =>
    h(
      "figure",
      "",
      h("figcaption", "", h("b", "", `${i + 1}. `), difference.text),
      differenceChart(difference),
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
    paragraph(figures.length > 0 && key, "note"),
    h("div", "figures", ...figures),
    foldAway(figures, LEADING, `Show ${counted(figures.length - LEADING, "lesser difference")}`),
  );
}
