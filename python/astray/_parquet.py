"""Parquet files and folders, as one stream of batches."""

import re
from collections.abc import Iterator

import pyarrow as pa

from ._library import InputError

BATCH_ROWS = 8192

# A partition's whole value may have a sign and a fraction; in any other name, those are mere marks.
NUMBER = re.compile(r"((?<==)-?\d+(?:\.\d+)?(?=/)|\d+)")


def natural_order(path: str) -> list[str | float]:
    """Puts `day=2` before `day=10`, and `part-2` before `part-10`."""
    pieces = NUMBER.split(path)
    return [
        piece if place % 2 == 0 else float(piece) if "." in piece else int(piece)
        for place, piece in enumerate(pieces)
    ]


def read(paths: list[str]) -> pa.RecordBatchReader:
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
        for dataset in datasets:
            for file in sorted(dataset.get_fragments(), key=lambda each: natural_order(each.path)):
                for group in file.split_by_row_group():
                    yield from group.to_batches(schema=schema, batch_size=BATCH_ROWS)

    return pa.RecordBatchReader.from_batches(schema, batches())
