"""From the caller's table to an astray_input, with its cells left where they are."""

import ctypes
import datetime as dt
import numbers
import os
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypeAlias, cast, runtime_checkable

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa

from ._library import InputError, Pointer, c_text, defer, ffi, lib


@runtime_checkable
class ArrowTable(Protocol):
    def __arrow_c_stream__(self, /) -> object: ...


FilePath: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = FilePath | Sequence[FilePath] | pd.DataFrame | ArrowTable | npt.ArrayLike
Cells: TypeAlias = Any  # one column, in any of the array classes of numpy and pandas

PARQUET_BATCH_ROWS = 8192

# Asked for its cells as a stream, each of these gives what it already holds.
IN_MEMORY = {"Table", "RecordBatch", "ChunkedArray", "DataFrame", "Series"}

CELL_TYPES = {
    np.dtype(name.lower()): getattr(lib, f"ASTRAY_{name}")
    for name in (
        *("FLOAT32", "FLOAT64"),
        *("INT8", "INT16", "INT32", "INT64"),
        *("UINT8", "UINT16", "UINT32", "UINT64"),
    )
}

capsule_address = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@dataclass
class Table:
    """An input, all that it points to, and the way from a result back to the caller's labels."""

    input: Pointer = field(default_factory=lambda: ffi.new("astray_input *"))
    kept: list[object] = field(default_factory=list)
    name: str | None = None
    zone: dt.tzinfo | str | None = None
    index: "pd.Index[Any] | None" = None
    labels: dict[str, Hashable] = field(default_factory=dict)

    def keep(self, kind: str, contents: object) -> Pointer:
        self.kept.append(made := ffi.new(kind, contents))
        return made

    def keep_texts(self, texts: Iterable[str]) -> Pointer:
        return self.keep("char *[]", [self.keep("char[]", c_text(each)) for each in texts])


def column_name(label: object) -> str:
    """What a pandas label is called in options and sentences."""
    if isinstance(label, tuple):
        return ".".join(str(part) for part in label if part != "")
    return f"x{label}" if isinstance(label, numbers.Integral) else str(label)


def open_table(data: Data, time: object, name_positions: bool = True) -> Table:
    """`time` is the option of that name, which may ask for a data frame's index.

    Without `name_positions`, a bare array's columns have no names, and so take a model's.
    """
    parts = data if isinstance(data, list | tuple) else [data]
    paths = [part for part in parts if isinstance(part, str | os.PathLike)]
    if paths and len(paths) == len(parts):
        return from_paths([os.path.expanduser(path) for path in paths])
    if isinstance(data, pd.DataFrame | pd.Series):
        return from_pandas(pd.DataFrame(data), time)
    if isinstance(data, ArrowTable):
        return from_arrow(data, lazy=type(data).__name__ not in IN_MEMORY)
    if isinstance(data, list | tuple | dict) or hasattr(data, "__array__"):
        frame = pd.DataFrame(cast(Cells, data), copy=False)
        return from_pandas(
            frame, time, name_positions or not isinstance(frame.columns, pd.RangeIndex)
        )
    kind = f"{type(data).__module__.partition('.')[0]}.{type(data).__name__}"
    raise TypeError(f"expected a path, an array, a data frame or an Arrow stream, not {kind}")


# ---- Files ----


def from_paths(paths: list[str]) -> Table:
    for path in paths:
        if path != "-":
            os.stat(path)  # raises the exceptions that Python's users expect
    if any(path.lower().endswith((".parquet", ".pq")) or os.path.isdir(path) for path in paths):
        return from_parquet(paths)
    table = Table()
    table.input.paths = table.keep_texts(paths)
    table.input.path_count = len(paths)
    return table


def from_parquet(paths: list[str]) -> Table:
    import pyarrow.dataset as ds

    try:
        datasets = [ds.dataset(path, format="parquet", partitioning="hive") for path in paths]
        schema = pa.unify_schemas([each.schema for each in datasets], promote_options="permissive")
    except pa.ArrowException as error:
        raise InputError(str(error)) from None

    # pandas saves an index with no name as a column, and its numbers are no readings.
    schema = pa.schema(
        each
        for each in schema
        if not (each.name.startswith("__index_level_") and pa.types.is_integer(each.type))
    )

    # One row group at a time, since a scan of a whole data set reads far ahead.
    def batches() -> Iterator[pa.RecordBatch]:
        for file in (file for dataset in datasets for file in dataset.get_fragments()):
            for group in file.split_by_row_group():
                yield from group.to_batches(schema=schema, batch_size=PARQUET_BATCH_ROWS)

    table = from_arrow(pa.RecordBatchReader.from_batches(schema, batches()), lazy=True)
    table.name = Path(paths[0]).name + (f" and {len(paths) - 1} more" if paths[1:] else "")
    return table


# ---- Arrow ----


def guarded(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Arrow would turn a Python exception, even Ctrl-C, into a message about a broken stream."""
    try:
        yield from batches
    except (pa.ArrowException, GeneratorExit):
        raise
    except BaseException as exception:
        defer(type(exception), exception, exception.__traceback__)
        raise


def on_wall_clock(batch: pa.RecordBatch) -> pa.RecordBatch:
    """The library knows no time zones, and its sentences should give the times that people saw."""
    import pyarrow.compute as pc

    arrays = [pc.local_timestamp(a) if getattr(a.type, "tz", None) else a for a in batch.columns]
    return pa.RecordBatch.from_arrays(arrays, names=batch.schema.names)


def open_stream(data: ArrowTable) -> pa.RecordBatchReader:
    if isinstance(data, pa.RecordBatchReader):
        return data
    try:
        return pa.RecordBatchReader.from_stream(data)
    except pa.ArrowInvalid:  # not records, but one column
        return pa.table({column_name(0): pa.chunked_array(data)}).to_reader()


def from_arrow(data: ArrowTable, lazy: bool) -> Table:
    stream, table = open_stream(data), Table()
    schema, batches = stream.schema, iter(stream)
    table.zone = next((kind.tz for kind in schema.types if getattr(kind, "tz", None)), None)
    if table.zone:
        schema = on_wall_clock(pa.RecordBatch.from_pylist([], schema=schema)).schema
        batches = map(on_wall_clock, batches)
    stream = pa.RecordBatchReader.from_batches(schema, guarded(batches))
    capsule = stream.__arrow_c_stream__()
    address = capsule_address(capsule, b"arrow_array_stream")
    table.input.arrow = ffi.cast("struct ArrowArrayStream *", address)
    table.input.arrow_is_lazy = lazy
    table.kept += [data, capsule]
    return table


# ---- pandas and numpy ----


def index_columns(index: "pd.Index[Any]", time: object) -> Iterator[tuple[Hashable, Cells]]:
    """The levels that hold times or named text. Numbers there are labels, and no readings."""
    for level, label in enumerate(index.names):
        values = index.get_level_values(level)
        is_time = isinstance(values, pd.DatetimeIndex | pd.PeriodIndex)
        if is_time or (label is not None and (label == time or values.dtype.kind not in "iufm")):
            yield "time" if label is None else label, values.array


def plain_cells(cells: Cells) -> Cells:
    """The numpy array behind a column of numbers; any other column as it is."""
    if isinstance(cells, pd.arrays.PeriodArray):
        return cells.to_timestamp()
    if isinstance(cells.dtype, pd.SparseDtype):
        return np.asarray(cells)
    if isinstance(cells, pd.arrays.NumpyExtensionArray) and cells.dtype.kind in "biufc":
        array = np.asarray(cells)
        return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))
    return cells


def to_arrow(cells: Cells) -> pa.Array | pa.ChunkedArray:
    try:
        # For numpy's floats, from_pandas would only mark the NaNs a second time.
        array = pa.array(cells, from_pandas=not isinstance(cells, np.ndarray))
        if not isinstance(getattr(array.type, "value_type", array.type), pa.BaseExtensionType):
            return array
    except (pa.ArrowException, OverflowError):
        pass
    # Such as numbers among status words, which the library reads as it would in a file.
    return pa.array(pd.Series(cells).astype("string"))


def describe(table: Table, name: str, cells: Cells) -> dict[str, object]:
    """The members of an astray_column."""
    column: dict[str, object] = {"name": table.keep("char[]", c_text(name))}
    if cells.dtype.kind == "M":
        table.zone = table.zone or getattr(cells.dtype, "tz", None)
        since_1970 = pd.DatetimeIndex(cells).tz_localize(None) - pd.Timestamp("1970-01-01")
        cells, column["is_time"] = since_1970.total_seconds().to_numpy(), True
    elif cells.dtype.kind == "m":
        cells = pd.TimedeltaIndex(cells).total_seconds().to_numpy()
    elif cells.dtype.kind not in "biuf":
        cells, levels = pd.factorize(cells)
        column["categories"] = table.keep_texts(map(str, levels))
        column["category_count"] = len(levels)
    elif not isinstance(cells, np.ndarray) or cells.dtype not in CELL_TYPES:
        cells = pd.Series(cells).to_numpy(float, na_value=np.nan)
    if cells.strides[0] == 0:  # which to the library means packed
        cells = cells.copy()
    table.kept.append(cells)
    address = ffi.cast("void *", cells.ctypes.data)
    return column | {"cells": address, "type": CELL_TYPES[cells.dtype], "stride": cells.strides[0]}


def from_columns(names: list[str], columns: list[Cells]) -> Table:
    table = Table()
    described = [describe(table, *column) for column in zip(names, columns, strict=True)]
    table.input.columns = table.keep("astray_column[]", described)
    table.input.column_count, table.input.row_count = len(columns), len(columns[0])
    return table


def from_readings(x: npt.ArrayLike) -> Table:
    """Values that are never taken for a counter. They come second, since a table's first column
    is its time if the numbers could be such."""
    values = pd.Series(np.asanyarray(x)).to_numpy(np.float64, na_value=np.nan)
    table = from_columns(["empty", "x"], [np.full(len(values), np.nan), values])
    table.input.columns[1].is_reading = True
    return table


def from_pandas(frame: pd.DataFrame, time: object, named: bool = True) -> Table:
    # While this view lives, pandas copies a column before it lets the caller change it.
    frame = frame.copy(deep=False)
    labelled = [*index_columns(frame.index, time), *((k, each.array) for k, each in frame.items())]
    if not labelled:
        raise InputError("the table has no columns")
    names = [column_name(label) if named else "" for label, _ in labelled]
    columns = [plain_cells(cells) for _, cells in labelled]

    # Arrow takes every type of column in place, but not one that is spread over a matrix's rows.
    if any(isinstance(cells, np.ndarray) and not cells.flags.contiguous for cells in columns):
        table = from_columns(names, columns)
    else:
        table = from_arrow(pa.table([to_arrow(each) for each in columns], names=names), lazy=False)
    table.kept.append(frame)
    table.index = frame.index
    table.labels = {column_name(label): label for label, _ in reversed(labelled)}
    return table
