// Makes tables, has the built command report on them, and opens the pages.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { A4, isFirefox, launch } from "./browser.js";

const build = resolve(process.env.ASTRAY_BUILD ?? "build");
export const folder = mkdtempSync(join(tmpdir(), "astray-report-"));
const env = { ...process.env, PATH: `${build}:${process.env.PATH}` };
const browser = await launch();

export async function cleanUp() {
  await browser.close();
  rmSync(folder, { recursive: true });
}

export const run = (program, args, input) =>
  execFileSync(program, args, { cwd: folder, env, input, encoding: "utf8", stdio: "pipe" });

/** A seeded standard normal, by Box and Muller's method on Lehmer's generator. */
export function normals(seed = 1) {
  const uniform = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

export const timeOf = (row) => new Date(Date.UTC(2026, 0, 5, 0, 0, row)).toJSON().slice(0, 19);

/** `cellsOf` takes a row number from 1. */
export function writeTable(name, header, rows, cellsOf) {
  const text = (cell) =>
    typeof cell === "number" ? cell.toFixed(3) : `"${cell.replaceAll('"', '""')}"`;
  const lines = Array.from({ length: rows + 1 }, (_, row) =>
    (row ? cellsOf(row) : header).map(text).join(","),
  );
  writeFileSync(join(folder, name), `${lines.join("\n")}\n`);
  return name;
}

let reports = 0;

/** Returns the report's path. */
export function report(args, input) {
  const path = join(folder, `report-${++reports}.html`);
  run("astray", [args[0], "--quiet", "--report", path, ...args.slice(1)], input);
  return path;
}

/** In the page: each canvas keeps the level text that was last written on it, and where. */
function noteLabels() {
  const { prototype } = CanvasRenderingContext2D;
  const { clearRect, fillText } = prototype;
  prototype.clearRect = function (...box) {
    this.canvas.labels = [];
    clearRect.apply(this, box);
  };
  prototype.fillText = function (text, x, y) {
    const [{ a }, { width }] = [this.getTransform(), this.measureText(text)];
    const scale = (a * this.canvas.clientWidth) / this.canvas.width;
    const left = x - width * ({ center: 0.5, right: 1 }[this.textAlign] ?? 0);
    const place = { left: left * scale, right: (left + width) * scale, y: y * scale };
    if (text && a > 0.5) this.canvas.labels.push({ text, colour: this.fillStyle, ...place });
    fillText.call(this, text, x, y);
  };
}

/** Runs `check` on the page, which must log nothing and ask for nothing. */
export async function visit(path, check, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 1400 }, ...options });
  const url = pathToFileURL(path).href;
  const troubles = [];
  // The tests themselves read pixels back, on which the browser has advice.
  page.on(
    "console",
    (note) => /willReadFrequently/.test(note.text()) || troubles.push(note.text()),
  );
  page.on("pageerror", (error) => troubles.push(error.stack));
  const isLocal = (address) => address === url || address.startsWith("blob:");
  page.on("request", (request) => isLocal(request.url()) || troubles.push(request.url()));
  try {
    if (options.javaScriptEnabled !== false) await page.addInitScript(noteLabels);
    await page.goto(url);
    await check(page);
    assert.deepEqual(troubles, []);
  } finally {
    await page.close();
  }
}

export const dataOf = (page) =>
  page.evaluate(() => JSON.parse(document.getElementById("data").textContent));

export const nextFrame = (page) =>
  page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );

export const [ORANGE, GREY, INK, BLUE, SLATE] = ["c9500a", "a3b1c2", "18222e", "3d8bd4", "4a6684"];

async function drawn(chart) {
  await chart.scrollIntoViewIfNeeded();
  await chart.locator("canvas").waitFor();
  await nextFrame(chart.page());
  return chart.locator("canvas");
}

export const labelsOf = async (chart) => (await drawn(chart)).evaluate((canvas) => canvas.labels);

/** Brings a chart into view, and gives the places of its pixels of one colour, on the screen. */
export async function pixelsOf(chart, colour) {
  return (await drawn(chart)).evaluate(
    (canvas, wanted) => {
      const { data, width } = canvas
        .getContext("2d")
        .getImageData(0, 0, canvas.width, canvas.height);
      const box = canvas.getBoundingClientRect();
      const [bytes, scale] = [new DataView(data.buffer), box.width / width];
      const places = [];
      for (let i = 0; i < data.length / 4; i++)
        if (bytes.getUint32(4 * i) === wanted)
          places.push({ x: box.x + (i % width) * scale, y: box.y + (i / width) * scale });
      return places;
    },
    parseInt(`${colour}ff`, 16),
  );
}

export const rowsInView = async (page) =>
  (await page.innerText(".timeline output")).replaceAll(",", "").match(/\d+/g).map(Number);

/** Where a row is on the screen, at some share of the way down the timeline. */
export async function placeOf(page, row, down = 0.1) {
  await drawn(page.locator(".timeline .chart").first());
  const { x, y, width, height } = await page.locator(".timeline .u-over").first().boundingBox();
  const [first, last] = await rowsInView(page);
  return { x: x + (width * (row - first + 0.5)) / (last - first + 1), y: y + down * height };
}

export async function zoomTo(page, first, last) {
  const [from, to] = [await placeOf(page, first), await placeOf(page, last)];
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 4 });
  await page.mouse.up();
}

/** The text on paper. */
export async function printed(page) {
  writeFileSync(join(folder, "page.pdf"), await page.pdf(A4));
  return run("pdftotext", ["page.pdf", "-"]);
}

/** At least the histograms in what was last printed. Firefox makes an image of each chart that was
 * drawn in time, and Chromium keeps its text. */
export const printedCharts = () =>
  isFirefox
    ? run("pdfimages", ["-list", "page.pdf"]).match(/ image /g).length
    : run("pdftotext", ["page.pdf", "-"]).match(/\bValue\b/g).length;

/** Draws every chart that is not folded away, and checks the page as a whole. */
export async function assertSound(page) {
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  const blank = await page.locator(".chart:visible").evaluateAll((charts) =>
    charts
      .filter((chart) => {
        const canvas = chart.querySelector("canvas");
        const image = canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return !image?.data.some(Boolean);
      })
      .map((chart) => chart.ariaLabel),
  );
  assert.deepEqual(blank, []);
  await page.evaluate(() => dispatchEvent(new Event("afterprint")));
  await nextFrame(page);
  assert.doesNotMatch(await page.innerText("main"), /undefined|NaN|null|false|\[object/);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}
