"""Learning normal operation once, and scoring later tables against it."""

import os

from ._input import Data, FilePath, open_table
from ._library import Pointer, c_text, call, ffi, items, lib, make, respell, text, warn
from ._options import Options, Progress, takes_options
from ._results import Result


class Model:
    """Normal operation, from `fit` or `load`. It never changes, so threads may share it."""

    def __init__(self, pointer: Pointer) -> None:
        self._pointer = pointer

    @takes_options("score")
    def score(self, data: Data, *, progress: Progress | None = None, **options: object) -> Result:
        """Like `scan`, but a verdict depends only on the model, the row and the rows before it.

        Columns are matched by name, and those of a bare array by position.
        """
        table = open_table(data, options.get("time"), name_positions=False)
        settings = Options("score", options, table, progress)
        found = make("result", lib.astray_score, self._pointer, table.input, settings.pointer)
        result = Result(found, table, settings)
        call(lib.astray_save_state, found)
        return result

    @property
    def columns(self) -> list[str]:
        """The columns that a table needs in order to be scored."""
        return [text(name) for name in items(lib.astray_model_column, self._pointer)]

    @property
    def limit(self) -> float:
        """The score above which a row is an outlier at the system level."""
        return float(lib.astray_model_limit(self._pointer))

    def save(self, path: FilePath, *, force: bool = False) -> None:
        """Writes the model file, which the command line and R read too.

        With `force`, it may replace a file that is not a model.
        """
        save = lib.astray_model_force_save if force else lib.astray_model_save
        call(save, self._pointer, c_text(os.path.expanduser(path)))

    def to_json(self) -> str:
        """The model file's text."""
        return text(lib.astray_model_bytes(self._pointer, ffi.NULL))

    @classmethod
    def from_json(cls, document: str) -> "Model":
        """The model that `to_json` gave this text for."""
        raw = document.encode()
        return cls(make("model", lib.astray_model_from_bytes, raw, len(raw)))

    def __getstate__(self) -> str:
        return self.to_json()

    def __setstate__(self, document: str) -> None:
        self._pointer = self.from_json(document)._pointer

    def __repr__(self) -> str:
        return respell(text(lib.astray_model_summary(self._pointer)).rstrip())


@takes_options("fit")
def fit(data: Data, *, progress: Progress | None = None, **options: object) -> Model:
    """Learns normal operation from a table, which may hold some outliers. See `scan`."""
    table = open_table(data, options.get("time"))
    settings = Options("fit", options, table, progress)
    pointer = make("model", lib.astray_fit, table.input, settings.pointer)
    for message in items(lib.astray_model_warning, pointer):
        warn(message)
    return Model(pointer)


def load(path: FilePath) -> Model:
    """Reads a model file."""
    path = os.path.expanduser(path)
    os.stat(path)  # raises the exceptions that Python's users expect
    return Model(make("model", lib.astray_model_load, c_text(path)))
