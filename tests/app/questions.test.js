// The page's controls ask what the command's options do.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import axe from "axe-core";
import {
  INK,
  cleanUp,
  folder,
  nextFrame,
  pixelsOf,
  rowsInView,
  run,
  timeOf,
  writeTable,
  zoomTo,
} from "../report/harness.js";
import { within, writePlant } from "../report/plant.js";
import {
  analyse,
  assertAlike,
  assertSameAsCommand,
  choose,
  control,
  press,
  readText,
  save,
  settle,
  withApp,
} from "./page.js";

after(cleanUp);
const quality = [];
const plant = writePlant("plant.csv", 30000, (cells, row) => {
  if (within(row, 25000, 25030)) cells.c += 6;
  quality[row] = 2 * (cells.a - cells.b);
  Object.assign(cells, { lot: `L${Math.ceil(row / 300)}`, line: row % 2 ? "east" : "west" });
  if (cells.line === "west") cells.e += 2;
});
const shown = (page) => page.locator("#saving code").textContent();

test("the controls are the command's options", () =>
  withApp(async (page) => {
    await choose(page, plant);
    const help = run("astray", ["scan", "--help"]).replace(/\s+/g, " ");
    const notes = await page.locator(".field .note").allTextContents();
    assert.ok(notes.length > 20);
    assert.deepEqual(
      notes.filter((note) => !note.includes("“") && !help.includes(note)),
      [],
    );
    assert.deepEqual(await page.locator(".field b:visible").allTextContents(), [
      "Columns to leave out",
      "Good period",
      "Outcome",
      "Lab file",
      "Batch column",
    ]);
  }));

test("columns are left out, and a mistake leaves the report as it was", () =>
  withApp(async (page) => {
    await choose(page, plant);
    await control(page, "Columns to leave out").fill("c");
    await settle(page, () => page.keyboard.press("Enter"));
    assert.match(await shown(page), / --ignore c /);
    const { outliers } = await assertSameAsCommand(page);

    await control(page, "Outcome").fill("nothing");
    assert.match(await analyse(page), /“Outcome”.*nothing/);
    assert.equal((await assertSameAsCommand(page)).outliers, outliers);

    await control(page, "Outcome").fill("");
    await page.click(".chips button");
    await analyse(page);
    assert.ok((await assertSameAsCommand(page)).outliers > outliers);
  }));

test("a good period is dragged on the timeline, and its model scores in the command", () =>
  withApp(async (page) => {
    await choose(page, plant);
    await control(page, "Good period").fill("'100..28000'");
    assert.equal(await analyse(page), "");
    await zoomTo(page, 2000, 12000);
    const period = (await rowsInView(page)).join("..");
    await settle(page, () => press(page, "Use as the good period"));
    assert.ok((await shown(page)).includes(`plant.csv --baseline ${period} --report`));
    assert.ok((await assertSameAsCommand(page)).model.baseline);

    const { text } = await save(page, "Model");
    run("tee", ["page.json"], text);
    run("astray", ["fit", plant, "--baseline", period, "-o", "own.json"]);
    const [theirs, own] = ["page.json", "own.json"].map((model) =>
      JSON.parse(run("astray", ["score", model, plant, "--json", "-"])),
    );
    assert.ok(own.outliers > 30);
    assertAlike(theirs.levels, own.levels);
  }));

test("where time is a number, a dragged period is in its units", () =>
  withApp(async (page) => {
    const file = writePlant("seconds.csv", 4000, (cells, row) => (cells.time = 5000 + 10 * row));
    await choose(page, file);
    await zoomTo(page, 500, 2500);
    const [first, last] = await rowsInView(page);
    await settle(page, () => press(page, "Use as the good period"));
    assert.ok((await shown(page)).includes(`${5000 + 10 * first}..${5000 + 10 * last}`));
  }));

test("an outcome comes from a lab file, and batches from a column", () =>
  withApp(async (page) => {
    const lab = writeTable("lab.csv", ["time", "strength"], 290, (k) => [
      timeOf(100 * k),
      quality[100 * k],
    ]);
    await choose(page, plant);
    await control(page, "Lab file").setInputFiles(join(folder, lab));
    assert.match(await analyse(page), /“Lab file” needs “Outcome”/);
    await control(page, "Outcome").fill("strength");
    assert.equal(await analyse(page), "");
    assert.equal((await assertSameAsCommand(page)).target.condition, "strength");

    await control(page, "Outcome").fill("");
    await press(page, "Remove");
    await control(page, "Batch column").fill("lot");
    await analyse(page);
    await assertSameAsCommand(page);
    assert.equal((await save(page, "Batches")).text.trimEnd().split("\n").length, 101);
  }));

test("two files or two groups are compared", () =>
  withApp(async (page) => {
    const before = writePlant("1.csv", 2000, () => {});
    const later = writePlant("2.csv", 2000, (cells) => (cells.d += 9), {
      second: (row) => row + 5000,
    });
    await choose(page, before, later);
    await page.click("text=Compare files");
    await analyse(page);
    assert.equal((await assertSameAsCommand(page)).differences[0].column, "d");
    await settle(page, () => press(page, "Swap"));
    assert.match(await shown(page), /^astray compare 2.csv 1.csv /);

    await choose(page, plant);
    await page.click("text=Compare files");
    assert.match(await analyse(page), /“Good period” or “Groups to compare”/);
    await control(page, "Groups to compare").fill("line");
    await analyse(page);
    assert.equal((await assertSameAsCommand(page)).differences[0].column, "e");
  }));

test("zooming in shows any sensor's own readings, far from any event", () =>
  withApp(async (page) => {
    await choose(page, plant);
    await page.click("text=Remove all");
    await page.selectOption(".trends select", "f");
    await page.click("text=Add trend");
    await zoomTo(page, 4000, 5000);
    await zoomTo(page, 4400, 4440);
    const chart = page.locator(".trend .chart");
    for (let tries = 0; (await pixelsOf(chart, INK)).length < 500; tries++) assert.ok(tries < 200);
    await chart.locator(".u-over").hover();
    await nextFrame(page);
    const [, row, reading] = /Row ([\d,]+)[^]*?([\d.]+)$/.exec(
      await chart.locator(".tip").innerText(),
    );
    const cells = readText(plant).split("\n")[row.replace(",", "")].split(",");
    assert.equal(Number(reading), Number(cells[6]));
  }));

test("it suits a phone and a screen reader", () =>
  withApp(
    async (page) => {
      await page.evaluate(axe.source);
      const faults = async () =>
        (
          await page.evaluate(() => window.axe.run({ exclude: ["#report"] }, { preload: false }))
        ).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
      assert.deepEqual(await faults(), []);
      await choose(page, plant);
      await page.click("text=More options");
      assert.deepEqual(await faults(), []);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    },
    { viewport: { width: 390, height: 700 } },
  ));
