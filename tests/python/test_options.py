import datetime as dt
import inspect

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from machine import DRIFT, FAULTY, SPIKE

import astray


@pytest.mark.parametrize(
    ("given", "spelled"),
    [
        ({"ignore": ["speed", "tor*"]}, ["speed", "tor*"]),
        ({"columns": pd.Index(["temp", "flow"])}, ["temp", "flow"]),
        ({"where": ["shift==early", "temp>0"]}, ["shift==early", "temp>0"]),
        ({"missing": [-999, "a,b"]}, ["-999", r"a\,b"]),
        ({"event_gap": dt.timedelta(minutes=5)}, ["300s"]),
        ({"event_gap": np.timedelta64(2, "m")}, ["120s"]),
        ({"from_": dt.datetime(2026, 7, 1, 1)}, ["2026-07-01 01:00:00"]),
        ({"to": dt.date(2026, 7, 1)}, ["2026-07-01"]),
        ({"to": np.int64(2500)}, ["2500"]),
        ({"baseline": (None, np.datetime64("2026-07-01T04"))}, ["..2026-07-01 04:00:00"]),
        ({"alpha": np.float64(1e-5)}, ["1e-05"]),
        ({"missing": np.float32(44.4)}, ["44.4"]),
        ({"baseline": [1, 1e3]}, ["1..1000"]),
        ({"sequence": True}, ["true"]),
        ({"modes": False}, ["off"]),
        ({"alpha": None, "ignore": [], "memory": 1 << 26, "threads": 1}, []),
    ],
)
def test_python_values_reach_the_library(log, given, spelled):
    assert [option["value"] for option in astray.scan(log, **given).to_dict()["options"]] == spelled


MASKS = {
    "series": lambda mask: mask,
    "in another order": lambda mask: mask[::-1],
    "with missing flags": lambda mask: mask.astype("boolean").where(mask),
    "array": np.array,
    "masked array": lambda mask: np.ma.array(np.ones(len(mask), bool), mask=~mask),
    "list": list,
    "polars": lambda mask: pl.Series([flag or None for flag in mask]),
    "pyarrow": pa.array,
    "among conditions": lambda mask: [mask | (mask.index < 9), "temp>0", mask | (mask.index >= 9)],
}


@pytest.mark.parametrize("kind", MASKS)
def test_where_takes_a_mask(log, kind):
    found = astray.scan(log, where=MASKS[kind](log["shift"] == "early"), from_=3)
    assert found.rows.equals(astray.scan(log, where="shift==early", from_=3).rows)


def test_options_take_effect(log):
    late = astray.scan(log, from_=log["time"][SPIKE + 1])
    assert list(late.outliers.index) == DRIFT
    joined = astray.scan(log, event_gap=dt.timedelta(hours=5))
    assert joined.events["rows"].sum() == len(FAULTY)


@pytest.mark.parametrize(
    ("given", "error", "words"),
    [
        ({"metod": "classic"}, TypeError, "no option 'metod'; did you mean 'method'"),
        ({"from": 5}, TypeError, "did you mean 'from_'"),
        ({"json": "out.json"}, TypeError, "no option 'json'"),
        ({"verdicts_only": True}, TypeError, r"it is for score\(\)"),
        ({"sequence": "no"}, TypeError, "true or false"),
        ({"alpha": [0.1]}, TypeError, "`alpha` cannot be"),
        ({"threads": True}, TypeError, "`threads` cannot be"),
        ({"drop_correlated": 2}, astray.OptionError, "`drop_correlated`: expected a correlation"),
        ({"where": [True, False]}, astray.OptionError, "length is 2, but table has 3000 rows"),
        ({"where": np.zeros(3000, bool)}, astray.InputError, "none of its 3000 rows"),
        ({"where": pd.Series([True], ["a"])}, astray.OptionError, "index does not match"),
        ({"target": np.ones(3000, bool)}, TypeError, "`target` cannot be"),
        ({"sequence": True, "unordered": True}, astray.OptionError, "contradict"),
        ({"columns": []}, astray.OptionError, "empty"),
        ({"ignore": "tmep"}, astray.OptionError, "no column is named 'tmep'"),
        ({"where": "temp>1\0"}, ValueError, "null"),
    ],
)
def test_wrong_options(log, given, error, words):
    with pytest.raises(error, match=words):
        astray.scan(log, **given)


def test_help_and_completion_list_the_librarys_options():
    assert {"from_", "event_gap", "progress"} <= set(inspect.signature(astray.scan).parameters)
    assert "robust|classic" in astray.fit.__doc__
    assert "method" not in inspect.signature(astray.columns).parameters
