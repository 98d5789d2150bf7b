"""Scores astray on files of TSB-AD (Liu and Paparrizos 2024), and prints a Markdown table.

The folder holds the benchmark's CSV files, which may be compressed, and whose last column is 1 in a
fault. The measure is the benchmark's own: VUS-PR (Paparrizos and others 2022), the average
precision of the rows' scores, averaged over how lenient one is near a fault's edges. astray sees
no label and no training period.
"""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import polars as pl
from comparison import Floats, folder_parser
from numpy.typing import NDArray
from scipy.signal import argrelmax, correlate
from verdicts import verdicts

Mask = NDArray[np.bool_]

THRESHOLDS = 250
DEFAULT_BUFFER, PERIODS = 125, range(6, 304)


def widest_buffer(first_column: Floats) -> int:
    """The benchmark's choice: the lag of the highest peak in the autocorrelation, if plausible."""
    x = first_column[:20_000] - first_column[:20_000].mean()
    covariances = correlate(x, x)[len(x) + 2 : len(x) + 400]
    peaks = argrelmax(covariances)[0]
    period = int(peaks[covariances[peaks].argmax()]) + 3 if len(peaks) else 0
    return period if period in PERIODS else DEFAULT_BUFFER


def runs_of(mask: Mask) -> list[tuple[int, int]]:
    changes = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return list(zip(changes[::2], changes[1::2], strict=True))


def partial_credit(faulty: Mask, buffer: int) -> tuple[Floats, list[tuple[int, int]]]:
    """What each row counts for as a fault, and the faults once those that touch are joined."""
    credit, rows, reach = faulty.astype(float), np.arange(len(faulty)), buffer // 2
    spans: list[tuple[int, int]] = []
    for first, end in runs_of(faulty):
        near = rows[max(first - reach, 0) : end + reach]
        distance = np.maximum(first - near, near - (end - 1))
        credit[near] += np.where(distance > 0, np.sqrt(1 - distance.clip(0) / max(buffer, 1)), 0)
        start = spans.pop()[0] if spans and spans[-1][1] > first - reach else near[0]
        spans.append((start, end + reach))
    return credit.clip(max=1), spans


def vus_pr(faulty: Mask, scores: Floats, widest: int) -> float:
    order = np.argsort(-scores, kind="stable")
    limits = scores[order][np.linspace(0, len(scores) - 1, THRESHOLDS).astype(int)]
    flagged = np.searchsorted(-scores[order], -limits, side="right")
    areas = []
    for buffer in range(widest + 1):
        credit, spans = partial_credit(faulty, buffer)
        earned = credit[order].cumsum()[flagged - 1]
        possible = faulty.sum() + (earned - faulty[order].cumsum()[flagged - 1]) / 2
        noticed = np.mean([scores[first:end].max() >= limits for first, end in spans], axis=0)
        recall = (earned / possible).clip(max=1) * noticed
        areas.append(np.diff(recall, prepend=0) @ (earned / flagged))
    return float(np.mean(areas))


def measure(astray: str, path: Path) -> float:
    table = pl.read_csv(path, infer_schema_length=None)
    label = table.columns[-1]
    rows = verdicts(astray, "scan", path, "--sequence", "--ignore", label)
    widest = widest_buffer(table.to_series().cast(pl.Float64).to_numpy())
    return vus_pr(table[label].to_numpy() > 0, rows["score"].fill_null(0).to_numpy(), widest)


def main() -> None:
    arguments = folder_parser(__doc__).parse_args()
    by_source = defaultdict(list)
    for path in sorted(arguments.folder.glob("*.csv*")):
        if name := re.match(r"\d+_([A-Za-z0-9]+)", path.name):  # as in 003_MSL_id_2_...
            by_source[name[1]].append(measure(arguments.astray, path))
    by_source["**All**"] = [figure for figures in by_source.values() for figure in figures]
    print("| Source | Files | VUS-PR |\n|---|---|---|")
    for source, figures in by_source.items():
        print(f"| {source} | {len(figures)} | {np.mean(figures):.2f} |")


if __name__ == "__main__":
    main()
