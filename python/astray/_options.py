"""Keyword arguments, checked against the library's table of options and passed on to it."""

import difflib
import inspect
import threading
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from ._input import Table
from ._library import (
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
from ._values import Value, as_value, as_values

Progress = Callable[[str, float], object]
Function = TypeVar("Function", bound=Callable[..., Any])

COMMANDS = {
    "scan": lib.ASTRAY_SCAN,
    "columns": lib.ASTRAY_COLUMNS,
    "compare": lib.ASTRAY_COMPARE,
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


def new_options(command: int) -> Pointer:
    if options := lib.astray_options_new(command):
        return ffi.gc(options, lib.astray_options_free)
    raise MemoryError


def set_option(options: Pointer, name: str, values: list[Value]) -> None:
    array = ffi.new("astray_value[]", values)
    call(lib.astray_options_set_values, options, c_text(name), array, len(values))


def spell_pick(name: str, value: object, table: Table) -> bytes:
    """The text for one of the options that choose a row to explain."""
    options = new_options(lib.ASTRAY_EXPLAIN)
    set_option(options, name, [as_value(name, value, table)])
    return c_text(text(lib.astray_options_get(options, c_text(name))))


class Options:
    """An astray_options, with the progress function that it and its results point to."""

    def __init__(
        self, command: str, given: Mapping[str, object], table: Table, progress: Progress | None
    ) -> None:
        self.pointer = new_options(COMMANDS[command])
        for name, value in {"name": table.name, **given}.items():
            option = find_option(command, name)
            if value is not None:
                set_option(self.pointer, text(option.name), [*as_values(option, value, table)])

        # Each report waits for the GIL, and only the main thread gets signals.
        self._progress = ffi.new_handle(progress) if progress else ffi.NULL
        if progress or threading.current_thread() is threading.main_thread():
            lib.astray_options_set_progress(self.pointer, tell_progress, self._progress)

    def is_on(self, flag: str) -> bool:
        value = lib.astray_options_get(self.pointer, c_text(flag))
        return bool(value) and text(value) == "true"
