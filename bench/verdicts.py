"""Runs astray for the accuracy benchmarks."""

import io
import subprocess
from pathlib import Path

import polars as pl


def run(astray: str, *arguments: str | Path) -> bytes:
    return subprocess.run([astray, *arguments, "--quiet"], capture_output=True, check=True).stdout


def verdicts(astray: str, *arguments: str | Path) -> pl.DataFrame:
    """Every row's score, and whether it is an outlier."""
    text = run(astray, *arguments, "--rows", "-", "--all-rows")
    return pl.read_csv(
        io.BytesIO(text), columns=["score", "outlier"], schema_overrides={"score": pl.Float64}
    )
