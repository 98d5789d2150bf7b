// What all charts share: their look, tooltips, and being drawn only once they are in view.
import uPlot from "uplot";
import { fill, h, paragraph } from "../dom.js";
import { numberNear } from "../format.js";

const theme = getComputedStyle(document.documentElement);
/** @param {string} name */
const themed = (name) => theme.getPropertyValue(`--${name}`).trim();

export const COLOURS = {
  ink: themed("ink"),
  muted: themed("muted"),
  rule: themed("rule"),
  wash: themed("wash"),
  ordinary: themed("ordinary"),
  blue: themed("blue"),
  outlier: themed("outlier"),
  outlierWash: themed("outlier-wash"),
};
export const FONT = `11px ${themed("sans")}`;

/** A series that sets the scale, and is then drawn with a pen. @type {uPlot.Series} */
export const UNDRAWN = { paths: () => null, points: { show: false } };

/**
 * @typedef {object} Drawing
 * @property {Omit<uPlot.Options, "width" | "height">} options
 * @property {uPlot.AlignedData} data
 * @property {(plot: uPlot, left: number, top: number) => (string | false)[]} [tip] at the pointer
 */

/** @type {WeakMap<Element, { draw: () => Drawing, plot?: uPlot }>} */
const charts = new WeakMap();

/** @param {Element} element @param {uPlot} plot @param {Drawing["tip"] & {}} describe */
function addTip(element, plot, describe) {
  const tip = h("div", { class: "tip", hidden: "hidden" });
  element.append(tip);
  (plot.hooks.setCursor ??= []).push(() => {
    const { left = -1, top = -1 } = plot.cursor;
    const lines = left < 0 ? [] : describe(plot, left, top);
    tip.hidden = lines.length === 0;
    if (tip.hidden) return;
    fill(tip, ...lines.map((line) => paragraph(line)));
    const x = plot.over.offsetLeft + left;
    const fits = x + 14 + tip.offsetWidth < element.clientWidth;
    tip.style.left = `${fits ? x + 14 : Math.max(x - 14 - tip.offsetWidth, 0)}px`;
    tip.style.top = `${plot.over.offsetTop + top - tip.offsetHeight / 2}px`;
  });
}

/** Draws a chart, or fits it to its place; nothing if it is hidden. @param {Element} element */
export function render(element) {
  const state = charts.get(element);
  const size = { width: element.clientWidth, height: element.clientHeight };
  if (!state || size.width === 0 || state.plot?.width === size.width) return;
  if (state.plot) return state.plot.setSize(size);
  const { options, data, tip } = state.draw();
  const cursor = { y: false, points: { show: false }, drag: { x: false }, ...options.cursor };
  const settings = { ...options, ...size, cursor, legend: { show: false } };
  state.plot = new uPlot(settings, data, /** @type {HTMLElement} */ (element));
  if (tip) addTip(element, state.plot, tip);
  resized.observe(element);
}

const resized = new ResizeObserver((entries) => entries.forEach(({ target }) => render(target)));
const neared = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && render(entry.target)),
  { rootMargin: "400px" },
);

/** @param {string} label @param {number} height @param {() => Drawing} draw */
export function chart(label, height, draw) {
  const element = h("div", { class: "chart", role: "img", "aria-label": label });
  element.style.height = `${height}px`;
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

/** 1, 2, 5, 10 and so on, at any magnitude. @param {number} least */
export function roundSteps(least) {
  const power = Math.floor(Math.log10(least));
  return [0, 1, 2, 3].flatMap((more) => [1, 2, 5].map((size) => Number(`${size}e${power + more}`)));
}

/** @param {string | undefined} label @param {uPlot.Axis} [more] @returns {uPlot.Axis} */
export const axis = (label, more) => ({
  label,
  labelSize: 18,
  labelFont: FONT,
  font: FONT,
  stroke: COLOURS.muted,
  gap: 3,
  size: 24,
  grid: { show: false },
  ticks: { stroke: COLOURS.ordinary, width: 1, size: 4 },
  incrs: (_, __, low, high) => roundSteps((high - low) / 100),
  values: (_, splits, __, ___, step) => splits.map((value) => numberNear(value, step)),
  ...more,
});

/** As wide as its labels need. @param {string} label @param {uPlot.Axis} [more] */
export const sideAxis = (label, more) =>
  axis(label, {
    grid: { stroke: COLOURS.rule, width: 1 },
    ticks: { show: false },
    space: 32,
    gap: 6,
    size: (_, labels) => 12 + 6.5 * Math.max(3, ...(labels ?? []).map((text) => text.length)),
    ...more,
  });
