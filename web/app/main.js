// astray in one page: it hands files to the library in a worker, and lays out what that finds.
import { discardCharts } from "../charts/chart.js";
import { announce, announcer, button, fill, h } from "../dom.js";
import { capitalised, count } from "../format.js";
import { followLinks } from "../links.js";
import { layOutReport, navigation, prepareForPrinting } from "../report.js";
import { acceptFiles, namedApart } from "./choosing.js";
import { readingPart, savingPart } from "./outcome.js";
import { Questions } from "./questions.js";
import { Cancelled, Session } from "./session.js";
import { Status } from "./status.js";

const DEMO_FILE = "machine.csv";
const SHOWN_FILES = 6;

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

class App {
  status = new Status(() => this.stopWork());
  /** For what needs no table. */
  helper = new Session(this.status.tell);
  /** @type {Session | null} the one whose report is showing */
  shown = null;
  /** @type {Session | null} the one that is to replace it */
  coming = null;
  /** @type {File[]} */
  files = [];
  /** What a terminal would need before the command, to have the same files. */
  preamble = "";
  /** @type {Questions | null} */
  questions = null;

  stopWork() {
    [this.helper, this.shown, this.coming].forEach((session) => session?.stop());
  }

  /** @param {string} message */
  complain(message) {
    const text = this.questions?.explain(message) ?? message;
    const isName = this.files.some(({ name }) => text.startsWith(name));
    fill(part("trouble"), h("p", "", isName ? text : capitalised(text)));
    part("trouble").scrollIntoView({ block: "nearest" });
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

  async tryDemo() {
    this.stopWork();
    const log = await this.attempt(this.helper.ask("demo"));
    if (log) await this.open([new File([log], DEMO_FILE)], `astray demo -o ${DEMO_FILE}\n`);
  }

  /** Other files have other columns, so the questions start afresh. @param {File[]} files */
  async open(files, preamble = "") {
    this.stopWork();
    const tables = await this.attempt(
      Promise.all([this.helper.ask("options", "scan"), this.helper.ask("options", "compare")]),
    );
    if (!tables) return;
    this.helper.stop();
    this.shown = null;
    this.preamble = preamble;
    this.questions = new Questions({ scan: tables[0], compare: tables[1] }, () => this.analyse());
    this.setFiles(files);
    fill(part("questions"), this.questions.element);
    fill(part("reading"));
    fill(part("saving"));
    this.showReport([], []);
    document.title = "astray";
    [part("welcome").hidden, part("table").hidden] = [true, false];
    scrollTo(0, 0);
    await this.analyse();
  }

  /** @param {File[]} files */
  setFiles(files) {
    this.files = files;
    const names = files.slice(0, SHOWN_FILES).map(({ name }) => name);
    const rest = files.length - names.length;
    const swap = () => (this.setFiles([...files].reverse()), this.analyse());
    fill(
      part("names"),
      h("b", "", `${names.join(", ")}${rest > 0 ? ` and ${count(rest)} more` : ""}`),
      files.length === 2 && button("Swap", swap),
    );
  }

  /** @param {Questions} questions @returns {Job} */
  jobFor({ command, settings }) {
    const taken = [...this.files];
    for (const setting of settings)
      if (setting[1] instanceof File) taken.push((setting[1] = namedApart(setting[1], taken)));
    return { command, files: this.files, settings };
  }

  /** The report that is showing stays until there is another, but gives up its memory. */
  async analyse() {
    if (!this.questions) return;
    this.stopWork();
    fill(part("trouble"));
    const job = this.jobFor(this.questions);
    const session = (this.coming = new Session(this.status.tell, job));
    const text = await this.attempt(session.ask("write", "plots").then((plots) => plots.text()));
    if (this.coming !== session) return;
    this.coming = null;
    if (text === null) return;
    this.shown = session;
    this.showFindings(JSON.parse(text), session, job);
  }

  /** @param {Scan | Comparison} report @param {Session} session @param {Job} job */
  showFindings(report, session, job) {
    const scan = "differences" in report ? null : report;
    const names = scan?.columns.map(({ name }) => name) ?? [];
    const { title, sections } = layOutReport(report, this.hostFor(session, names));
    if (scan) this.questions?.offerColumns(names);
    /** @param {string} output */
    const write = (output) => this.attempt(session.ask("write", output));
    fill(part("reading"), ...(scan ? readingPart(scan) : []));
    fill(part("saving"), ...savingPart(report, job.files, this.preamble, write));
    this.showReport([title], sections);
    announce(["The report is ready"]);
  }

  /** @param {HTMLElement[]} titles @param {HTMLElement[]} sections */
  showReport(titles, sections) {
    discardCharts(part("report"));
    fill(part("report"), ...titles, ...sections);
    document.querySelector("nav")?.remove();
    document.body.prepend(navigation([part("table"), ...sections]));
  }

  /** @param {Session} session @param {string[]} names of the columns @returns {Host} */
  hostFor(session, names) {
    return {
      readings: async (column, first, rows) =>
        this.coming || this.shown !== session
          ? null
          : this.attempt(session.ask("readings", names.indexOf(column), first, rows)),
      learnFrom: async (first, last) => {
        const period = await this.attempt(session.ask("period", first, last));
        if (period === null) return;
        this.questions?.add("baseline", period);
        scrollTo(0, 0);
        await this.analyse();
      },
    };
  }
}

const app = new App();
const chooser = acceptFiles(
  (files) => app.open(files),
  (message) => app.complain(message),
);
const choose = chooser("Choose files");
choose.className = "primary";
fill(
  part("start"),
  choose,
  button("Try the demo", () => app.tryDemo()),
);
part("names").after(chooser("Choose other files"));
document.querySelector("main")?.append(app.status.element, announcer);
followLinks();
prepareForPrinting();
