"""Python's values as astray_values, which the library spells as options."""

import datetime as dt
import numbers
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeGuard

import numpy as np
import pandas as pd

from ._input import Table, column_name
from ._library import OptionError, Pointer, c_text, ffi, keyword_for, lib, text

Value = dict[str, object]  # the members of an astray_value


def is_several(value: object) -> TypeGuard[Iterable[object]]:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def as_text(string: str) -> Value:
    return {"type": lib.ASTRAY_VALUE_TEXT, "text": ffi.new("char[]", c_text(string))}


def as_flags(flags: object) -> Value:
    cells = np.ascontiguousarray(flags, np.uint8)
    pointer = ffi.from_buffer("uint8_t[]", cells)
    return {"type": lib.ASTRAY_VALUE_FLAGS, "flags": pointer, "flag_count": len(cells)}


def as_time(time: pd.Timestamp, zone: str | None) -> Value:
    if time.tz and not zone:  # only the library knows what offset a file's times have
        return as_text(time.isoformat())
    shown = time.tz_convert(zone).tz_localize(None) if time.tz else time
    return {"type": lib.ASTRAY_VALUE_TIME, "number": shown.timestamp()}


def as_value(name: str, value: object, table: Table) -> Value:
    if value is None:
        return {"type": lib.ASTRAY_VALUE_NONE}
    if isinstance(value, bool | np.bool_):
        return as_flags([value])
    if isinstance(value, dt.datetime | np.datetime64):
        return as_time(pd.Timestamp(value), table.zone)
    if isinstance(value, dt.timedelta | np.timedelta64):
        return {"type": lib.ASTRAY_VALUE_DURATION, "number": pd.Timedelta(value).total_seconds()}
    if isinstance(value, numbers.Real):
        # A float32 stands for the decimal that it prints as, here as in a table.
        number = float(str(value) if isinstance(value, np.floating) else value)
        return {"type": lib.ASTRAY_VALUE_NUMBER, "number": number}
    if isinstance(value, os.PathLike):
        return as_text(os.fsdecode(value))
    if isinstance(value, str | dt.date | dt.time):
        return as_text(str(value))
    raise TypeError(f"`{name}` cannot be {value!r}")


def is_mask(value: object) -> bool:
    if not is_several(value) or isinstance(value, Iterator):
        return False
    cells = value if isinstance(value, list | tuple) else np.asarray(value)
    return pd.api.types.infer_dtype(cells) == "boolean"


def as_mask(mask: object, table: Table) -> Value:
    """As in pandas, a series is matched to the frame by its index, and a missing flag is false."""
    index = table.index
    if isinstance(mask, pd.Series) and index is not None and not mask.index.equals(index):
        if not (mask.index.is_unique and index.isin(mask.index).all()):
            raise OptionError("`where`: the mask's index does not match the frame's")
        mask = mask.reindex(index)
    flags = pd.Series(np.asanyarray(mask)).astype("boolean")
    return as_flags(flags.to_numpy(bool, na_value=False))


def as_values(option: Pointer, given: object, table: Table) -> Iterator[Value]:
    name, shape = keyword_for(text(option.name)), text(option.value) if option.value else ""
    takes_several = option.kind in (lib.ASTRAY_LIST, lib.ASTRAY_REPEAT) or ".." in shape
    if shape == "CONDITION" and is_mask(given):
        yield as_mask(given, table)
    elif shape in ("COLUMN", "A,B") and option.kind != lib.ASTRAY_LIST:
        labels = given if takes_several and is_several(given) else [given]
        yield from (as_text(column_name(label)) for label in labels)
    elif takes_several and is_several(given):
        for item in given:
            yield from as_values(option, item, table)
    else:
        yield as_value(name, given, table)
