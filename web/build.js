// Makes the report's page, with its script, style and licences inside: node web/build.js OUTPUT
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

const style = bundle("style/index.css");
const script = bundle("main.js", {
  target: "es2020",
  // uPlot has no option for this. Charts are bitmaps, which need the extra pixels on paper.
  define: { devicePixelRatio: "chartPixelRatio" },
  banner: { js: "const chartPixelRatio=Math.max(2,devicePixelRatio);" },
});

/** @type {Record<string, string>} */
const parts = {
  policy:
    `default-src 'none'; script-src ${hash(script)}; style-src ${hash(style)}; ` +
    "img-src data:; base-uri 'none'; form-action 'none'",
  style: `<style>${style}</style>`,
  script: `<script>${script}</script>`,
  licence: readFileSync(beside("../node_modules/uplot/LICENSE"), "utf8"),
};

// The other holes are filled by src/output/report.c.
const page = readFileSync(beside("page.html"), "utf8");
writeFileSync(
  process.argv[2],
  page.replace(/(?:<!-- )?\{\{(\w+)\}\}(?: -->)?/g, (hole, name) => parts[name] ?? hole),
);
