// That the chart beside a sentence bears it out.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  assertSound,
  cleanUp,
  dataOf,
  labelsOf,
  normals,
  report,
  rowsInView,
  visit,
} from "./harness.js";
import { within, writePlant } from "./plant.js";

after(cleanUp);
const noise = normals(11);
const numbers = (series) => series.split(",").slice(0, -1).map(Number);
const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const spread = (values) => Math.sqrt(mean(values.map((x) => x * x)) - mean(values) ** 2);
const assertNear = (value, wanted, share) =>
  assert.ok(Math.abs(value / wanted - 1) < share, `${value} is not about ${wanted}`);

/** The load swings each sensor by 5, far more than any of these faults does. */
const firstFault = (name, spoil, check) =>
  visit(report(["scan", writePlant(name, 12000, spoil)]), async (page) => {
    const { faults, patterns } = await dataOf(page);
    assert.equal(faults[0].columns[0], "c");
    assert.match(await page.innerText("#fault-1 figcaption"), /^c for the same/);
    check(patterns[0]);
    await assertSound(page);
  });

test("a drift lies along its line, and its resets are marked", () =>
  firstFault(
    "drift.csv",
    (cells, row) => (cells.c += (row % 4000) / 1000),
    ({ course }) => {
      const [rows, levels, line, resets] = Object.values(course).map(numbers);
      assert.ok(spread(levels.map((level, i) => level - line[i])) < spread(levels) / 3);
      const marked = rows.filter((_, i) => resets[i]).map((row) => Math.round(row / 500) * 500);
      assert.deepEqual(marked, [4000, 8000]);
    },
  ));

test("an offset is a step of its size", () =>
  firstFault(
    "offset.csv",
    (cells, row) => (cells.c += within(row, 5000, 6500) ? 0.8 : 0),
    ({ course }) => {
      const [rows, levels] = [course.rows, course.levels].map(numbers);
      const level = (inside) =>
        mean(levels.filter((_, i) => within(rows[i], 5000, 6500) === inside));
      assertNear(level(true) - level(false), 0.8, 0.2);
    },
  ));

test("a noisy spell is noisier than the usual one beside it", () =>
  firstFault(
    "noise.csv",
    (cells, row) => (cells.c += within(row, 5000, 6500) ? 0.8 * noise() : 0),
    ({ usual, inside }) =>
      assertNear(spread(numbers(inside.readings)) / spread(numbers(usual.readings)), 2.1, 0.25),
  ));

test("zooming to an event shows the readings of its rule's sensor, past the threshold", () =>
  visit(report(["demo", "--rows", "60000"]), async (page) => {
    const { rules, events, windows } = await dataOf(page);
    const { column, value } = rules[0].conditions.find(({ op }) => op === ">");
    const number = Number((await page.innerText(".panel h3")).match(/\d+/)[0]);
    const { peak_row, first_row, last_row } = events.find(({ event }) => event === number);
    await page.locator(".timeline").press("z");
    const [first, last] = await rowsInView(page);
    assert.ok(first < first_row && last > last_row && last - first < 1000);

    const held = windows.find(
      (each) =>
        each.column === column &&
        within(peak_row - each.first_row, 0, numbers(each.readings).length - 1),
    );
    assert.ok(numbers(held.readings)[peak_row - held.first_row] > value);
    const trend = page.locator(".trend", { hasText: column }).locator(".chart");
    await trend.press("Shift+ArrowRight");
    assert.match(await page.textContent("[role=status]"), /^Row [\d,]+ .*\. [\d.]+ degC$/);
  }));

test("a driver's points show the stated slope, and its delay fits best", () => {
  const melts = [];
  const file = writePlant("net.csv", 6000, (cells, row) => {
    cells.melt = melts[row] = noise();
    cells.hold = 0.7 * (melts[row - 5] ?? 0) + 0.7 * noise();
    cells.weight = 2 * (melts[row - 5] ?? 0) + 3 * cells.hold + 0.3 * noise();
  });
  return visit(report(["scan", file, "--target", "weight"]), async (page) => {
    const { drivers } = await dataOf(page);
    for (const { points, size } of drivers) {
      const [low, high] = [points[2], points.at(-3)];
      assertNear((high.net - low.net) / (high.value - low.value), size, 0.15);
    }
    const { delays } = drivers.find(({ column }) => column === "melt");
    assert.equal(delays.find(({ fit }) => fit === 1).lag_rows, 5);
    assert.match(await page.innerText("#drivers"), /Why that delay/);
    await assertSound(page);
  });
});

test("where nothing differs, the nearest misses are drawn, under labels that differ", () => {
  const files = ["A", "B"].map((week) =>
    writePlant(
      `line_three_export_for_week_${week}_as_it_was_sent.csv`,
      2000,
      (cells) => (cells.melt = noise()),
    ),
  );
  return visit(report(["compare", ...files]), async (page) => {
    assert.match(
      await page.innerText("#differences"),
      /Nothing differs.*2026-01-05.*nearest misses/s,
    );
    const labels = (await labelsOf(page.locator("#differences .chart").first())).map(
      ({ text }) => text,
    );
    assert.ok(["_A_", "_B_"].every((week) => labels.some((text) => text.includes(week))));
  });
});

test("a drift's line fits the rows that --where keeps", () => {
  const file = writePlant("kept.csv", 16000, (cells, row) => {
    cells.line = row % 2 ? "A" : "B";
    cells.c += row / 3000;
  });
  return visit(report(["scan", file, "--where", "line=A"]), async (page) => {
    const { course } = (await dataOf(page)).patterns[0];
    const [levels, line] = [course.levels, course.line].map(numbers);
    assertNear(line.at(-1) - line[0], levels.at(-1) - levels[0], 0.2);
  });
});
