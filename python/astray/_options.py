"""Keyword arguments, checked against the library's table of options and spelled as it expects."""

import datetime as dt
import difflib
import inspect
import numbers
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeGuard, TypeVar

import numpy as np
import pandas as pd

from ._input import Table, column_name
from ._library import (
    OptionError,
    Pointer,
    c_text,
    call,
    ffi,
    items,
    keyword_for,
    lib,
    respell,
    tell_progress,
    text,
)

Progress = Callable[[str, float], object]
Function = TypeVar("Function", bound=Callable[..., Any])

COMMANDS = {
    "scan": lib.ASTRAY_SCAN,
    "columns": lib.ASTRAY_COLUMNS,
    "fit": lib.ASTRAY_FIT,
    "score": lib.ASTRAY_SCORE,
}

# The other options choose the command line's outputs, which here are a result's methods.
DECLARED = {
    command: {
        keyword_for(text(option.name)): option
        for option in items(lib.astray_option_at)
        if option.commands & bit and not option.for_front
    }
    for command, bit in COMMANDS.items()
}


def takes_options(command: str) -> Callable[[Function], Function]:
    """Lists a command's options in a function's help, and in its signature for completion."""

    def describe(function: Function) -> Function:
        signature = inspect.signature(function)
        *parameters, _ = signature.parameters.values()
        lines = [inspect.getdoc(function) or "", "", "Options:"]
        for name, option in DECLARED[command].items():
            parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None))
            choices = f": {text(option.value)}" if option.kind == lib.ASTRAY_CHOICE else ""
            lines.append(f"    {name:<17}{respell(text(option.help))}{choices}")
        vars(function)["__signature__"] = signature.replace(parameters=parameters)
        function.__doc__ = "\n".join(lines)
        return function

    return describe


def find_option(command: str, name: str) -> Pointer:
    if name in DECLARED[command]:
        return DECLARED[command][name]
    message = f"{command}() has no option {name!r}"
    if others := [f"{other}()" for other in DECLARED if name in DECLARED[other]]:
        raise TypeError(f"{message}; it is for {' and '.join(others)}")
    guesses = difflib.get_close_matches(name, DECLARED[command], n=1, cutoff=0.75)
    raise TypeError(message + "".join(f"; did you mean {guess!r}?" for guess in guesses))


def is_several(value: object) -> TypeGuard[Iterable[object]]:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def spell_one(name: str, value: object, zone: dt.tzinfo | str | None) -> str:
    if isinstance(value, dt.datetime | np.datetime64):
        time = pd.Timestamp(value)
        return (time.tz_convert(zone).tz_localize(None) if time.tz and zone else time).isoformat()
    if isinstance(value, dt.timedelta | np.timedelta64):
        return f"{pd.Timedelta(value).total_seconds():f}s"
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, str | numbers.Real | dt.date | dt.time) and not isinstance(value, bool):
        return str(value)
    raise TypeError(f"`{name}` cannot be {value!r}")


def spell(name: str, option: Pointer, value: object, zone: dt.tzinfo | str | None) -> list[str]:
    """The texts to set an option to, one after another."""
    if option.kind == lib.ASTRAY_FLAG:
        if not isinstance(value, bool | np.bool_):
            raise TypeError(f"`{name}` must be True or False, not {value!r}")
        return [str(value).lower()]
    if option.kind == lib.ASTRAY_SIZE and isinstance(value, numbers.Real):
        return [f"{float(value) / 2**20:f}MB"]
    if option.kind == lib.ASTRAY_CHOICE and isinstance(value, bool):
        return ["auto" if value else "off"]

    shape = text(option.value)
    if ".." in shape and isinstance(value, tuple | list) and len(value) == 2:
        return ["..".join("" if end is None else spell_one(name, end, zone) for end in value)]
    takes_several = option.kind in (lib.ASTRAY_LIST, lib.ASTRAY_REPEAT)
    values = list(value) if takes_several and is_several(value) else [value]
    if option.kind == lib.ASTRAY_LIST:
        return [spell_one(name, item, zone).replace(",", r"\,") for item in values]
    if shape in ("COLUMN", "A,B"):
        if name == "columns" and not values:
            raise OptionError("`columns` is empty")
        return [column_name(label) for label in values]
    return [spell_one(name, item, zone) for item in values]


class Options:
    """An astray_options, with the progress function that it and its results point to."""

    def __init__(
        self, command: str, given: Mapping[str, object], table: Table, progress: Progress | None
    ) -> None:
        self.pointer = ffi.gc(lib.astray_options_new(COMMANDS[command]), lib.astray_options_free)
        if not self.pointer:
            raise MemoryError
        for name, value in {"name": table.name, **given}.items():
            option = find_option(command, name)
            for spelled in [] if value is None else spell(name, option, value, table.zone):
                call(lib.astray_options_set, self.pointer, option.name, c_text(spelled))

        # Each report waits for the GIL, and only the main thread gets signals.
        self._progress = ffi.new_handle(progress) if progress else ffi.NULL
        if progress or threading.current_thread() is threading.main_thread():
            lib.astray_options_set_progress(self.pointer, tell_progress, self._progress)

    def is_on(self, flag: str) -> bool:
        value = lib.astray_options_get(self.pointer, c_text(flag))
        return bool(value) and text(value) == "true"
