"""Every way in gives the command line's verdicts on one table. Run by `make test-fronts`."""

import io
import os
import re
import subprocess
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.csv
import pytest
from pandas.testing import assert_frame_equal

import astray
import astray.spark

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("ASTRAY_BUILD", "build")
COMPARED = ["row", "score", "level", "cause", "value", "expected"]


def run(*command):
    return subprocess.check_output(command, text=True)


def cli(*arguments):
    return pd.read_csv(io.StringIO(run(BUILD / "astray", *arguments, "--rows", "-", "--all-rows")))


def r(expression, *arguments):
    script = f"library(astray); a <- commandArgs(TRUE); write.csv({expression}, row.names = FALSE)"
    return pd.read_csv(io.StringIO(run("Rscript", "-e", script, *arguments)))


def assert_agree(found, expected, columns=COMPARED):
    """The command line writes scores to six digits."""

    def plain(frame):
        texts = {name: frame[name].astype(object).fillna("") for name in ("level", "cause")}
        return frame.assign(**texts)[columns].reset_index(drop=True)

    assert_frame_equal(plain(found), plain(expected), check_dtype=False, rtol=1e-5, atol=1e-5)


def from_spark(frame):
    table = frame.toArrow().to_pandas().filter(like="astray_")
    return table.rename(columns=lambda name: name.removeprefix("astray_")).assign(
        row=table.index + 1
    )


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """The demo's log, with some cells missing, and without the line of units."""
    path = tmp_path_factory.mktemp("fronts") / "line3.csv"
    run(BUILD / "astray", "demo", "--rows", "20000", "-o", path)
    log = pd.read_csv(path, skiprows=[1])
    log.loc[::97, "fill_time"] = np.nan
    log.to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def expected(path):
    verdicts = cli("scan", path)
    assert 40 < verdicts["outlier"].sum() < 200
    return verdicts


@pytest.fixture(scope="module")
def model(path):
    run(BUILD / "astray", "fit", path, "--to", "10000", "-o", path.with_suffix(".json"))
    return path.with_suffix(".json")


def as_parquet(path):
    pl.read_csv(path, try_parse_dates=True).write_parquet(path.with_suffix(".parquet"))
    return path.with_suffix(".parquet")


READERS = {
    "path": lambda path: path,
    "pandas": pd.read_csv,
    "pandas, time index": lambda path: pd.read_csv(path, index_col="time", parse_dates=True),
    "polars": lambda path: pl.read_csv(path, try_parse_dates=True),
    "pyarrow": pyarrow.csv.read_csv,
    "DuckDB": lambda path: duckdb.read_csv(str(path), dtype={"scrap": "text"}),
    "Parquet": as_parquet,
}


@pytest.mark.parametrize("reader", READERS)
def test_python(path, expected, reader):
    assert_agree(astray.scan(READERS[reader](path)).rows, expected)


def test_matrices(path):
    numbers = pd.read_csv(path).select_dtypes("number")
    numbers.columns = [f"x{place}" for place in range(numbers.shape[1])]
    numbers.to_csv(matrix := path.with_name("matrix.csv"), index=False)
    expected = cli("scan", matrix)
    for order in "CF":
        rows = astray.scan(np.array(numbers, order=order)).rows
        assert_agree(rows.assign(cause=rows["cause"].cat.rename_categories("x{}".format)), expected)
    assert_agree(r("astray_scan(as.matrix(read.csv(a)), all_rows = TRUE)$rows", matrix), expected)


def test_the_c_example(path, expected):
    program = path.with_name("list_outliers")
    flags = [f"-I{ROOT}/include", f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lastray"]
    run(os.environ.get("CC", "cc"), ROOT / "examples/list_outliers.c", "-o", program, *flags)
    listed = re.findall(r"row (\d+): (\w+) reads (\S+)", run(program, path))
    outliers = expected.query("outlier == 1")[["row", "cause", "value"]]
    assert [[int(row), cause, float(x)] for row, cause, x in listed] == outliers.to_numpy().tolist()


@pytest.mark.parametrize("table", ["a", "read.csv(a)"])
def test_r(path, expected, table):
    assert_agree(r(f"astray_scan({table}, all_rows = TRUE)$rows", path), expected)


@pytest.mark.parametrize("name", ["events", "faults", "rules", "causes", "columns", "period"])
def test_r_and_python_have_the_same_frames(path, name):
    found = r(f"Filter(Negate(is.list), astray_scan(a)${name})", path)
    expected = getattr(astray.scan(path), name).reset_index()
    numbers = found.select_dtypes("number").dropna(axis="columns", how="all")
    assert not numbers.empty
    assert_frame_equal(numbers, expected[numbers.columns], check_dtype=False)


def test_float32_gives_what_its_csv_gives(path):
    log = pd.read_csv(path)
    narrow = log.astype(dict.fromkeys(log.select_dtypes(float), "float32"))
    narrow["cushion"] *= np.float32(1.0001)  # so that it needs all its digits
    narrow.to_csv(written := path.with_name("narrow.csv"), index=False)
    assert_frame_equal(astray.scan(narrow).rows, astray.scan(written).rows, check_exact=True)


def test_spark(path, expected, spark):
    fleet = spark.read.parquet(str(as_parquet(path))).selectExpr("*", "'A' as press").repartition(3)
    assert_agree(from_spark(astray.spark.scan_fleet(fleet, "press")), expected)


def test_one_model_file_everywhere(path, model, spark):
    expected, frame = cli("score", model, path), spark.read.parquet(str(as_parquet(path)))
    assert_agree(astray.load(model).score(pd.read_csv(path)).rows, expected)
    assert_agree(astray.fit(pd.read_csv(path), to=10_000).score(path).rows, expected)
    assert_agree(r("predict(read_model(a[1]), read.csv(a[2]))", model, path), expected)
    assert_agree(from_spark(astray.spark.score(astray.load(model), frame.coalesce(1))), expected)
