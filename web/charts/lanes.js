// The strips under the timeline that show where each fault and mode occurs.
import { numbers, splitFault } from "../data.js";
import { count, shortened } from "../format.js";
import { COLOURS } from "./chart.js";

export const LANE_PIXELS = 30;

/** @typedef {{ label: string, colour: string, bits: number[], bit: number }} Lane */

/** @param {string[]} labels @param {number} lanes @param {string} rest */
const shareLast = (labels, lanes, rest) =>
  labels.length > lanes ? [...labels.slice(0, lanes - 1), rest] : labels;

/** @param {Scan} scan @returns {Lane[]} */
export function lanesOf({ faults, faults_total, modes, timeline }) {
  /** @param {string[]} labels @param {Series} series @param {string} colour */
  const lanes = (labels, series, colour) => {
    const bits = numbers(series);
    return labels.map((label, i) => ({ label, colour, bits, bit: 1 << i }));
  };
  const faultLabels = shareLast(
    faults.map((fault, i) => `${i + 1}. ${splitFault(fault).symptom}`),
    timeline.fault_lanes,
    `${count(faults_total - timeline.fault_lanes + 1)} lesser faults`,
  );
  const modeLabels = shareLast(
    modes.map(({ name }) => (name.startsWith("mode ") ? `M${name.slice(1)}` : `Mode: ${name}`)),
    timeline.mode_lanes,
    `${modes.length - timeline.mode_lanes + 1} other modes`,
  );
  return [
    ...lanes(faultLabels, timeline.faults, COLOURS.outlier),
    ...lanes(modes.length > 1 ? modeLabels : [], timeline.modes, COLOURS.blue),
  ];
}

/** @param {import("./pen.js").Pen} pen @param {Lane} lane @param {number} top
 * @param {Timeline} timeline */
export function markLane(pen, { label, colour, bits, bit }, top, timeline) {
  pen.text(shortened(label, Math.floor((pen.right - pen.left) / 6)), pen.left, top + 16, "left");
  pen.box(pen.left, pen.right, top + 18, top + 27, COLOURS.wash);
  for (let i = 0; i < bits.length; i++) {
    const first = i;
    while (bits[i] & bit) i++;
    if (i === first) continue;
    const [left, right] = [first, i].map((edge) =>
      pen.x(timeline.first_row - 0.5 + edge * timeline.bucket_rows),
    );
    pen.box(left, right, top + 18, top + 27, colour, colour === COLOURS.outlier ? 1.5 : 0.5);
  }
}
