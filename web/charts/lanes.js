// The strips under the timeline that show where each fault, alarm and mode occurs.
import { alarmSpans, numbers } from "../data.js";
import { h, paragraph } from "../dom.js";
import { count } from "../format.js";
import { chart } from "./chart.js";
import { spellsOf } from "./closeup.js";
import { withPen } from "./pen.js";
import { END_PIXELS, SIDE_PIXELS } from "./stack.js";
import { COLOURS } from "./theme.js";
import { PICK_PIXELS } from "./timeline.js";

/** @import { TimelineChart } from "./timeline.js" */
/** @typedef {{ label: string, colour: string, bits: number[], bit: number, events: ListedEvent[],
 *   alarms?: import("../data.js").AlarmSpan[] }} Lane */

/** @param {string[]} labels @param {number} lanes @param {string} rest */
const shareLast = (labels, lanes, rest) =>
  labels.length > lanes ? [...labels.slice(0, lanes - 1), rest] : labels;

/** @param {Scan} scan @returns {Lane[]} */
function faultLanes({ words, faults_total, events, timeline }) {
  const [lanes, bits] = [timeline.fault_lanes, numbers(timeline.faults)];
  const labels = words.faults.map(({ symptom }, i) => `${i + 1}. ${symptom}`);
  return shareLast(labels, lanes, `${count(faults_total - lanes + 1)} lesser faults`).map(
    (label, i) => ({
      label,
      colour: COLOURS.outlier,
      bits,
      bit: 1 << i,
      events: events.filter((event) => Math.min(event.fault_number ?? NaN, lanes) === i + 1),
    }),
  );
}

/** @param {Scan} scan @returns {Lane[]} */
function modeLanes({ modes, timeline }) {
  const [lanes, bits] = [timeline.mode_lanes, numbers(timeline.modes)];
  const labels = modes.length > 1 ? modes.map(({ name }) => name) : [];
  return shareLast(labels, lanes, `${modes.length - lanes + 1} other modes`).map((label, i) => ({
    label,
    colour: COLOURS.blue,
    bits,
    bit: 1 << i,
    events: [],
  }));
}

/** @param {Scan} scan @returns {Lane[]} */
function alarmLanes(scan) {
  const alarms = alarmSpans(scan);
  const lane = { label: "Alarms", colour: COLOURS.ink, bits: [], bit: 0, events: [], alarms };
  return alarms.length > 0 ? [lane] : [];
}

/** @param {Timeline} timeline @param {import("../data.js").AlarmSpan} span */
const rowsOf = (timeline, { raised, cleared, is_open }) => [
  raised?.row ?? timeline.first_row,
  cleared?.row ?? (is_open ? timeline.last_row : (raised?.row ?? NaN)),
];

/** Where buckets are wide, the charted events give their own rows.
 * @param {import("./pen.js").Pen} pen @param {Lane} lane @param {Timeline} timeline */
function markLane(pen, { colour, bits: all, bit, events, alarms = [] }, timeline) {
  pen.box(pen.left, pen.right, pen.top, pen.bottom, COLOURS.wash);
  const bits = [...all];
  const spells = alarms.map((span) => rowsOf(timeline, span));
  const bucketOf = (/** @type {number} */ row) =>
    Math.floor((row - timeline.first_row) / timeline.bucket_rows);
  for (const event of pen.x(timeline.bucket_rows) - pen.x(0) > 3 ? events : []) {
    bits.fill(0, bucketOf(event.first_row), bucketOf(event.last_row) + 1);
    spells.push(...spellsOf(event));
  }
  for (const [first, last] of spells)
    pen.box(pen.x(first - 0.5), pen.x(last + 0.5), pen.top, pen.bottom, colour, 1.5);
  for (let i = 0; i < bits.length; i++) {
    const first = i;
    while (bits[i] & bit) i++;
    if (i === first) continue;
    const [left, right] = [first, i].map((edge) =>
      pen.x(timeline.first_row - 0.5 + edge * timeline.bucket_rows),
    );
    pen.box(left, right, pen.top, pen.bottom, colour, colour === COLOURS.outlier ? 1.5 : 0.5);
  }
}

/** The lane's own event comes first, since the nearest outlier may be another fault's.
 * @param {Lane} lane @param {TimelineChart} timeline @returns {import("./stack.js").Picker} */
const pickerFor = (lane, timeline) => (plot, left) => {
  /** @param {ListedEvent} event */
  const away = ({ first_row, last_row }) =>
    Math.max(plot.valToPos(first_row, "x") - left, left - plot.valToPos(last_row, "x"), 0);
  const [own] = lane.events.filter((e) => away(e) <= PICK_PIXELS).sort((a, b) => away(a) - away(b));
  if (own) return { row: NaN, event: own.event, lines: [`Event ${count(own.event)}`, own.moment] };
  return timeline.pickNear(plot, left, (i) => (lane.bits[i] & lane.bit ? 0 : NaN));
};

/** @param {Lane} lane @param {TimelineChart} timeline @returns {import("./chart.js").Drawing} */
function drawLane(lane, timeline) {
  const { stack, scan } = timeline;
  const pick = pickerFor(lane, timeline);
  return {
    data: [timeline.centres],
    options: {
      padding: [0, END_PIXELS, 0, SIDE_PIXELS],
      scales: { x: stack.scale() },
      axes: [{ show: false }, { show: false }],
      series: [{}],
      hooks: { ...stack.hooks(pick), draw: [withPen((pen) => markLane(pen, lane, scan.timeline))] },
    },
    tip: (plot, left, top) => {
      const picked = pick(plot, left, top);
      plot.over.style.cursor = picked ? "pointer" : "";
      const isNear = (/** @type {number[]} */ [first, last]) =>
        plot.valToPos(first, "x") - 3 < left && left < plot.valToPos(last, "x") + 3;
      const near = (lane.alarms ?? []).filter((span) => isNear(rowsOf(scan.timeline, span)));
      return picked?.lines ?? near.slice(0, 4).map(({ text }) => text);
    },
  };
}

/** Their labels are text, which wraps. @param {TimelineChart} timeline */
export const laneCharts = (timeline) =>
  [...faultLanes(timeline.scan), ...alarmLanes(timeline.scan), ...modeLanes(timeline.scan)].map(
    (lane) => {
      const strip = chart(`Where it occurs: ${lane.label}`, 11, () => drawLane(lane, timeline));
      strip.tabIndex = -1;
      return h("div", "lane", paragraph(lane.label), strip);
    },
  );
