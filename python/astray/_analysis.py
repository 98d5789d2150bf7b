"""The analyses that need no model."""

import numpy as np
import numpy.typing as npt

from ._input import Data, Table, from_readings, open_table
from ._library import InputError, ffi, lib, make
from ._options import Options, Progress, takes_options
from ._results import Comparison, Result, Screen


@takes_options("scan")
def scan(data: Data, *, progress: Progress | None = None, **options: object) -> Result:
    """Finds a table's outlier rows, their suspect sensors, and when they go wrong.

    `data` is a path or a list of paths (CSV, xlsx or Parquet), an array, a pandas data frame, or
    any table with an Arrow stream, such as those of polars, pyarrow and DuckDB. `progress` is
    called with the name of a stage and the share of it that is done.
    """
    table = open_table(data, options.get("time"))
    settings = Options("scan", options, table, progress)
    return Result(make("result", lib.astray_scan, table.input, settings.pointer), table, settings)


@takes_options("compare")
def compare(
    before: Data, after: Data | None = None, *, progress: Progress | None = None, **options: object
) -> Comparison:
    """Finds what differs between two tables, each given as for `scan`.

    With one table, `baseline` sets a period against the rest, or `by` each group against the
    others.
    """
    table = open_table(before, options.get("time"))
    second = None if after is None else open_table(after, options.get("time"))
    settings = Options("compare", options, table, progress)
    inputs = table.input, second.input if second else ffi.NULL
    return Comparison(
        make("result", lib.astray_compare, *inputs, settings.pointer), table, settings, second
    )


def screen(table: Table, options: dict[str, object], progress: Progress | None) -> Screen:
    settings = Options("columns", options, table, progress)
    found = make("result", lib.astray_columns, table.input, settings.pointer)
    return Screen(found, table, settings)


@takes_options("columns")
def columns(data: Data, *, progress: Progress | None = None, **options: object) -> Screen:
    """Shows how each column was understood, its health and its cut points. See `scan`."""
    return screen(open_table(data, options.get("time")), options, progress)


@takes_options("columns")
def cut_points(x: npt.ArrayLike, **options: object) -> npt.NDArray[np.float64]:
    """The points, in ascending order, at which gaps divide one column's values into groups."""
    if np.ndim(x) != 1:
        raise InputError(f"expected one column of values, not the shape {np.shape(x)}")
    (cuts,) = screen(from_readings(x), options, None).columns["cuts"]
    return np.array(cuts, dtype=np.float64)
