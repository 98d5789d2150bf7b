// A close look at one batch.
import { blamedPoints, drawCourse, drawNeighbours } from "../charts/batch.js";
import { chart, discardCharts } from "../charts/chart.js";
import { numbers, unitOf } from "../data.js";
import { choice, fill, h, legend } from "../dom.js";
import { capitalised } from "../format.js";

/** @param {string} caption @param {() => import("../charts/chart.js").Drawing} draw */
const figure = (caption, draw) =>
  h("figure", "", h("figcaption", "", caption), chart(caption, 230, draw));

/** @param {Scan} scan @param {BatchChart} batch */
function unitOfFigure(scan, { kind, cause }) {
  if (kind !== "duration") return unitOf(scan, cause ?? "");
  const time = scan.input.time_column;
  return scan.has_clock ? "s" : time ? unitOf(scan, time) : "rows";
}

/** @param {Scan} scan @param {BatchChart} batch @param {BatchSensor} sensor */
function sensorFigures(scan, batch, sensor) {
  const unit = unitOf(scan, sensor.column);
  const [first, end] = blamedPoints(batch);
  const isPart = end - first < numbers(batch.is_own).length;
  const where = isPart ? `, in the blamed ${batch.part ? "part" : "step"}` : "";
  return [
    figure(
      `${sensor.column}${batch.spacing > 1 ? `, as means of ${batch.spacing} rows` : ""}`,
      () => drawCourse(batch, sensor, unit, false),
    ),
    end - first > 2 &&
      batch.kind !== "duration" &&
      figure(`${sensor.column} less its usual course${where}`, () =>
        drawCourse(batch, sensor, unit, true),
      ),
  ];
}

/** @param {Scan} scan @param {BatchPlots} plots @param {BatchChart} batch
 * @param {(place: number) => string} nameOf */
export function batchPanel(scan, { one, many }, batch, nameOf) {
  const name = `${capitalised(one)} ${batch.batch}`;
  const figures = h("div", "figures course");
  /** @param {number} index */
  function show(index) {
    discardCharts(figures);
    const caption = `The figure in the title, beside that of the ordinary ${many} around it`;
    fill(
      figures,
      ...(batch.sensors[index] ? sensorFigures(scan, batch, batch.sensors[index]) : []),
      batch.neighbours.places &&
        figure(caption, () =>
          drawNeighbours(batch, unitOfFigure(scan, batch), capitalised(many), nameOf),
        ),
    );
  }
  show(0);
  const keys = legend({
    [batch.outlier ? "inside" : "system"]: name,
    ordinary: `The range of the ordinary ${many} that are most like it`,
  });
  const columns = batch.sensors.map(({ column }) => column);
  return [
    h("h3", "", `${name}${batch.outlier ? "" : ", which is ordinary"}: ${batch.text}`),
    h("div", "toolbar", keys, columns.length > 1 && choice("Sensor", columns, show)),
    figures,
  ];
}
