"""Asks whether events' sequences name the sensors that operators blamed for real incidents.

The folder holds the logs, and incidents.csv, with a line for each incident: its `file` without
.csv.gz, its `start` and `end` as rows from 0, and its `columns` with spaces between them. The
measure is the HitRate of Su and others (2019).
"""

import json
from statistics import mean
from typing import Any

import polars as pl
from comparison import folder_parser
from verdicts import run


def hit_rate(events: list[dict[str, Any]], start: int, end: int, culprits: list[str]) -> float:
    """The share of the culprits among as many of the sensors that moved most."""
    during = [event for event in events if event["first_row"] <= end and event["last_row"] > start]
    steps = sorted((s for event in during for s in event["sequence"]), key=lambda s: -s["score"])
    ranked = list(dict.fromkeys(step["column"] for step in steps))
    return len(set(culprits) & set(ranked[: len(culprits)])) / len(culprits)


def main() -> None:
    arguments = folder_parser(__doc__).parse_args()
    rates = []
    for (name,), incidents in pl.read_csv(arguments.folder / "incidents.csv").group_by("file"):
        options = "--ignore", arguments.label, "--sequence", "--json", "-"
        found = run(arguments.astray, "scan", arguments.folder / f"{name}.csv.gz", *options)
        events = json.loads(found)["events"]
        for start, end, columns in incidents.select("start", "end", "columns").iter_rows():
            rates.append(hit_rate(events, start, end, columns.split()))
    print(f"{mean(rates):.0%} of the culprits named, in {len(rates)} incidents")


if __name__ == "__main__":
    main()
