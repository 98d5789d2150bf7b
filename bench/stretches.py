"""Plants faults that last in plants' logs, one at a time, and prints how many astray leads with.

The folder is as for plants.py. A fault counts as told if events of the first five findings name its
sensor and cover a quarter of it, and are not over five times as long as what they cover.
"""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
import polars.selectors as cs
from comparison import Floats, folder_parser, print_table
from plants import is_analogue
from verdicts import run

MOST_ROWS, LEADING, TRIALS = 20_000, 5, 4

# From a sensor's readings, and those in the fault's rows, to what it reads there instead.
Fault = Callable[[Floats, Floats, np.random.Generator], Floats]


def spread(x: Floats) -> float:
    return float(np.nanstd(np.clip(x, *np.nanquantile(x, [0.005, 0.995]))))


def noise(x: Floats) -> float:
    return float(max(spread(np.diff(x)) / np.sqrt(2), spread(x) / 50))


def towards_median(x: Floats, part: Floats) -> float:
    return spread(x) * (1 if part.mean() < np.nanmedian(x) else -1)


def square_wave(rows: int, rng: np.random.Generator) -> Floats:
    wave: Floats = np.sign(np.sin(np.arange(1, rows + 1) * 2 * np.pi / rng.uniform(6, 20)))
    return wave


FAULTS: dict[str, Fault] = {
    "Offset": lambda x, part, _: part + 1.5 * towards_median(x, part),
    "Noise": lambda x, part, rng: part + rng.normal(0, 4 * noise(x), len(part)),
    "Stiction": lambda x, part, rng: part + 4 * noise(x) * square_wave(len(part), rng),
    "Ramp": lambda x, part, _: part + 4 * spread(x) * np.linspace(0, 1, len(part)),
    "Gain": lambda x, part, _: 3 * part - 2 * np.nanmedian(x),
}


def is_told(astray: str, table: pl.DataFrame, column: str, rows: range) -> bool:
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        table.write_csv(file.name)
        findings = json.loads(run(astray, "scan", file.name, "--sequence", "--json", "-"))
    covered: set[int] = set()
    for event in findings["events"]:
        span = range(event["first_row"] - 1, event["last_row"])
        shared = range(max(span.start, rows.start), min(span.stop, rows.stop))
        leads = (event["fault_number"] or LEADING + 1) <= LEADING
        if leads and column in event["columns"] and 5 * len(shared) >= len(span):
            covered.update(shared)
    return 4 * len(covered) >= len(rows)


def trial(astray: str, table: pl.DataFrame, fault: Fault, rng: np.random.Generator) -> float:
    """NaN if no stretch is found in which a sensor moves and has all its readings."""
    sensors = [column for column in table.select(cs.numeric()) if is_analogue(column)]
    length = int(np.clip(len(table) // 50, 40, 300))
    for _ in range(100):
        sensor, first = sensors[rng.integers(len(sensors))], int(rng.integers(len(table) - length))
        x = sensor.cast(pl.Float64).to_numpy(writable=True)
        part = x[first : first + length]
        if not np.isnan(part).any() and len(set(part)) >= 8:
            part[:] = fault(x, part, rng)
            changed = table.with_columns(pl.Series(sensor.name, x, nan_to_null=True))
            return is_told(astray, changed, sensor.name, range(first, first + length))
    return np.nan


def measure(astray: str, path: Path, label: str, seed: int) -> Floats:
    table = pl.read_csv(path, infer_schema_length=None).head(MOST_ROWS).drop(label, strict=False)
    rng = np.random.default_rng(seed)
    told = [[trial(astray, table, fault, rng) for _ in range(TRIALS)] for fault in FAULTS.values()]
    return np.array(np.nanmean(told, axis=1, keepdims=True))


def main() -> None:
    parser = folder_parser(__doc__)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rows = (
        (path.name.split(".")[0], measure(arguments.astray, path, arguments.label, arguments.seed))
        for path in sorted(arguments.folder.glob("*.csv*"))
    )
    print_table(("Log", *FAULTS), rows, "{:.0%}".format)


if __name__ == "__main__":
    main()
