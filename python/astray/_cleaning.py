"""The library's corrections, applied to a copy of the caller's table."""

from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Change = tuple[Hashable, npt.NDArray[np.int64], npt.NDArray[np.float64]]


def changes(corrections: pd.DataFrame, fill: bool) -> Iterator[Change]:
    """For each column that changes: its label, the positions of its cells, and their new values."""
    codes, labels = pd.factorize(corrections["column"])
    for code, label in enumerate(labels):
        cells = corrections[codes == code]
        values = cells["expected"].to_numpy() if fill else np.full(len(cells), np.nan)
        yield label, cells["row"].to_numpy() - 1, values


def clean_pandas(frame: pd.DataFrame, corrections: pd.DataFrame, fill: bool) -> pd.DataFrame:
    frame = frame.copy()
    for label, rows, values in changes(corrections, fill):
        column = frame[label]
        if not pd.api.types.is_float_dtype(column):
            column = column.astype(float if pd.api.types.is_numeric_dtype(column) else object)
        column.iloc[rows] = pd.Series(values).astype(column.dtype).array
        frame[label] = column
    return frame


def clean_arrow(table: pa.Table, corrections: pd.DataFrame, fill: bool) -> pa.Table:
    for label, rows, values in changes(corrections, fill):
        place = table.column_names.index(str(label))
        column = table.column(place).combine_chunks()
        if pa.types.is_integer(column.type) or pa.types.is_decimal(column.type):
            column = column.cast(pa.float64(), safe=False)
        changed, cells = np.zeros(len(column), bool), np.full(len(column), np.nan)
        changed[rows], cells[rows] = True, values
        new = pa.array(cells, from_pandas=True)
        if not pa.types.is_floating(column.type):
            column, new = column.cast(pa.large_string()), new.cast(pa.large_string())
        column = pc.if_else(pa.array(changed), new.cast(column.type), column)
        table = table.set_column(place, str(label), column)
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
    return frame.to_numpy().reshape(data.shape) if isinstance(data, np.ndarray) else frame


def can_clean(data: object, rows: int) -> bool:
    """A stream has been read, and a long table was pivoted into other rows."""
    return getattr(data, "shape", (None,))[0] == rows and (
        isinstance(data, pd.DataFrame | pd.Series | np.ndarray | pa.Table)
        or type(data).__module__.startswith("polars.dataframe")
    )
