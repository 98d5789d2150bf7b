"""Synthetic sensor logs of any shape, for timing. Run as: logs.py PATH 'JSON of a Log'"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

CELLS_PER_CHUNK = 4_000_000
ROWS_PER_MODE = 2_000
STEPS = np.array(["close", "inject", "hold", "dose", "cool", "open"])
FAULT_SIZE = 25  # in standard deviations of a sensor's own noise
START = np.datetime64("2026-01-05", "ms")
STEP = np.timedelta64(200, "ms")


@dataclass(frozen=True)
class Log:
    rows: int = 3_600_000
    sensors: int = 120
    decimals: int | None = 3  # None for all 17 digits
    modes: int = 1
    missing: float = 0
    outliers: float = 0.005
    shot_rows: int = 0  # adds a shot number and a step, which the sensors follow


def write(log: Log, path: Path) -> None:
    """Sensors follow a few hidden influences, and an outlier row has one sensor that does not."""
    rng = np.random.default_rng(1)
    loadings = rng.normal(size=(max(2, log.sensors // 8), log.sensors))
    centres = rng.normal(0, 6, (log.modes, log.sensors)) + rng.uniform(0, 60, log.sensors)
    names = [f"sensor_{j:03}" for j in range(log.sensors)]
    recipes = np.array([f"R{k}" for k in range(log.modes)])
    chunk = CELLS_PER_CHUNK // log.sensors
    with path.open("wb") as file:
        for first in range(0, log.rows, chunk):
            row = np.arange(first, min(first + chunk, log.rows))
            mode = row // ROWS_PER_MODE % log.modes
            noise = rng.normal(size=(len(row), log.sensors))
            faulty = np.flatnonzero(rng.random(len(row)) < log.outliers)
            noise[faulty, rng.integers(log.sensors, size=len(faulty))] += FAULT_SIZE
            influences = rng.normal(size=(len(row), len(loadings)))
            cells = centres[mode] + influences @ loadings + 0.3 * noise
            step = row * len(STEPS) // max(log.shot_rows, 1) % len(STEPS)
            cells += step[:, None] * loadings[0]
            cells[rng.random(cells.shape) < log.missing] = np.nan
            table = pl.DataFrame(cells, schema=names, orient="row").fill_nan(None)
            table.insert_column(0, pl.Series("time", START + row * STEP))
            table.insert_column(1, pl.Series("recipe", recipes[mode]))
            if log.shot_rows:
                table.insert_column(2, pl.Series("shot", row // log.shot_rows + 1))
                table.insert_column(3, pl.Series("step", STEPS[step]))
            table.write_csv(file, include_header=first == 0, float_precision=log.decimals)


if __name__ == "__main__":
    write(Log(**json.loads(sys.argv[2])), Path(sys.argv[1]))
