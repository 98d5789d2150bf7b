"""Times `astray scan` beside peer.py, and prints a Markdown table of the best runs.

Logs are made once and kept; the main one takes 3 GB.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Shape:
    rows: int = 600_000
    log: dict[str, float | None] = field(default_factory=dict)  # other fields of a logs.Log
    command: str = "{astray} scan {log} --json /dev/null"
    gzip: bool = False


SCAN = Shape.command
PAGE = f"node {shlex.quote(str(HERE / 'page.js'))} {{log}}"  # after `make test-app`
SHOTS: dict[str, float | None] = {"sensors": 40, "shot_rows": 150}
SHAPES = {
    "main": Shape(3_600_000),
    "small": Shape(2_000, {"sensors": 20}),
    "17-digits": Shape(log={"decimals": None}),
    "8-columns": Shape(8_000_000, {"sensors": 8}),
    "1000-columns": Shape(70_000, {"sensors": 1000}),
    "modes": Shape(log={"modes": 12}),
    "missing": Shape(log={"missing": 0.15}),
    "outliers": Shape(log={"outliers": 0.3}),
    "shots": Shape(3_000_000, SHOTS),
    "batches": Shape(3_000_000, SHOTS, f"{SCAN} --batch shot --batches /dev/null"),
    "gzip": Shape(gzip=True),
    "pipe": Shape(command="cat {log} | {astray} scan - --json /dev/null"),
    "all-rows": Shape(command=f"{SCAN} --rows /dev/null --all-rows"),
    "target": Shape(3_600_000, command=f"{SCAN} --target sensor_000"),
    "compare": Shape(3_600_000, command="{astray} compare {log} --by recipe"),
    "clean": Shape(3_600_000, command="{astray} scan {log} --clean /dev/null --fill"),
    "classic-method": Shape(command=f"{SCAN} --method classic"),
    "classic-gaps": Shape(command=f"{SCAN} --gaps classic"),
    "avx2": Shape(command=f"ASTRAY_ISA=avx2 {SCAN}"),
    "portable": Shape(command=f"ASTRAY_ISA=portable {SCAN}"),
    "one-thread": Shape(
        3_600_000, command=f"ASTRAY_ISA=portable {SCAN} --threads 1 --report /dev/null"
    ),
    "chromium": Shape(3_600_000, command=PAGE),
    "firefox": Shape(3_600_000, command=f"ASTRAY_BROWSER=firefox {PAGE}"),
    "columns": Shape(5_800, {"sensors": 387}, "{astray} columns {log}"),
}


def make_log(shape: Shape, scale: float, folder: Path) -> Path:
    """In another process, since a child's peak memory starts from its parent's."""
    fields = {"rows": max(round(shape.rows * scale), 1000), **shape.log}
    path = folder / ("-".join(f"{name}={value}" for name, value in fields.items()) + ".csv")
    draft, packed = folder / "draft", path.with_suffix(".csv.gz")
    if not path.exists():
        subprocess.run([sys.executable, HERE / "logs.py", draft, json.dumps(fields)], check=True)
        draft.rename(path)
    if shape.gzip and not packed.exists():
        with draft.open("wb") as file:
            subprocess.run(["gzip", "-1", "-c", path], stdout=file, check=True)
        draft.rename(packed)
    return packed if shape.gzip else path


def measure(command: str) -> tuple[float, float]:
    """Wall seconds, and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, shell=True, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def race(name: str, arguments: argparse.Namespace) -> str:
    shape = SHAPES[name]
    log = make_log(shape, arguments.scale, arguments.folder)
    commands = [
        shape.command.format(astray=shlex.quote(arguments.astray), log=shlex.quote(str(log))),
        shlex.join([sys.executable, str(HERE / "peer.py"), str(log)]),
    ]
    ours, peer = (min(measure(command) for _ in range(arguments.runs)) for command in commands)
    figures = [f"{seconds:.3g} s, {megabytes:,.0f} MB" for seconds, megabytes in (ours, peer)]
    size = f"{log.stat().st_size / 1e6:,.1f} MB"
    return f"| {name} | {size} | {' | '.join(figures)} | {peer[0] / ours[0]:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("astray", help="the command to time")
    parser.add_argument("--shapes", nargs="+", choices=[*SHAPES, "all"], default=["main"])
    parser.add_argument("--scale", type=float, default=1, help="multiplies each log's rows")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "astray-bench"))
    arguments = parser.parse_args()
    arguments.folder.mkdir(exist_ok=True)

    print("| Shape | File | astray | polars and numpy | Times as fast |\n|---|---|---|---|---|")
    for name in SHAPES if "all" in arguments.shapes else arguments.shapes:
        print(race(name, arguments), flush=True)


if __name__ == "__main__":
    main()
