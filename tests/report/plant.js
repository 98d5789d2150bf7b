// A machine whose sensors all follow one load, so that any gross departure is a fault.
import { normals, timeOf, writeTable } from "./harness.js";

export const SENSORS = ["a", "b", "c", "d", "e", "f"];

/** `spoil` changes a row's cells, by name, and may add others. */
export function writePlant(name, rows, spoil, { sensors = SENSORS, second = (row) => row } = {}) {
  const noise = normals(7);
  const table = Array.from({ length: rows }, (_, i) => {
    const load = noise();
    const readings = sensors.map((sensor) => [sensor, 50 + 5 * load + 0.3 * noise()]);
    const cells = { time: timeOf(second(i + 1)), ...Object.fromEntries(readings) };
    spoil(cells, i + 1);
    return cells;
  });
  return writeTable(name, Object.keys(table[0]), rows, (row) => Object.values(table[row - 1]));
}

export const within = (row, first, last) => first <= row && row <= last;
