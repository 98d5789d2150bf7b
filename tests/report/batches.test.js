// The section on batches.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  GREY,
  ORANGE,
  assertSound,
  cleanUp,
  labelsOf,
  pixelsOf,
  printed,
  report,
  visit,
} from "./harness.js";

after(cleanUp);
const shots = report(["demo", "--shots", "--rows", "30000"]);

test("the worst shot is drawn over the usual band, with its steps", () =>
  visit(shots, async (page) => {
    assert.equal(await page.locator("section").first().getAttribute("id"), "batches");
    const chart = page.locator("#batches .batch .chart").first();
    const labels = (await labelsOf(chart)).map(({ text }) => text);
    assert.ok(labels.includes("hold") && labels.includes("dose"));
    assert.ok((await pixelsOf(chart, ORANGE)).length > 0);
    assert.ok((await pixelsOf(chart, GREY)).length > 0);
    await assertSound(page);
  }));

test("choosing a shot in the ranking draws it", () =>
  visit(shots, async (page) => {
    const third = page.locator("#batches tbody button").nth(2);
    await third.click();
    const title = await page.locator("#batches .batch h3").textContent();
    assert.ok(title.startsWith(`Shot ${await third.textContent()}:`));
  }));

test("a shot that runs too low is plainly below the others", () =>
  visit(shots, async (page) => {
    assert.match(await page.innerText(".batch h3"), /too low in the hold step/);
    const chart = page.locator(".batch .chart").nth(1);
    const height = async (colour) => {
      const pixels = await pixelsOf(chart, colour);
      return pixels.reduce((sum, { y }) => sum + y, 0) / pixels.length;
    };
    assert.ok((await height(ORANGE)) > (await height(GREY)) + 20);
  }));

test("any shot can be looked up, and another sensor drawn", () =>
  visit(shots, async (page) => {
    await page.locator(".batch select").selectOption("nozzle_temp");
    assert.equal(await page.locator(".batch figcaption").first().innerText(), "nozzle_temp");
    for (const [name, place, answer] of [
      ["100", ".batch h3", /^Shot 100\b/],
      ["none", "#batches output", /There is no shot none/],
    ]) {
      await page.locator("#batches input").fill(name);
      await page.keyboard.press("Enter");
      assert.match(await page.innerText(place), answer);
    }
  }));

test("on paper the ranking is whole, with its names", () =>
  visit(shots, async (page) => {
    const last = await page.locator("#batches tbody button").last().textContent();
    assert.match(await printed(page), new RegExp(`^${last}$`, "m"));
  }));

test("on a phone each shot keeps its verdict", () =>
  visit(
    shots,
    async (page) => {
      assert.match(await page.innerText(".batch-ranking tbody"), /Unusual/);
      await assertSound(page);
    },
    { viewport: { width: 390, height: 800 } },
  ));
