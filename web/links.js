// Links within the page, whose targets may have to be unfolded or made first.
import { h } from "./dom.js";

/** @type {Map<string, () => void>} by id */
const preparations = new Map();

/** @param {string} id @param {() => void} prepare puts that element on the page */
export const beforeGoingTo = (id, prepare) => void preparations.set(id, prepare);

/** @param {"column" | "trend"} kind @param {Table} report @param {string} name */
export const idOf = (kind, report, name) =>
  `${kind}-${1 + report.columns.findIndex((column) => column.name === name)}`;

/** To its card. @param {Table} report @param {string} name */
export const columnLink = (report, name) =>
  h("a", { class: "link", href: `#${idOf("column", report, name)}` }, name);

/** Nothing, if the column has no trend. @param {Table} report @param {string} name */
export const trendLink = (report, name, text = name) =>
  report.trends?.some(({ column }) => column === name) &&
  h("a", { class: "link", href: `#${idOf("trend", report, name)}` }, text);

/** @param {import("./dom.js").Child[]} links */
export const withCommas = (links) =>
  links
    .filter(Boolean)
    .flatMap((link) => [", ", link])
    .slice(1);

/** @param {string} hash */
function goTo(hash) {
  preparations.get(hash.slice(1))?.();
  document.getElementById(hash.slice(1))?.scrollIntoView();
}

/** For when the page is whole. */
export function followLinks() {
  document.addEventListener("click", (event) => {
    const hash = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
    if (!hash) return;
    // In a notebook's frame the page has no address, and the link would load the notebook's.
    if (location.protocol !== "about:") return preparations.get(hash.slice(1))?.();
    event.preventDefault();
    goTo(hash);
  });
  if (preparations.has(location.hash.slice(1))) goTo(location.hash);
}
