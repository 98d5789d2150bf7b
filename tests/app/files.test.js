// Each kind of file gives the command's own findings, and a bad one its message.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { assertSound, cleanUp, folder, run } from "../report/harness.js";
import { within, writePlant } from "../report/plant.js";
import {
  analyse,
  assertSameAsCommand,
  choose,
  control,
  pick,
  press,
  readText,
  runShown,
  save,
  settle,
  withApp,
} from "./page.js";

after(cleanUp);
const plain = writePlant("plant.csv", 3000, (cells, row) => {
  if (within(row, 1500, 1520)) cells.c += 6;
});
const text = readText(plain);
const lines = text.trimEnd().split("\n");
const [header, ...rows] = lines.map((line) => JSON.parse(`[${line}]`));

function write(name, content) {
  writeFileSync(join(folder, name), content);
  return name;
}

/** Python's zipfile packs the least that makes a workbook. */
function writeWorkbook(name) {
  const cell = (value) =>
    typeof value === "number"
      ? `<c><v>${value}</v></c>`
      : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  const sheet = [header, ...rows].map((row) => `<row>${row.map(cell).join("")}</row>`).join("");
  const relation = (type, target) =>
    `<Relationships><Relationship Id="r1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/${type}" Target="${target}"/></Relationships>`;
  const parts = {
    "_rels/.rels": relation("officeDocument", "xl/workbook.xml"),
    "xl/workbook.xml": `<workbook xmlns:r="r"><sheets><sheet name="Log" r:id="r1"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relation("worksheet", "sheet.xml"),
    "xl/sheet.xml": `<worksheet><sheetData>${sheet}</sheetData></worksheet>`,
  };
  const script = `import json, sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as book:
    for part in json.load(sys.stdin).items(): book.writestr(*part)`;
  run("python3", ["-c", script, name], JSON.stringify(parts));
  return name;
}

test("the demo takes one click, and all that is saved is what the command writes", () =>
  withApp(async (page) => {
    assert.equal(await settle(page, () => press(page, "Try the demo")), "");
    assert.match(await page.innerText("#reading"), /Delimiter\s+comma[^]*100,000 rows/);
    assert.match(await page.innerText("#findings"), /cushion runs about/);
    await assertSound(page);
    await assertSameAsCommand(page);

    await runShown(page, "--rows rows.csv --events events.csv --clean cleaned.csv");
    const outliers = await save(page, "Outlier rows");
    assert.equal(outliers.name, "machine-outliers.csv");
    assert.equal(outliers.text, readText("rows.csv"));
    assert.equal((await save(page, "Events")).text, readText("events.csv"));
    assert.ok((await save(page, "Cleaned table")).text === readText("cleaned.csv"));
  }));

test("every kind of file is read", () =>
  withApp(async (page) => {
    run("zstd", ["-q", plain]);
    const objects = rows.map((row) => Object.fromEntries(header.map((name, j) => [name, row[j]])));
    const kinds = [
      [write("plant.csv.gz", gzipSync(text))],
      ["plant.csv.zst"],
      [writeWorkbook("plant.xlsx")],
      [write("plant.jsonl", objects.map((object) => JSON.stringify(object)).join("\n"))],
      [
        write("part 10.csv", [lines[0], ...lines.slice(1001)].join("\n")),
        write("part 9.csv", lines.slice(0, 1001).join("\n")),
      ],
    ];
    for (const files of kinds) {
      assert.equal(await choose(page, ...files), "");
      const { rows: count, faults, events } = await assertSameAsCommand(page);
      assert.deepEqual([count, faults[0].columns[0]], [3000, "c"], files[0]);
      assert.ok(events.some((event) => within(1510, event.first_row, event.last_row)));
    }
  }));

test("a dropped file is taken, and its text stays text", () =>
  withApp(async (page) => {
    const name = "<img src=x onerror=alert(1)>";
    const drop = ([title, content]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([content], `${title}.csv`));
      dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
    };
    await settle(page, () => page.evaluate(drop, [name, text.replace('"c"', `"${name}"`)]));
    assert.equal(await page.innerText("#names b"), `${name}.csv`);
    assert.ok((await page.innerText("#findings")).includes(name));
    assert.ok((await settle(page, () => page.evaluate(drop, [name, ""]))).startsWith(name));
    assert.equal(await page.locator("img").count(), 0);
  }));

test("a bad file gets the command's message in the page's words, and the page goes on", () =>
  withApp(async (page) => {
    await choose(page, plain);
    const cut = write("cut.csv.gz", gzipSync(text).subarray(0, 9000));
    assert.match(await choose(page, cut), /^cut.csv.gz: the file is cut off/);
    assert.equal(await page.innerText("#report"), "");

    const named = text.replace('"c"', '"c °C"').replace('"f"', '"fä"');
    for (const [encoding, bytes] of [
      ["windows-1252", Buffer.from(named, "latin1")],
      ["utf-16", Buffer.from(`\ufeff${named}`, "utf16le")],
    ]) {
      assert.match(await choose(page, write(`${encoding}.csv`, bytes)), /“Encoding”/);
      await control(page, "Encoding").fill(encoding);
      await control(page, "Columns to leave out").fill("f?");
      assert.equal(await analyse(page), "");
      assert.match(await page.innerText("#findings"), /c °C/);
      await assertSameAsCommand(page);
    }
  }));

test("a table with a skipped row can be cleaned, and a newer copy keeps the answers", () =>
  withApp(async (page) => {
    await choose(page, write("line.east.csv", text.slice(0, -30)));
    assert.match(await page.innerText("#saving"), /leaves out the 1 skipped row/);
    const cleaned = await save(page, "Cleaned table");
    assert.equal(cleaned.name, "line.east-cleaned.csv");
    assert.equal(cleaned.text.trimEnd().split("\n").length, 3000);

    await control(page, "Columns to leave out").fill("c");
    await choose(page, write("line.east.csv", text));
    assert.match(await page.innerText("#saving code"), /--ignore c/);
  }));

test("a long job shows its progress and can be cancelled, and its temporary file may be large", () =>
  withApp(async (page) => {
    run("sh", ["-c", "astray demo --rows 800000 -o - | gzip -1 >long.csv.gz"]);
    await pick(page, "long.csv.gz");
    await page.waitForFunction(() => document.querySelector("progress").value > 0);
    await press(page, "Cancel");
    await page.locator(".status").waitFor({ state: "hidden" });
    assert.equal(await page.innerText("#report"), "");
    assert.equal(await analyse(page), "");
    assert.equal((await assertSameAsCommand(page)).rows, 800000);

    await press(page, "Cleaned table");
    await press(page, "Cancel");
    assert.match((await save(page, "Events")).text, /^event,first_row/);
  }));
