"""The library's corrections, applied to a copy of the caller's table."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Change = tuple[int, npt.NDArray[np.int64], npt.NDArray[np.float64]]


def changes(corrections: pd.DataFrame, fill: bool) -> Iterator[Change]:
    """For each column that changes: its place, the positions of its cells, and their new values.

    Places count from the end, since an index may have been read as the first columns.
    """
    for place, cells in corrections.groupby("column", observed=True):
        values = cells["expected"].to_numpy() if fill else np.full(len(cells), np.nan)
        yield int(str(place)), cells["row"].to_numpy() - 1, values


def clean_pandas(frame: pd.DataFrame, corrections: pd.DataFrame, fill: bool) -> pd.DataFrame:
    frame = frame.copy()
    for place, rows, values in changes(corrections, fill):
        if -place > frame.shape[1]:
            continue
        column = frame.iloc[:, place]
        sparse = column.dtype if isinstance(column.dtype, pd.SparseDtype) else None
        column = pd.Series(np.asarray(column), column.index) if sparse else column.copy()
        if not pd.api.types.is_float_dtype(column):
            column = column.astype(float if pd.api.types.is_numeric_dtype(column) else object)
        column.iloc[rows] = pd.Series(values).astype(column.dtype).array
        if sparse:
            column = column.astype(pd.SparseDtype(column.dtype, sparse.fill_value))
        frame.isetitem(frame.shape[1] + place, column.array)
    return frame


def clean_arrow(table: pa.Table, corrections: pd.DataFrame, fill: bool) -> pa.Table:
    while any(pa.types.is_struct(each.type) for each in table.schema):
        table = table.flatten()
    for from_end, rows, values in changes(corrections, fill):
        place = table.num_columns + from_end
        column = table.column(place).combine_chunks()
        if pa.types.is_integer(column.type) or pa.types.is_decimal(column.type):
            column = column.cast(pa.float64(), safe=False)
        changed, cells = np.zeros(len(column), bool), np.full(len(column), np.nan)
        changed[rows], cells[rows] = True, values
        new = pa.array(cells, from_pandas=True)
        if not pa.types.is_floating(column.type):
            column, new = column.cast(pa.large_string()), new.cast(pa.large_string())
        column = pc.if_else(pa.array(changed), new.cast(column.type), column)
        table = table.set_column(place, table.column_names[place], column)
    return table


def clean(data: Any, corrections: pd.DataFrame, fill: bool) -> Any:  # noqa: ANN401
    """The same kind of table as `data`, which is in memory."""
    if isinstance(data, pa.Table):
        return clean_arrow(data, corrections, fill)
    if type(data).__module__.startswith("polars."):
        return type(data)(clean_arrow(data.to_arrow(), corrections, fill))
    frame = clean_pandas(pd.DataFrame(data), corrections, fill)
    if isinstance(data, pd.Series):
        return pd.Series(frame.iloc[:, 0].array, frame.index, name=data.name)
    if isinstance(data, np.ndarray) and data.dtype.names:
        return frame.to_records(index=False).view(type(data))
    return frame.to_numpy().reshape(data.shape) if isinstance(data, np.ndarray) else frame


def can_clean(data: object, rows: int) -> bool:
    """A stream has been read, and a long table was pivoted into other rows."""
    return getattr(data, "shape", (None,))[0] == rows and (
        isinstance(data, pd.DataFrame | pd.Series | np.ndarray | pa.Table)
        or type(data).__module__.startswith("polars.dataframe")
    )


def parse(cells: bytes | bytearray, words: list[int], time: int | None) -> pd.DataFrame:
    """The library's verbatim CSV. `words` and `time` are places of columns."""
    head = pd.read_csv(io.BytesIO(cells), dtype=str, nrows=10_000, keep_default_na=False)
    padded = [j for j, name in enumerate(head) if head[name].str.fullmatch(r"0\d+").any()]
    frame = pd.read_csv(
        io.BytesIO(cells),
        dtype=dict.fromkeys(words + padded, str),
        keep_default_na=False,
        na_values=[""],
        float_precision="round_trip",
    )
    if time is not None:
        frame.isetitem(time, pd.to_datetime(frame.iloc[:, time], format="ISO8601").array)
    return frame
