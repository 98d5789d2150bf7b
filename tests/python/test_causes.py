"""Drivers, comparisons and the cleaned table."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import astray


@pytest.fixture
def pump():
    rng = np.random.default_rng(1)
    speed, noise, temp = rng.normal([100, 0, 60], [10, 0.05, 1], (3000, 3)).T
    return pd.DataFrame({"speed": speed, "current": speed / 5 + noise, "temp": temp})


def test_a_driver_is_found_at_its_delay(pump):
    drivers = astray.scan(pump.assign(y=pump.temp.shift(7)), target="y", sequence=True).drivers
    assert drivers.loc[0, ["column", "lag_rows"]].tolist() == ["temp", 7]


def test_two_tables_or_two_groups_are_compared(pump):
    later = pump.assign(temp=pump.temp + 2)
    assert astray.compare(pump, pl.from_pandas(later)).differences["column"].tolist() == ["temp"]
    fleet = pd.concat([pump.assign(unit="A"), later.assign(unit="B")], ignore_index=True)
    assert "B: temp is 2 higher" in repr(astray.compare(fleet, by="unit"))


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas, np.array])
def test_a_table_comes_back_clean_in_its_own_kind(pump, convert):
    pump.loc[7, "temp"] = 160
    table = convert(pump)
    result = astray.scan(table)
    assert type(result.cleaned()) is type(table)
    blanked, filled = np.array(result.cleaned()), np.array(result.cleaned(fill=True))
    assert np.argwhere(blanked != pump.to_numpy()).tolist() == [[7, 2]]
    assert np.isnan(blanked[7, 2])
    assert filled[7, 2] == pytest.approx(60, abs=1)
    assert np.array(table)[7, 2] == 160


def test_text_stays_text_from_a_frame_and_from_a_file(pump, tmp_path):
    pump["note"] = [f"part {row}" for row in pump.index]
    pump["temp"] = (100 * pump.temp).astype(int).mask(pump.index == 7, -9999)
    pump.to_csv(tmp_path / "pump.csv", index=False)
    for table in (pump, tmp_path / "pump.csv"):
        cleaned = astray.scan(table).cleaned()
        assert cleaned.note.tolist() == pump.note.tolist()
        assert cleaned.index[cleaned.temp.isna()].tolist() == [7]
