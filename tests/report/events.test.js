// Events: that the page, the charts and the command agree on them, and that they can be reached.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { doubleClick } from "./browser.js";
import {
  INK,
  ORANGE,
  cleanUp,
  dataOf,
  pixelsOf,
  placeOf,
  report,
  rowsInView,
  run,
  visit,
  zoomTo,
} from "./harness.js";
import { within, writePlant } from "./plant.js";

after(cleanUp);
const series = (text) => text.split(",").slice(0, -1);
const listedNumbers = async (page) =>
  (await page.locator(".scroller td:first-child").allTextContents()).map(Number);

/** Tries the marks near the row, until the tip names it. */
async function clickOutlier(page, row) {
  const near = await placeOf(page, row);
  const dots = await pixelsOf(page.locator(".timeline .chart").first(), ORANGE);
  const spots = dots.filter(({ x }) => Math.abs(x - near.x) < 20).reverse();
  for (const { x, y } of spots.filter((_, i) => i % 30 === 0)) {
    await page.mouse.move(x, y);
    const tip = await page.locator(".timeline .tip").first().textContent();
    if (tip.startsWith(`Row ${row} `)) return page.mouse.click(x, y);
  }
  assert.fail(`row ${row} has no mark`);
}

// The span of b's event lies within a's, and holds row 502, which is a's.
const overlapping = writePlant("overlap.csv", 1500, (cells, row) => {
  if (row === 500 || row === 504) cells.b += 90;
  else if (within(row, 480, 530)) cells.a += 15;
  if (row === 1200) cells.c += 70;
});
const overlap = report(["scan", overlapping, "--event-gap", "10"]);

test("an outlier opens the event that explain names, though another lies around it", () =>
  visit(
    overlap,
    async (page) => {
      await zoomTo(page, 480, 530);
      const opened = [];
      for (const row of [502, 504]) {
        await clickOutlier(page, row);
        const command = ["explain", overlapping, "--event-gap", "10", "--row", row, "--json", "-"];
        const { event } = JSON.parse(run("astray", command));
        assert.equal(await page.innerText(".panel h3"), `Event ${event}`);
        assert.match(await page.textContent(".panel code"), new RegExp(`--event ${event}$`));
        opened.push(await page.locator(".panel figcaption b").first().innerText());
      }
      assert.deepEqual(opened, ["a", "b"]);
    },
    { viewport: { width: 1280, height: 2400 } },
  ));

test("an event's chart marks the outliers of other events, and the keys read them", () =>
  visit(overlap, async (page) => {
    await page
      .locator(".scroller tbody tr", { has: page.getByText("b", { exact: true }) })
      .first()
      .click();
    const chart = page.locator(".panel .chart").first();
    const read = new Map();
    await chart.press("Home");
    for (let i = 0; i < 50; i++) {
      const text = await page.textContent("[role=status]");
      read.set(Number(text.match(/^Row (\d+)/)[1]), text);
      await page.keyboard.press("ArrowRight");
    }
    assert.match(read.get(502), /Outlier, in event \d+\. Reading [\d.]+\. Expected/);
    assert.match(read.get(500) + read.get(504), /The worst row/);
    assert.doesNotMatch(read.get(470), /Outlier/);
    const marks = (await pixelsOf(chart, ORANGE)).map(({ x }) => x);
    assert.ok(Math.max(...marks) - Math.min(...marks) > 200);
  }));

test("the main suspect of the worst row has a chart, and that row has the fault's highest score", () => {
  const file = writePlant("worst.csv", 4000, (cells, row) => {
    if (within(row, 1000, 1060)) cells.a += 15;
    if (row === 1020) cells.b += 30;
    if (row === 1021) cells.b += 400;
    if (within(row, 2000, 2060)) cells.c += 12;
    if (within(row, 3000, 3004)) cells.c += 30;
  });
  return visit(report(["scan", file]), async (page) => {
    const { events, faults } = await dataOf(page);
    for (const { closeup, peak_column, peak_row } of events) {
      assert.ok(closeup.traces.some(({ column }) => column === peak_column));
      assert.ok(series(closeup.rows).includes(String(peak_row)));
    }
    faults.forEach(({ worst_row }, i) => {
      const own = events.filter(({ fault_number }) => fault_number === i + 1);
      assert.equal(worst_row, own.reduce((a, b) => (b.peak > a.peak ? b : a)).peak_row);
    });
    assert.ok(within(faults.find(({ columns }) => columns[0] === "c").worst_row, 3000, 3004));
  });
});

for (const cadence of [2, 25])
  test(`a sensor that is logged every ${cadence} rows has one event, with a line`, () => {
    const file = writePlant("slow.csv", 6000, (cells, row) => {
      cells.a = row % cadence ? "" : cells.a + (within(row, 3000, 3000 + 9 * cadence) ? 90 : 0);
    });
    return visit(report(["scan", file]), async (page) => {
      const own = (await dataOf(page)).events.filter(({ columns }) => columns[0] === "a");
      assert.equal(own.length, 1);
      assert.ok(own[0].rows >= 10);
      const ink = await pixelsOf(page.locator(".panel .chart").first(), INK);
      assert.ok(new Set(ink.map(({ x }) => Math.round(x))).size > 200);
    });
  });

test("among thousands of events the highest score is listed, and a sorted list starts at its top", () => {
  const file = writePlant("many.csv", 120000, (cells, row) => {
    if (row % 60 < 3 && row > 10) cells.a += 60;
    if (row === 60030) cells.a += 900;
    if (row === 90030) cells.a += 700;
  });
  return visit(report(["scan", file]), async (page) => {
    const { events, events_total } = await dataOf(page);
    assert.ok(events_total > 1900);
    await page.locator(".scroller").evaluate((list) => (list.scrollTop = 2000));
    await page.locator(".event-list select").selectOption("Highest score");
    assert.equal(await page.locator(".scroller").evaluate((list) => list.scrollTop), 0);
    const highest = (await listedNumbers(page)).slice(0, 2);
    assert.deepEqual(
      highest.map((n) => events.find(({ event }) => event === n).peak_row),
      [60030, 90030],
    );
  });
});

test("the earliest event of a newest-first log is its last", () => {
  const spoil = (cells, row) => (cells.a += row % 300 === 150 ? 90 : 0);
  const file = writePlant("newest.csv", 900, spoil, { second: (row) => 5000 - row });
  return visit(report(["scan", file]), async (page) => {
    await page.locator(".event-list select").selectOption("Earliest");
    const numbers = await listedNumbers(page);
    assert.ok(numbers.length >= 3);
    assert.deepEqual(
      numbers,
      [...numbers].sort((a, b) => b - a),
    );
    assert.equal(await page.getByRole("button", { name: "Earlier" }).innerText(), "→");
  });
});

test("the list and the panel follow the zoom, and a double-click near an outlier only shows all rows", () =>
  visit(
    overlap,
    async (page) => {
      const all = await listedNumbers(page);
      await zoomTo(page, 1100, 1300);
      const chosen = await page.innerText(".panel h3");
      assert.equal(chosen, `Event ${(await listedNumbers(page))[0]}`);
      assert.equal((await listedNumbers(page)).length, 1);
      assert.match(
        await page.innerText(".event-list h3"),
        /1 of \d+ events, from the rows in view/,
      );

      const outlier = await placeOf(page, 1200);
      const scrolled = await page.evaluate(() => scrollY);
      await doubleClick(page, outlier);
      // Timers fire in order, so this one outlasts any that the click set.
      await page.evaluate(() => new Promise((done) => setTimeout(done, 600)));
      assert.deepEqual(await rowsInView(page), [1, 1500]);
      assert.deepEqual(await listedNumbers(page), all);
      assert.equal(await page.innerText(".panel h3"), chosen);
      assert.equal(await page.evaluate(() => scrollY), scrolled);
    },
    { viewport: { width: 1280, height: 700 } },
  ));

test("keys pick outliers and read the timeline", () =>
  visit(overlap, async (page) => {
    await zoomTo(page, 1100, 1300);
    await page.locator(".timeline").press("n");
    assert.match(await page.innerText(".picked"), /^Row 1,200 .* c reads/);
    await page.keyboard.press("p");
    assert.match(await page.textContent("[role=status]"), /^Row 53\d .* Outlier in event/);

    const view = await rowsInView(page);
    await page.locator(".timeline .chart").first().press("Shift+ArrowRight");
    assert.match(await page.textContent("[role=status]"), /^Row \d+ .* Score/);
    assert.deepEqual(await rowsInView(page), view);
  }));
