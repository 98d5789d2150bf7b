"""Batches as data frames."""

import subprocess

import pytest

import astray


@pytest.fixture
def shots(command, tmp_path):
    path = tmp_path / "press.csv"
    subprocess.run([command, "demo", "--shots", "--rows", "30000", "-o", path], check=True)
    return path


def test_batches_are_a_frame_and_one_can_be_explained(shots):
    result = astray.scan(shots, batch="shot")
    worst = result.batches.nlargest(1, "score").iloc[0]
    assert worst["outlier"]
    assert result.batch_faults["batches"].sum() == result.batches["outlier"].sum()
    assert result.explain(batch=worst["batch"]).features["cause"][0] == worst["cause"]


def test_a_model_judges_batches(shots):
    model = astray.fit(shots, batch="shot")
    assert model.score(shots).batches["outlier"].any()
