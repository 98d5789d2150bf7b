// Marks that uPlot has no series for, drawn on its canvas in CSS pixels.
import uPlot from "uplot";
import { COLOURS, FONT } from "./theme.js";

export class Pen {
  /** @param {uPlot} plot */
  constructor(plot) {
    const { left, top, width, height } = plot.bbox;
    this.plot = plot;
    this.canvas = plot.ctx;
    this.left = left / uPlot.pxRatio;
    this.top = top / uPlot.pxRatio;
    this.right = (left + width) / uPlot.pxRatio;
    this.bottom = (top + height) / uPlot.pxRatio;
  }

  /** @param {number} value */
  x(value) {
    return this.left + this.plot.valToPos(value, "x");
  }

  /** @param {number} value */
  y(value) {
    return this.top + this.plot.valToPos(value, "y");
  }

  /** Cut off at the plot's sides, and never too thin to see.
   * @param {number} left @param {number} right @param {number} top @param {number} bottom
   * @param {string} colour @param {number} [thinnest] */
  box(left, right, top, bottom, colour, thinnest = 1) {
    if (right < this.left || left > this.right) return;
    const [from, to] = [Math.max(left, this.left), Math.min(right, this.right)];
    const width = Math.max(to - from, thinnest);
    this.canvas.fillStyle = colour;
    this.canvas.fillRect((from + to - width) / 2, top, width, bottom - top);
  }

  /** @param {number[]} from @param {number[]} to @param {string} colour @param {number[]} [dash] */
  line([x0, y0], [x1, y1], colour, dash = []) {
    Object.assign(this.canvas, { strokeStyle: colour, lineWidth: 1 });
    this.canvas.setLineDash(dash);
    this.canvas.beginPath();
    this.canvas.moveTo(x0, y0);
    this.canvas.lineTo(x1, y1);
    this.canvas.stroke();
  }

  /** A dashed line from top to bottom. @param {number} x */
  threshold(x) {
    this.line([x, this.top], [x, this.bottom], COLOURS.ink, [4, 3]);
  }

  /** A dashed line from side to side, if the value is in view. @param {number} value */
  level(value) {
    const y = this.y(value);
    if (y >= this.top && y <= this.bottom)
      this.line([this.left, y], [this.right, y], COLOURS.ink, [4, 3]);
  }

  /** Joins values, up to each NaN. One that stands alone is a dot.
   * @param {number[]} xs @param {number[]} ys @param {string} strokeStyle @param {number} [lineWidth] */
  path(xs, ys, strokeStyle, lineWidth = 1.25) {
    const { canvas } = this;
    canvas.save();
    canvas.beginPath();
    canvas.rect(this.left, 0, this.right - this.left, this.bottom);
    canvas.clip();
    Object.assign(canvas, { strokeStyle, lineWidth, lineCap: "round", lineJoin: "round" });
    canvas.setLineDash([]);
    canvas.beginPath();
    ys.forEach((value, i) => {
      if (isNaN(value)) return;
      const [x, y] = [this.x(xs[i]), this.y(value)];
      if (isNaN(ys[i - 1])) canvas.moveTo(x - 0.5, y);
      canvas.lineTo(x, y);
    });
    canvas.stroke();
    canvas.restore();
  }

  /** @param {number} x @param {number} y @param {number} radius @param {string} colour */
  dot(x, y, radius, colour) {
    this.canvas.fillStyle = colour;
    this.canvas.beginPath();
    this.canvas.arc(x, y, radius, 0, 2 * Math.PI);
    this.canvas.fill();
  }

  /** @param {number} x @param {number} y @param {number} radius @param {string} colour */
  ring(x, y, radius, colour) {
    Object.assign(this.canvas, { strokeStyle: colour, lineWidth: 1.5 });
    this.canvas.setLineDash([]);
    this.canvas.beginPath();
    this.canvas.arc(x, y, radius, 0, 2 * Math.PI);
    this.canvas.stroke();
  }

  /** @param {string} text */
  widthOf(text) {
    this.canvas.font = FONT;
    return this.canvas.measureText(text).width;
  }

  /** The nearest centre that keeps a label on the chart. @param {number} x @param {number} half its width */
  within(x, half) {
    return Math.min(Math.max(x, half + 1), this.plot.width - half - 1);
  }

  /** With a halo, to be legible over other marks.
   * @param {string} text @param {number} x @param {number} y @param {CanvasTextAlign} textAlign
   * @param {string} [fillStyle] */
  text(text, x, y, textAlign, fillStyle = COLOURS.ink) {
    const halo = { strokeStyle: "white", lineWidth: 3, lineJoin: "round" };
    Object.assign(this.canvas, { font: FONT, textAlign, textBaseline: "bottom", fillStyle }, halo);
    this.canvas.setLineDash([]);
    this.canvas.strokeText(text, x, y);
    this.canvas.fillText(text, x, y);
  }
}

/** A hook for uPlot. @param {(pen: Pen) => void} draw */
export const withPen = (draw) => (/** @type {uPlot} */ plot) => {
  plot.ctx.save();
  plot.ctx.scale(uPlot.pxRatio, uPlot.pxRatio);
  draw(new Pen(plot));
  plot.ctx.restore();
};
