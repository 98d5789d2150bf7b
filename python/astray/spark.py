"""astray on Spark's data frames. Spark distributes the rows, and each task calls the library."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import DateType, StructType, TimestampNTZType, TimestampType

import astray

from ._java_zones import standard_zone
from ._options import find_option

__all__ = ["fit", "scan_fleet", "score"]

PREFIX = "astray_"
VERDICT = {
    "score": "double",
    "p_value": "double",
    "level": "string",
    "outlier": "boolean",
    "cause": "string",
    "value": "double",
    "expected": "double",
    "mode": "string",
}

# A sample is runs of neighbouring rows, so that the model sees how one row follows another.
SAMPLE_RUNS = 500


def fit(frame: DataFrame, *, rows: int = 200_000, seed: int = 0, **options: object) -> astray.Model:
    """Fits a model on the driver, to about `rows` rows from all over the frame."""
    _check("fit", options)
    if rows < 1:
        raise astray.OptionError(f"`rows` must be at least 1, not {rows}")
    total = frame.count()
    if total > rows:
        position = F.monotonically_increasing_id()
        run = F.floor(position / max(1, rows // SAMPLE_RUNS))
        frame = frame.where(F.pmod(F.xxhash64(run, F.lit(seed)), F.lit(total)) < rows)
    table = _as_given(_numbered(frame).toArrow(), frame.columns, _zone(frame))
    return astray.fit(table, progress=None, **options)


def score(model: astray.Model, frame: DataFrame, **options: object) -> DataFrame:
    """The frame with a verdict added to each row. A partition is scored as one table, in order."""
    _check("score", options)
    if missing := [name for name in model.columns if name not in frame.columns]:
        raise astray.InputError(f"the frame lacks the model's columns {missing}")
    names, zone = _with_verdict(frame.columns), _zone(frame)
    frame = _numbered(frame)
    schema = _verdict_schema(frame)
    settings: dict[str, Any] = {"threads": _task_cores(frame), "verdicts_only": True, **options}

    def score_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        if held := [batch for batch in batches if batch.num_rows]:
            table = pa.Table.from_batches(held)
            result = _unless_empty(model.score, _as_given(table, names, zone), settings)
            yield from _join(table, result, schema).to_batches()

    return frame.mapInArrow(score_partition, schema).toDF(*names)


def scan_fleet(frame: DataFrame, machine: str, **options: object) -> DataFrame:
    """The frame with a verdict added to each row, from a scan of each machine's rows by themselves.

    `machine` is the column that tells them apart. A shuffle loses the rows' order, so they are
    sorted by the option `time`, or else by the first column of timestamps or dates.
    """
    _check("scan", options)
    names, zone = _with_verdict(frame.columns), _zone(frame)
    time = options.get("time") or _time_column(frame.schema)
    machine_place, time_place = _place(frame, machine, "machine"), _place(frame, time, "time")
    settings: dict[str, Any] = {"threads": _task_cores(frame), **options, "time": time}
    frame = _numbered(frame)
    schema = _verdict_schema(frame)

    def scan_machine(table: pa.Table) -> pa.Table:
        table = table.take(pc.sort_indices(table[time_place]))
        log = _as_given(table, names, zone).remove_column(machine_place)
        try:
            result = _unless_empty(astray.scan, log, settings)
        except astray.AstrayError as error:
            raise type(error)(f"{machine} {table[machine_place][0]}: {error}") from None
        return _join(table, result, schema)

    machines = frame.groupBy(frame.columns[machine_place])
    return machines.applyInArrow(scan_machine, schema).toDF(*names)


def _unless_empty(
    judge: Callable[..., astray.Result], table: pa.Table, settings: Mapping[str, object]
) -> astray.Result | None:
    """A choice of rows holds for the whole frame, so it may leave none of one task's."""
    try:
        return judge(table, **settings)
    except astray.AstrayError as error:
        if re.search("is chosen by|leaves no row|is never '", str(error)):
            return None
        raise


def _check(command: str, options: Mapping[str, object]) -> None:
    """Fails on the driver, and not later in each task."""
    for name in options:
        find_option(command, name)


def _zone(frame: DataFrame) -> str:
    return standard_zone(str(frame.sparkSession.conf.get("spark.sql.session.timeZone")))


def _task_cores(frame: DataFrame) -> int:
    return int(frame.sparkSession.conf.get("spark.task.cpus", "1") or 1)


def _time_column(schema: StructType) -> str:
    for kinds in (TimestampType | TimestampNTZType, DateType):
        for field in schema:
            if isinstance(field.dataType, kinds):
                return field.name
    raise astray.OptionError("no column holds timestamps; name the one that orders rows in `time`")


def _place(frame: DataFrame, name: object, argument: str) -> int:
    if name not in frame.columns:
        raise astray.OptionError(f"`{argument}`: no column is named {name!r}")
    return frame.columns.index(str(name))


def _numbered(frame: DataFrame) -> DataFrame:
    """Spark parses the names of a frame that goes to Python, and trips on dots and backticks."""
    return frame.toDF(*(f"c{place}" for place in range(len(frame.columns))))


def _as_given(table: pa.Table, names: list[str], zone: str) -> pa.Table:
    """With the caller's names, and with timestamps in the session's zone, as Spark shows them."""
    table = table.rename_columns(names[: table.num_columns])
    for index, field in enumerate(table.schema):
        if getattr(field.type, "tz", None):
            local = table[index].cast(pa.timestamp(field.type.unit, zone))
            table = table.set_column(index, field.name, local)
    return table


def _with_verdict(names: list[str]) -> list[str]:
    added = [PREFIX + name for name in VERDICT]
    if taken := [name for name in added if name in names]:
        raise astray.InputError(f"the frame has verdicts already; drop or rename {taken}")
    return names + added


def _verdict_schema(frame: DataFrame) -> StructType:
    added = StructType.fromDDL(", ".join(f"{PREFIX}{k} {kind}" for k, kind in VERDICT.items()))
    assert isinstance(added, StructType)
    return StructType([*frame.schema, *added])


def _join(table: pa.Table, result: astray.Result | None, schema: StructType) -> pa.Table:
    """A row that the options leave out gets nulls."""
    if result is not None and result.table_rows != table.num_rows:
        raise astray.InputError("the frame has a row for each reading; pivot it first")
    verdicts = pd.DataFrame() if result is None else result.rows.reindex(range(table.num_rows))
    for name in VERDICT:
        cells = pa.array(verdicts[name]) if name in verdicts else pa.nulls(table.num_rows)
        table = table.append_column(PREFIX + name, cells)
    return table.cast(to_arrow_schema(schema))
