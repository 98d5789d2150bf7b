"""Findings as data frames, text and reports."""

import datetime as dt
import io
import json
import os
from collections.abc import Hashable
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
import numpy.typing as npt
import pandas as pd

from . import _notebook
from ._input import FilePath, Table
from ._library import Pointer, c_text, call, ffi, items, lib, make, respell, text, warn, written
from ._options import Options, spell_one

LEVELS = ["none", "attribute", "system", "both"]  # by astray_level

# The members of astray_verdict_arrays, and their C types.
VERDICT_ARRAYS = {
    name: member.type.item.cname for name, member in ffi.typeof("astray_verdict_arrays").fields
}

# The keys that each list of the JSON gives to its data frame, which has them even if it is empty.
KEYS = {
    "columns": "name unit role missing min max outliers cuts groups status_cells",
    "health": "column kind spells rows first_row last_row start end value text",
    "faults": "columns direction size reading rows events seconds first_row last_row start end "
    "worst_row ongoing text",
    "rules": "subject fault_number conditions precision recall base_rate otherwise text",
}


def read_times(frame: pd.DataFrame) -> pd.DataFrame:
    """A time column that is no calendar, such as a cycle count, stays in numbers."""
    for name in {"start", "end"} & set(frame.columns):
        if not pd.api.types.is_numeric_dtype(frame[name]):
            frame[name] = pd.to_datetime(frame[name], format="ISO8601")
    return frame


class Findings:
    """An astray_result, which keeps alive all that it points to."""

    def __init__(self, pointer: Pointer, table: Table, *kept: object) -> None:
        self._pointer, self._table, self._kept = pointer, table, kept

    def to_dict(self) -> dict[str, Any]:
        """Everything that the command line's --json writes."""
        document: dict[str, Any] = json.loads(written(self._pointer, lib.ASTRAY_JSON))
        return document

    @cached_property
    def _document(self) -> dict[str, Any]:
        return self.to_dict()

    def _label(self, name: str) -> Hashable:
        return self._table.labels.get(name, name)

    def _by_column(self, frame: pd.DataFrame, key: str) -> pd.DataFrame:
        labels = [self._label(name) for name in frame.pop(key)]
        return frame.set_axis(pd.Index(labels, name="column", tupleize_cols=False))

    def __repr__(self) -> str:
        return respell(written(self._pointer, lib.ASTRAY_SUMMARY).decode(errors="replace").rstrip())

    def __reduce__(self) -> NoReturn:
        raise TypeError("a result reads from its input, so pickle its data frames or to_dict()")


class Explanation(Findings):
    """One row's readings, beside those that its other columns imply."""

    @cached_property
    def columns(self) -> pd.DataFrame:
        """Each column's `value`, `expected` value and `share` of the distance, largest first."""
        return self._by_column(pd.DataFrame(self._document["columns"]), "column")


class Screen(Findings):
    """What was found in each column by itself."""

    def __init__(self, pointer: Pointer, table: Table, options: Options) -> None:
        super().__init__(pointer, table, options)
        for message in items(lib.astray_warning, pointer):
            warn(message)

    def _list(self, key: str) -> pd.DataFrame:
        return read_times(pd.DataFrame(self._document.get(key, []), columns=KEYS[key].split()))

    @cached_property
    def columns(self) -> pd.DataFrame:
        """Each column's role, range, missing cells, cut points and outlying values."""
        return self._by_column(self._list("columns"), "name")

    @cached_property
    def health(self) -> pd.DataFrame:
        """Stuck, dead and patchy sensors, missing-value codes, and trouble with the clock."""
        health = self._list("health")
        return health.assign(column=pd.Series([self._label(name) for name in health["column"]]))

    def report(self, path: FilePath) -> None:
        """Writes the findings and their charts as one HTML page."""
        call(lib.astray_save, self._pointer, lib.ASTRAY_REPORT, c_text(os.path.expanduser(path)))


class Result(Screen):
    """What `scan` or `Model.score` found. Each data frame is made when it is first asked for.

    The column `row` counts from 1, as the summary and the report do. The index of `outliers` and
    `rows` is that of a pandas input, and otherwise the row's position from 0.
    """

    def __init__(self, pointer: Pointer, table: Table, options: Options) -> None:
        super().__init__(pointer, table, options)
        self._verdicts_only = options.is_on("verdicts_only")
        if advice := lib.astray_advice(pointer):
            warn(advice)

    @property
    def table_rows(self) -> int:
        """How many rows the table has, with those that the options left out."""
        return int(lib.astray_table_row_count(self._pointer))

    @cached_property
    def outliers(self) -> pd.DataFrame:
        """The outlier rows, each with its score, suspect column, reading and expected value."""
        return self._verdicts(all_rows=False).drop(columns="outlier")

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The verdict on every row that was analysed."""
        return self._verdicts(all_rows=True)

    @cached_property
    def events(self) -> pd.DataFrame:
        """Runs of outliers that are close in time."""
        # The JSON has only the largest.
        listed = io.BytesIO(written(self._pointer, lib.ASTRAY_EVENTS))
        events = pd.read_csv(
            listed, index_col="event", dtype={"fault": "Int64"}, converters={"columns": str}
        )
        # The CSV guards spreadsheets with an apostrophe.
        names = [each.removeprefix("'").split(" | ") if each else [] for each in events["columns"]]
        return read_times(self._with_labels(events, names))

    @cached_property
    def faults(self) -> pd.DataFrame:
        """Events that share their suspects, the most serious first."""
        faults = self._list("faults")
        faults.index = pd.RangeIndex(1, len(faults) + 1, name="fault")
        return self._with_labels(faults, list(faults["columns"]))

    @cached_property
    def rules(self) -> pd.DataFrame:
        """The conditions under which a fault, any outlier or the `target` occurs."""
        rules = self._list("rules").rename(columns={"fault_number": "fault"})
        return rules.astype({"fault": "Int64"})

    def explain(
        self,
        row: int | None = None,
        *,
        at: str | float | dt.datetime | np.datetime64 | None = None,
        event: int | None = None,
    ) -> Explanation:
        """One row in full: by its `row` number, the time that it is nearest to, or its event."""
        picks = {lib.ASTRAY_BY_ROW: row, lib.ASTRAY_BY_TIME: at, lib.ASTRAY_BY_EVENT: event}
        given = [(by, which) for by, which in picks.items() if which is not None]
        if len(given) != 1:
            raise TypeError("explain() takes one of `row`, `at` and `event`")
        by, which = given[0]
        spelled = c_text(spell_one("at", which, self._table.zone))
        found = make("result", lib.astray_explain, self._pointer, by, spelled)
        return Explanation(found, self._table, self)

    def _with_labels(self, frame: pd.DataFrame, names: list[list[str]]) -> pd.DataFrame:
        labels = [[self._label(name) for name in each] for each in names]
        return frame.assign(columns=pd.Series(labels, index=frame.index, dtype=object))

    def _arrays(self, all_rows: bool) -> dict[str, npt.NDArray[Any]]:
        count = (lib.astray_row_count if all_rows else lib.astray_outlier_count)(self._pointer)
        arrays = {
            name: np.empty(count, kind.removesuffix("_t")) for name, kind in VERDICT_ARRAYS.items()
        }
        cells = {
            name: ffi.from_buffer(f"{VERDICT_ARRAYS[name]}[]", arrays[name]) for name in arrays
        }
        call(
            lib.astray_verdicts, self._pointer, all_rows, ffi.new("astray_verdict_arrays *", cells)
        )
        return arrays

    def _verdicts(self, all_rows: bool) -> pd.DataFrame:
        found = self._arrays(all_rows)
        row = found["row"].astype(np.int64)
        labels = [self._label(text(name)) for name in items(lib.astray_column_name, self._pointer)]
        modes = [text(name) for name in items(lib.astray_mode_name, self._pointer)]
        time = found["time"]
        if not lib.astray_time_is_number(self._pointer):
            time = np.round(time * 1e6).astype("datetime64[us]")
        frame = {
            "row": row,
            "time": time,
            "score": found["score"],
            "d2": found["d2"],
            "p_value": np.exp(found["log_p"]),
            "log_p": found["log_p"],
            "level": pd.Categorical.from_codes(found["level"], pd.Index(LEVELS)),
            "outlier": found["level"] != lib.ASTRAY_LEVEL_NONE,
            "cause": categorical(found["cause"], labels),
            "value": found["value"],
            "expected": found["expected"],
            "mode": categorical(found["mode"], modes),
        }
        if lib.astray_time_column(self._pointer) < 0:
            del frame["time"]
        if len(modes) < 2:
            del frame["mode"]
        index = self._index(row - 1)
        # pandas finds a name ambiguous if both a column and the index have it.
        index.names = [None if name in frame else name for name in index.names]
        return pd.DataFrame(frame, index=index, copy=False)

    def _index(self, positions: npt.NDArray[np.int64]) -> "pd.Index[Any]":
        # A long table was pivoted, and so has rows of its own.
        own = self._table.index
        if own is None or len(own) != self.table_rows:
            return pd.Index(positions)
        return own.take(positions)

    def __repr__(self) -> str:
        if not self._verdicts_only:
            return super().__repr__()
        rows = lib.astray_row_count(self._pointer)
        return f"Outliers: {lib.astray_outlier_count(self._pointer):,} of {rows:,} rows"

    def _repr_html_(self) -> str:
        return _notebook.view(repr(self), self.outliers)


def categorical(codes: npt.NDArray[np.int32], names: list[Any]) -> pd.Categorical:
    """Only the names that occur are categories, so that counts by them have no empty rows."""
    used = np.flatnonzero(np.bincount(codes + 1, minlength=len(names) + 1)[1:])
    recoded, categories = pd.factorize(pd.Index([names[k] for k in used], tupleize_cols=False))
    lookup = np.full(len(names) + 1, -1)
    lookup[used] = recoded
    return pd.Categorical.from_codes(lookup[codes], categories)
