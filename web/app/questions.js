// The form. Each control is made from a line of the library's table of options.
import { isScan } from "../data.js";
import { FRESH, button, fill, h } from "../dom.js";
import { capitalised } from "../format.js";

/** The page has buttons for its outputs, and one thread. */
const UNASKED_GROUPS = /^(Outputs|Resources)/;
/** Advice to run another command, which the page's own lists make needless. */
const OTHER_COMMANDS =
  /; `astray columns` lists them| \(`iconv -l` lists them\)|`astray columns` shows how it was read, and /;
const COMMANDS = { scan: "Find what goes wrong", compare: "Compare files, periods or groups" };
/** By what help calls the value. @type {Record<string, string>} */
const PROMPTS = {
  COLUMN: "Pick or type a column",
  OUTCOME: "Pick or type a column",
  "FROM..TO": "Drag on the timeline, or type FROM..TO",
};

/** @typedef {{ field: HTMLElement, values: () => (string | File)[], extra?: HTMLElement,
 *   replace?: (value: string) => void }} Control */

/** @param {OptionEntry} option */
const titleOf = ({ question, name }) => question || capitalised(name.replaceAll("-", " "));

/** @returns {Control} */
function flagControl() {
  const field = h("input", { type: "checkbox", ...FRESH });
  return { field, values: () => (field.checked ? ["true"] : []) };
}

/** The first word is the default. @param {string[]} words @returns {Control} */
function choiceControl(words) {
  const field = h("select", FRESH, ...words.map((word) => h("option", "", word)));
  return { field, values: () => (field.selectedIndex > 0 ? [field.value] : []) };
}

/** @returns {Control} */
function fileControl() {
  const field = h("input", { type: "file", ...FRESH });
  const extra = button("Remove", () => ((field.value = ""), (extra.hidden = true), field.focus()));
  extra.hidden = true;
  field.addEventListener("change", () => (extra.hidden = !field.value));
  return { field, extra, values: () => [...(field.files ?? [])] };
}

/** @param {OptionEntry} option */
function textControl({ value, isRepeated, question }) {
  const kind = isRepeated && value === "A,B" ? "COLUMN" : value;
  const list = kind === "COLUMN" || kind === "OUTCOME" ? "column-names" : "";
  const field = h("input", {
    ...FRESH,
    list,
    placeholder: (question || list) && (PROMPTS[kind] ?? ""),
    spellcheck: "false",
  });
  // Help and advice quote their examples, as a shell needs.
  return { field, values: () => (field.value ? [field.value.replace(/^'([^']*)'$/, "$1")] : []) };
}

/** Each value becomes a button that takes it away again. @param {OptionEntry} option
 * @returns {Control} */
function repeatedControl(option) {
  const { field, values } = textControl(option);
  const extra = h("div", "chips");
  /** @type {Set<string>} */
  const added = new Set();
  /** @param {string} value */
  function add(value) {
    if (added.has(value)) return;
    const remove = () => (added.delete(value), chip.remove(), field.focus());
    const chip = button(value, remove, `Remove ${value}`);
    added.add(value);
    extra.append(chip);
  }
  const takeText = () => (values().forEach(add), (field.value = ""));
  field.addEventListener("keydown", ({ key }) => key === "Enter" && takeText());
  field.addEventListener("input", (event) => {
    const isPicked = !(event instanceof InputEvent) || event.inputType === "insertReplacementText";
    if (isPicked) takeText();
  });
  /** @param {string} value */
  const replace = (value) => (added.clear(), fill(extra), (field.value = ""), add(value));
  return { field, extra, replace, values: () => [...added, ...values()] };
}

/** @param {OptionEntry} option @returns {Control} */
function controlFor(option) {
  if (!option.value) return flagControl();
  if (option.value.includes("|")) return choiceControl(option.value.split("|"));
  if (option.value === "FILE") return fileControl();
  return option.isRepeated ? repeatedControl(option) : textControl(option);
}

export class Questions {
  /** Commands share the control of an option that means the same to both.
   * @type {Map<string, Control & { element: HTMLElement }>} */
  #controls = new Map();
  #first = h("div", "fields");
  #rest = h("div");
  #more = h("details", "", h("summary", "", "More options"), this.#rest);
  #names = h("datalist", { id: "column-names" });
  #pairing = h(
    "p",
    "note",
    "With no period and no groups, the first of two files is compared with the second.",
  );
  /** @type {Command} */
  command = "scan";

  /** @param {Record<Command, OptionEntry[]>} tables @param {() => void} onSubmit */
  constructor(tables, onSubmit) {
    this.tables = tables;
    const commands = /** @type {Command[]} */ (Object.keys(COMMANDS)).map((command) => {
      const radio = h("input", { type: "radio", name: "command", ...FRESH });
      radio.checked = command === this.command;
      radio.addEventListener("change", () => this.#show(command));
      return h("label", "", radio, COMMANDS[command]);
    });
    this.element = h(
      "form",
      "",
      h("div", { class: "commands", role: "radiogroup", "aria-label": "Task" }, ...commands),
      this.#pairing,
      this.#first,
      this.#more,
      h("button", "primary", "Analyse again"),
      this.#names,
    );
    this.element.addEventListener("submit", (event) => (event.preventDefault(), onSubmit()));
    this.#show(this.command);
  }

  get #options() {
    return this.tables[this.command].filter(({ group }) => !UNASKED_GROUPS.test(group));
  }

  /** @param {OptionEntry} option */
  #controlOf(option) {
    let control = this.#controls.get(option.help);
    if (!control) {
      const made = controlFor(option);
      const label = h("label", "", h("b", "", titleOf(option)), made.field);
      const element = h(
        "div",
        "field",
        label,
        made.extra,
        h("p", "note", this.reword(option.help)),
      );
      this.#controls.set(option.help, (control = { ...made, element }));
    }
    return control;
  }

  /** @param {Command} command */
  #show(command) {
    this.command = command;
    this.#pairing.hidden = command !== "compare";
    /** @param {OptionEntry[]} options */
    const fields = (options) => options.map((option) => this.#controlOf(option).element);
    const rest = this.#options.filter(({ question }) => !question);
    const groups = [...new Set(rest.map(({ group }) => group))].flatMap((name) => [
      h("h4", "", name),
      h("div", "fields", ...fields(rest.filter(({ group }) => group === name))),
    ]);
    fill(this.#first, ...fields(this.#options.filter(({ question }) => question)));
    fill(this.#rest, ...groups);
  }

  /** @returns {Job["settings"]} */
  get settings() {
    return this.#options.flatMap((option) =>
      this.#controlOf(option)
        .values()
        .map((value) => /** @type {Job["settings"][number]} */ ([option.name, value])),
    );
  }

  /** @param {string[]} names */
  offerColumns(names) {
    fill(this.#names, ...names.map((value) => h("option", { value })));
  }

  /** Gives one value to an option that may take several. @param {string} name @param {string} value */
  answer(name, value) {
    const option = this.#options.find((each) => each.name === name);
    if (option) this.#controlOf(option).replace?.(value);
  }

  /** Calls each option by its control's title. @param {string} message of the command's
   * @param {(option: OptionEntry) => void} [onNamed] */
  reword(message, onNamed) {
    return message.replace(/(?<=^|[ (`])--([a-z-]+)(?![\w-]|\.\w)/g, (word, name) => {
      const option = this.#options.find((each) => each.name === name);
      if (option) onNamed?.(option);
      return option ? `“${titleOf(option)}”` : word;
    });
  }

  /** The advice among a report's sentences. @param {Scan | Comparison} report */
  rewordAdvice(report) {
    const { warnings } = isScan(report) ? report.words : report;
    warnings.forEach((text, i) => (warnings[i] = this.reword(text)));
    if (isScan(report)) report.summary.shifts = this.reword(report.summary.shifts);
  }

  /** Rewords a failure, and unfolds the controls that it names. @param {string} message */
  explain(message) {
    return this.reword(
      message.replace(OTHER_COMMANDS, ""),
      ({ question }) => (this.#more.open ||= !question),
    );
  }
}
