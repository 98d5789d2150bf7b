// Charts run along rows, so that a gap or a step back in time cannot squash or fold them.
// This labels the rows with their times.
import { numbers } from "../data.js";
import { count } from "../format.js";
import { bottomAxis, roundValues } from "./axes.js";

const [MINUTE, HOUR, DAY, MONTH] = [60, 3600, 86400, 2629746];
const STEPS = [
  ...[0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30],
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 2, 3, 6, 12].map((hours) => hours * HOUR),
  ...[1, 2, 4, 7, 14].map((days) => days * DAY),
  ...[1, 2, 3, 6, 12, 24, 60, 120, 600].map((months) => months * MONTH),
];
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const TICK_PIXELS = 72;
/** Time that passes this many times as fast as usual has a gap in it. */
const GAP_PACE = 4;

/** @typedef {{ row: number, time: number }} Milestone */
/** @typedef {{ from: Milestone, to: Milestone, pace: number }} Leg */

/** The label of a time, and its second line. @param {number} time @param {number} step */
function spell(time, step) {
  const date = new Date(Math.round(time * 1000));
  const [month, year] = [MONTHS[date.getUTCMonth()], String(date.getUTCFullYear())];
  const day = `${date.getUTCDate()} ${month}`;
  if (step >= DAY) return [step >= MONTH ? month : day, year];
  const length = step >= MINUTE ? 5 : step >= 1 ? 8 : step >= 0.1 ? 10 : 12;
  // A time of day without a date is kept as the first day of 1970.
  return [date.toJSON()?.slice(11, 11 + length) ?? "", time >= 0 && time < DAY ? "" : day];
}

/** The round times from `low` to `high`. @param {number} low @param {number} high @param {number} step */
function* roundTimes(low, high, step) {
  const months = Math.round(step / MONTH);
  for (let i = Math.floor(low / step); ; i++) {
    const time = step >= MONTH ? Date.UTC(1970, i * months) / 1000 : i * step;
    if (!(time <= high)) return;
    if (time >= low) yield time;
  }
}

/** @param {Leg} leg @param {number} step @returns {Milestone[]} */
function crossings({ from, to, pace }, step) {
  const times = [...roundTimes(Math.min(from.time, to.time), Math.max(from.time, to.time), step)];
  const ticks = times.map((time) => ({ time, row: from.row + Math.abs(time - from.time) / pace }));
  return ticks.sort((a, b) => a.row - b.row);
}

/** @param {number} first @param {number} last @param {number} pixels */
function rowLabels(first, last, pixels) {
  const { values } = roundValues(first, last, ((last - first) * TICK_PIXELS) / pixels, 1);
  return new Map(values.map((row) => [row, count(row)]));
}

export class Clock {
  /** @param {Table} report @param {{ rows: Series, times: Series }} known */
  constructor(report, known) {
    const times = numbers(known.times);
    const milestones = numbers(known.rows)
      .map((row, i) => ({ row, time: times[i] }))
      .filter(({ time }) => report.has_clock && report.input.in_order && !isNaN(time));
    /** @type {Leg[]} */
    this.legs = milestones.slice(1).map((to, i) => {
      const from = milestones[i];
      return { from, to, pace: Math.abs(to.time - from.time) / (to.row - from.row) };
    });
    const paces = this.legs.map((leg) => leg.pace).filter((pace) => pace > 0);
    /** Seconds from one row to the next, usually; 0 if rows have no times to show. */
    this.pace = paces.sort((a, b) => a - b)[paces.length >> 1] ?? 0;
    this.backwards =
      2 * this.legs.filter((leg) => leg.to.time < leg.from.time).length > paces.length;
  }

  /** "Row 1,234 · 5 Jan 03:10:05". @param {number} row */
  describe(row) {
    const name = `Row ${count(row)}`;
    const leg = this.legs.find(({ from, to }) => from.row <= row && row <= to.row);
    if (!leg || !this.pace) return name;
    const { from, to } = leg;
    const known = row === from.row || row === to.row;
    if (!known && this.isGap(leg)) return name;
    const time = from.time + ((to.time - from.time) * (row - from.row)) / (to.row - from.row);
    const step = known && this.pace < 1 ? 0.1 : Math.max(this.pace, 1);
    const [fine, coarse] = spell(time, Math.min(step, DAY));
    return `${name} · ${known ? "" : "about "}${step >= DAY ? `${fine} ${coarse}` : `${coarse} ${fine}`}`;
  }

  /** Labels by row. @param {number} first @param {number} last @param {number} pixels */
  ticks(first, last, pixels) {
    const legs = this.legs.filter(({ from, to }) => to.row > first && from.row < last);
    const pace = legs.reduce((sum, leg) => sum + (this.isGap(leg) ? this.pace : leg.pace), 0);
    const apart = ((last - first) * TICK_PIXELS) / pixels;
    const roomy = STEPS.findIndex((size) => size >= (apart * pace) / legs.length);
    for (const step of STEPS.slice(Math.max(roomy - 3, 0), roomy + 1).reverse()) {
      const labels = this.ticksEvery(step, legs, [first, last], apart);
      if (labels.size >= 2) return labels;
    }
    const rows = rowLabels(first, last, pixels / 1.5);
    return new Map([...rows].map(([row, label]) => [row, `Row ${label}`]));
  }

  /** @param {Leg} leg */
  isGap(leg) {
    return leg.pace > GAP_PACE * this.pace;
  }

  /** @param {number} step in seconds @param {Leg[]} legs @param {number[]} view @param {number} apart in rows */
  ticksEvery(step, legs, [first, last], apart) {
    /** @type {Map<number, string>} */
    const labels = new Map();
    let [lastRow, lastCoarse] = [-Infinity, ""];
    for (const leg of legs) {
      const ticks = this.isGap(leg) ? [leg.to] : leg.pace > 0 ? crossings(leg, step) : [];
      for (const { row, time } of ticks) {
        if (row < first || row > last || row - lastRow < 0.8 * apart) continue;
        const [fine, coarse] = spell(time, step);
        labels.set(row, coarse === lastCoarse ? fine : `${fine}\n${coarse}`);
        [lastRow, lastCoarse] = [row, coarse];
      }
    }
    return labels;
  }

  /** @param {boolean} [titled] */
  axis(titled = true) {
    if (!this.pace) return bottomAxis(titled ? "Row" : undefined, rowLabels);
    return bottomAxis(
      titled ? `Time${this.backwards ? ", newest first" : ""}` : undefined,
      (...view) => this.ticks(...view),
      {
        size: 36,
        labelSize: 14,
      },
    );
  }
}
