// What goes with the target.
import { driverFigure } from "../charts/driver.js";
import { h, section } from "../dom.js";

/** @param {Scan} scan */
export function driversSection(scan) {
  if (scan.drivers.length === 0) return null;
  return section(
    "drivers",
    "Drivers",
    "Each chart shows the outcome against a driver, read at its delay. In brackets is the driver's share of the variation, on held-out rows. None is proved to be a cause.",
    h("div", "figures", ...scan.drivers.map((driver) => driverFigure(scan, driver))),
  );
}
