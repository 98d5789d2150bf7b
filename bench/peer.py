"""What an engineer would write in place of astray: Mahalanobis distances in polars and numpy.

It prints how many rows pass the limit. It has no robust fit, column screen, causes or rules.
"""

import sys
from statistics import NormalDist

import numpy as np
import polars as pl

ALPHA = 0.001
BLOCK_ROWS = 20_000


def chi_square_limit(degrees: int) -> float:
    """Wilson and Hilferty's approximation."""
    variance = 2 / (9 * degrees)
    return float(degrees * (1 - variance + NormalDist().inv_cdf(1 - ALPHA) * variance**0.5) ** 3)


def count_outliers(path: str) -> int:
    table = pl.scan_csv(path).select(pl.selectors.numeric()).collect()
    table = table.with_columns(pl.all().fill_null(strategy="mean"))
    mean = table.mean().to_numpy()

    # Block by block, so that the table is not copied whole.
    scatter = np.zeros((table.width, table.width))
    for block in table.iter_slices(BLOCK_ROWS):
        centred = block.to_numpy() - mean
        scatter += centred.T @ centred
    variances, directions = np.linalg.eigh(scatter / (table.height - 1))
    kept = variances > 1e-12 * variances.max()
    whitening = directions[:, kept] / np.sqrt(variances[kept])

    limit, count = chi_square_limit(int(kept.sum())), 0
    for block in table.iter_slices(BLOCK_ROWS):
        z = (block.to_numpy() - mean) @ whitening
        count += int((np.einsum("ij,ij->i", z, z) > limit).sum())
    return count


if __name__ == "__main__":
    print(count_outliers(sys.argv[1]))
