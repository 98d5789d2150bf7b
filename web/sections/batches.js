// Whole batches: their faults, their ranking, and the chosen one over the usual band.
import { batchChart } from "../charts/batch.js";
import { discardCharts } from "../charts/chart.js";
import { unitOf } from "../data.js";
import { button, fill, foldAway, h, legend, paragraph, section, tableOf } from "../dom.js";
import { capitalised, count, counted, number } from "../format.js";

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

/** @param {Scan} scan @param {BatchPlots} plots @param {BatchChart} batch @param {Element} panel */
function show(scan, { one, many }, batch, panel) {
  const name = `${one} ${batch.batch}`;
  discardCharts(panel);
  fill(
    panel,
    h("h3", "", `${capitalised(name)}: ${batch.text}`),
    legend({
      [batch.outlier ? "inside" : "system"]: capitalised(name),
      ordinary: `The range of the ordinary ${many} that are most like it`,
    }),
    batchChart(batch, name, unitOf(scan, batch.column)),
  );
}

/** @param {BatchPlots} plots @param {(batch: BatchChart) => void} choose */
function ranking({ one, charts }, choose) {
  const table = tableOf([capitalised(one), "#Score", "Verdict", "Furthest off", "#First row"]);
  const rows = charts.map((batch) =>
    table.row([
      button(batch.batch, () => choose(batch), `Draw ${one} ${batch.batch}`),
      number(batch.score, 3),
      batch.outlier ? "Unusual" : "Ordinary",
      batch.text,
      count(batch.first_row),
    ]),
  );
  table.body.append(...rows);
  const more = foldAway(rows, SHOWN_BATCHES, `Show the first ${count(rows.length)}`);
  return h("div", "ranking", table.element, more);
}

/** @param {Scan} scan */
export function batchesSection(scan) {
  const { batches, batch_plots: plots } = scan;
  if (!batches || !plots) return null;
  const panel = h("div", "batch");
  if (plots.charts.length > 0) show(scan, plots, plots.charts[0], panel);
  const choose = (/** @type {BatchChart} */ batch) => {
    show(scan, plots, batch, panel);
    panel.scrollIntoView({ block: "nearest" });
  };
  const limit = `A score above ${number(batches.limit, 3)} is unusual.`;
  return section(
    "batches",
    capitalised(plots.many),
    "",
    paragraph(batches.headline, "headline"),
    ...faultList(batches),
    panel,
    ranking(plots, choose),
    paragraph(`${plots.basis} ${limit} ${plots.partial}`, "note"),
  );
}
