// Opens a log in build/astray.html, and ends when its report shows: node bench/page.js LOG
import assert from "node:assert/strict";
import { resolve } from "node:path";
import { choose, withApp } from "../tests/app/page.js";
import { cleanUp } from "../tests/report/harness.js";

await withApp(async (page) =>
  assert.equal(await choose(page, resolve(process.argv[2])), ""),
).finally(cleanUp);
