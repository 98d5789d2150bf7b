// Makes a page with its script, style and licences inside.
// The report's: node web/build.js OUTPUT
// The one that runs the library: node web/build.js OUTPUT WASM LICENCES
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

/** @param {string} path */
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

/** @param {string} entry @param {import("esbuild").BuildOptions} [options] */
function bundle(entry, options) {
  const settings = { entryPoints: [beside(entry)], bundle: true, minify: true, ...options };
  return buildSync({ ...settings, write: false }).outputFiles[0].text;
}

/** @param {string} text */
const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** @param {string} text */
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

const [output, wasm, licences] = process.argv.slice(2);
const folder = wasm ? "app/" : "";
const style = bundle(wasm ? "app/style.css" : "style/index.css");
const script = bundle(`${folder}main.js`, {
  target: "es2020",
  // uPlot has no option for this. Charts are bitmaps, which need the extra pixels on paper.
  define: { devicePixelRatio: "chartPixelRatio" },
  banner: { js: "const chartPixelRatio=Math.max(2,devicePixelRatio);" },
});

/** @type {Record<string, string>} */
const parts = {
  policy:
    `default-src 'none'; script-src ${hash(script)}${wasm ? " 'wasm-unsafe-eval'; worker-src blob:" : ""}; ` +
    `style-src ${hash(style)}; img-src data:; base-uri 'none'; form-action 'none'`,
  style: `<style>${style}</style>`,
  script: `<script>${script}</script>`,
  licence: readFileSync(beside("../node_modules/uplot/LICENSE"), "utf8"),
};
if (wasm) {
  /** @param {string} id @param {string} text */
  const data = (id, text) => `<script id="${id}" type="text/plain">${text}</script>`;
  parts.worker = data("worker", bundle("app/worker.js", { target: "es2022" }));
  parts.library = data("library", readFileSync(wasm, "base64"));
  parts.licence = escaped(`${readFileSync(licences, "utf8")}\n==== uPlot ====\n\n${parts.licence}`);
}

// The report's other holes are filled by src/output/report/report.c.
const page = readFileSync(beside(`${folder}page.html`), "utf8");
writeFileSync(
  output,
  page.replace(/(?:<!-- )?\{\{(\w+)\}\}(?: -->)?/g, (hole, name) => parts[name] ?? hole),
);
