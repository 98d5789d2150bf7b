// Getting the user's files: by dropping them anywhere on the page, or from a dialog.
import { button, h } from "../dom.js";

const byName = new Intl.Collator("en", { numeric: true });

/** The library knows a file by its name, and takes "-" for standard input.
 * @param {File} file @param {File[]} others */
export function namedApart(file, others) {
  let { name } = file;
  for (let copy = 2; name === "-" || others.some((other) => other.name === name); copy++)
    name = file.name.replace(/(\.|$)/, ` (${copy})$1`);
  return name === file.name ? file : new File([file], name);
}

/** A drop comes in no useful order, so they go by name. @param {Iterable<File>} files */
const inOrder = (files) =>
  [...files]
    .sort((a, b) => byName.compare(a.name, b.name))
    .reduce((all, file) => [...all, namedApart(file, all)], /** @type {File[]} */ ([]));

/** Returns a maker of buttons that open the dialog.
 * @param {(files: File[]) => void} take @param {(message: string) => void} refuse */
export function acceptFiles(take, refuse) {
  const dialog = h("input", { type: "file", multiple: "multiple", hidden: "hidden", id: "files" });
  dialog.addEventListener("change", () => {
    const files = inOrder(dialog.files ?? []);
    dialog.value = "";
    if (files.length > 0) take(files);
  });
  document.body.append(dialog);

  /** A file's own control, such as the lab file's, takes what is dropped on it.
   * @param {DragEvent} event */
  const isForPage = ({ target, dataTransfer }) =>
    dataTransfer?.types.includes("Files") &&
    !(target instanceof HTMLInputElement && target.type === "file");
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"]))
    addEventListener(type, (event) => {
      if (isForPage(event)) event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover" && event.defaultPrevented);
    });
  addEventListener("drop", (event) => {
    if (!isForPage(event) || !event.dataTransfer) return;
    const { items, files } = event.dataTransfer;
    const folder = [...items]
      .map((item) => item.webkitGetAsEntry())
      .find((entry) => entry?.isDirectory);
    if (folder) refuse(`${folder.name}: is a folder; open it, and drop the files that are in it`);
    else if (files.length > 0) take(inOrder(files));
  });
  return (/** @type {string} */ text) => button(text, () => dialog.click());
}
