// The charts of drivers and of differences, and the list of alarms.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { cleanUp, labelsOf, normals, report, visit } from "./harness.js";
import { writePlant } from "./plant.js";

after(cleanUp);
const noise = normals(5);

test("the outcome is drawn against each driver", () => {
  const file = writePlant("drivers.csv", 4000, (cells, row) => {
    cells.tool = row % 7 < 3 ? "<worn>" : "new";
    cells.melt = noise();
    cells.weight = 2 * cells.melt + (row % 7 < 3 ? 2 : 0) + noise();
  });
  return visit(report(["scan", file, "--target", "weight"]), async (page) => {
    const captions = await page.locator("#drivers figcaption").allInnerTexts();
    assert.match(captions.join("\n"), /^melt: 2 more.*\ntool = <worn>/);
    const labels = await labelsOf(page.locator("#drivers .chart").last());
    assert.ok(labels.some(({ text }) => text === "<worn>"));
  });
});

test("a difference is drawn before and after", () => {
  const file = writePlant("differences.csv", 4000, (cells, row) => {
    cells.melt = noise() + (row < 2000 ? 0 : 5);
  });
  return visit(report(["compare", file, "--baseline", "..2000"]), async (page) => {
    assert.match(await page.innerText("#differences figcaption"), /^1\. melt is [\d.]+ higher/);
    const labels = await labelsOf(page.locator("#differences .chart").first());
    assert.ok(labels.some(({ text }) => text === "the baseline"));
  });
});

test("each alarm is listed with its clearing", () => {
  const file = writePlant("alarms.csv", 4000, (cells, row) => {
    cells.melt = noise() + ((row >= 2500 && row < 2520) || row >= 3900 ? 30 : 0);
  });
  return visit(report(["scan", file, "--baseline", "..2000"]), async (page) => {
    const lines = await page.locator("#alarms tbody tr", { hasText: "melt" }).allInnerTexts();
    assert.equal(lines.length, 2);
    assert.doesNotMatch(lines[0], /still open/);
    assert.match(lines[1], /still open.*outlier.*melt reads/s);
  });
});
