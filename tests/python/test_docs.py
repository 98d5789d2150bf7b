"""Runs the examples of each page from top to bottom."""

import re
import subprocess
from pathlib import Path

import pandas as pd
import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"


@pytest.fixture
def run_examples(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subprocess.run([command, "demo", "--rows", "20000", "-o", "line3.csv"], check=True)

    def run(page, **names):
        for code in re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL):
            # Java has a working folder of its own.
            exec(code.replace("fleet.parquet", str(tmp_path / "fleet.parquet")), names)
        return names

    return run


def test_python_page(run_examples):
    names = run_examples("python.md")
    assert names["result"].faults.loc[1, "columns"] == ["cushion"]
    assert 0 < len(names["log"]) - len(names["clean"]) < 200


def test_spark_page(run_examples, spark):
    log = pd.read_csv("line3.csv", skiprows=[1], parse_dates=["time"])
    fleet = pd.concat([log.assign(press="A"), log.assign(press="B")])
    fleet.to_parquet("fleet.parquet", index=False, coerce_timestamps="us")
    names = run_examples("spark.md", spark=spark)
    assert names["suspects"].first()["astray_cause"] == "cushion"
