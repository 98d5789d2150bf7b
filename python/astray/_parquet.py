"""Parquet files and folders, as one stream of batches."""

import os
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

import pyarrow as pa

from ._library import InputError

BATCH_ROWS = 8192
MAGIC = b"PAR1"
CALENDAR = {"year", "quarter", "month", "week", "day", "date", "hour", "minute"}
NAME = pa.dictionary(pa.int32(), pa.string())

# A partition's whole value may have a sign and a fraction; in any other name, those are mere marks.
NUMBER = re.compile(r"((?<==)-?\d+(?:\.\d+)?(?=/)|\d+)")


def natural_order(path: str) -> list[str | float]:
    """Puts `day=2` before `day=10`, and `part-2` before `part-10`."""
    pieces = NUMBER.split(path)
    return [
        piece if place % 2 == 0 else float(piece) if "." in piece else int(piece)
        for place, piece in enumerate(pieces)
    ]


def is_parquet(path: str) -> bool:
    """A folder, or a file that has the name or the marks of one. A pipe must not be read."""
    if os.path.isdir(path) or path.lower().endswith((".parquet", ".pq")):
        return True
    if not os.path.isfile(path) or os.path.getsize(path) < 2 * len(MAGIC):
        return False
    with open(path, "rb") as file:
        start = file.read(len(MAGIC))
        file.seek(-len(MAGIC), os.SEEK_END)
        return start == file.read() == MAGIC


def partition_keys(path: str, root: str) -> dict[str, str | None]:
    folders = os.path.relpath(path, root).split(os.sep)[:-1]
    pairs = (map(unquote, folder.split("=", 1)) for folder in folders if "=" in folder)
    return {key: None if text == "__HIVE_DEFAULT_PARTITION__" else text for key, text in pairs}


def is_reading(field: pa.Field, folder_keys: set[str], has_times: bool) -> bool:
    """pandas saves a nameless index as a column, and a calendar's keys only repeat the time."""
    if field.name.startswith("__index_level_") and pa.types.is_integer(field.type):
        return False
    return not (has_times and field.name in folder_keys and field.name.lower() in CALENDAR)


def joint_schema(files: list[tuple[Any, dict[str, str | None]]]) -> pa.Schema:
    """A folder's key is a name, even if it is a number that the files have too."""
    stored = [file.physical_schema for file, _ in files]
    keys = dict.fromkeys(key for _, own in files for key in own)
    fields = [
        x for x in pa.unify_schemas(stored, promote_options="permissive") if x.name not in keys
    ]
    has_times = any(pa.types.is_timestamp(each.type) for each in fields)
    fields += [pa.field(key, NAME) for key in keys]
    return pa.schema(each for each in fields if is_reading(each, set(keys), has_times))


def read(paths: list[str]) -> pa.RecordBatchReader:
    import pyarrow.dataset as ds

    try:
        files = [
            (file, partition_keys(file.path, path))
            for path in paths
            for file in sorted(
                ds.dataset(path, format="parquet").get_fragments(),
                key=lambda each: natural_order(each.path),
            )
        ]
        if not files:
            raise InputError(f"{paths[0]} has no Parquet file")
        schema = joint_schema(files)
    except pa.ArrowException as error:
        raise InputError(str(error)) from None

    # One row group at a time, since a scan of a whole data set reads far ahead.
    def batches() -> Iterator[pa.RecordBatch]:
        for file, keys in files:
            stored = pa.schema(each for each in schema if each.name not in keys)
            for group in file.split_by_row_group():
                for batch in group.to_batches(schema=stored, batch_size=BATCH_ROWS):
                    columns = [
                        pa.repeat(
                            pa.scalar(keys[name], pa.string()), len(batch)
                        ).dictionary_encode()
                        if name in keys
                        else batch[name]
                        for name in schema.names
                    ]
                    yield pa.record_batch(columns, schema=schema)

    return pa.RecordBatchReader.from_batches(schema, batches())
