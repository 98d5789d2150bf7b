"""The library's frames as pandas'. Nothing here knows one frame from another."""

import itertools
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from ._library import Pointer, c_text, ffi, lib, make, text

Label = Callable[[str], Hashable]  # from a column's name to the caller's own label for it


def as_times(seconds: npt.NDArray[np.float64]) -> npt.NDArray[np.datetime64]:
    return np.round(seconds * 1e6).astype("datetime64[us]")


def read_numbers(field: Pointer, rows: int) -> "pd.Series[Any]":
    numbers = np.frombuffer(ffi.buffer(field.numbers, rows * ffi.sizeof("double"))).copy()
    if field.type == lib.ASTRAY_FIELD_TIME:
        return pd.Series(as_times(numbers))
    if field.type == lib.ASTRAY_FIELD_COUNT:
        return pd.Series(numbers).astype(pd.Int64Dtype() if field.is_optional else np.int64)
    return pd.Series(numbers.astype(bool) if field.type == lib.ASTRAY_FIELD_FLAG else numbers)


def read_texts(field: Pointer, rows: int, label: Label) -> "pd.Series[Any]":
    texts = [text(cell) if cell else None for cell in ffi.unpack(field.texts, rows)]
    if field.type == lib.ASTRAY_FIELD_COLUMN and rows:
        return pd.Series([None if name is None else label(name) for name in texts], dtype=object)
    return pd.Series(texts, dtype=str)


def read_lists(field: Pointer, rows: int, label: Label) -> "pd.Series[Any]":
    # Parquet takes None, but not NaN, for a missing cell of any type.
    frame = read_fields(field.items, label).astype(object)
    frame[frame.isna()] = None
    items = frame.iloc[:, 0].tolist() if frame.shape[1] == 1 else frame.to_dict("records")
    spans = itertools.pairwise(ffi.unpack(field.starts, rows + 1))
    return pd.Series([items[start:end] for start, end in spans], dtype=object)


def read_field(field: Pointer, rows: int, label: Label) -> "pd.Series[Any]":
    if field.items:
        return read_lists(field, rows, label)
    return read_texts(field, rows, label) if field.texts else read_numbers(field, rows)


def read_fields(frame: Pointer, label: Label) -> pd.DataFrame:
    fields = frame.fields[0 : frame.field_count]
    return pd.DataFrame(
        {text(each.name): read_field(each, frame.row_count, label) for each in fields}
    )


def read_frame(result: Pointer, name: str, label: Label) -> pd.DataFrame:
    found = make("frame", lib.astray_frame_new, result, c_text(name))
    frame = read_fields(found, label).infer_objects()
    if not found.has_key:
        return frame
    key = frame.pop(frame.columns[0])
    if found.fields[0].type == lib.ASTRAY_FIELD_COLUMN:
        return frame.set_axis(pd.Index(key.tolist(), name="column", tupleize_cols=False))
    return frame.set_axis(pd.Index(key))
