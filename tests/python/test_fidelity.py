"""Tables come in, and go back out, with nothing dropped and nothing altered."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from machine import SPIKE

import astray
from astray.sklearn import OutlierDetector


def test_a_cleaned_file_keeps_its_text_and_its_times(log, tmp_path):
    log["supply"] = np.resize(["+24V DC", "=A1", "'-x", 'a "b";-c'], len(log))
    log.to_csv(tmp_path / "log.csv", index=False, date_format="%d.%m.%Y %H:%M:%S")
    cleaned = astray.scan(tmp_path / "log.csv", date_order="dmy").cleaned()
    assert cleaned["supply"].tolist() == log["supply"].tolist()
    assert cleaned["time"].tolist() == log["time"].tolist()


def test_repeated_labels_sparse_columns_and_records_are_cleaned(log):
    twins = log.set_index("time").rename(columns={"speed": "temp"})
    place = log.columns.get_loc("temp") - 1
    assert astray.scan(twins).cleaned().iloc[SPIKE].isna().tolist() == [
        k == place for k in range(twins.shape[1])
    ]
    sparse = astray.scan(log.astype({"temp": pd.SparseDtype(float)})).cleaned()["temp"]
    assert isinstance(sparse.dtype, pd.SparseDtype)
    assert np.isnan(sparse[SPIKE])
    records = np.asarray(log.select_dtypes("number").to_records(index=False))
    cleaned = astray.scan(records).cleaned()
    assert cleaned.dtype.names == records.dtype.names
    assert np.isnan(cleaned["temp"][SPIKE])


def test_lots_of_18_digits_stay_apart(log):
    log["lot"] = 202603020000000000 + log.index // 30
    names = astray.scan(log, batch="lot").batches["batch"]
    assert names.tolist() == log["lot"].astype(str).unique().tolist()


@pytest.mark.parametrize("writer", ["arrow", "polars"])
def test_a_folders_keys_are_no_sensors(log, tmp_path, writer):
    keyed = log.assign(day=log.index // 250 + 1, line=3)
    if writer == "arrow":
        pq.write_to_dataset(pa.table(keyed), tmp_path / "log", partition_cols=["line", "day"])
    else:
        pl.from_pandas(keyed).write_parquet(tmp_path / "log", partition_by=["line", "day"])
    result = astray.scan(tmp_path / "log")
    assert result.columns["role"]["line"] == "category"
    assert result.rows["score"].tolist() == astray.scan(log).rows["score"].tolist()


def test_a_sensor_in_later_files_is_kept(log, tmp_path):
    log[:1000].drop(columns="flow").to_parquet(tmp_path / "1.parquet")
    log[1000:].to_parquet(tmp_path / "2.parquet")
    assert astray.scan(tmp_path).columns["missing"]["flow"] == 1000


def test_parquet_is_known_by_its_content_with_structs_and_periods(log, tmp_path):
    log["time"] = pd.period_range("2026-01-01", periods=len(log), freq="h")
    log["pump"] = [{"temp": temp} for temp in log.pop("temp")]
    log.to_parquet(tmp_path / "part-0000")
    spike = astray.scan(tmp_path / "part-0000").rows.iloc[SPIKE]
    assert (spike["cause"], spike["time"]) == ("pump.temp", log["time"][SPIKE].to_timestamp())


def test_summer_time_goes_on(log):
    log["time"] = pd.date_range("2040-07-01", periods=len(log), freq="min", tz="Europe/Berlin")
    result = astray.scan(log)
    assert result.to_dict()["input"]["start"] == "2040-07-01 00:00:00"
    assert result.rows["time"].tolist() == log["time"].dt.tz_localize(None).tolist()


def test_the_detector_takes_codes_for_outliers():
    cells = np.random.default_rng(1).normal(size=(500, 3))
    odd = np.c_[[999, -9999, 1e30, 1e300], np.zeros((4, 2))]
    assert OutlierDetector().fit(cells).predict(odd).tolist() == [-1] * 4
    assert OutlierDetector().fit_predict(np.r_[cells, odd])[-4:].tolist() == [-1] * 4


def test_a_figure_stays_open(log, monkeypatch):
    monkeypatch.setattr(plt, "get_backend", lambda: "inline")
    figure = astray.scan(log).plot()
    assert plt.gcf() is figure
    plt.close(figure)
