// Whole batches: their faults, their scores, their ranking, and the chosen one.
import { batchScores, sayScore } from "../charts/batch-scores.js";
import { discardCharts } from "../charts/chart.js";
import { numbers } from "../data.js";
import {
  FRESH,
  button,
  command,
  fill,
  foldAway,
  h,
  legend,
  paragraph,
  section,
  tableOf,
} from "../dom.js";
import { capitalised, count, counted, number } from "../format.js";
import { batchPanel } from "./batch-panel.js";

/** @import { ListedBatch } from "../charts/batch-scores.js" */

const [SHOWN_FAULTS, SHOWN_BATCHES] = [6, 10];

/** @param {Batches} batches */
function faultList({ faults }) {
  const items = faults
    .slice(0, SHOWN_FAULTS)
    .map(({ text, rule }, i) =>
      h(
        "li",
        "",
        h("span", "rank", String(i + 1)),
        h("h3", "", text),
        paragraph(rule?.text, "when"),
      ),
    );
  const lesser = faults.length - items.length;
  return [
    items.length > 0 && h("ol", "findings", ...items),
    paragraph(lesser > 0 && `And ${counted(lesser, "lesser fault")}.`, "note"),
  ];
}

/** @param {BatchPlots} plots @returns {ListedBatch[]} */
function listAll({ all }) {
  const [places, rows, scores, outliers] = [all.places, all.rows, all.scores, all.outliers].map(
    numbers,
  );
  return all.names.map((name, i) => ({
    name,
    place: places[i],
    row: rows[i],
    score: scores[i],
    outlier: outliers[i] > 0,
  }));
}

/** @param {Scan} scan @param {BatchPlots} plots @param {ListedBatch} batch */
const unchartedPanel = (scan, { one, many }, batch) => [
  h("h3", "", `${capitalised(one)} ${batch.name} is ${sayScore(batch)}`),
  paragraph(
    `It starts in row ${count(batch.row)}. Only the most unusual ${many} have charts. To see it in full:`,
    "note",
  ),
  command(`${scan.words.explain} --id '${batch.name.replaceAll("'", "'\\''")}'`),
];

/** Of those that share a name, it finds the most unusual.
 * @param {BatchPlots} plots @param {ListedBatch[]} all @param {(batch: ListedBatch) => void} choose */
function lookUp({ one, all: { total } }, all, choose) {
  const field = h("input", { type: "search", size: "12", ...FRESH });
  const answer = h("output", "note");
  function find() {
    const name = field.value.trim();
    const [found] = all.filter((batch) => batch.name === name).sort((a, b) => b.score - a.score);
    const among = total > all.length ? ` among the ${count(all.length)} in this report` : "";
    answer.value = found || !name ? "" : `There is no ${one} ${name}${among}.`;
    if (found) choose(found);
  }
  field.addEventListener("change", find);
  field.addEventListener("keydown", ({ key }) => key === "Enter" && find());
  return h("div", "controls", answer, h("label", "", h("span", "", `Look up a ${one}`), field));
}

/** @param {BatchPlots} plots @param {(batch: BatchChart) => void} choose */
function ranking({ one, many, charts, all }, choose) {
  const table = tableOf([capitalised(one), "#Score", "Verdict", "Furthest off", "#First row"]);
  const rows = charts.map((batch) =>
    table.row([
      h(
        "span",
        "",
        button(batch.batch, () => choose(batch), `Draw ${one} ${batch.batch}`),
        h("span", "on-paper", batch.batch),
      ),
      number(batch.score, 3),
      batch.outlier ? "Unusual" : "Ordinary",
      batch.text,
      count(batch.first_row),
    ]),
  );
  table.body.append(...rows);
  const more = foldAway(rows, SHOWN_BATCHES, `Show the first ${count(rows.length)}`);
  const cut =
    all.total > rows.length &&
    `These are the ${count(rows.length)} most unusual of ${count(all.total)} ${many}; --batches lists all.`;
  return h("div", "ranking batch-ranking", table.element, more, paragraph(cut, "note"));
}

/** @param {Scan} scan */
export function batchesSection(scan) {
  const { batches, batch_plots: plots } = scan;
  if (!batches || !plots) return null;
  const panel = h("div", "batch");
  const all = listAll(plots);
  const nameOf = (/** @type {number} */ place) =>
    `${capitalised(plots.one)} ${all.find((batch) => batch.place === place)?.name ?? `no. ${place}`}`;
  /** @param {{ place: number }} batch */
  const show = ({ place }) => {
    const charted = plots.charts.find((batch) => batch.place === place);
    const listed = all.find((batch) => batch.place === place);
    discardCharts(panel);
    if (charted) fill(panel, ...batchPanel(scan, plots, charted, nameOf));
    else if (listed) fill(panel, ...unchartedPanel(scan, plots, listed));
  };
  /** @param {{ place: number }} batch */
  const choose = (batch) => {
    show(batch);
    panel.scrollIntoView({ block: "nearest" });
  };
  plots.charts.slice(0, 1).forEach(show);
  const keys = legend({
    ordinary: `Ordinary ${plots.many}`,
    outlier: "Unusual",
    limit: `Limit (${number(batches.limit, 3)})`,
  });
  const limit = `A score above ${number(batches.limit, 3)} is unusual.`;
  return section(
    "batches",
    capitalised(plots.many),
    "",
    paragraph(batches.headline, "headline"),
    ...faultList(batches),
    h("div", "toolbar", keys, lookUp(plots, all, choose)),
    all.length > 0 && batchScores(scan, all, choose),
    panel,
    ranking(plots, choose),
    paragraph(`${plots.basis} ${limit} ${plots.partial}`, "note"),
  );
}
