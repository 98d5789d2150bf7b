"""Simulated logs, as columns by name."""

import random
from datetime import datetime, timedelta

from harness import CommandTest

ROWS = 4000
START = datetime(2026, 3, 2)


def rig(rows=ROWS, seed=1):
    """Six sensors that follow one wandering load, each with a noise of 0.1."""
    rng, load = random.Random(seed), 0
    columns = {f"x{j}": [] for j in range(6)}
    for _ in range(rows):
        load = 0.95 * load + rng.gauss(0, 0.312)
        for j, cells in enumerate(columns.values()):
            cells.append(50 + 10 * j + load * (1 + j / 10) + rng.gauss(0, 0.1))
    return columns


def add(columns, names, rows, amount):
    for name in names.split():
        for row in rows:
            columns[name][row] += amount(row) if callable(amount) else amount
    return columns


def cycling(spells, seed=1):
    """A compressor that is on for about 20 rows and off for about 30, with `spells` midway."""
    rng = random.Random(seed)
    usual = [(rng.randint(17, 23), rng.randint(26, 34)) for _ in range(80)]
    running = [s for on, off in usual[:40] + spells + usual[40:] for s in [1] * on + [0] * off]
    return {
        "running": running,
        "power": [5 + on * rng.gauss(900, 12) + rng.gauss(0, 0.3) for on in running],
        "room": [rng.gauss(21, 0.1) for _ in running],
    }


class LogTest(CommandTest):
    def save(self, columns, name="log.csv", newest_first=False):
        lines = [
            ",".join([str(START + timedelta(minutes=row)), *(f"{cell:.3f}" for cell in cells)])
            for row, cells in enumerate(zip(*columns.values(), strict=True))
        ]
        lines = lines[::-1] if newest_first else lines
        return self.write(name, "\n".join([",".join(["time", *columns]), *lines]) + "\n")
