// The whole page and its controls, on the simulated machine.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { isFirefox } from "./browser.js";
import {
  BLUE,
  GREY,
  ORANGE,
  assertSound,
  cleanUp,
  dataOf,
  pixelsOf,
  placeOf,
  printed,
  printedCharts,
  report,
  rowsInView,
  run,
  visit,
  zoomTo,
} from "./harness.js";

after(cleanUp);
const demo = report(["demo", "--rows", "30000"]);
const shownNames = (page) => page.locator(".card:visible h3").allTextContents();

test("findings come first, in the summary's words, and the charts are drawn", () =>
  visit(demo, async (page) => {
    const summary = run("astray", ["demo", "--rows", "30000"]);
    assert.equal(await page.locator("section").first().getAttribute("id"), "findings");
    for (const part of [".headline", ".findings h3", ".findings .when"])
      assert.ok(summary.includes(await page.locator(part).first().innerText()), part);
    assert.match(await page.innerText("#health"), /stuck/);
    assert.match(await page.textContent("footer"), /Leon Sorokin/);

    const charts = page.locator("#fault-1 .chart");
    assert.ok((await pixelsOf(charts.first(), BLUE)).length > 100);
    assert.ok((await pixelsOf(charts.last(), ORANGE)).length > 1000);
    assert.ok((await pixelsOf(page.locator(".timeline .chart").first(), GREY)).length > 1000);
    await assertSound(page);
  }));

test("the plot of a rule shows the fault only where its condition holds", () =>
  visit(demo, async (page) => {
    const { rule_plots } = await dataOf(page);
    for (const { bars } of rule_plots[0]) {
      const rates = (inside) => bars.filter((bar) => bar.inside === inside).map((bar) => bar.rate);
      assert.ok(Math.max(...rates(true)) > 0.8 && Math.max(...rates(false)) < 0.3);
    }
  }));

test("the timeline zooms by dragging, by buttons and by keys", () =>
  visit(demo, async (page) => {
    await zoomTo(page, 7500, 15000);
    const [first, last] = await rowsInView(page);
    assert.ok(Math.abs(first - 7500) < 100 && Math.abs(last - 15000) < 100);

    await page.getByRole("button", { name: "Later" }).click();
    assert.ok((await rowsInView(page))[0] > first + 1000);
    await page.locator(".timeline").press("0");
    assert.deepEqual(await rowsInView(page), [1, 30000]);
    await page.locator(".timeline").press("+");
    const [from, to] = await rowsInView(page);
    assert.ok(Math.abs(to - from - 15000) <= 2);
  }));

test("clicking the highest spike shows its event, and a command that explains it", () =>
  visit(demo, async (page) => {
    const { events } = await dataOf(page);
    const spike = events.reduce((a, b) => (b.peak > a.peak ? b : a));
    const plot = page.locator(".timeline .u-over").first();
    const { x } = await placeOf(page, spike.peak_row);
    const box = await plot.boundingBox();
    const dots = await pixelsOf(page.locator(".timeline .chart").first(), ORANGE);
    const dot = dots.find((place) => Math.abs(place.x - x) < 1 && place.y > box.y);
    await page.mouse.click(dot.x, dot.y + 2);

    assert.equal(await page.innerText(".panel h3"), `Event ${spike.event}`);
    assert.equal(await page.locator(".panel figcaption").first().innerText(), spike.columns[0]);
    assert.ok((await pixelsOf(page.locator(".panel .chart").first(), ORANGE)).length > 0);
    const explanation = run("sh", ["-c", await page.textContent(".panel code")]);
    assert.match(explanation, new RegExp(`Row ${spike.peak_row} .* is an outlier`));
  }));

test("events can be sorted and chosen by keyboard", () =>
  visit(demo, async (page) => {
    await page.locator(".event-list select").selectOption("Earliest");
    await page.locator(".event-list select").press("Tab");
    await page.keyboard.press("Home");
    await page.keyboard.press("ArrowDown");
    assert.equal(await page.innerText(".panel h3"), "Event 2");
  }));

test("columns can be searched, filtered and sorted", () =>
  visit(demo, async (page) => {
    const columns = page.locator("#columns");
    assert.equal((await shownNames(page))[0], "cushion");
    await columns.getByLabel("Search columns").fill("BARREL");
    await columns.getByLabel("Sort by").selectOption("Name");
    assert.deepEqual(await shownNames(page), ["barrel_temp_1", "barrel_temp_2", "barrel_temp_3"]);
    await columns.getByLabel("Search columns").fill("");
    await columns.getByRole("button", { name: /Show all/ }).click();
    assert.equal((await shownNames(page)).length, (await dataOf(page)).columns.length);
    await columns.getByLabel("Show").selectOption("With health problems");
    assert.deepEqual(await shownNames(page), ["dryer_dew_point"]);
  }));

test("it fits a phone", () => visit(demo, assertSound, { viewport: { width: 360, height: 740 } }));

test("it prints with every chart, and without its controls", () =>
  visit(demo, async (page) => {
    const text = await printed(page);
    assert.ok(text.split("\f").length <= 8);
    assert.match(text.split("\f")[0], /cushion/);
    assert.doesNotMatch(text, /Show all|Sort by|Copy/);
    const sensors = (await dataOf(page)).columns.filter(({ role }) => role === "sensor");
    assert.ok(printedCharts() >= sensors.length);
    assert.match(text, /oil_temp/);
  }));

test(
  "without scripts it shows the summary",
  { skip: isFirefox && "its scripts cannot be turned off from here" },
  () =>
    visit(demo, async (page) => assert.match(await page.innerText("noscript pre"), /1\. cushion/), {
      javaScriptEnabled: false,
    }),
);
