"""Runs the built command on small tables. CTest says where it is."""

import csv
import io
import json
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ.get("ASTRAY_BUILD", Path(__file__).resolve().parents[2] / "build"))
EMULATOR = os.environ.get("ASTRAY_EMULATOR", "").split()
ASTRAY = [*EMULATOR, str(BUILD / "astray")]
SANITIZED = bool(os.environ.get("ASTRAY_SANITIZE"))

SPIKE_ROW, BREAK_ROW = 101, 301


def table_text(rows=600, names=("speed", "current", "temp")):
    """Two sensors that move together and one that does not, with one fault of each level."""
    rng = random.Random(1)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["time", *names])
    for row in range(1, rows + 1):
        load = rng.gauss(0, 1)
        cells = [100 + 10 * load, 20 + 2 * load + rng.gauss(0, 0.05), rng.gauss(60, 1)]
        if row == SPIKE_ROW:
            cells[2] = 160
        if row == BREAK_ROW:
            cells[:2] = 110, 18
        time = f"2026-01-05 {row // 3600:02}:{row // 60 % 60:02}:{row % 60:02}"
        writer.writerow([time, *(f"{cell:.3f}" for cell in cells)])
    return text.getvalue()


def parse_csv(data):
    return list(csv.DictReader(io.StringIO(data.decode())))


class CommandTest(unittest.TestCase):
    """Each test has a folder of its own, which holds table.csv and is also TMPDIR."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("table.csv", table_text())

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def settings(self, env=None, **more):
        environment = {**os.environ, "TMPDIR": str(self.folder), **(env or {})}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return {"cwd": self.folder, "env": environment, **pipes, **more}

    def call(self, *command, **environment):
        done = subprocess.run(command, check=False, **self.settings(environment))
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.decode()

    def start(self, *arguments, **more):
        process = subprocess.Popen([*ASTRAY, *map(str, arguments)], **self.settings(**more))
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def attempt(self, *arguments, **more):
        command = [*ASTRAY, *map(str, arguments)]
        return subprocess.run(command, timeout=120, check=False, **self.settings(**more))

    def astray(self, *arguments, **more):
        done = self.attempt(*arguments, **more)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def json(self, *arguments, **more):
        return json.loads(self.astray(*arguments, "--json", "-", **more))

    def refused(self, status, message, *arguments, **more):
        done = self.attempt(*arguments, **more)
        self.assertIn(message, done.stderr.decode())
        self.assertEqual(done.returncode, status)
        self.assertFalse(done.stdout)
