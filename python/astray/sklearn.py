"""astray as a scikit-learn outlier detector."""

from typing import Literal, Self

import numpy as np
import numpy.typing as npt
import pandas as pd
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from ._library import OptionError
from ._model import fit

__all__ = ["OutlierDetector"]

Floats = npt.NDArray[np.float64]


def _in_own_order(cells: Floats) -> Floats:
    """A shuffle that follows from the rows' contents, since the library samples by row number."""
    hashes = pd.util.hash_pandas_object(pd.DataFrame(cells, copy=False), index=False)
    return cells[np.argsort(hashes.to_numpy())]


class OutlierDetector(OutlierMixin, BaseEstimator):  # type: ignore[misc]
    """Flags the rows of a numeric matrix that do not belong. Cells may be NaN, and
    any number, even -9999, is a reading.

    Each row is judged by itself, as scikit-learn expects, and the order of the rows never matters.
    For times, categories, the evidence of neighbouring rows and the suspect columns, use
    `astray.fit`, which also explains `alpha`, `method`, `modes` and `threads`.

    scikit-learn expects a detector to flag some of any training set, so the model's limit is
    lowered, if need be, until it flags the share `min_contamination`. With 0, it stays as it is.

    After `fit`, `model_` is the `astray.Model`, and `offset_` is minus the limit.
    """

    def __init__(
        self,
        *,
        alpha: float | None = None,
        min_contamination: float = 0.001,
        method: Literal["robust", "classic"] = "robust",
        modes: Literal["auto", "off"] = "auto",
        threads: int | None = None,
    ) -> None:
        self.alpha = alpha
        self.min_contamination = min_contamination
        self.method = method
        self.modes = modes
        self.threads = threads

    def fit(self, X: npt.ArrayLike, y: object = None) -> Self:
        """Learns normal operation from `X`, which may hold outliers."""
        if not 0 <= self.min_contamination <= 0.5:
            raise OptionError("`min_contamination` must be a share from 0 to 0.5")
        cells = self._validated(X, ensure_min_samples=2)
        self.model_ = fit(
            _in_own_order(cells),
            unordered=True,
            no_codes=True,
            alpha=self.alpha,
            method=self.method,
            modes=self.modes,
            threads=self.threads,
        )
        self.offset_ = -self.model_.limit
        if self.min_contamination:
            lowest = np.quantile(self._scores(cells), self.min_contamination)
            self.offset_ = max(self.offset_, float(lowest))
        return self

    def score_samples(self, X: npt.ArrayLike) -> Floats:
        """Minus each row's score, so that lower is more outlying.

        A row that only the column screen flags is put just past the limit, and a row with no
        readings scores 0.
        """
        check_is_fitted(self)
        return self._scores(self._validated(X, reset=False))

    def decision_function(self, X: npt.ArrayLike) -> Floats:
        """Negative for outliers."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: npt.ArrayLike) -> npt.NDArray[np.int_]:
        """-1 for each outlier, and 1 for each other row."""
        return np.where(self.decision_function(X) < 0, -1, 1)

    def _scores(self, cells: Floats) -> Floats:
        result = self.model_.score(cells, unordered=True, verdicts_only=True, threads=self.threads)
        rows = result.rows
        scores, limit = rows["score"].fillna(0), self.model_.limit
        past_limit = scores.clip(lower=np.nextafter(limit, np.inf))
        return -past_limit.where(rows["outlier"], scores.clip(upper=limit)).to_numpy(np.float64)

    def _validated(self, X: npt.ArrayLike, **checks: object) -> Floats:
        kinds = [np.float64, np.float32]
        cells: Floats = validate_data(self, X, dtype=kinds, ensure_all_finite="allow-nan", **checks)
        return cells

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
