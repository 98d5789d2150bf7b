"""Where outputs may go, and what is left when a run goes wrong."""

import json
import os
import resource
import signal
import stat
import subprocess
import time
import unittest
from pathlib import Path

from harness import BUILD, EMULATOR, SANITIZED, CommandTest, table_text


def limited(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


def faulty(**faults):
    return {"LD_PRELOAD": str(BUILD / "tests/libfaults.so"), **faults}


class Destinations(CommandTest):
    def test_an_input_is_never_replaced(self):
        (self.folder / "soft.csv").symlink_to("table.csv")
        (self.folder / "hard.csv").hardlink_to(self.folder / "table.csv")
        for path in "table.csv", "./table.csv", "soft.csv", "hard.csv":
            self.refused(2, "is an input", "scan", "table.csv", "--rows", path)
        with open(self.folder / "table.csv", "r+b") as table:
            self.refused(2, "is an input", "scan", "-", "--json", "table.csv", stdin=table)
            self.refused(2, "is an input", "scan", "table.csv", stdout=table)
        self.assertEqual(self.read("table.csv").decode(), table_text())

    def test_force_does_not_replace_an_input(self):
        self.refused(2, "is an input", "scan", "table.csv", "--rows", "table.csv", "--force")

    def test_the_demo_log_has_no_misleading_ending(self):
        self.refused(2, "not as Parquet", "demo", "--rows", 1000, "-o", "log.parquet")
        self.astray("demo", "--rows", 1000, "-o", "log.parquet", "--force")

    def test_only_an_earlier_output_of_the_same_kind_is_replaced(self):
        commands = [("scan", "table.csv", o) for o in ("--report", "--json", "--rows", "--events")]
        commands += [("fit", "table.csv", "-o"), ("demo", "--rows", 1000, "-o")]
        self.write("out", table_text())
        for command in commands:
            with self.subTest(command=command):
                before = self.read("out")
                self.refused(2, "add --force", *command, "out")
                self.assertEqual(self.read("out"), before)
                self.astray(*command, "out", "--force")
                self.assertNotEqual(self.read("out"), before)
                self.astray(*command, "out")
                self.astray(*command, self.write("empty", ""))

    def test_a_refusal_comes_before_the_input_is_read(self):
        process = self.start("scan", "-", "--report", "table.csv", stdin=subprocess.PIPE)
        self.assertEqual(process.wait(60), 2)
        self.assertIn(b"table.csv exists and is not an earlier report", process.stderr.read())

    def test_an_ending_that_misleads_is_refused(self):
        self.refused(2, "as CSV, not as Parquet", "scan", "table.csv", "--rows", "out.parquet")
        self.refused(2, "as CSV, not as gzip", "scan", "table.csv", "--events", "out.csv.gz")
        self.refused(2, "as HTML, not as PDF", "scan", "table.csv", "--report", "out.PDF")
        self.astray("scan", "table.csv", "--rows", "rows.txt")
        self.assertEqual(self.files(), ["rows.txt", "table.csv"])

    def test_outputs_cannot_collide(self):
        (self.folder / "link").symlink_to("out")
        for a, b in ("out", "./out"), ("out", "link"), ("-", "-"), ("-", "/dev/stdout"):
            self.refused(2, "two outputs", "scan", "table.csv", "--json", a, "--rows", b)
        self.astray("scan", "table.csv", "--json", "/dev/null", "--rows", "/dev/null")

    def test_a_bad_path_is_found_before_the_input_is_read(self):
        for path, cause in ("absent/out.json", "No such file"), (".", "Is a directory"):
            process = self.start("scan", "-", "--json", path, stdin=subprocess.PIPE)
            self.assertEqual(process.wait(60), 1)
            self.assertIn(f"{path}: cannot write: {cause}", process.stderr.read().decode())

    def test_a_link_is_followed_and_permissions_are_kept(self):
        (self.folder / self.write("private.json", "old")).chmod(0o600)
        (self.folder / "link.json").symlink_to("private.json")
        self.astray("scan", "table.csv", "--json", "link.json", "--force")
        self.assertTrue((self.folder / "link.json").is_symlink())
        self.assertEqual(json.loads(self.read("private.json"))["rows"], 600)
        self.assertEqual(stat.S_IMODE((self.folder / "private.json").stat().st_mode), 0o600)

    def test_dev_stdout_is_written_in_place_and_carries_nothing_else(self):
        with open(self.folder / self.write("log", "before\n"), "ab") as log:
            self.astray("scan", "table.csv", "--rows", "/dev/stdout", stdout=log)
        self.assertEqual(
            self.read("log"), b"before\n" + self.astray("scan", "table.csv", "--rows", "-")
        )

    def test_a_named_pipe(self):
        os.mkfifo(self.folder / "pipe")
        process = self.start("scan", "table.csv", "--json", "pipe")
        self.assertEqual(json.loads(self.read("pipe"))["rows"], 600)
        self.assertEqual(process.wait(60), 0)

    @unittest.skipIf(SANITIZED or EMULATOR, "the faults cannot be loaded first")
    def test_a_file_system_without_unnamed_files(self):
        self.write("old.json", "old")
        options = ["--json", "old.json", "--rows", "new.csv", "--force"]
        self.astray("scan", "table.csv", *options, env=faulty(FAULT_NO_UNNAMED_FILES="1"))
        self.assertEqual(json.loads(self.read("old.json"))["rows"], 600)
        self.assertEqual(self.read("new.csv"), self.astray("scan", "table.csv", "--rows", "-"))
        self.assertEqual(self.files(), ["new.csv", "old.json", "table.csv"])


class Mishaps(CommandTest):
    def test_a_full_disk(self):
        self.write("rows.csv", "old")
        options = ["--rows", "rows.csv", "--all-rows", "--force"]
        small = limited(resource.RLIMIT_FSIZE, 4096)
        self.refused(1, "rows.csv: cannot write", "scan", "table.csv", *options, preexec_fn=small)
        self.assertEqual((self.files(), self.read("rows.csv")), (["rows.csv", "table.csv"], b"old"))
        with open("/dev/full", "wb") as full:
            self.refused(1, "No space left", "scan", "table.csv", stdout=full)
            self.refused(1, "No space left", "--help", stdout=full)

    def test_a_closed_pipe_is_quiet_and_files_are_still_written(self):
        reader, writer = os.pipe()
        os.close(reader)
        options = ["--json", "-", "--rows", "rows.csv"]
        done = self.attempt("scan", "table.csv", *options, stdout=writer, restore_signals=False)
        os.close(writer)
        self.assertEqual((done.returncode, done.stderr), (-signal.SIGPIPE, b""))
        self.assertEqual(self.files(), ["rows.csv", "table.csv"])

    def test_a_signal_while_writing_leaves_nothing(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGKILL:
            process = self.start(
                *("demo", "--rows", 10**8, "-o", "log.csv"),
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
            while process.poll() is None and not self.is_writing(process):
                time.sleep(0.002)
            process.send_signal(number)
            self.assertEqual(process.wait(60), -number)
            self.assertEqual(self.files(), ["table.csv"])

    def is_writing(self, process):
        try:
            links = Path(f"/proc/{process.pid}/fd").iterdir()
            return any(
                link.readlink().parent == self.folder.resolve() and link.stat().st_size
                for link in links
            )
        except FileNotFoundError:
            return False

    @unittest.skipIf(SANITIZED or EMULATOR, "they need more address space")
    def test_a_limit_on_memory_never_hangs(self):
        small, ample = (limited(resource.RLIMIT_AS, size << 20) for size in (120, 400))
        done = self.attempt("scan", "table.csv", preexec_fn=small)
        self.assertTrue(done.returncode == 0 or b"out of memory" in done.stderr, done)
        self.assertEqual(self.json("scan", "table.csv", preexec_fn=ample)["outliers"], 2)

    @unittest.skipIf(SANITIZED or EMULATOR, "the allocator cannot be replaced")
    def test_a_failed_allocation_is_an_error_or_does_no_harm(self):
        """FAULT_STRIDE=1 fails each allocation in turn, which takes a minute."""
        arguments = ["scan", "table.csv", "--threads", 1, "--json", "out.json", "--rows", "-"]
        arguments.append("--force")
        counted = self.attempt(*arguments, env=faulty(FAULT_ALLOCATION="0"))
        total, want = int(counted.stderr), (counted.stdout, self.read("out.json"))
        failures = 0
        for index in range(1, total, int(os.environ.get("FAULT_STRIDE", total // 150 + 1))):
            self.write("out.json", "old")
            done = self.attempt(*arguments, env=faulty(FAULT_ALLOCATION=str(index)))
            with self.subTest(allocation=index):
                self.assertEqual(self.files(), ["out.json", "table.csv"])
                if done.returncode == 0:
                    self.assertTrue((done.stdout, self.read("out.json")) == want)
                    continue
                failures += 1
                self.assertEqual(done.returncode, 1)
                self.assertIn(b"memory", done.stderr)
                self.assertIn(self.read("out.json"), (b"old", want[1]))
        self.assertGreater(failures, 50)
