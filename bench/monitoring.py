"""Runs `astray fit` and `score`, with their defaults, by two benchmarks' published protocols."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from verdicts import run, verdicts

TEP_ONSET = 160  # rows before the fault
TEP_FAULTS = [k for k in range(1, 22) if k not in (3, 9, 15)]  # those three leave no trace
SKAB_BASELINE = 400  # rows of each run


def plain_mahalanobis(folder: Path) -> float:
    """The share detected, with the limit that 1% of the normal test run passes."""
    normal = pl.read_csv(folder / "d00.csv").to_numpy()
    precision = np.linalg.pinv(np.corrcoef(normal.T), hermitian=True)
    distances = {}
    for k in [0, *TEP_FAULTS]:
        z = (pl.read_csv(folder / f"d{k:02}_te.csv").to_numpy() - normal.mean(0)) / normal.std(0)
        distances[k] = (z @ precision * z).sum(1)
    limit = np.quantile(distances[0], 0.99)
    return float(np.mean([distances[k][TEP_ONSET:] > limit for k in TEP_FAULTS]))


def tennessee_eastman(astray: str, folder: Path, scratch: Path) -> str:
    model = scratch / "model.json"
    run(astray, "fit", folder / "d00.csv", "--sequence", "-o", model)
    flagged = {
        k: verdicts(astray, "score", model, folder / f"d{k:02}_te.csv")["outlier"].to_numpy()
        for k in [0, *TEP_FAULTS]
    }
    detected = {k: flagged[k][TEP_ONSET:].mean() for k in TEP_FAULTS}
    hardest = sorted(detected, key=detected.__getitem__)[:3]
    return (
        f"Tennessee Eastman: {np.mean(list(detected.values())):.1%} of faulty rows detected, "
        f"{flagged[0].mean():.1%} false alarms; the hardest faults are "
        + ", ".join(f"{k} ({detected[k]:.0%})" for k in hardest)
        + f". Plain Mahalanobis distance detects {plain_mahalanobis(folder):.1%}, at 1%"
    )


def skab(astray: str, folder: Path, scratch: Path) -> str:
    model, baseline, rest = (scratch / name for name in ("model.json", "before.csv", "after.csv"))
    labels, alarms = [], []
    for path in sorted(folder.glob("*/[0-9]*.csv")):
        table = pl.read_csv(path, separator=";", infer_schema=False)
        sensors = table.drop("anomaly", "changepoint")
        sensors[:SKAB_BASELINE].write_csv(baseline)
        sensors[SKAB_BASELINE:].write_csv(rest)
        run(astray, "fit", baseline, "-o", model)
        labels.append(table["anomaly"][SKAB_BASELINE:].cast(pl.Float64).to_numpy() == 1)
        alarms.append(verdicts(astray, "score", model, rest)["outlier"].to_numpy() == 1)
    odd, flagged = np.concatenate(labels), np.concatenate(alarms)
    f1 = 2 * (odd & flagged).sum() / (odd.sum() + flagged.sum())
    return f"SKAB: F1 {f1:.3f}, {flagged[~odd].mean():.1%} false alarms, on {len(labels)} runs"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("astray", help="the command to measure")
    parser.add_argument("--tep", type=Path, help="has d00.csv, and d00_te.csv to d21_te.csv")
    parser.add_argument("--skab", type=Path, help="SKAB's data folder")
    arguments = parser.parse_args()
    if not (arguments.tep or arguments.skab):
        parser.error("name at least one of --tep and --skab")
    with tempfile.TemporaryDirectory() as scratch:
        for folder, benchmark in ((arguments.tep, tennessee_eastman), (arguments.skab, skab)):
            if folder:
                print(benchmark(arguments.astray, folder, Path(scratch)))


if __name__ == "__main__":
    main()
