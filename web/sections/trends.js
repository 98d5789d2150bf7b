// The sensors' trends under the timeline, and the choice of which to show.
import { discardCharts } from "../charts/chart.js";
import { trendChart } from "../charts/trend.js";
import { unitOf } from "../data.js";
import { button, choice, h, paragraph } from "../dom.js";
import { count } from "../format.js";
import { beforeGoingTo, columnLink, idOf } from "../links.js";

const FIRST_TRENDS = 2;

/** Those of the leading faults' sensors, or else the first in the file. @param {Scan} scan */
function firstTrends({ faults, causes, trends }) {
  const names = [...faults.map(({ columns }) => columns[0]), ...causes.map(({ column }) => column)];
  const suspects = [...new Set(names)].flatMap((name) => trends.filter((t) => t.column === name));
  return (suspects.length > 0 ? suspects : trends).slice(0, FIRST_TRENDS);
}

/** @param {Scan} scan @param {import("../charts/stack.js").Stack} stack */
export function trendsPart(scan, stack) {
  if (scan.trends.length === 0) return null;
  const list = h("div");
  let wanted = scan.trends[0];
  const picker = choice(
    "Sensor",
    scan.trends.map(({ column }) => column),
    (i) => (wanted = scan.trends[i]),
  );

  /** @param {Element} figure */
  function remove(figure) {
    discardCharts(figure);
    figure.remove();
    picker.querySelector("select")?.focus({ preventScroll: true });
  }
  /** @param {Trend} trend */
  function add(trend) {
    const [id, unit] = [idOf("trend", scan, trend.column), unitOf(scan, trend.column)];
    const present = list.querySelector(`#${id}`);
    if (present) return present;
    const name = h("span", "", h("b", "", columnLink(scan, trend.column)), unit && ` (${unit})`);
    const close = button("×", () => remove(figure), `Remove the trend of ${trend.column}`);
    const figure = h(
      "figure",
      { id, class: "trend" },
      h("figcaption", "", name, close),
      trendChart(scan, trend, stack),
    );
    return list.appendChild(figure);
  }
  /** @param {Trend[]} trends */
  function reveal(trends) {
    for (const figure of trends.map(add).reverse()) figure.scrollIntoView({ block: "nearest" });
  }
  stack.showTrends = (names) =>
    reveal(names.flatMap((name) => scan.trends.filter(({ column }) => column === name)));
  firstTrends(scan).forEach(add);
  for (const trend of scan.trends)
    beforeGoingTo(idOf("trend", scan, trend.column), () => void add(trend));

  const controls = h(
    "div",
    "controls",
    picker,
    button("Add trend", () => reveal([wanted])),
    button("Add all", () => scan.trends.forEach(add)),
    button("Remove all", () => [...list.children].forEach(remove)),
  );
  const zoom = stack.host
    ? "Zoom in anywhere for the readings themselves."
    : "Zoom to an event for its sensors’ own readings.";
  const grain = `A band runs from the lowest to the highest reading in every ${count(scan.trend_rows)} rows. ${zoom} Dashes mark a rule’s threshold.`;
  const title = h(
    "div",
    "",
    h("h3", "", "Trends"),
    paragraph(scan.trend_rows > 1 && grain, "note"),
  );
  return h("div", "trends", h("div", "toolbar", title, controls), list);
}
