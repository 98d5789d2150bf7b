"""Figures, the notebook's view, and expected values."""

import io
from html.parser import HTMLParser

import matplotlib.pyplot as plt
import numpy as np
import pytest
from machine import DRIFT, SENSORS, SPIKE, make_log, make_matrix

import astray


@pytest.fixture(autouse=True)
def headless():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def points(axes, label):
    (line,) = [line for line in axes.lines if line.get_label() == label]
    return {x: y for x, y in line.get_xydata() if np.isfinite(y)}


def test_the_timeline_has_every_outlier():
    result = astray.scan(make_log())
    (axes,) = result.plot().axes
    assert list(points(axes, "Outliers")) == list(result.outliers["row"])
    assert axes.get_xticklabels()[0].get_text() == "1\n2026-07-01\n00:00:00"


def test_any_event_has_a_figure_though_the_report_lists_only_some():
    matrix = make_matrix(rows=80000, faults=False)
    matrix[50::100, 0] += 60
    result = astray.scan(matrix)
    listed = {event["event"] for event in result._plot_data["events"]}
    event = next(number for number in result.events.index if number not in listed)
    row = result.events.loc[event, "peak_row"]
    axes = result.plot(event=event).axes[0]
    assert points(axes, "Its worst row") == {row: pytest.approx(matrix[row - 1, 0])}
    assert points(axes, "Expected")[row] == pytest.approx(result.expected(row).iloc[0, 0], abs=0.1)


def test_a_column_has_its_trend_and_cut_points():
    name = r"$\temp$"  # text, which is not to be typeset
    log = make_log().rename(columns={"temp": name})
    result = astray.scan(log)
    figure = result.plot(name)
    figure.savefig(io.BytesIO(), format="png")
    trend, histogram = figure.axes
    assert trend.dataLim.y1 == pytest.approx(160)
    cuts = [line[0, 0] for line in histogram.collections[0].get_segments()]
    assert cuts == result.columns.loc[name, "cuts"]
    assert list(points(histogram, "Outlying values")) == [160]
    assert len(astray.columns(log).plot(name).axes) == 1
    assert astray.scan(make_matrix()).plot(0).axes[0].dataLim.y1 == pytest.approx(160)
    for wrong in ["nothing", "shift"]:
        with pytest.raises(astray.OptionError, match=wrong):
            result.plot(wrong)


def test_a_notebook_shows_the_report_in_a_sandbox(tmp_path):
    frames = []

    class Finder(HTMLParser):
        def handle_starttag(self, tag, attrs):
            frames.extend([dict(attrs)] if tag == "iframe" else [])

    result = astray.scan(make_log())
    result.report(tmp_path / "report.html")
    Finder().feed(result._repr_html_())
    (frame,) = frames
    assert frame["srcdoc"] == (tmp_path / "report.html").read_text()
    assert "allow-same-origin" not in frame["sandbox"]


def test_expected_values_of_any_rows():
    log = make_log().set_index("time")
    result = astray.scan(log)
    rows = [DRIFT[0] + 1, 5, SPIKE + 1, 5]
    expected = result.expected(rows)
    assert list(expected.index) == list(log.index[np.array(rows) - 1])
    for place, row in enumerate(rows):
        explained = result.explain(row).columns.loc[SENSORS, "expected"]
        np.testing.assert_allclose(expected.iloc[place][SENSORS], explained, rtol=1e-7)
    departure = log[SENSORS] - result.expected()[SENSORS]
    assert departure["flow"].iloc[DRIFT].mean() == pytest.approx(8, abs=1)
    assert departure["flow"].abs().median() < 0.5


def test_expected_values_of_rows_that_are_not_there():
    result = astray.scan(make_log(), from_=101)
    assert list(result.expected([100, 101])["temp"].isna()) == [True, False]
    assert result.expected([]).empty
    for row in [0, 3001]:
        with pytest.raises(astray.OptionError, match="from 1 to 3000"):
            result.expected(row)
    with pytest.raises(TypeError, match="whole"):
        result.expected([1.5])
