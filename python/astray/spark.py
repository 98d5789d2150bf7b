"""astray on Spark's data frames. Spark distributes the rows, and each task calls the library."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import DateType, StructType, TimestampNTZType, TimestampType

import astray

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
    total, zone = frame.count(), _zone(frame)
    if total > rows:
        position = F.monotonically_increasing_id()
        run = F.floor(position / max(1, rows // SAMPLE_RUNS))
        frame = frame.where(F.pmod(F.xxhash64(run, F.lit(seed)), F.lit(total)) < rows)
    return astray.fit(_in_zone(frame.toArrow(), zone), progress=None, **options)


def score(model: astray.Model, frame: DataFrame, **options: object) -> DataFrame:
    """The frame with a verdict added to each row. A partition is scored as one table, in order."""
    _check("score", options)
    if missing := [name for name in model.columns if name not in frame.columns]:
        raise astray.InputError(f"the frame lacks the model's columns {missing}")
    schema, zone = _with_verdict(frame.schema), _zone(frame)
    settings: dict[str, Any] = {"threads": _task_cores(frame), "verdicts_only": True, **options}

    def score_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        if held := [batch for batch in batches if batch.num_rows]:
            table = pa.Table.from_batches(held)
            result = model.score(_in_zone(table, zone), **settings)
            yield from _join(table, result, schema).to_batches()

    return frame.mapInArrow(score_partition, schema)


def scan_fleet(frame: DataFrame, machine: str, **options: object) -> DataFrame:
    """The frame with a verdict added to each row, from a scan of each machine's rows by themselves.

    `machine` is the column that tells them apart. A shuffle loses the rows' order, so they are
    sorted by the option `time`, or else by the first column of timestamps or dates.
    """
    _check("scan", options)
    schema, zone = _with_verdict(frame.schema), _zone(frame)
    time = options.get("time") or _time_column(frame.schema)
    settings: dict[str, Any] = {"threads": _task_cores(frame), **options, "time": time}

    def scan_machine(table: pa.Table) -> pa.Table:
        table = table.sort_by([(time, "ascending")])
        try:
            result = astray.scan(_in_zone(table.drop_columns(machine), zone), **settings)
        except astray.AstrayError as error:
            raise type(error)(f"{machine} {table[machine][0]}: {error}") from None
        return _join(table, result, schema)

    return frame.groupBy(frame[f"`{machine}`"]).applyInArrow(scan_machine, schema)


def _check(command: str, options: Mapping[str, object]) -> None:
    """Fails on the driver, and not later in each task."""
    for name in options:
        find_option(command, name)


def _zone(frame: DataFrame) -> str:
    return str(frame.sparkSession.conf.get("spark.sql.session.timeZone"))


def _task_cores(frame: DataFrame) -> int:
    return int(frame.sparkSession.conf.get("spark.task.cpus", "1") or 1)


def _time_column(schema: StructType) -> str:
    for kinds in (TimestampType | TimestampNTZType, DateType):
        for field in schema:
            if isinstance(field.dataType, kinds):
                return field.name
    raise astray.OptionError("no column holds timestamps; name the one that orders rows in `time`")


def _in_zone(table: pa.Table, zone: str) -> pa.Table:
    """Spark hands over its timestamps in UTC, but shows them in the session's zone."""
    for index, field in enumerate(table.schema):
        if getattr(field.type, "tz", None):
            local = table[index].cast(pa.timestamp(field.type.unit, zone))
            table = table.set_column(index, field.name, local)
    return table


def _with_verdict(schema: StructType) -> StructType:
    if taken := [PREFIX + name for name in VERDICT if PREFIX + name in schema.names]:
        raise astray.InputError(f"the frame has verdicts already; drop or rename {taken}")
    added = StructType.fromDDL(", ".join(f"{PREFIX}{k} {kind}" for k, kind in VERDICT.items()))
    assert isinstance(added, StructType)
    return StructType([*schema, *added])


def _join(table: pa.Table, result: astray.Result, schema: StructType) -> pa.Table:
    """A row that the options leave out gets nulls."""
    if result.table_rows != table.num_rows:
        raise astray.InputError("the frame has a row for each reading; pivot it first")
    verdicts = result.rows.reindex(range(table.num_rows))
    for name in VERDICT:
        cells = pa.array(verdicts[name]) if name in verdicts else pa.nulls(table.num_rows)
        table = table.append_column(PREFIX + name, cells)
    return table.cast(to_arrow_schema(schema))
