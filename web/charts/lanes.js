// The strips under the timeline that show where each fault and mode occurs.
import { numbers } from "../data.js";
import { h, paragraph } from "../dom.js";
import { count } from "../format.js";
import { chart } from "./chart.js";
import { withPen } from "./pen.js";
import { END_PIXELS, SIDE_PIXELS } from "./stack.js";
import { COLOURS } from "./theme.js";
import { PICK_PIXELS } from "./timeline.js";

/** @import { TimelineChart } from "./timeline.js" */
/** @typedef {{ label: string, colour: string, bits: number[], bit: number, events: ListedEvent[] }} Lane */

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

/** @param {import("./pen.js").Pen} pen @param {Lane} lane @param {Timeline} timeline */
function markLane(pen, { colour, bits, bit }, timeline) {
  pen.box(pen.left, pen.right, pen.top, pen.bottom, COLOURS.wash);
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
      return picked?.lines ?? [];
    },
  };
}

/** Their labels are text, which wraps. @param {TimelineChart} timeline */
export const laneCharts = (timeline) =>
  [...faultLanes(timeline.scan), ...modeLanes(timeline.scan)].map((lane) => {
    const strip = chart(`Where it occurs: ${lane.label}`, 11, () => drawLane(lane, timeline));
    strip.tabIndex = -1;
    return h("div", "lane", paragraph(lane.label), strip);
  });
