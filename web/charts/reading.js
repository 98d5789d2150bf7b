// Reading a chart's values, under the pointer or with the arrow keys.
import { announce, fill, h, paragraph } from "../dom.js";

/** @import Plot from "uplot" */
/** @import { Drawing } from "./chart.js" */

/** The keys cross a crowded chart in at most this many steps. */
const MOST_STEPS = 400;

/** Where a key leads, if anywhere.
 * @param {string} key @param {number} from NaN at first @param {Plot} plot @param {Drawing} drawing */
function stopAfter(key, from, plot, drawing) {
  const width = plot.over.clientWidth;
  const stops = [...drawing.data[0], ...(drawing.stops?.(plot) ?? [])]
    .map((value) => plot.valToPos(value, "x"))
    .filter((left) => left >= 0 && left <= width)
    .sort((a, b) => a - b);
  const least = stops.length > MOST_STEPS ? width / MOST_STEPS : 1e-6;
  if (key === "Home") return stops[0];
  if (key === "ArrowRight") return stops.find((left) => !(left < from + least));
  stops.reverse();
  return key === "End" ? stops[0] : stops.find((left) => !(left > from - least));
}

/** @param {HTMLElement} element @param {Plot} plot @param {Drawing} drawing */
export function makeReadable(element, plot, drawing) {
  const tip = h("div", { class: "tip", hidden: "hidden" });
  element.append(tip);
  /** @param {number} left @param {number} top */
  function show(left, top) {
    const lines = left >= 0 ? drawing.tip(plot, left, top).filter(Boolean) : [];
    tip.hidden = lines.length === 0;
    fill(tip, ...lines.map((line) => paragraph(line)));
    if (tip.hidden) return lines;
    const x = plot.over.offsetLeft + left;
    const fits = x + 14 + tip.offsetWidth < element.clientWidth;
    const y = plot.over.offsetTop + (isNaN(top) ? plot.over.clientHeight / 2 : top);
    tip.style.left = `${fits ? x + 14 : Math.max(x - 14 - tip.offsetWidth, 0)}px`;
    tip.style.top = `${y - tip.offsetHeight / 2}px`;
    return lines;
  }
  (plot.hooks.setCursor ??= []).push(() => show(plot.cursor.left ?? -1, plot.cursor.top ?? -1));

  let left = NaN;
  element.addEventListener("keydown", (press) => {
    const isStep = ["ArrowLeft", "ArrowRight", "Home", "End"].includes(press.key);
    // Where the plain arrows move the view, it takes Shift to read.
    const moves = element.closest(".timeline") && !press.shiftKey;
    if (!isStep || moves || press.altKey || press.ctrlKey || press.metaKey) return;
    press.preventDefault();
    left = stopAfter(press.key, left, plot, drawing) ?? left;
    plot.setCursor({ left, top: 0 }, false);
    announce(show(left, NaN));
  });
  element.addEventListener("blur", () => plot.setCursor({ left: -10, top: -10 }));
}
