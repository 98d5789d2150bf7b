"""A time zone as the library takes it: the moments at which its clocks change."""

import datetime as dt
import functools
from zoneinfo import ZoneInfo

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from ._library import InputError

Seconds = npt.NDArray[np.int64]

YEARS = "1900", "2100"
DAY = 86400  # no zone changes its clocks twice in one


def offsets_at(moments: Seconds, zone: str) -> Seconds:
    """Arrow's own rules end in 2037."""
    try:
        clock = dt.datetime.strptime(zone, "%z").tzinfo if zone[0] in "+-" else ZoneInfo(zone)
    except (KeyError, ValueError):
        raise InputError(f"the time zone {zone!r} is not known") from None
    shifts = (dt.datetime.fromtimestamp(moment, clock).utcoffset() for moment in moments.tolist())
    return np.array([(shift or dt.timedelta()).total_seconds() for shift in shifts], np.int64)


@functools.cache
def clock_changes(zone: str) -> list[list[int]]:
    """The members of each astray_clock_change. Its day is found first, and then bisected."""
    first, last = np.array(YEARS, "datetime64[s]").astype(np.int64)
    days = np.arange(first, last, DAY)
    offsets = offsets_at(days, zone)
    changed = np.flatnonzero(np.diff(offsets))
    before, after = days[changed], days[changed + 1]
    for _ in range(DAY.bit_length()):
        middle = (before + after) // 2
        is_early = offsets_at(middle, zone) == offsets[changed]
        before, after = np.where(is_early, middle, before), np.where(is_early, after, middle)
    moments = np.r_[first, after]
    changes: list[list[int]] = np.c_[moments, offsets_at(moments, zone)].tolist()
    return changes


def zone_of(kind: pa.DataType) -> str | None:
    if pa.types.is_dictionary(kind) or pa.types.is_run_end_encoded(kind):
        return zone_of(kind.value_type)
    return getattr(kind, "tz", None)


def table_zone(schema: pa.Schema, time: str | None) -> str | None:
    """The zone of the column `time`, or else of the first that has one."""
    fields = sorted(schema, key=lambda field: field.name != time)
    return next(filter(None, (zone_of(field.type) for field in fields)), None)
