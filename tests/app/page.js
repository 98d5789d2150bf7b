// Drives build/astray.html as a user does.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { folder, run, visit } from "../report/harness.js";

const PAGE = resolve(process.env.ASTRAY_BUILD ?? "build", "astray.html");
const PATIENCE = { timeout: 120000 };

/** In the page: a file that would be downloaded is kept instead, since Firefox hides downloads
 * from Playwright. */
function keepDownloads() {
  const [blobs, { createObjectURL }] = [new Map(), URL];
  URL.createObjectURL = (blob) => {
    const url = createObjectURL(blob);
    blobs.set(url, blob);
    return url;
  };
  HTMLAnchorElement.prototype.click = function () {
    window.saved = { name: this.download, blob: blobs.get(this.href) };
  };
}

export const withApp = (check, options) =>
  visit(
    PAGE,
    async (page) => {
      await page.evaluate(keepDownloads);
      await check(page);
    },
    options,
  );

export const press = (page, name) => page.locator("button", { hasText: name }).first().click();

/** Acts, and waits for a new report or message. Returns the message, if there is one. */
export async function settle(page, act) {
  const NEWS = "#report > *, #trouble > *";
  await page.locator(NEWS).evaluateAll((all) => all.forEach((each) => (each.dataset.old = "")));
  await act();
  await page.waitForSelector(`:is(${NEWS}):not([data-old])`, PATIENCE);
  return page.innerText("#trouble");
}

export const pick = (page, ...names) =>
  page.setInputFiles(
    "#files",
    names.map((name) => resolve(folder, name)),
  );

export const choose = (page, ...names) => settle(page, () => pick(page, ...names));
export const analyse = (page) => settle(page, () => press(page, "Analyse again"));

export const control = (page, title) =>
  page.locator(".field", { has: page.locator(`b:text-is("${title}")`) }).locator("input, select");

export async function save(page, title) {
  await page.evaluate(() => (window.saved = null));
  await page.locator("#saving button", { hasText: title }).click();
  await page.waitForFunction(() => window.saved, null, PATIENCE);
  return page.evaluate(async () => ({ ...window.saved, text: await window.saved.blob.text() }));
}

/** The data in a report, less what depends on the machine. */
export function findingsIn(html) {
  const data = JSON.parse(/<script id="data"[^>]*>(.*?)<\/script>/s.exec(html)[1]);
  return { ...data, seconds: 0 };
}

/** Runs the command that the page shows, with more options; returns its report. */
export async function runShown(page, more = "") {
  const line = await page.locator("#saving code").textContent();
  writeFileSync(join(folder, "report.html"), "");
  run("sh", ["-c", `export ASTRAY_ISA=portable\n${line} ${more}`]);
  return readText("report.html");
}

export const readText = (name) => readFileSync(join(folder, name), "utf8");

/** Whole numbers and text must be equal. Other numbers may differ as C libraries' last bits do. */
export function assertAlike(actual, expected, path = "") {
  if (typeof expected === "number" && typeof actual === "number")
    return assert.ok(
      Math.abs(actual - expected) <= 1e-6 * Math.abs(expected) + 1e-9,
      `${path}: ${actual} is not ${expected}`,
    );
  if (!(expected instanceof Object && actual instanceof Object))
    return assert.equal(actual, expected, path);
  assert.deepEqual(Object.keys(actual), Object.keys(expected), path);
  for (const key of Object.keys(expected))
    assertAlike(actual[key], expected[key], `${path}.${key}`);
}

export async function assertSameAsCommand(page) {
  const { text } = await save(page, "Report");
  assertAlike(findingsIn(text), findingsIn(await runShown(page)));
  return findingsIn(text);
}
