"""From the caller's table to an astray_input, with its cells left where they are."""

import ctypes
import json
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

from . import _parquet
from ._library import InputError, Pointer, c_text, defer, ffi, lib
from ._zones import clock_changes, table_zone


@runtime_checkable
class ArrowTable(Protocol):
    def __arrow_c_stream__(self, /) -> object: ...


FilePath: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = FilePath | Sequence[FilePath] | pd.DataFrame | ArrowTable | npt.ArrayLike
Cells: TypeAlias = Any  # one column, in any of the array classes of numpy and pandas

# Asked for its cells as a stream, each of these gives what it already holds.
COLUMNS = {"ChunkedArray", "Series"}
IN_MEMORY = {"Table", "RecordBatch", "DataFrame", *COLUMNS}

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
    data: object = None  # as it was given
    parquet: list[str] = field(default_factory=list)  # the paths, if it is read from such files
    width: int = 0  # the columns that the library is given, unless it reads files
    name: str | None = None
    zone: str | None = None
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
    table = open_data(data, time, name_positions)
    table.data = data.copy(deep=False) if isinstance(data, pd.DataFrame | pd.Series) else data
    return table


def open_data(data: Data, time: object, name_positions: bool) -> Table:
    parts = data if isinstance(data, list | tuple) else [data]
    paths = [part for part in parts if isinstance(part, str | os.PathLike)]
    if paths and len(paths) == len(parts):
        return from_paths([os.path.expanduser(path) for path in paths], time)
    if isinstance(data, pd.DataFrame | pd.Series):
        return from_pandas(pd.DataFrame(data), time)
    if isinstance(data, pa.StructArray):
        data = pa.chunked_array([data])
    if isinstance(data, ArrowTable):
        return from_arrow(data, time, lazy=type(data).__name__ not in IN_MEMORY)
    if isinstance(data, list | tuple | dict) or hasattr(data, "__array__"):
        frame = pd.DataFrame(cast(Cells, data), copy=False)
        return from_pandas(
            frame, time, name_positions or not isinstance(frame.columns, pd.RangeIndex)
        )
    kind = f"{type(data).__module__.partition('.')[0]}.{type(data).__name__}"
    raise TypeError(f"expected a path, an array, a data frame or an Arrow stream, not {kind}")


# ---- Files ----


def from_paths(paths: list[str], time: object) -> Table:
    for path in paths:
        if path != "-":
            os.stat(path)  # raises the exceptions that Python's users expect
    if any(map(_parquet.is_parquet, paths)):
        return from_parquet(paths, time)
    table = Table()
    table.input.paths = table.keep_texts(paths)
    table.input.path_count = len(paths)
    return table


def from_parquet(paths: list[str], time: object) -> Table:
    table = from_arrow(_parquet.read(paths), time, lazy=True)
    table.parquet = paths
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


def open_stream(data: ArrowTable) -> pa.RecordBatchReader:
    if isinstance(data, pa.RecordBatchReader):
        return data
    if type(data).__name__ in COLUMNS:
        return column_stream(pa.chunked_array(data))
    try:
        return pa.RecordBatchReader.from_stream(data)
    except pa.ArrowInvalid:  # not records, but one column
        return column_stream(pa.chunked_array(data))


def column_stream(column: pa.ChunkedArray) -> pa.RecordBatchReader:
    if not pa.types.is_struct(column.type):
        return pa.table({column_name(0): column}).to_reader()
    # A batch cannot have a null row, so the null goes to each of the record's cells.
    return pa.table(column.flatten(), names=[each.name for each in column.type]).to_reader()


def plain_columns(field: pa.Field, cells: pa.Array) -> Iterator[tuple[str, pa.Array]]:
    """A struct's members are columns of their own, and a period is the time that it starts."""
    if pa.types.is_struct(field.type):
        for member, own in zip(field.type, cells.flatten(), strict=True):
            yield from plain_columns(member.with_name(f"{field.name}.{member.name}"), own)
    elif frequency := period_frequency(field):
        counts = getattr(cells, "storage", cells).fill_null(pd.NaT.value).to_numpy()
        starts = pd.PeriodIndex(
            pd.arrays.PeriodArray(counts, dtype=pd.PeriodDtype(frequency))
        ).to_timestamp()
        yield field.name, pa.array(starts.as_unit("us"))
    else:
        yield field.name, cells


def period_frequency(field: pa.Field) -> str | None:
    """Arrow knows pandas' type only once pandas has told it, and otherwise leaves a note."""
    notes = field.metadata or {}
    if notes.get(b"ARROW:extension:name") == b"pandas.period":
        return str(json.loads(notes[b"ARROW:extension:metadata"])["freq"])
    return getattr(field.type, "freq", None)


def plain_stream(stream: pa.RecordBatchReader) -> pa.RecordBatchReader:
    def plain(columns: list[pa.Array]) -> pa.RecordBatch:
        pairs = zip(stream.schema, columns, strict=True)
        names, arrays = zip(*(each for pair in pairs for each in plain_columns(*pair)), strict=True)
        return pa.record_batch(list(arrays), names=list(names))

    if not any(pa.types.is_struct(each.type) or period_frequency(each) for each in stream.schema):
        return stream
    schema = plain([pa.nulls(0, each.type) for each in stream.schema]).schema
    return pa.RecordBatchReader.from_batches(schema, guarded(plain(x.columns) for x in stream))


def from_arrow(data: ArrowTable, time: object, lazy: bool) -> Table:
    stream, table = plain_stream(open_stream(data)), Table()
    table.width = len(stream.schema)
    table.zone = table_zone(stream.schema, column_name(time))
    if table.zone:
        changes = clock_changes(table.zone)
        table.input.zone = table.keep("astray_clock_change[]", changes)
        table.input.zone_count = len(changes)
    stream = pa.RecordBatchReader.from_batches(stream.schema, guarded(iter(stream)))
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


def is_strided(cells: Cells) -> bool:
    """Arrow takes any column in place, but for one that is spread over a matrix's rows."""
    # To the library, a stride of 0 means packed.
    return (
        isinstance(cells, np.ndarray)
        and cells.dtype in CELL_TYPES
        and cells.strides[0] not in (0, cells.itemsize)
    )


def describe(table: Table, name: str, cells: npt.NDArray[Any]) -> dict[str, object]:
    """The members of an astray_column."""
    table.kept.append(cells)
    return {
        "name": table.keep("char[]", c_text(name)),
        "cells": ffi.cast("void *", cells.ctypes.data),
        "type": CELL_TYPES[cells.dtype],
        "stride": cells.strides[0],
    }


def from_columns(names: list[str], columns: list[Cells], time: object) -> Table:
    """All go through Arrow, whatever their layout; strided numbers stand in for nulls there."""
    rows = len(columns[0])
    arrays = [pa.nulls(rows) if is_strided(cells) else to_arrow(cells) for cells in columns]
    table = from_arrow(pa.table(arrays, names=names), time, lazy=False)
    stand_ins = [
        describe(table, name, cells) if is_strided(cells) else {}
        for name, cells in zip(names, columns, strict=True)
    ]
    table.input.stand_ins, table.input.row_count = table.keep("astray_column[]", stand_ins), rows
    return table


def from_readings(x: npt.ArrayLike) -> Table:
    """Values that are never taken for a counter or a time."""
    series, table = pd.Series(np.asanyarray(x)), Table()
    kind = np.float32 if series.dtype == np.float32 else np.float64
    values = np.ascontiguousarray(series.to_numpy(kind, na_value=np.nan))
    columns = [describe(table, "x", values) | {"is_reading": True}]
    table.input.columns = table.keep("astray_column[]", columns)
    table.input.column_count, table.input.row_count = len(columns), len(values)
    return table


def from_pandas(frame: pd.DataFrame, time: object, named: bool = True) -> Table:
    # While this view lives, pandas copies a column before it lets the caller change it.
    frame = frame.copy(deep=False)
    labelled = [*index_columns(frame.index, time), *((k, each.array) for k, each in frame.items())]
    if not labelled:
        raise InputError("the table has no columns")
    names = [column_name(label) if named else "" for label, _ in labelled]
    table = from_columns(names, [plain_cells(cells) for _, cells in labelled], time)
    table.kept.append(frame)
    table.index = frame.index
    table.labels = {column_name(label): label for label, _ in reversed(labelled)}
    return table
