// astray in one page: it hands files to the library in a worker, and lays out what that finds.
import { discardCharts } from "../charts/chart.js";
import { isScan } from "../data.js";
import { announcer, button, fill, h } from "../dom.js";
import { capitalised, count } from "../format.js";
import { followLinks } from "../links.js";
import { layOutReport, navigation, prepareForPrinting } from "../report.js";
import { Analysis } from "./analysis.js";
import { acceptFiles, namedApart } from "./choosing.js";
import { headlinePart, readingPart, savingPart } from "./outcome.js";
import { Questions } from "./questions.js";
import { Cancelled, Session } from "./session.js";
import { Status } from "./status.js";

const DEMO_FILE = "machine.csv";
const SHOWN_FILES = 6;

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {File[]} files */
const namesOf = (files) => files.map(({ name }) => name);

class App {
  status = new Status(() => this.cancel());
  /** For what needs no table. @type {Session | null} */
  helper = null;
  /** @type {Analysis | null} the one whose report is showing */
  shown = null;
  /** @type {Analysis | null} the one that is to replace it */
  coming = null;
  /** @type {File[]} */
  files = [];
  /** What a terminal would need before the command, to have the same files. */
  preamble = "";
  /** @type {Questions | null} */
  questions = null;
  /** Long jobs that the user waits for. */
  awaited = 0;

  cancel() {
    this.helper?.stop();
    this.coming?.close();
    this.shown?.cancel();
    if (!this.shown) fill(part("headline"), "Cancelled");
  }

  /** @param {string} message */
  complain(message) {
    const text = this.questions?.explain(message) ?? message;
    const isName = namesOf(this.files).some((name) => text.startsWith(name));
    fill(part("trouble"), h("p", "", isName ? text : capitalised(text)));
  }

  /** Null if it fails, which the page then says, or is cancelled.
   * @template T @param {Promise<T>} work */
  async attempt(work) {
    try {
      return await this.status.during(work);
    } catch (error) {
      if (!(error instanceof Cancelled)) this.complain(/** @type {Error} */ (error).message);
      return null;
    }
  }

  /** Likewise for what the user asked for. Nothing can be saved meanwhile.
   * @template T @param {Promise<T>} work */
  async request(work) {
    const focused = document.activeElement;
    fill(part("trouble"));
    part("saving").toggleAttribute("disabled", ++this.awaited > 0);
    const answer = await this.attempt(work);
    part("saving").toggleAttribute("disabled", --this.awaited > 0);
    if (focused instanceof HTMLElement && document.activeElement === document.body)
      focused.focus({ preventScroll: true });
    part("trouble").firstElementChild?.scrollIntoView({ block: "nearest" });
    return answer;
  }

  /** @template T @param {(helper: Session) => Promise<T>} ask */
  async withHelper(ask) {
    this.helper?.stop();
    const helper = (this.helper = new Session(this.status.tell));
    return this.request(ask(helper).finally(() => helper.stop()));
  }

  async tryDemo() {
    const log = await this.withHelper((helper) => helper.ask("demo"));
    if (log) await this.open([new File([log], DEMO_FILE)], `astray demo -o ${DEMO_FILE}\n`);
  }

  /** @param {File[]} files */
  async open(files, preamble = "") {
    this.coming?.close();
    this.helper?.stop();
    const tables = this.questions?.tables ?? (await this.withHelper(askForOptions));
    if (!tables) return;
    // The answers hold for a newer copy of the same files, but others have other columns.
    if (!this.questions || String(namesOf(files).sort()) !== String(namesOf(this.files).sort()))
      this.questions = new Questions(tables, () => this.analyse());
    this.shown?.close();
    this.shown = null;
    this.preamble = preamble;
    this.showFiles(files);
    fill(part("questions"), this.questions.element);
    ["headline", "reading", "saving"].forEach((id) => fill(part(id)));
    this.showReport([], []);
    document.title = "astray";
    [part("welcome").hidden, part("table").hidden] = [true, false];
    scrollTo(0, 0);
    await this.analyse();
  }

  /** @param {File[]} files */
  showFiles(files) {
    this.files = files;
    const names = namesOf(files).slice(0, SHOWN_FILES);
    const rest = files.length - names.length;
    fill(
      part("names"),
      h("b", "", `${names.join(", ")}${rest > 0 ? ` and ${count(rest)} more` : ""}`),
      files.length === 2 && button("Swap", () => this.analyse([...files].reverse())),
    );
  }

  /** The report that is showing stays until there is another. */
  async analyse(files = this.files) {
    if (!this.questions) return;
    this.coming?.close();
    const analysis = (this.coming = new Analysis(jobFor(this.questions, files), this.status.tell));
    if (!this.shown) fill(part("headline"));
    const text = await this.request(analysis.write("plots").then((plots) => plots.text()));
    if (text === null || this.coming !== analysis) return analysis.close();
    this.shown?.retire();
    [this.shown, this.coming] = [analysis, null];
    this.showFiles(files);
    this.showFindings(JSON.parse(text), analysis, this.questions);
  }

  /** @param {Scan | Comparison} report @param {Analysis} analysis @param {Questions} questions */
  showFindings(report, analysis, questions) {
    const scan = isScan(report) ? report : null;
    const names = scan?.columns.map(({ name }) => name) ?? [];
    questions.rewordAdvice(report);
    if (scan) questions.offerColumns(names);
    const { title, sections } = layOutReport(report, this.hostFor(analysis, names));
    /** @param {string} output */
    const write = (output) => this.request(analysis.write(output));
    const headline = headlinePart(sections[0]);
    fill(part("headline"), headline);
    fill(part("reading"), ...(scan ? readingPart(scan) : []));
    fill(part("saving"), ...savingPart(report, analysis.job.files, this.preamble, write));
    this.showReport([title], sections);
    headline.focus();
  }

  /** @param {HTMLElement[]} titles @param {HTMLElement[]} sections */
  showReport(titles, sections) {
    discardCharts(part("report"));
    fill(part("report"), ...titles, ...sections);
    document.querySelector("nav")?.remove();
    document.body.prepend(navigation([part("table"), ...sections]));
  }

  /** @param {Analysis} analysis @param {string[]} names of the columns @returns {Host} */
  hostFor(analysis, names) {
    return {
      readings: (column, first, rows) =>
        this.attempt(analysis.readings(names.indexOf(column), first, rows)),
      learnFrom: async (first, last) => {
        const period = await this.request(analysis.period(first, last));
        if (period === null) return;
        this.questions?.answer("baseline", period);
        scrollTo(0, 0);
        await this.analyse();
      },
    };
  }
}

/** @param {Session} helper */
const askForOptions = async (helper) => ({
  scan: await helper.ask("options", "scan"),
  compare: await helper.ask("options", "compare"),
});

/** @param {Questions} questions @param {File[]} files @returns {Job} */
function jobFor({ command, settings }, files) {
  const taken = [...files];
  for (const setting of settings)
    if (setting[1] instanceof File) taken.push((setting[1] = namedApart(setting[1], taken)));
  return { command, files, settings };
}

const app = new App();
const chooser = acceptFiles(
  (files) => app.open(files),
  (message) => (app.complain(message), scrollTo(0, 0)),
);
const choose = chooser("Choose files");
choose.className = "primary";
fill(
  part("start"),
  choose,
  button("Try the demo", () => app.tryDemo()),
);
part("headline").after(chooser("Choose other files"));
document.querySelector("main")?.append(app.status.element, announcer);
followLinks();
prepareForPrinting();
