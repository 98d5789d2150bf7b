"""Finds the readings and rows of a sensor table that do not belong.

    result = astray.scan("line3.csv")   # or Parquet, an array, a data frame, a DuckDB query
    result.outliers                     # a data frame, with each row's suspect sensor
    result.report("line3.html")

`astray.sklearn` has an estimator, and `astray.spark` works on Spark's data frames.
"""

from . import _library
from ._analysis import columns, compare, cut_points, scan
from ._library import AstrayError, AstrayWarning, InputError, OptionError
from ._model import Model, fit, load
from ._results import Comparison, Explanation, Result, Screen

__version__ = _library.text(_library.lib.astray_version())

__all__ = [
    "AstrayError",
    "AstrayWarning",
    "Comparison",
    "Explanation",
    "InputError",
    "Model",
    "OptionError",
    "Result",
    "Screen",
    "columns",
    "compare",
    "cut_points",
    "fit",
    "load",
    "scan",
]

# Tracebacks and pickles use the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
