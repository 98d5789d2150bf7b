// That what the page says agrees with what it shows, and with what was done.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { sayRange, shortenedApart } from "../../web/format.js";
import {
  ORANGE,
  cleanUp,
  dataOf,
  labelsOf,
  normals,
  report,
  visit,
  writeTable,
} from "./harness.js";
import { within, writePlant } from "./plant.js";

after(cleanUp);
const noise = normals(3);

test("a rule's bar has the rate of its sentence, and counts no other fault's rows", () => {
  const file = writePlant("rule.csv", 12000, (cells, row) => {
    cells.tool = within(row % 400, 100, 139) ? "worn" : "new";
    // Every fourth row with a worn tool is a's fault, and some of those between are b's.
    if (cells.tool === "worn" && row % 4 === 0) cells.a += 90;
    if (cells.tool === "worn" && row % 8 === 2) cells.b += 90;
  });
  return visit(report(["scan", file, "--event-gap", "10", "--modes", "off"]), async (page) => {
    const { rules, rule_plots } = await dataOf(page);
    const place = rules.findIndex(({ fault }) => fault[0] === "a");
    const { precision, fault_number, text } = rules[place];
    assert.ok(Math.abs(precision - 0.25) < 0.04, text);
    assert.ok(
      Math.abs(rule_plots[place][0].bars.find((bar) => bar.inside).rate - precision) < 1e-6,
    );
    const labels = await labelsOf(page.locator(`#fault-${fault_number} .chart`).last());
    assert.ok(
      labels.some((label) => label.colour === "#18222e" && text.includes(`, ${label.text} of`)),
    );
  });
});

test("a card tells blame apart from outlying values", () => {
  const file = writePlant("card.csv", 3000, (cells, row) => {
    if (within(row, 1000, 1039)) cells.a += cells.a > 50 ? -8 : 8;
    if (row === 2000) cells.a = 400;
  });
  return visit(report(["scan", file]), async (page) =>
    assert.match(
      await page.innerText("#column-2"),
      /Main suspect in \d\d rows[^]*1 outlying value/,
    ),
  );
});

test("counters, a target and modes are described as they were used", async () => {
  const file = writePlant("method.csv", 3000, (cells, row) => {
    Object.assign(cells, { shot: String(row), line: noise() > 0 ? "L1" : "L2" });
    cells.scrap = cells.a > 56 ? "yes" : "no";
  });
  await visit(report(["scan", file, "--method", "classic"]), async (page) => {
    assert.ok((await dataOf(page)).model.columns.includes("shot"));
    assert.doesNotMatch(await page.innerText("#method"), /left out/);
  });
  await visit(report(["scan", file, "--by", "line", "--target", "scrap==yes"]), async (page) => {
    assert.match(await page.innerText("#method"), /shot is left out as a counter/);
    const traits = page.locator("#method tr", { hasText: "line = L" }).locator("td:nth-child(2)");
    assert.deepEqual((await traits.allTextContents()).map(Boolean), [true, true]);
    assert.match(
      await page.locator(".fault .chart").last().getAttribute("aria-label"),
      /^Rows with scrap==yes/,
    );
  });
});

test("every cut point can be read, and every outlying value is counted on the chart", () => {
  const strays = [30, 40, 40, 47, 62, 63, 63, 63, 64, 66, 70, 400];
  const file = writeTable("cuts.csv", ["note", "x"], 600, (row) => [
    "",
    strays[row - 300] ?? 50 + ((row * 37) % 100) / 10,
  ]);
  return visit(report(["columns", file, "--gaps", "classic"]), async (page) => {
    const { cuts, outliers } = (await dataOf(page)).columns[1];
    const card = page.locator("#column-2");
    const shown = (await card.locator(".cuts").innerText()).match(/\d+(\.\d+)?/g).map(Number);
    assert.ok(cuts.length > 5);
    assert.deepEqual(
      shown.map((cut, i) => Math.abs(cut - cuts[i]) < 0.1),
      cuts.map(() => true),
    );
    const counts = (await labelsOf(card.locator(".chart"))).filter(
      ({ colour }) => colour === `#${ORANGE}`,
    );
    assert.equal(
      counts.reduce((sum, { text }) => sum + Number(text), 0),
      outliers,
    );
    await card.locator("summary").click();
    await card.locator("td").first().waitFor();
    assert.equal(await card.locator("tbody tr").count(), cuts.length + 1);
  });
});

test("a group's range holds its values", () => {
  assert.equal(sayRange({ min: 0.0258, max: 736.54 }, "bar"), "0.0258 to 736.54 bar");
  assert.equal(sayRange({ min: -1.23456712, max: 2.00000011 }, ""), "-1.234568 to 2.000001");
});

test("long names are shortened to where they differ", () => {
  const names = ["A", "B"].flatMap((line) => [
    `Plant.North.Line${line}.Extruder.Barrel.Zone`,
    `Plant.South.Press.Tool${line}`,
  ]);
  const short = shortenedApart(names, 9);
  assert.equal(new Set(short).size, 4);
  assert.ok(short.every((name) => name.length <= 9));
});
