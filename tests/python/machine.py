"""A small log with known faults."""

import numpy as np
import pandas as pd

SENSORS = ["temp", "flow", "power", "torque", "speed"]
SPIKE = 700  # temp is far out of its range
DRIFT = list(range(2000, 2020))  # flow is within its range, but does not fit the others
FAULTY = [SPIKE, *DRIFT]


def make_log(rows=3000, seed=1, start="2026-07-01", faults=True):
    rng = np.random.default_rng(seed)
    load = rng.normal(size=rows)
    load[DRIFT] = -1
    cells = 50 + 5 * load[:, None] + 0.3 * rng.normal(size=(rows, len(SENSORS)))
    if faults:
        cells[SPIKE, 0] = 160
        cells[DRIFT, 1] += 8
    log = pd.DataFrame(cells.round(2), columns=SENSORS)
    log.insert(0, "time", pd.date_range(start, periods=rows, freq="10s"))
    log.insert(1, "shift", rng.choice(["early", "late"], rows))
    return log


def make_matrix(**shape):
    return np.ascontiguousarray(make_log(**shape)[SENSORS])
