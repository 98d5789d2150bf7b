// Which columns are to blame, and whether they show it alone or only beside the others.
import { foldAway, h, legend, paragraph, section, tableOf } from "../dom.js";
import { capitalised, count, percent } from "../format.js";
import { columnLink } from "../links.js";

const SHOWN_SUSPECTS = 10;
const LEVELS = /** @type {const} */ (["system", "both", "attribute"]);

/** @param {Levels | null} levels */
const flaggedRows = (levels) => (levels ? levels.system + levels.both + levels.attribute : 0);

/** @param {Levels} levels @param {number} most the rows that fill the bar */
function levelBar(levels, most) {
  const parts = LEVELS.filter((level) => levels[level] > 0).map((level) => {
    const part = h("i", level);
    part.style.width = `${(100 * levels[level]) / most}%`;
    return part;
  });
  return h("div", { class: "bar", "aria-hidden": "true" }, ...parts);
}

/** @param {Scan} scan */
function ranking(scan) {
  const blamed = new Map(scan.causes.map((cause) => [cause.column, cause.rows]));
  const suspects = scan.columns
    .map(({ name, levels }) => ({
      name,
      levels: levels ?? scan.levels,
      rows: blamed.get(name) ?? 0,
    }))
    .filter(({ levels, rows }) => rows + flaggedRows(levels) > 0)
    .sort((a, b) => b.rows - a.rows || flaggedRows(b.levels) - flaggedRows(a.levels));
  const most = Math.max(...suspects.map(({ levels }) => flaggedRows(levels)));
  const table = tableOf([
    "Column",
    "#Main suspect",
    "Rows by level",
    "#System",
    "#Both",
    "#Attribute",
  ]);
  const rows = suspects.map(({ name, levels, rows }) =>
    table.row([
      columnLink(scan, name),
      count(rows),
      levelBar(levels, most),
      ...LEVELS.map((level) => (levels[level] ? count(levels[level]) : "–")),
    ]),
  );
  table.body.append(...rows);
  const more = foldAway(rows, SHOWN_SUSPECTS, `Show all ${count(rows.length)} suspects`);
  const note =
    more && h("p", "note on-paper", `${count(rows.length)} columns are suspects in all.`);
  return h("div", "ranking", table.element, more, note);
}

/** @param {Scan} scan */
function levelSummary({ levels, outliers, rows, summary }) {
  const meanings = {
    system: "The readings do not fit together, though none stands apart by itself.",
    both: "A value stands apart, and the whole row is unusual.",
    attribute: "A value stands apart in its column, but the row as a whole passes.",
  };
  const items = LEVELS.map((level) =>
    h(
      "div",
      "level",
      legend({
        [level]: `${capitalised(level)}${level === "both" ? " levels" : " level only"}`,
      }),
      h("b", "", count(levels[level])),
      paragraph(meanings[level], "note"),
    ),
  );
  const rest = `The other ${count(levels.none)} rows (${percent(levels.none / rows)}) are ordinary.`;
  return h(
    "div",
    "aside",
    h("h3", "", "Outlier rows by level"),
    levelBar(levels, outliers),
    ...items,
    paragraph(`${summary.levels_meaning} ${levels.none > 1 ? rest : ""}`),
  );
}

/** @param {Scan} scan */
export function suspectsSection(scan) {
  if (scan.outliers === 0) return null;
  return section(
    "suspects",
    "Suspects",
    "Columns, ranked by the outlier rows in which they are the main suspect.",
    h("div", "overview", ranking(scan), levelSummary(scan)),
  );
}
