"""A small log with two recipes, a sum, a skewed sensor, a drifting one, a constant and a code."""

import datetime
import math
import random

HEADER = "time,recipe,speed,current,total,wear,oil,setting\n"
START = datetime.datetime(2026, 1, 5)


def plant_lines(first, count, shift=0.0):
    """`shift` is added to current, whose own noise is 0.1."""
    rng = random.Random(first)
    lines = []
    for row in range(first, first + count):
        recipe = "AB"[row // 150 % 2]
        load = rng.gauss(0, 1)
        speed = round((100 if recipe == "A" else 200) + 5 * load, 2)
        current = round(20 + load + rng.gauss(shift, 0.1), 2)
        wear = -999 if row % 97 == 0 else round(math.exp(rng.gauss(0, 0.6)), 3)
        oil = 60 + row / 400 + rng.gauss(0, 0.05)
        time = START + datetime.timedelta(seconds=row)
        lines.append(
            f"{time},{recipe},{speed},{current},{speed + current:.2f},{wear},{oil:.2f},7\n"
        )
    return lines
