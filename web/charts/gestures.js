// Dragging, clicking and double-clicking a plot, alike for a mouse, a pen and a finger.

const DRAG_PIXELS = 6;

/**
 * @param {import("uplot")} plot
 * @param {object} actions
 * @param {(from: number, to: number) => void} actions.drag along x
 * @param {(left: number, top: number) => void} actions.click
 * @param {() => void} actions.doubleClick comes after the first click
 */
export function watchGestures(plot, { drag, click, doubleClick }) {
  const { over } = plot;
  let [start, dragged] = [NaN, false];
  /** @param {PointerEvent} event */
  const leftOf = (event) =>
    Math.min(Math.max(event.clientX - over.getBoundingClientRect().left, 0), over.clientWidth);
  /** @param {number} left @param {number} width */
  const shade = (left, width) =>
    plot.setSelect({ left, width, top: 0, height: over.clientHeight }, false);

  over.addEventListener("pointerdown", (event) => {
    [start, dragged] = [event.isPrimary && event.button === 0 ? leftOf(event) : NaN, false];
    if (!isNaN(start)) over.setPointerCapture(event.pointerId);
  });
  over.addEventListener("pointermove", (event) => {
    const width = Math.abs(leftOf(event) - start);
    dragged ||= width > DRAG_PIXELS;
    if (dragged && width >= 0) shade(Math.min(start, leftOf(event)), width);
  });
  over.addEventListener("pointerup", (event) => {
    const ends = [start, leftOf(event)].sort((a, b) => a - b);
    if (ends[1] - ends[0] > DRAG_PIXELS)
      drag(plot.posToVal(ends[0], "x"), plot.posToVal(ends[1], "x"));
  });
  for (const ending of ["pointerup", "pointercancel"])
    over.addEventListener(ending, () => {
      start = NaN;
      shade(0, 0);
    });
  over.addEventListener("click", ({ detail, offsetX, offsetY }) => {
    if (!dragged && detail < 2) click(offsetX, offsetY);
  });
  over.addEventListener("dblclick", doubleClick);
}
