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
    expected = detector.model_.score(later).rows["outlier"]
    assert (detector.predict(later) < 0).tolist() == expected.tolist()


def wandering(rows, seed):
    """Rows that move so smoothly that the library would take them to be in time order."""
    rng = np.random.default_rng(seed)
    load = np.sin(np.arange(rows) / 40)
    return 50 + 5 * load[:, None] + 0.3 * rng.normal(size=(rows, 6))


def test_a_verdict_depends_on_no_other_row():
    detector = OutlierDetector(min_contamination=0).fit(wandering(4000, 1))
    later = wandering(600, 2)
    later[100:400, 2] += 0.8
    later[450:500, 3] = later[450, 3]
    later[550:560, 4] = 9999
    together = detector.score_samples(later)
    order = np.random.default_rng(3).permutation(len(later))
    assert detector.score_samples(later[order]) == pytest.approx(together[order], rel=1e-5)
    singly = [detector.score_samples(row[None])[0] for row in later[::7]]
    assert singly == pytest.approx(together[::7], rel=1e-5)


def test_the_order_of_the_training_rows_changes_nothing():
    rows = wandering(4000, 1)
    orders = [np.argsort(rows[:, 0]), np.random.default_rng(3).permutation(len(rows))]
    expected = OutlierDetector().fit(rows).model_.to_json()
    for order in orders:
        assert OutlierDetector().fit(rows[order]).model_.to_json() == expected


def test_a_model_of_rows_in_order_cannot_judge_them_unordered():
    rows = wandering(4000, 1)
    with pytest.raises(astray.OptionError, match="fit one with `unordered`"):
        astray.fit(rows).score(rows, unordered=True)


def test_the_least_share():
    assert (OutlierDetector(min_contamination=0.1).fit_predict(make_matrix()) < 0).sum() == 300
