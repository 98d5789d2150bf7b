// What all charts share: they fit their place, and are drawn only once they are in view.
import uPlot from "uplot";
import { h } from "../dom.js";
import { drawBottomLabels } from "./axes.js";
import { makeReadable } from "./reading.js";

/** A series that sets the scale, and is then drawn with a pen. @type {uPlot.Series} */
export const UNDRAWN = { paths: () => null, points: { show: false } };

/**
 * @typedef {object} Drawing
 * @property {Omit<uPlot.Options, "width" | "height">} options
 * @property {uPlot.AlignedData} data
 * @property {(plot: uPlot, left: number, top: number) => (string | false)[]} tip at the pointer;
 *   `top` is NaN for the keyboard
 * @property {(plot: uPlot) => number[]} [stops] along x, at which the keyboard reads beside the data
 */

/** @type {WeakMap<Element, { draw: () => Drawing, plot?: uPlot }>} */
const charts = new WeakMap();

/** Dragging is left to gestures.js, since uPlot knows only the mouse. @type {uPlot.Cursor} */
const CURSOR = {
  y: false,
  points: { show: false },
  drag: { click: () => {} },
  bind: { mousedown: () => null, dblclick: () => null },
};

/** Draws a chart, or fits it to its place; nothing if it is hidden. @param {Element} element */
export function render(element) {
  const state = charts.get(element);
  const size = { width: element.clientWidth, height: element.clientHeight };
  if (!state || size.width === 0 || state.plot?.width === size.width) return;
  const plot = (state.plot ??= newPlot(/** @type {HTMLElement} */ (element), state.draw(), size));
  // Outside a batch uPlot draws a moment later, which is too late for the printer.
  plot.batch(() => plot.setSize(size));
}

/** @param {HTMLElement} element @param {Drawing} drawing @param {{ width: number, height: number }} size */
function newPlot(element, drawing, size) {
  const { cursor, hooks = {} } = drawing.options;
  const settings = {
    ...drawing.options,
    ...size,
    cursor: { ...CURSOR, ...cursor },
    hooks: { ...hooks, drawAxes: [drawBottomLabels] },
    legend: { show: false },
  };
  const plot = new uPlot(settings, drawing.data, element);
  makeReadable(element, plot, drawing);
  resized.observe(element);
  return plot;
}

const resized = new ResizeObserver((entries) => entries.forEach(({ target }) => render(target)));
const neared = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && render(entry.target)),
  { rootMargin: "400px" },
);

/** @param {string} label @param {number} height @param {() => Drawing} draw */
export function chart(label, height, draw) {
  const element = h("div", { class: "chart", role: "img", "aria-label": label, tabindex: "0" });
  element.style.height = `${height}px`;
  element.addEventListener("focus", () => render(element));
  charts.set(element, { draw });
  neared.observe(element);
  return element;
}

/** Frees the charts in a part of the page that is about to be replaced. @param {Element} part */
export function discardCharts(part) {
  for (const element of part.querySelectorAll(".chart")) {
    charts.get(element)?.plot?.destroy();
    neared.unobserve(element);
    resized.unobserve(element);
  }
}
