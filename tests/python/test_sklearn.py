import numpy as np
import pytest
from machine import FAULTY, SENSORS, make_matrix
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import astray
from astray.sklearn import OutlierDetector


@pytest.mark.filterwarnings("ignore:the baseline has only:astray.AstrayWarning")
def test_scikit_learns_own_checks():
    check_estimator(OutlierDetector(), on_skip=None)


def test_in_a_pipeline_with_missing_cells(log):
    table = log[SENSORS].mask(np.random.default_rng(1).random((len(log), 5)) < [0, 0, 0, 0, 0.1])
    table.iloc[0] = np.nan
    flagged = np.flatnonzero(
        make_pipeline(StandardScaler(), OutlierDetector()).fit_predict(table) < 0
    )
    assert set(FAULTY) <= set(flagged)
    assert len(flagged) < len(FAULTY) + 10


def test_with_no_least_share_it_gives_the_models_verdicts():
    normal, later = make_matrix(seed=2, faults=False), make_matrix()
    detector = OutlierDetector(min_contamination=0).fit(normal)
    expected = astray.fit(normal).score(later).rows["outlier"]
    assert (detector.predict(later) < 0).tolist() == expected.tolist()


def test_the_least_share():
    assert (OutlierDetector(min_contamination=0.1).fit_predict(make_matrix()) < 0).sum() == 300
