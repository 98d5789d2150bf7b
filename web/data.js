// Reading the page's data, and looking things up in it.

/** @returns {Table | Scan | Comparison} */
export const loadReport = () => JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @param {Table | Comparison} report @returns {report is Scan} */
export const isScan = (report) => "model" in report;

/** For a series that may have holes. @param {Series} series */
export const readings = (series) =>
  series
    .split(",")
    .slice(0, -1)
    .map((text) => (text ? Number(text) : null));

/** A hole becomes NaN. @param {Series} series */
export const numbers = (series) => readings(series).map((value) => value ?? NaN);

/** @param {Table} report @param {string} name */
export const unitOf = (report, name) =>
  report.columns.find((column) => column.name === name)?.unit ?? "";

/** @param {Scan} scan @param {Rule["subject"]} subject @param {number | null} [fault] */
export const findRule = (scan, subject, fault = null) =>
  scan.rules.find((rule) => rule.subject === subject && rule.fault_number === fault);

/** The numbers that the rules compare a column with. @param {Rule[]} rules @param {string} name */
export const thresholdsOf = (rules, name) =>
  rules
    .flatMap(({ conditions }) => conditions)
    .filter(({ column, op }) => column === name && (op === ">" || op === "<="))
    .map(({ value }) => Number(value));

/** The rule for all outliers together, if it adds to those of the faults. @param {Scan} scan */
export const generalRule = (scan) =>
  scan.rules.some((rule) => rule.subject === "fault") ? undefined : findRule(scan, "outliers");

/** Its close-up has too few points for every row. @param {ListedEvent} event */
export function isThinned({ closeup, first_row, last_row }) {
  const shown = numbers(closeup.rows).filter((row) => row >= first_row && row <= last_row);
  return 3 * shown.length < 2 * (last_row - first_row + 1);
}

/** @param {ListedEvent} a @param {ListedEvent} b */
export const bySize = (a, b) => b.rows - a.rows || b.peak - a.peak;

/** The one with the highest score, and then the largest. @param {Scan} scan @param {number} fault */
export function eventsOf(scan, fault) {
  /** @param {ListedEvent} event */
  const isWorst = (event) => Number(event.peak_row === scan.faults[fault - 1].worst_row);
  return scan.events
    .filter((event) => event.fault_number === fault)
    .sort((a, b) => isWorst(b) - isWorst(a) || bySize(a, b));
}

/** @typedef {{ kind: string, text: string, raised?: Alarm, cleared?: Alarm, is_open: boolean }} AlarmSpan */

/** Each raising with its clearing. One from an earlier run has only the latter. @param {Table} report */
export function alarmSpans({ alarms = [], raised_alarms: all = 0 }) {
  const isWhole = alarms.filter(({ change }) => change === "raise").length >= all;
  /** @type {AlarmSpan[]} */
  const spans = [];
  /** @type {Map<string, AlarmSpan>} */
  const open = new Map();
  for (const alarm of alarms) {
    const { change, kind, column, text } = alarm;
    const key = `${kind} ${column}`;
    const standing = open.get(key);
    open.delete(key);
    if (change === "raise") {
      spans.push({ kind, text, raised: alarm, is_open: kind !== "change" && isWhole });
      open.set(key, spans[spans.length - 1]);
    } else if (standing) Object.assign(standing, { cleared: alarm, is_open: false });
    else spans.push({ kind, text, cleared: alarm, is_open: false });
  }
  return spans;
}

/** @param {Histogram} histogram @returns {Group[]} */
export function groupsOf(histogram) {
  const figures = numbers(histogram.groups);
  return Array.from({ length: figures.length / 4 }, (_, i) => {
    const [min, max, count, outlying] = figures.slice(4 * i, 4 * i + 4);
    return { min, max, count, outlying: outlying > 0 };
  });
}
