// What goes with the target.
import { delayFigure, driverFigure } from "../charts/driver.js";
import { h, section } from "../dom.js";

/** @param {Scan} scan */
export function driversSection(scan) {
  if (scan.drivers.length === 0) return null;
  return section(
    "drivers",
    "Drivers",
    `Each chart shows the outcome against a driver, read at its delay${scan.target?.is_number ? ", with a bar of one standard deviation each way" : ""}. ${scan.drivers.some(({ is_net }) => is_net) ? "“Net” is with the other drivers’ part and any slow drift taken out, as the figures are. " : ""}In brackets is the driver's share of the variation, on held-out rows. None is proved to be a cause.`,
    h(
      "div",
      "figures",
      ...scan.drivers.flatMap((driver) => [driverFigure(scan, driver), delayFigure(driver)]),
    ),
  );
}
