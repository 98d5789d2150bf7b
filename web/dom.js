// Building the page. Text only ever becomes text nodes and attribute values, never markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * An element. Its second argument is its class, or else its attributes.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string | Record<string, string>} attributes @param {Child[]} children
 */
export function h(tag, attributes = "", ...children) {
  const element = document.createElement(tag);
  const named = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(named)) if (value) element.setAttribute(name, value);
  element.append(...present(children));
  return element;
}

/** @param {Element} parent @param {Child[]} children */
export const fill = (parent, ...children) => parent.replaceChildren(...present(children));

/** Nothing, for an empty text. @param {string | undefined | false} text @param {string} [style] */
export const paragraph = (text, style = "") => text && h("p", style, text);

/** @param {string} id @param {string} title @param {string} lead @param {Child[]} children */
export const section = (id, title, lead, ...children) =>
  h("section", { id }, h("h2", "", title), paragraph(lead, "lead"), ...children);

/** @param {string} text @param {() => void} action @param {string} [label] for a symbol */
export function button(text, action, label = "") {
  const element = h("button", { type: "button", "aria-label": label, title: label }, text);
  element.addEventListener("click", action);
  return element;
}

/** Otherwise Back restores a control, but not what it did to the page. */
export const FRESH = { autocomplete: "off" };

/** @param {string} label @param {string[]} options @param {(index: number) => void} action */
export function choice(label, options, action) {
  const select = h("select", FRESH, ...options.map((text) => h("option", "", text)));
  select.addEventListener("change", () => action(select.selectedIndex));
  return h("label", "", h("span", "", label), select);
}

/** A head that starts with # is that of a column of figures. @param {string[]} heads */
export function tableOf(heads) {
  const styles = heads.map((head) => (head.startsWith("#") ? "figure" : ""));
  const titles = heads.map((head, i) =>
    h("th", { class: styles[i], scope: "col" }, head.replace("#", "")),
  );
  const body = h("tbody");
  return {
    body,
    element: h("table", "", h("thead", "", h("tr", "", ...titles)), body),
    /** @param {Child[]} cells */
    row: (cells) => h("tr", "", ...cells.map((cell, i) => h("td", styles[i], cell))),
  };
}

/** @param {string[]} heads @param {Child[][]} rows */
export function table(heads, rows) {
  const { element, body, row } = tableOf(heads);
  body.append(...rows.map(row));
  return element;
}

/** Hides all but the first few items, behind a button that it returns.
 * @param {HTMLElement[]} items @param {number} shown @param {string} text */
export function foldAway(items, shown, text) {
  if (items.length <= shown) return null;
  items.slice(shown).forEach((item) => (item.hidden = true));
  const more = button(text, () => {
    items.forEach((item) => (item.hidden = false));
    items[shown].tabIndex = -1;
    items[shown].focus({ preventScroll: true });
    more.remove();
  });
  more.className = "more";
  return more;
}

/** Read out by a screen reader as it changes. */
export const announcer = h("div", { class: "unseen", role: "status" });

/** @param {(string | false)[]} lines */
export const announce = (lines) => fill(announcer, lines.filter(Boolean).join(". "));

/** What each mark in a chart means. @param {Record<string, string | false>} keys by class */
export const legend = (keys) =>
  h(
    "ul",
    "legend",
    ...Object.entries(keys).map(([mark, text]) => text && h("li", "", h("i", mark), text)),
  );

/** A command to paste into a shell. @param {string} text */
export function command(text) {
  // Lines break between words, and not after an option's dashes.
  const words = text.split(/(\s)/).map((word, i) => (i % 2 ? word : h("span", "", word)));
  const code = h("code", { tabindex: "0" }, ...words);
  const copy = button("Copy", () => {
    getSelection()?.selectAllChildren(code);
    navigator.clipboard?.writeText(text).then(
      () => (copy.textContent = "Copied"),
      () => (copy.textContent = "Selected"),
    );
  });
  return h("div", "command", code, copy);
}
