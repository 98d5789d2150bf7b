// The page on a phone, on paper, in a notebook, after Back, and to an accessibility check.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import axe from "axe-core";
import { touch } from "./browser.js";
import {
  cleanUp,
  folder,
  labelsOf,
  nextFrame,
  placeOf,
  printed,
  report,
  rowsInView,
  visit,
} from "./harness.js";
import { writePlant } from "./plant.js";

after(cleanUp);
const PHONE = { viewport: { width: 390, height: 700 }, hasTouch: true };
const LONG = "Plant.North.Line3.Extruder.Barrel.Zone.Temperature.Actual.Value";
const sensors = [
  `${LONG}.Left`,
  `${LONG}.Right`,
  ...Array.from({ length: 30 }, (_, j) => `x${30 - j}`),
];
const file = writePlant(
  "wide.csv",
  3000,
  (cells, row) => {
    if (row % 250 === 0) cells[sensors[(row / 250) % 2]] += 90;
    if (row === 1111) cells.x12 += 90;
  },
  { sensors },
);
const [wide, demo] = [report(["scan", file]), report(["demo", "--rows", "30000"])];
const shownNames = (page) => page.locator(".card:visible h3").allTextContents();
const onScreen = (selector) => {
  const { top, bottom } = document.querySelector(selector).getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight;
};

for (const [name, path, options] of [
  ["a scan", demo, {}],
  ["a scan on a phone", wide, PHONE],
  ["the columns alone", report(["columns", file]), {}],
])
  test(`axe-core finds nothing in ${name}`, () =>
    visit(
      path,
      async (page) => {
        await page.evaluate(axe.source);
        const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          [],
        );
      },
      options,
    ));

test("on a phone, a finger zooms and picks, and the chosen chart comes into view", () =>
  visit(
    wide,
    async (page) => {
      for (const name of ["Score", "Main suspect"])
        assert.ok(await page.getByRole("columnheader", { name }).isVisible());
      const points = [];
      for (const row of [900, 1200, 1500, 1900]) points.push(await placeOf(page, row));
      await touch(page, ...points);
      const [first, last] = await rowsInView(page);
      assert.ok(Math.abs(first - 900) < 30 && Math.abs(last - 1900) < 30);

      await touch(page, await placeOf(page, 1111));
      await page.locator(".picked", { hasText: "x12 reads" }).waitFor();
      await page.waitForFunction(onScreen, ".panel .chart");
      await page.locator(".event-list").evaluate((list) => list.scrollIntoView({ block: "end" }));
      await page.locator(".scroller tbody tr").first().click();
      assert.ok(await page.evaluate(onScreen, ".panel .chart"));
    },
    PHONE,
  ));

for (const width of [390, 1280])
  test(`at ${width} pixels every axis has two numbers, and no label is cut off`, () =>
    visit(
      demo,
      async (page) => {
        for (const chart of await page.locator(":not(.lane) > .chart:visible").all()) {
          const [labels, name] = [await labelsOf(chart), await chart.getAttribute("aria-label")];
          const [whole, plot] = [
            await chart.boundingBox(),
            await chart.locator(".u-over").boundingBox(),
          ];
          const foot = plot.y + plot.height - whole.y;
          assert.ok(labels.filter(({ y }) => Math.abs(y - foot - 18) < 2).length >= 2, name);
          assert.ok(
            labels.filter(({ right, y }) => right < plot.x - whole.x && y < foot + 9).length >= 2,
            name,
          );
          assert.deepEqual(
            labels.filter(({ left, right }) => left < 0 || right > whole.width),
            [],
            name,
          );
        }
      },
      { viewport: { width, height: 1400 } },
    ));

test("paper has long names whole and tells of a search, and the charts fit the screen again", () =>
  visit(wide, async (page) => {
    await page.getByLabel("Search columns").fill("x2");
    const text = (await printed(page)).replace(/\s/g, "");
    assert.match(text, /Limitedto11of33columnsbythesearchfor“x2”/);
    assert.ok(
      text.includes(`${LONG}.Left`) && text.includes(`${LONG}.Right`) && !text.includes("…"),
    );
    await nextFrame(page);
    const misfits = await page
      .locator(".chart:visible canvas")
      .evaluateAll(
        (all) =>
          all.filter(
            (canvas) => Math.abs(canvas.clientWidth - canvas.closest(".chart").clientWidth) > 1,
          ).length,
      );
    assert.equal(misfits, 0);
  }));

test("a search puts the very name first, and a name leads to its card through any search", () =>
  visit(wide, async (page) => {
    await page.getByLabel("Search columns").fill("x1");
    assert.equal((await shownNames(page))[0], "x1");
    await page
      .locator("#findings")
      .getByRole("link", { name: sensors[1], exact: true })
      .first()
      .click();
    assert.equal(await page.innerText(".card:target h3"), sensors[1]);
    assert.ok(await page.evaluate(onScreen, ".card:target"));
    assert.equal(await page.getByLabel("Search columns").inputValue(), "");
  }));

test("after Back, the controls and the cards agree", () =>
  visit(wide, async (page) => {
    await page.getByLabel("Search columns").fill("x30");
    await page.getByLabel("Sort by").last().selectOption("Name");
    // This keeps the page out of the back-forward cache, so that it is built again.
    await page.evaluate(() => addEventListener("unload", () => {}));
    await page.goto("about:blank");
    await page.evaluate(() => history.back());
    await page.locator("#columns").waitFor();
    await nextFrame(page);
    const typed = await page.getByLabel("Search columns").inputValue();
    assert.equal((await shownNames(page)).length, typed ? 1 : 12);
    assert.equal(
      await page.getByLabel("Sort by").last().inputValue(),
      typed ? "Name" : "Most outliers",
    );
  }));

test("in a notebook's sandboxed frame, the charts are drawn and links stay within the page", () => {
  const source = readFileSync(wide, "utf8").replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  const path = join(folder, "notebook.html");
  const frame = `<iframe sandbox="allow-scripts" width="900" height="900" srcdoc="${source}"></iframe>`;
  writeFileSync(
    path,
    `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">${frame}`,
  );
  return visit(path, async (page) => {
    const inside = page.frameLocator("iframe");
    await inside.getByRole("link", { name: "Columns" }).click();
    await inside.locator(".card canvas").first().waitFor();
    assert.equal(await inside.locator("body").evaluate(() => location.href), "about:srcdoc");
  });
});
