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
  report,
  visit,
} from "./harness.js";

after(cleanUp);
const shots = report(["demo", "--shots", "--rows", "30000"]);

test("the worst shot is drawn over the usual band, with its steps", () =>
  visit(shots, async (page) => {
    assert.equal(await page.locator("section").first().getAttribute("id"), "batches");
    const chart = page.locator("#batches .chart");
    const labels = (await labelsOf(chart)).map(({ text }) => text);
    assert.ok(labels.includes("hold") && labels.includes("dose"));
    assert.ok(await pixelsOf(chart, ORANGE));
    assert.ok(await pixelsOf(chart, GREY));
    await assertSound(page);
  }));

test("choosing a shot in the ranking draws it", () =>
  visit(shots, async (page) => {
    const third = page.locator("#batches tbody button").nth(2);
    await third.click();
    const title = await page.locator("#batches .batch h3").textContent();
    assert.ok(title.startsWith(`Shot ${await third.textContent()}:`));
  }));
