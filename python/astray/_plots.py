"""The report's charts as matplotlib figures. The library supplies all that is drawn."""

import functools
from importlib import import_module
from typing import Any, TypeAlias

import matplotlib.pyplot as plt
import numpy as np
import numpy.typing as npt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter, SymmetricalLogLocator

from ._frames import as_times

Plots: TypeAlias = dict[str, Any]  # web/types.d.ts describes it and its parts
Numbers: TypeAlias = npt.NDArray[np.float64]

INK, GREY, BLUE, SLATE, ORANGE, WASH = (
    "#18222e",
    "#a3b1c2",
    "#3d8bd4",
    "#4a6684",
    "#c9500a",
    "#fdeee0",
)
TIME_TICKS = 6
BEND = 5  # the score's axis is linear up to about here


def numbers(series: str) -> Numbers:
    return np.array([text or "nan" for text in series.split(",")[:-1]], dtype=np.float64)


def show_once(figure: Figure) -> None:
    """A notebook shows the figure that a cell returns, and would show an open one a second time."""
    del vars(figure)["_ipython_display_"]
    import_module("IPython.display").display(figure)
    plt.close(figure)


def new_figure(title: str, charts: int, *, sharex: bool = False) -> tuple[Figure, list[Axes]]:
    figure = plt.figure(figsize=(9, 1.2 + 2.2 * charts), layout="constrained")
    vars(figure)["_ipython_display_"] = functools.partial(show_once, figure)
    figure.suptitle(title, parse_math=False)
    return figure, list(figure.subplots(charts, sharex=sharex, squeeze=False)[:, 0])


def add_legend(figure: Figure, axes: Axes) -> None:
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside lower center", ncols=6, frameon=False
    )


def label_rows(axes: Axes, plots: Plots, known: Plots) -> None:
    """Charts run along rows, as in the report, and some of the rows are given their times."""
    rows, times = numbers(known["rows"]), numbers(known["times"])
    timed = np.flatnonzero(np.isfinite(times))
    axes.set_xlabel("Row")
    if not plots["has_clock"] or len(timed) == 0:
        axes.xaxis.set_major_locator(MaxNLocator(TIME_TICKS, integer=True))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        return
    chosen = np.unique(timed[np.linspace(0, len(timed) - 1, TIME_TICKS).astype(int)])
    moments = pd.DatetimeIndex(as_times(times[chosen])).strftime("%Y-%m-%d\n%H:%M:%S")
    axes.set_xticks(
        rows[chosen], [f"{row:,.0f}\n{at}" for row, at in zip(rows[chosen], moments, strict=True)]
    )


def bucket_edges(plots: Plots, count: int, size: int) -> Numbers:
    timeline = plots["timeline"]
    edges = timeline["first_row"] - 0.5 + size * np.arange(count + 1)
    return np.array(np.minimum(edges, timeline["last_row"] + 0.5), dtype=np.float64)


def timeline_figure(plots: Plots) -> Figure:
    timeline = plots["timeline"]
    figure, (axes,) = new_figure(plots["summary"]["headline"], 1)
    ordinary = numbers(timeline["ordinary"])
    edges = bucket_edges(plots, len(ordinary), timeline["bucket_rows"])
    axes.plot(edges[:-1] + np.diff(edges) / 2, ordinary, color=GREY, lw=0.7, label="Ordinary rows")
    rows, scores = numbers(timeline["outlier_rows"]), numbers(timeline["outlier"])
    axes.plot(rows, scores, ".", color=ORANGE, label="Outliers")
    axes.axhline(plots["model"]["limit_score"], color=INK, ls="--", lw=0.8, label="Limit")
    axes.set_yscale("symlog", linthresh=BEND)
    axes.yaxis.set_major_locator(SymmetricalLogLocator(base=10, linthresh=2 * BEND))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.set_ylabel("Score")
    label_rows(axes, plots, timeline)
    add_legend(figure, axes)
    return figure


def draw_trace(axes: Axes, event: Plots, trace: Plots) -> None:
    rows, events = numbers(event["closeup"]["rows"]), numbers(event["closeup"]["events"])
    values, expected = numbers(trace["readings"]), numbers(trace["expected"])
    # A slow sensor's empty cells are no gaps.
    joined = np.isfinite(values) | (trace["cadence"] == 1)
    own, worst = events == event["event"], rows == event["peak_row"]
    other = np.isfinite(events) & ~own
    axes.axvspan(event["first_row"] - 0.5, event["last_row"] + 0.5, color=WASH)
    axes.plot(rows[joined], values[joined], ".-", color=INK, lw=0.8, ms=2, label="Reading")
    axes.plot(rows[joined], expected[joined], color=BLUE, lw=1, label="Expected")
    axes.plot(rows[own], values[own], ".", color=ORANGE, label="Its outliers")
    axes.plot(rows[worst], values[worst], "o", color=INK, mfc="none", ms=10, label="Its worst row")
    axes.plot(
        rows[other], values[other], "o", color=ORANGE, mfc="none", ms=4, label="Another event's"
    )
    axes.set_title(trace["column"], loc="left", fontsize="medium", parse_math=False)


def event_figure(plots: Plots) -> Figure:
    (event,) = plots["events"]
    traces = [trace for trace in event["closeup"]["traces"] if trace["is_suspect"]]
    title = f"Event {event['event']}, {event['stretch']}"
    figure, charts = new_figure(title, max(len(traces), 1), sharex=True)
    for axes, trace in zip(charts, traces, strict=False):
        draw_trace(axes, event, trace)
    label_rows(charts[-1], plots, event["closeup"])
    if traces:
        add_legend(figure, charts[0])
    return figure


def draw_trend(axes: Axes, plots: Plots, trend: Plots) -> None:
    lows = trend["typical"] + trend["grain"] * numbers(trend["lows"])
    highs = lows + trend["grain"] * np.nan_to_num(numbers(trend["heights"]))
    edges = np.repeat(bucket_edges(plots, len(lows), plots["trend_rows"]), 2)[1:-1]
    axes.fill_between(edges, np.repeat(lows, 2), np.repeat(highs, 2), color=SLATE, lw=0.7)
    axes.set_ylabel("Reading")
    label_rows(axes, plots, plots["timeline"])


def draw_histogram(axes: Axes, histogram: Plots, cuts: list[float]) -> None:
    counts = numbers(histogram["counts"])
    if len(counts):
        edges = histogram["low"] + histogram["width"] * np.arange(len(counts) + 1)
        axes.stairs(counts, edges, fill=True, color=GREY, label="Ordinary values")
    upright = axes.get_xaxis_transform()
    axes.vlines(
        cuts, 0, 1, transform=upright, colors=INK, linestyles="--", lw=0.8, label="Cut point"
    )
    groups = numbers(histogram["groups"]).reshape(-1, 4)
    lows, highs, sizes, _ = groups[groups[:, 3] > 0].T
    middles = lows / 2 + highs / 2
    heights = 0.15 + 0.15 * (np.arange(len(middles)) % 3)  # so that neighbours' counts stay apart
    axes.vlines(middles, 0, heights, transform=upright, colors=ORANGE, lw=0.8)
    axes.plot(middles, heights, "o", transform=upright, color=ORANGE, ms=4, label="Outlying values")
    for middle, height, size in zip(middles, heights, sizes, strict=True):
        axes.text(
            middle, height + 0.04, f"{size:,.0f}", transform=upright, color=ORANGE, ha="center"
        )
    axes.set(xlabel="Value", ylabel="Rows")


def column_figure(plots: Plots, place: int) -> Figure:
    column = plots["columns"][place]
    trends = [trend for trend in plots.get("trends", []) if trend["column"] == column["name"]]
    title = f"{column['name']} ({column['unit']})" if column["unit"] else column["name"]
    figure, charts = new_figure(title, len(trends) + 1)
    for trend in trends:
        draw_trend(charts[0], plots, trend)
    draw_histogram(charts[-1], plots["histograms"][place], column["cuts"])
    add_legend(figure, charts[-1])
    return figure
