// What stands above the report: how the table was read, and the ways to save what was found.
import { isScan } from "../data.js";
import { button, command, h, paragraph, table } from "../dom.js";
import { count, counted } from "../format.js";
import { reading } from "../sections/details.js";

/** By the library's name for each: its button, and the end of its file's name. */
const OUTPUTS = {
  report: ["Report", "report.html"],
  rows: ["Outlier rows", "outliers.csv"],
  events: ["Events", "events.csv"],
  batches: ["Batches", "batches.csv"],
  clean: ["Cleaned table", "cleaned.csv"],
  model: ["Model", "model.json"],
};
/** A download has begun by then. */
const REVOKE_MS = 60000;

/** @param {Scan} scan */
export function readingPart(scan) {
  const rows = scan.columns.map(({ name, unit, role, missing }) => [
    name,
    unit,
    role,
    count(missing),
  ]);
  return [
    reading(scan),
    paragraph(scan.words.table, "note"),
    h(
      "details",
      "",
      h("summary", "", "Each column"),
      h(
        "div",
        { class: "column-list", tabindex: "0" },
        table(["Column", "Unit", "Role", "#Missing"], rows),
      ),
    ),
  ];
}

/** The report may start below the window's edge. @param {HTMLElement} section its first */
export const headlinePart = (section) =>
  h(
    "a",
    { class: "link", href: `#${section.id}` },
    `${section.querySelector(".headline")?.textContent ?? "The report"} ↓`,
  );

/** @param {Blob} blob @param {string} name */
function download(blob, name) {
  // With no type, Firefox would guess one, and might show the file in this page's place.
  const href = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_MS);
}

/** @param {Scan | Comparison} report @param {File[]} files @param {string} preamble to its command
 * @param {(output: string) => Promise<Blob | null>} write */
export function savingPart(report, files, preamble, write) {
  const stem = files[0].name.replace(/(\.[a-z]+)?(\.gz|\.zst)?$/i, "");
  const isComparison = !isScan(report);
  const buttons = Object.entries(OUTPUTS)
    .filter(([name]) => (isComparison ? name === "report" : name !== "batches" || report.batches))
    .map(([name, [title, ending]]) =>
      button(title, async () => {
        const blob = await write(name);
        if (blob) download(blob, `${stem}-${ending}`);
      }),
    );
  const skipped = isComparison ? 0 : report.input.rejected_rows;
  const line = isComparison ? report.command : report.words.command;
  return [
    h("h3", "", "Save"),
    h("div", "controls", ...buttons),
    paragraph(
      skipped > 0 && `The cleaned table leaves out the ${counted(skipped, "skipped row")}.`,
      "note",
    ),
    h("h3", "", "The command that does the same"),
    command(`${preamble}${line} --report report.html`),
  ];
}
