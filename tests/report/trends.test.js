// Each sensor's trend under the timeline.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import {
  SLATE,
  assertSound,
  cleanUp,
  labelsOf,
  pixelsOf,
  placeOf,
  report,
  visit,
  zoomTo,
} from "./harness.js";
import { SENSORS, within, writePlant } from "./plant.js";

after(cleanUp);
const file = writePlant("long.csv", 100000, (cells, row) => {
  if (row === 70001) cells.d = 5000;
  if (within(row, 20000, 30000)) cells.e = "";
});
const path = report(["scan", file, "--from", "1001"]);
const shown = (page) => page.locator(".trend b").allTextContents();

test("a spike of one row shows in its trend, under its outlier, at any zoom", () =>
  visit(path, async (page) => {
    const trend = page.locator(".trend .chart").first();
    const assertAligned = async (pixels) => {
      const [top] = await pixelsOf(trend, SLATE);
      assert.ok(Math.abs(top.x - (await placeOf(page, 70001)).x) < pixels);
      assert.ok((await labelsOf(trend)).some(({ text }) => text === "4000"));
    };
    assert.equal((await shown(page))[0], "d");
    await assertAligned(2);
    await zoomTo(page, 68000, 78000);
    await assertAligned(4);
    await page.locator(".timeline").press("ArrowRight");
    assert.ok((await labelsOf(trend)).some(({ text }) => text === "60"));
  }));

test("any sensor can be added and removed, and a gap stays a gap", () =>
  visit(path, async (page) => {
    await page.getByRole("button", { name: "Remove all" }).click();
    await page.locator(".trends select").selectOption("e");
    await page.getByRole("button", { name: "Add trend" }).click();
    const band = await pixelsOf(page.locator(".trend .chart"), SLATE);
    const [from, to] = [await placeOf(page, 20300), await placeOf(page, 29700)];
    assert.ok(band.length > 1000 && !band.some(({ x }) => from.x < x && x < to.x));

    await page.locator("#column-3").getByText("Show its trend").click();
    assert.deepEqual(await shown(page), ["e", "b"]);
    await page.getByRole("button", { name: "Remove the trend of e" }).click();
    await page.getByRole("button", { name: "Add all" }).click();
    assert.deepEqual((await shown(page)).sort(), SENSORS);
    await assertSound(page);
  }));

test("trends are the same on any number of threads", () => {
  const [one, three] = ["1", "3"].map((threads) =>
    readFileSync(report(["scan", file, "--threads", threads]), "utf8").match(/"lows":"[^"]*"/g),
  );
  assert.equal(one.length, SENSORS.length);
  assert.deepEqual(one, three);
});
