// The alarms and sensor health in full, and how the findings were reached.
import { alarmSpans, isScan, unitOf } from "../data.js";
import { command, foldAway, h, section, tableOf } from "../dom.js";
import { capitalised, count, number, numberNear, percent, withUnit } from "../format.js";

const [SHOWN_ALARMS, SHOWN_HEALTH, SHOWN_MODES, SHOWN_RELATIONS] = [15, 15, 10, 12];

const TROUBLES = {
  stuck: "Stuck",
  interpolated: "Interpolated",
  dead: "Dead",
  dropout: "Dropouts",
  code: "Missing-value code",
  time: "Clock",
};
/** @type {Map<unknown, string>} */
const MARKS = new Map([
  [",", "comma"],
  [".", "point"],
  [";", "semicolon"],
  ["|", "bar"],
]);
const METHODS = {
  robust:
    "Robust: each row’s Mahalanobis distance from normal operation, learned so that outliers do not distort it.",
  classic: "Classic: each row’s Mahalanobis distance from the mean of all complete rows.",
};
const SCREENS = {
  baseline: "Fenced: a value is odd far beyond its column’s range in the baseline.",
  tested: "Tested: a gap is cut only where it is improbable, given the spacing beside it.",
  classic: "Classic: Don McCormack’s cut points.",
};

/** @param {string[]} heads @param {string[][]} cells @param {number} shown */
function longTable(heads, cells, shown) {
  const { element, body, row } = tableOf(heads);
  const rows = cells.map(row);
  body.append(...rows);
  return h("div", "long", element, foldAway(rows, shown, `Show all ${count(rows.length)}`));
}

/** A line for each alarm, from its raising to its clearing. @param {Table} report */
export function alarmsSection(report) {
  const { alarms = [], raised_alarms: raised = 0, words } = report;
  if (!words.alarms && alarms.length === 0) return null;
  const unlisted = raised - alarms.filter(({ change }) => change === "raise").length;
  const when = (/** @type {Alarm} */ { time, row }) =>
    typeof time === "string" ? time : `row ${count(row)}`;
  const lines = alarmSpans(report).map((span) => [
    span.raised ? when(span.raised) : "in an earlier run",
    span.cleared ? when(span.cleared) : span.is_open ? "still open" : "",
    span.kind,
    span.text,
  ]);
  const rest = unlisted > 0 ? ` The last ${count(unlisted)} are listed only by --alarms.` : "";
  return section(
    "alarms",
    "Alarms",
    words.alarms + rest,
    longTable(["Raised", "Cleared", "Kind", "What happened"], lines, SHOWN_ALARMS),
  );
}

/** @param {Table} report */
export function healthSection({ health }) {
  if (health.length === 0) return null;
  const rows = health.map(({ kind, text, rows }) => [TROUBLES[kind], text, count(rows)]);
  return section(
    "health",
    "Sensor health",
    "Trouble with a sensor or the clock, as opposed to the process.",
    longTable(["Trouble", "What happened", "#Rows"], rows, SHOWN_HEALTH),
  );
}

/** @param {string} title @param {(string | false)[][]} pairs those without a value are left out */
function facts(title, pairs) {
  const items = pairs.flatMap(([name, value]) =>
    value ? [h("dt", "", name), h("dd", "", value)] : [],
  );
  return h("div", "", h("h3", "", title), h("dl", "", ...items));
}

/** @param {Table} report */
export function reading({ input, words, columns }) {
  const roles = [...new Set(columns.map(({ role }) => role))].map(
    (role) => `${count(columns.filter((column) => column.role === role).length)} ${role}`,
  );
  const told = words.facts.filter((name) => name !== "delimiter" || !words.facts.includes("sheet"));
  return facts("How the file was read", [
    ...told.map((name) => [
      capitalised(name.replace(/_/g, " ")),
      MARKS.get(input[name]) ?? String(input[name]),
    ]),
    ["Time", !words.facts.includes("time") && (input.time_column ?? "none")],
    ["Columns by role", roles.join(", ")],
    ["Rows skipped", input.rejected_rows ? count(input.rejected_rows) : "none"],
    ["Status text", words.status],
  ]);
}

/** @param {Table} report */
function method(report) {
  const scan = isScan(report) && report;
  return facts("How it was judged", [
    ["Rows", scan && METHODS[scan.model.method]],
    ["Learned from", scan && `${count(scan.model.fitted_rows)} rows. ${scan.summary.model}`],
    [
      "Limit",
      scan &&
        `A score of ${number(scan.model.limit_score, 3)}. ${capitalised(scan.model.limit_rule)}`,
    ],
    ["Columns", SCREENS[report.gaps]],
    ["Version", `astray ${report.version}`],
  ]);
}

/** @param {Scan} scan */
function modes(scan) {
  /** @param {Mode["columns"][number]} trait */
  const sayTrait = ({ column, typical, elsewhere }) => {
    const [here, there] = [typical, elsewhere].map((v) =>
      numberNear(v, Math.abs(typical - elsewhere)),
    );
    return `${column} ${withUnit(here, unitOf(scan, column))} (elsewhere ${there})`;
  };
  const rows = scan.modes.map((mode) => [
    mode.name,
    mode.columns.map(sayTrait).join("; ") || "No one sensor differs clearly from the other modes.",
    count(mode.rows),
    percent(mode.rows / scan.rows),
  ]);
  return [
    h("h3", "", "Operating modes"),
    h("p", "note", scan.summary.modes),
    longTable(["Mode", "What sets it apart", "#Rows", "#Share"], rows, SHOWN_MODES),
  ];
}

/** @param {Scan} scan */
const relations = (scan) => [
  h("h3", "", "Columns that follow from others"),
  longTable(
    ["Relation"],
    scan.model.relations.map(({ text }) => [text]),
    SHOWN_RELATIONS,
  ),
];

/** @param {Table} report */
export const methodSection = (report) =>
  section(
    "method",
    "Method",
    "",
    h("div", "figures", reading(report), method(report)),
    ...(isScan(report) && report.modes.length > 1 ? modes(report) : []),
    ...(isScan(report) && report.model.relations.length > 0 ? relations(report) : []),
    h("h3", "", "To repeat this analysis"),
    command(report.words.command),
  );
