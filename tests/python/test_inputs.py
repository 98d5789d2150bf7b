import datetime as dt
import decimal
import gc
import tracemalloc

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from machine import FAULTY, SENSORS, SPIKE, make_log, make_matrix
from pandas.testing import assert_frame_equal

import astray


def scores(data, **options):
    return astray.scan(data, **options).rows["score"].tolist()


def over_rows(frame):
    """The same frame, with its readings in a C-ordered matrix."""
    matrix = np.ascontiguousarray(frame[SENSORS])
    spread = pd.DataFrame(matrix, columns=SENSORS, index=frame.index, copy=False)
    for place, name in enumerate(frame.columns):
        if name not in SENSORS:
            spread.insert(place, name, frame[name])
    return spread


layouts = pytest.mark.parametrize("layout", [pd.DataFrame.copy, over_rows])

SPELLINGS = {
    "time index": lambda log: log.set_index("time"),
    "unnamed time index": lambda log: log.set_index("time").rename_axis(None),
    "two-level index": lambda log: log.set_index(["time", "shift"]),
    "periods": lambda log: log.set_index("time").to_period("s"),
    "times as text": lambda log: log.astype({"time": str}),
    "nanoseconds": lambda log: log.astype({"time": "datetime64[ns]"}),
    "time zone": lambda log: log.assign(time=log["time"].dt.tz_localize("Asia/Tokyo")),
    "categorical": lambda log: log.astype({"shift": "category"}),
    "objects": lambda log: log.astype(object),
    "nullable": lambda log: log.convert_dtypes(),
    "arrow-backed": lambda log: log.convert_dtypes(dtype_backend="pyarrow"),
    "sparse": lambda log: log.astype({"temp": pd.SparseDtype(float)}),
    "decimals": lambda log: log.assign(temp=[decimal.Decimal(str(x)) for x in log["temp"]]),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("step", [1, 2], ids=["packed", "strided"])
def test_a_frame_gives_what_its_csv_gives(log, tmp_path, spelling, step):
    log[::step].to_csv(tmp_path / "log.csv", index=False)
    expected = astray.scan(tmp_path / "log.csv").rows
    found = astray.scan(SPELLINGS[spelling](log)[::step]).rows
    assert_frame_equal(found.reset_index(drop=True), expected)


@pytest.mark.parametrize(
    "kind", ["f4", ">f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2"]
)
@pytest.mark.parametrize("order", "CF")
def test_matrices_of_every_type(kind, order):
    matrix = (make_matrix() * 0.75).astype(kind, order=order)
    assert scores(matrix) == scores(matrix.astype(str).astype(float))


@pytest.mark.parametrize("convert", [pd.DataFrame.copy, over_rows, pl.from_pandas])
def test_float32_cells_are_the_decimals_that_they_stand_for(log, convert):
    log["sp"] = np.where(log.index < 2990, 1.2, 1.3)
    log.loc[5:9, "power"] = 44.4
    narrow = convert(log.astype(dict.fromkeys([*SENSORS, "sp"], "f4")))
    options = {"where": "sp==1.2", "missing": [44.4]}
    found, expected = astray.scan(narrow, **options), astray.scan(log, **options)
    assert len(found.rows) == 2990
    assert found.columns.loc["power", "missing"] >= 5
    assert_frame_equal(found.rows, expected.rows)
    model = astray.fit(log[:2990])
    assert_frame_equal(*(model.score(each, verdicts_only=True).rows for each in (narrow, log)))


def test_every_half_float_is_its_shortest_decimal():
    halves = np.arange(1, 0x6400, 7, dtype="u2").view("f2")
    found = astray.columns(np.tile(halves, (3, 1))).columns["max"]
    assert found.tolist() == halves.astype(str).astype(float).tolist()


def test_odd_views_of_a_matrix():
    matrix = make_matrix()
    for view in (matrix[::-1], matrix[::2, ::2], matrix[:, 0], np.matrix.view(matrix)):
        assert scores(view) == scores(view.copy())
    assert scores(matrix.tolist()) == scores(matrix)


def test_a_column_that_is_one_number_repeated():
    frame = pd.DataFrame({"a": make_matrix()[:, 0], "b": np.broadcast_to(7.0, 3000)}, copy=False)
    assert astray.columns(frame).columns.loc["b", ["role", "max"]].tolist() == ["constant", 7]


def test_masked_and_structured_arrays(log):
    masked = np.ma.masked_greater(make_matrix(), 100)
    assert astray.scan(masked).columns["missing"].tolist() == [1, 0, 0, 0, 0]
    assert scores(log.to_records(index=False)) == scores(log)


@layouts
def test_every_kind_of_missing_cell(log, layout):
    hole = np.arange(len(log)) % 100 == 5
    log["count"] = pd.Series(np.arange(len(log)) % 7, dtype="Int16").mask(hole)
    log["open"] = pd.Series(log["temp"] > 50, dtype="boolean").mask(hole)
    log["shift"] = log["shift"].astype("category").mask(hole)
    log["note"] = pd.Series([None if empty else "ok" for empty in hole], dtype=object)
    log["level"] = log["flow"].astype(object).mask(hole, "I/O Timeout")
    log["wait"] = pd.to_timedelta(log["power"], unit="s").mask(hole)
    missing = astray.columns(layout(log)).columns["missing"]
    assert set(missing[["count", "open", "shift", "note", "level", "wait"]]) == {hole.sum()}


def test_the_layout_changes_no_role(log):
    rng = np.random.default_rng(3)
    log["cavity"] = pd.Categorical(rng.integers(1, 5, len(log)))
    log["tool"] = rng.choice(["1", "2", "3"], len(log))
    log["grade"] = pd.Series(rng.integers(1, 20, len(log)), dtype=object)
    log["lowest"] = np.where(log.index == 3, np.iinfo("i4").min, 0).astype("i4")
    log["open"] = log["temp"] > 50
    log["day"] = log["time"].dt.date
    expected = astray.columns(log).columns
    for frame in (over_rows(log), log.loc[log.index.repeat(2)][::2]):
        assert_frame_equal(astray.columns(frame).columns, expected)


@layouts
def test_bins_and_other_objects_are_categories(log, layout):
    log["bin"] = pd.cut(log["power"], 3)
    log["mixed"] = [("a", 1.5, dt.date(2026, 1, 1))[row % 3] for row in range(len(log))]
    assert astray.columns(layout(log)).columns.loc["bin", "role"] == "category"


@layouts
@pytest.mark.parametrize(
    "labels", [[10, 11, 12, 13, 14], [("oil", name) for name in SENSORS], [0.5, "a,b", "", None, 4]]
)
def test_labels_that_are_not_text_come_back_as_they_were(log, layout, labels):
    frame = layout(log[SENSORS]).set_axis(pd.Index(labels), axis=1)
    result = astray.scan(frame, ignore=[frame.columns[4]])
    assert result.outliers.loc[SPIKE, "cause"] == labels[0]
    assert result.events["columns"].tolist() == [[labels[0]], [labels[1]]]
    assert result.columns["role"].tolist() == ["sensor"] * 4 + ["ignored"]


def test_repeated_labels(log):
    result = astray.scan(log[SENSORS].set_axis(["a", "a", "b", "c", "d"], axis=1))
    assert result.outliers["cause"].unique().tolist() == ["a", "a_2"]


@layouts
def test_the_way_back_to_the_callers_rows(log, layout):
    frame = layout(log.set_axis([f"part {n}" for n in range(len(log))]))
    outliers = astray.scan(frame, from_=500).outliers
    assert outliers["row"].tolist() == [row + 1 for row in FAULTY]
    assert_frame_equal(frame.loc[outliers.index], frame.iloc[FAULTY])


def test_a_numeric_index_is_no_sensor_but_may_be_the_time(log):
    frame = log[SENSORS].set_axis(pd.Index(np.arange(len(log)) * 5, name="cycle"))
    assert list(astray.scan(frame).columns.index) == SENSORS
    assert astray.scan(frame, time="cycle").outliers["time"].iloc[0] == SPIKE * 5


def test_a_long_table_has_rows_of_its_own(log):
    long = log.melt("time", SENSORS, "tag").rename(lambda n: f"r{n}")
    assert list(astray.scan(long).outliers.index) == FAULTY


def test_zoned_times_are_those_on_the_wall(log):
    zoned = log.assign(time=log["time"].dt.tz_localize("Europe/Berlin"))
    start = zoned["time"][1000].tz_convert("UTC")
    for table in (zoned, over_rows(zoned), pl.from_pandas(zoned), pa.table(zoned)):
        assert astray.scan(table, from_=start).rows["time"].tolist() == log["time"][1000:].tolist()


def test_zoned_times_beside_any_category(log, tmp_path):
    zoned = pl.from_pandas(log).with_columns(pl.col("time").dt.replace_time_zone("Europe/Berlin"))
    coded = zoned.cast({"shift": pl.Categorical})
    coded.write_parquet(tmp_path / "log.parquet")
    database = duckdb.connect(config={"threads": 1}).execute("set TimeZone = 'Europe/Berlin'")
    query = database.sql("select * replace (shift::enum('early', 'late') as shift) from zoned")
    expected = astray.scan(log).rows
    for table in (coded, zoned.cast({"shift": pl.Enum(["late", "early"])}), query):
        assert_frame_equal(astray.scan(table).rows, expected)
    assert_frame_equal(astray.scan(tmp_path / "log.parquet").rows, expected)


def test_the_zone_is_that_of_the_time_column(log):
    zoned = log.assign(time=log["time"].dt.tz_localize("America/St_Johns"))
    zoned.insert(0, "stored", zoned["time"].dt.tz_convert("UTC"))
    rows = astray.scan(zoned, time="time", from_=zoned["stored"][1000]).rows
    assert rows["time"].tolist() == log["time"][1000:].tolist()


@pytest.mark.parametrize("convert", [pd.DataFrame.copy, pl.from_pandas])
@pytest.mark.parametrize("order", [["time", "tag"], ["tag", "time"], ["value"]])
def test_a_long_table_keeps_autumns_repeated_hour(log, order, convert):
    log["time"] = pd.date_range("2026-10-25", periods=len(log), freq="10s", tz="Europe/Berlin")
    long = log.melt("time", SENSORS, "tag").sort_values(order)
    result = astray.scan(convert(long))
    assert result.rows["time"].tolist() == log["time"].dt.tz_localize(None).tolist()
    assert not result.columns["missing"].any()
    assert result.outliers.loc[SPIKE, "cause"] == "temp"


def test_intervals_are_seconds(log):
    log["wait"] = (log.pop("temp") * 1000).round().astype(int)
    query = duckdb.from_df(log).select("* replace (to_milliseconds(wait) as wait)")
    assert scores(query) == scores(log.eval("wait = wait / 1000"))


def test_run_end_encoded_columns(log):
    log["time"] = log["time"].dt.tz_localize("Asia/Tokyo")
    log["tool"] = (log.index // 500).astype(str)
    plain = pa.table(log.mask(log == 160))
    encoded = pa.table([*map(pc.run_end_encode, plain.columns)], names=plain.column_names)
    found, expected = astray.scan(encoded.slice(3)), astray.scan(plain.slice(3))
    assert_frame_equal(found.rows, expected.rows)
    assert_frame_equal(found.columns, expected.columns)


def test_a_null_record_is_a_row_of_missing_cells(log):
    cells = [pa.array(log[name]) for name in SENSORS]
    records = pa.StructArray.from_arrays(cells, SENSORS, mask=pa.array(log.index == SPIKE))
    for column in (records, pa.chunked_array([records]), pl.Series(records)):
        assert astray.columns(column).columns["missing"].tolist() == [1] * len(SENSORS)


def test_one_column(log):
    for column in (log["temp"], pl.Series(log["temp"]), pa.chunked_array([log["temp"]])):
        assert list(astray.scan(column).outliers.index) == [SPIKE]


def test_lazy_streams_that_outgrow_their_memory():
    log = make_log(rows=30_000)
    assert scores(duckdb.from_df(log), memory="16MB") == scores(log)


def test_parquet_files_and_folders(log, tmp_path):
    paths = [tmp_path / "a.parquet", tmp_path / "b.parquet"]
    log[:1000].to_parquet(paths[0], index=False, row_group_size=300)
    log[1000:].to_parquet(paths[1], index=False)
    assert scores(paths) == scores(tmp_path) == scores(log)
    assert repr(astray.scan(paths)).startswith("a.parquet and 1 more: 3,000 rows")


@pytest.mark.parametrize(
    "names",
    [
        ["month=2/day=9/0", "month=2/day=10/0", "month=10/day=1/0"],
        ["hour=-10/0", "hour=-2/0", "hour=1/0"],
        ["day=2026-01-09/0", "day=2026-01-10/0", "day=2026-02-01/0"],
        ["part-2", "part-10", "part-100"],
    ],
)
def test_a_folder_is_read_in_the_order_of_its_numbers(log, tmp_path, names):
    for name, rows in zip(names, np.split(log.index, len(names)), strict=True):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        log.loc[rows].to_parquet(tmp_path / f"{name}.parquet", index=False)
    assert astray.scan(tmp_path).rows["time"].tolist() == log["time"].tolist()


def test_the_row_labels_that_pandas_saves_in_parquet_are_no_sensor(log, tmp_path):
    log[SENSORS].sample(frac=0.5, random_state=1).to_parquet(tmp_path / "log.parquet")
    assert list(astray.columns(tmp_path / "log.parquet").columns.index) == SENSORS


def test_a_stream_that_fails(log):
    def batches():
        yield pa.record_batch(log)
        raise RuntimeError("the historian went away")

    stream = pa.RecordBatchReader.from_batches(pa.record_batch(log).schema, batches())
    with pytest.raises(RuntimeError, match="the historian went away"):
        astray.scan(stream)


@pytest.mark.parametrize(
    ("data", "error", "words"),
    [
        ("nowhere.csv", FileNotFoundError, "nowhere.csv"),
        (42, TypeError, "not builtins.int"),
        (pl.LazyFrame({"a": [1]}), TypeError, "not polars.LazyFrame"),
        (pd.DataFrame(), astray.InputError, "no columns"),
        (np.empty((0, 3)), astray.InputError, "no rows"),
        (np.zeros((5, 5, 5)), ValueError, "2-d"),
        (pd.DataFrame({"a": ["x", "y"] * 50}), astray.InputError, "numeric|numbers"),
    ],
)
def test_bad_input(data, error, words):
    with pytest.raises(error, match=words):
        astray.scan(data)


def test_a_file_that_is_not_parquet(tmp_path):
    (tmp_path / "log.parquet").write_text("a,b\n1,2\n")
    with pytest.raises(astray.InputError, match=r"log\.parquet"):
        astray.scan(tmp_path / "log.parquet")


WIDE = {
    "C order": lambda matrix: matrix,
    "Fortran order": np.asfortranarray,
    "float32": lambda matrix: matrix.astype("f4"),
    "int16": lambda matrix: (100 * matrix).astype("i2"),
    "time index": lambda matrix: pd.DataFrame(matrix, pd.date_range("2026", periods=len(matrix))),
    "nullable": lambda matrix: pd.DataFrame(matrix).mask(matrix > 3).convert_dtypes(),
    "polars": pl.DataFrame,
}


@pytest.mark.parametrize("kind", WIDE)
def test_the_table_is_not_copied(kind):
    matrix = np.random.default_rng(1).normal(size=(30_000, 40))
    data, before = WIDE[kind](matrix), pa.total_allocated_bytes()
    tracemalloc.start()
    result = astray.columns(data)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak + pa.total_allocated_bytes() - before < matrix.size
    assert len(result.columns) >= 40


@pytest.mark.parametrize("convert", [pd.DataFrame.copy, over_rows, pl.from_pandas, pa.table])
def test_a_result_keeps_its_input_alive(convert):
    explanation = astray.scan(convert(make_log())).explain(SPIKE + 1)
    result = astray.scan(convert(make_log()))
    gc.collect()
    litter = [np.full((3000, 5), -1.0) for _ in range(50)], [np.zeros(3000) for _ in range(50)]
    assert result.outliers["value"].iloc[0] == explanation.columns["value"].iloc[0] == 160
    del litter


@layouts
def test_mending_a_frame_does_not_change_its_result(log, layout):
    frame = layout(log)
    result = astray.scan(frame)
    frame.loc[SPIKE, "temp"] = 50
    assert result.rows.loc[SPIKE, "value"] == 160
