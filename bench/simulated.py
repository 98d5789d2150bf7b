"""Runs plants.py and stretches.py on the demo's machine, and fails if accuracy has fallen.

The simulation is far kinder than a real plant, so these figures only guard against a step back.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import plants
import stretches
from verdicts import run

SEEDS, ROWS = (1, 2, 3), 20_000
# Each leaves room for a few faults to go the other way. The demo has faulty rows of its own.
MOST_FLAGGED, LEAST_BRIEF, LEAST_LASTING = 0.02, 0.8, 0.85


def measure(astray: str, seed: int) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "machine.csv")
        header, _units, *rows = run(
            astray, "demo", "--rows", str(ROWS), "--seed", str(seed), "-o", "-"
        ).splitlines(keepends=True)
        log.write_bytes(b"".join([header, *rows]))
        flagged, brief, _ = plants.measure(astray, log, "label", seed)[0]
        return [flagged, brief, stretches.measure(astray, log, "label", seed).mean()]


def main() -> None:
    flagged, brief, lasting = np.mean([measure(sys.argv[1], seed) for seed in SEEDS], axis=0)
    print(f"Rows flagged: {flagged:.1%} (at most {MOST_FLAGGED:.0%})")
    print(f"Brief faults found: {brief:.0%} (at least {LEAST_BRIEF:.0%})")
    print(f"Lasting faults told: {lasting:.0%} (at least {LEAST_LASTING:.0%})")
    if not (flagged <= MOST_FLAGGED and brief >= LEAST_BRIEF and lasting >= LEAST_LASTING):
        sys.exit("Accuracy has fallen")


if __name__ == "__main__":
    main()
