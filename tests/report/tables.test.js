// Tables of awkward shapes, and with awkward text.
import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  ORANGE,
  assertSound,
  cleanUp,
  dataOf,
  folder,
  normals,
  pixelsOf,
  printed,
  printedCharts,
  report,
  run,
  timeOf,
  visit,
  writeTable,
} from "./harness.js";

after(cleanUp);
const noise = normals();

/** Two sensors that move together, with a spike in row 100. */
function pair(row) {
  const load = noise();
  return [100 + 10 * load + (row === 100 ? 500 : 0), 20 + 2 * load + 0.1 * noise()];
}

test("text from the input stays text, in the page and in its commands", () => {
  const names = [
    "</script><script>alert(1)</script>",
    "<!--<script>",
    "a\u2028b",
    "</noscript><img src=x>",
    "{{data}} &amp;",
  ];
  const file = writeTable("-it's $(touch owned) <b>.csv", ["time", ...names], 500, (row) => [
    timeOf(row),
    ...pair(row),
    ...[noise(), noise(), noise()],
  ]);
  const path = report(["scan", "--ignore", names[4], "--missing=--", "--", file]);
  const asText = async (page) => assert.equal(await page.locator("img, noscript b").count(), 0);
  return visit(path, async (page) => {
    assert.equal(await page.textContent("h1"), file);
    const shown = await page.locator(".card h3").allTextContents();
    assert.deepEqual(shown.sort(), ["time", ...names].sort());
    assert.ok((await page.innerText(".findings")).includes(names[0]));
    assert.equal(await page.locator("script").count(), 2);
    await asText(page);
    await assertSound(page);
    assert.match(run("sh", ["-c", await page.textContent(".panel code")]), /Row 100 /);
    assert.throws(() => statSync(join(folder, "owned")));
    await visit(path, asText, { javaScriptEnabled: false });
  });
});

test("the page's policy allows only its own script and style", () => {
  const page = readFileSync(report(["columns", writeTable("t.csv", ["a", "b"], 50, pair)]), "utf8");
  const [, policy] = page.match(/"Content-Security-Policy" content="([^"]*)"/);
  assert.match(policy, /^default-src 'none'; script-src 'sha256-\S+'; style-src 'sha256-\S+';/);
  assert.doesNotMatch(policy, /unsafe|http|\*/);
});

test("three outliers among three million values show in the histogram and the timeline", () => {
  const values = Array.from({ length: 3e6 }, () => (50 + noise()).toFixed(2));
  Object.assign(values, { 7: "-4000", 1500001: "9000", 2999999: "9000.5" });
  writeFileSync(join(folder, "long.csv"), `level\n${values.join("\n")}\n`);
  const path = report(["scan", "long.csv"]);
  assert.ok(statSync(path).size < 1e6);
  const marks = (places) =>
    places
      .map(({ x }) => x)
      .sort((a, b) => a - b)
      .filter((x, i, all) => !(x - all[i - 1] < 20)).length;
  return visit(path, async (page) => {
    assert.equal(marks(await pixelsOf(page.locator(".card .chart"), ORANGE)), 2);
    assert.equal(marks(await pixelsOf(page.locator(".timeline .chart").first(), ORANGE)), 3);
    assert.match(await page.innerText(".card"), /1 outlying value[^]*2,999,997 rows[^]*2 outlying/);
  });
});

test("600 columns are drawn only when needed, but those that matter are printed", () => {
  const names = Array.from({ length: 600 }, (_, j) => `s${j}`);
  const file = writeTable("wide.csv", names, 200, (row) =>
    names.map((_, j) => noise() + (j % 20 === 0 && row === 1 + j / 20 ? 80 : 0)),
  );
  return visit(report(["columns", file]), async (page) => {
    await pixelsOf(page.locator(".card .chart").first(), ORANGE);
    assert.ok((await page.locator("canvas").count()) <= 12);
    const text = await printed(page);
    assert.match(text, /Not printed[^]*s580/);
    assert.ok(printedCharts() >= 30);
    await page.getByLabel("Search columns").fill("s599");
    await page.locator(".card:visible").scrollIntoViewIfNeeded();
    await page.locator(".card:visible canvas").waitFor();
  });
});

test("20 clean rows without a time read well", () => {
  const file = writeTable("short.csv", ["a", "b"], 20, (row) => [row % 7, (row * 3) % 11]);
  return visit(report(["scan", file]), async (page) => {
    assert.match(await page.innerText(".headline"), /No outliers/);
    assert.equal(await page.locator("#faults, #suspects, .events").count(), 0);
    await assertSound(page);
  });
});

test("many modes share a lane, and are all listed", () => {
  const file = writeTable("modes.csv", ["time", "recipe", "a", "b"], 6000, (row) => {
    const recipe = Math.floor(row / 100) % 15;
    return [timeOf(row), `R${recipe}`, ...pair(row).map((value) => value + 100 * recipe)];
  });
  return visit(report(["scan", file, "--by", "recipe"]), async (page) => {
    assert.equal(await page.locator("#method tr", { hasText: "recipe = R" }).count(), 15);
    assert.equal(await page.locator(".lane", { hasText: /recipe = R|other modes/ }).count(), 6);
    await assertSound(page);
  });
});

test("an outlier whose event is not listed still gets a command", () => {
  const file = writeTable("spiky.csv", ["a", "b"], 70000, (row) => {
    const [a, b] = pair(0);
    return [a, b + (row === 70000 ? 20 : row % 100 || row > 60000 ? 0 : 30 + noise())];
  });
  return visit(report(["scan", file]), async (page) => {
    const { events, events_total } = await dataOf(page);
    assert.ok(events.length < events_total);
    const { x, y, width, height } = await page.locator(".timeline .u-over").first().boundingBox();
    await page.mouse.click(x + width - 4, y + 0.6 * height);
    assert.equal(await page.textContent(".panel code"), "astray explain spiky.csv --row 70000");
    assert.match(await page.innerText(".panel"), /[ab] reads .* is expected/);
  });
});

test("times are right after a gap, and when they run backwards", async () => {
  for (const [second, expected] of [
    [(row) => (row > 50 ? row + 86400 : row), "Row 100 · 6 Jan 00:01:40"],
    [(row) => 3600 - row, "Row 100 · 5 Jan 00:58:20"],
  ]) {
    const file = writeTable("t.csv", ["time", "a", "b"], 400, (row) => [
      timeOf(second(row)),
      ...pair(row),
    ]);
    await visit(report(["scan", file]), async (page) => {
      const { x, y, width } = await page.locator(".timeline .u-over").first().boundingBox();
      await page.mouse.move(x + (width * 99.5) / 400, y + 10);
      await page.locator(".tip:visible", { hasText: expected }).waitFor({ timeout: 10000 });
      await assertSound(page);
    });
  }
});

test("chosen rows, a target, a pipe and the classic methods", () => {
  const file = writeTable("t.csv", ["time", "a", "b", "scrap"], 3000, (row) => {
    const cells = pair(row);
    return [timeOf(row), ...cells, cells[1] > 22 ? "yes" : "no"];
  });
  const options = "--from 51 --target scrap==yes --method classic --gaps classic".split(" ");
  return visit(
    report(["scan", "-", ...options], readFileSync(join(folder, file))),
    async (page) => {
      assert.equal(await page.innerText(".timeline output"), "Rows 51 to 3,000");
      assert.match(await page.locator(".fault").last().innerText(), /Target scrap==yes[^]*When/);
      assert.match(
        await page.textContent("#method code"),
        /^astray scan FILE --from 51 --target 'scrap==yes'/,
      );
      await assertSound(page);
    },
  );
});

test("rows scored against a model get the same page, and a command that names the model", () => {
  const rowsFrom = (start) => (row) => [timeOf(start + row), ...pair(start ? row : 0)];
  run("astray", [
    "fit",
    writeTable("good.csv", ["time", "a", "b"], 2000, rowsFrom(0)),
    "-o",
    "m.json",
  ]);
  const file = writeTable("new.csv", ["time", "a", "b"], 400, rowsFrom(2000));
  return visit(report(["score", "m.json", file]), async (page) => {
    assert.match(await page.innerText(".title"), /judged against/);
    assert.match(await page.textContent(".panel code"), /^astray explain --model m.json new.csv/);
    assert.match(run("sh", ["-c", await page.textContent(".panel code")]), /Row 100 /);
    await assertSound(page);
  });
});

test("extreme values, steady columns and tiny tables are drawn", async () => {
  const header = ["time", "huge", "offset", "tiny", "steady", "blank"];
  const cellsOf = (row) => [
    timeOf(row * 86400 * 9),
    row === 40 ? "-1e300" : row === 41 ? "1e300" : noise(),
    String(1e15 + Math.round(3 * noise()) + (row === 80 ? 900 : 0)),
    String(1e-20 * (noise() + (row === 120 ? 90 : 0))),
    row === 160 ? 6 : 5,
    "",
  ];
  for (const [command, rows] of [
    ["scan", 300],
    ["scan", 3],
    ["columns", 1],
  ])
    await visit(report([command, writeTable("t.csv", header, rows, cellsOf)]), async (page) => {
      for (const event of await page.locator(".scroller tbody tr").all()) {
        await event.click();
        await assertSound(page);
      }
      await assertSound(page);
    });
});
