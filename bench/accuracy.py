"""Scores astray, MinCovDet and IsolationForest on labelled tables, and prints a Markdown table.

Each CSV file in the folder has numeric columns and a label that is 1 for an anomaly. Every method
runs with its defaults, and never sees the label.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.stats import chi2
from sklearn.covariance import MinCovDet
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score
from verdicts import verdicts

Floats = NDArray[np.float64]
Judgement = tuple[Floats, NDArray[np.bool_]]  # scores, and which rows are flagged

METHODS = ("astray", "MinCovDet", "IsolationForest")


def min_cov_det(x: Floats) -> Judgement:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of singular covariances, on most real tables
        d2 = MinCovDet(random_state=0).fit(x).dist_
    return d2, d2 > chi2.ppf(0.975, x.shape[1])


def isolation_forest(x: Floats) -> Judgement:
    scores = -IsolationForest(random_state=0).fit(x).decision_function(x)
    return scores, scores > 0


def measure(astray: str, path: Path, label: str) -> Floats:
    """For each method: AUROC, and the shares of normal rows and of anomalies that it flags."""
    table = pl.read_csv(path, infer_schema_length=None)
    odd, x = table[label].to_numpy() == 1, table.drop(label).to_numpy().astype(np.float64)
    rows = verdicts(astray, "scan", path, "--ignore", label)
    ours = rows["score"].to_numpy(), rows["outlier"].to_numpy() == 1
    return np.array(
        [
            [roc_auc_score(odd, scores), flagged[~odd].mean(), flagged[odd].mean()]
            for scores, flagged in (ours, min_cov_det(x), isolation_forest(x))
        ]
    )


def line(name: str, figures: Floats) -> str:
    cells = [f"{auroc:.3f}, {false:.1%}, {found:.0%}" for auroc, false, found in figures]
    return f"| {name} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("astray", help="the command to measure")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--label", default="label", help="the name of the label column")
    arguments = parser.parse_args()

    print(f"| Table | {' | '.join(METHODS)} |\n|---|{'---|' * len(METHODS)}")
    everything = []
    for path in sorted(arguments.folder.glob("*.csv"), key=lambda path: path.name.lower()):
        everything.append(measure(arguments.astray, path, arguments.label))
        print(line(path.stem, everything[-1]), flush=True)
    print(line("**Mean**", np.mean(everything, axis=0)))


if __name__ == "__main__":
    main()
