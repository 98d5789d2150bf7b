"""Scores astray, MinCovDet and IsolationForest on labelled tables, and prints a Markdown table.

Each CSV file in the folder has numeric columns and a label that is 1 for an anomaly. Every method
runs with its defaults, and never sees the label. The rows are shuffled, since some public tables
are sorted by it.
"""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import polars as pl
from comparison import Floats, folder_parser, print_table
from numpy.typing import NDArray
from scipy.stats import chi2
from sklearn.covariance import MinCovDet
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score
from verdicts import verdicts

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
    table = pl.read_csv(path, infer_schema_length=None).sample(fraction=1, shuffle=True, seed=1)
    odd, x = table[label].to_numpy() == 1, table.drop(label).to_numpy().astype(np.float64)
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        table.drop(label).write_csv(file.name)
        rows = verdicts(astray, "scan", file.name)
    ours = rows["score"].to_numpy(), rows["outlier"].to_numpy() == 1
    return np.array(
        [
            [roc_auc_score(odd, scores), flagged[~odd].mean(), flagged[odd].mean()]
            for scores, flagged in (ours, min_cov_det(x), isolation_forest(x))
        ]
    )


def cell(auroc: float, false: float, found: float) -> str:
    return f"{auroc:.3f}, {false:.1%}, {found:.0%}"


def main() -> None:
    arguments = folder_parser(__doc__).parse_args()
    paths = sorted(arguments.folder.glob("*.csv"), key=lambda path: path.name.lower())
    rows = ((path.stem, measure(arguments.astray, path, arguments.label)) for path in paths)
    print_table(("Table", *METHODS), rows, cell)


if __name__ == "__main__":
    main()
