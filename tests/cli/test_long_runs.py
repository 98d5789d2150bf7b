"""A monitor that is left running: each cause gets its alarm, and each alarm is told once."""

import datetime
import json
import math
import random
import signal
import subprocess
import time
import unittest

from harness import CommandTest, parse_csv

NAMES = ("oil", "press", "flow", "pump")
START = datetime.datetime(2026, 3, 2)
BASELINE_ROWS = 3000


def readings(count, seed, first=BASELINE_ROWS):
    """Three noisy sensors, and a pump that starts every 60 rows."""
    draw = random.Random(seed).gauss
    return [
        {
            "time": str(START + datetime.timedelta(minutes=i)),
            "oil": draw(50, 0.5),
            "press": draw(120, 2),
            "flow": draw(8, 0.1),
            "pump": int(i % 60 < 25),
        }
        for i in range(first, first + count)
    ]


def cell(value):
    return f"{value:.3f}" if isinstance(value, float) else str(value)


def as_text(rows, header=True):
    lines = [rows[0].keys()] * header + [map(cell, row.values()) for row in rows]
    return "".join(",".join(line) + "\n" for line in lines)


def change(rows, name, first, end, by):
    for i in range(first, end):
        rows[i][name] += by(i - first) if callable(by) else by
    return rows


def with_faults(count):
    """Each 200 rows have a fault in press."""
    rows = readings(200 * count, 2)
    for first in range(50, len(rows), 200):
        change(rows, "press", first, first + 6, 60)
    return rows


def told(lines):
    return [(x["time"], x["change"], x["kind"], x["column"]) for x in parse_csv(lines)]


class LongRunTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("good.csv", as_text(readings(BASELINE_ROWS, 1, first=0)))
        self.astray("fit", "good.csv", "-o", "model.json")

    def score(self, rows, *options):
        return self.astray("score", "model.json", self.write("new.csv", as_text(rows)), *options)

    def piped(self, text, *options):
        data = text.encode() if isinstance(text, str) else text
        return self.astray("score", "model.json", "-", "--alarms", "-", *options, input=data)

    def raised(self, rows, *options):
        """The row, kind and column of each; a pipe must agree with the file."""
        lines = self.score(rows, "--alarms", "-", *options)
        self.assertEqual(lines, self.piped(as_text(rows), *options))
        alarms = [x for x in parse_csv(lines) if x["change"] == "raise"]
        return [(int(x["row"]), x["kind"], x["column"]) for x in alarms]

    def wait_for(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def has_lines(self, name, count):
        return (self.folder / name).exists() and self.read(name).count(b"\n") >= count

    def watch(self, *options):
        return self.start("score", "model.json", "-", *options, stdin=subprocess.PIPE, bufsize=0)


class Causes(LongRunTest):
    def kinds(self, rows, *options):
        return [x[1:] for x in self.raised(rows, *options)]

    def test_a_standing_alarm_hides_no_later_fault(self):
        rows = change(readings(3000, 2), "oil", 500, 3000, 4)
        change(change(rows, "press", 1500, 1520, 16), "oil", 2500, 2520, 6)
        alarms = self.raised(rows)
        self.assertEqual([x[2] for x in alarms], ["oil", "press", "oil"])
        for (row, *_), first in zip(alarms, (500, 1500, 2500), strict=True):
            self.assertIn(row - first, range(1, 6))

    def test_sensors_that_move_together_are_one_alarm(self):
        rows = change(change(readings(1000, 2), "oil", 300, 600, 6), "press", 303, 600, 30)
        self.assertEqual(self.kinds(rows), [("outlier", "oil")])

    def test_a_creep_ends_as_one_standing_drift(self):
        rows = change(readings(6000, 2), "oil", 0, 6000, lambda i: i / 2000)
        kinds = self.kinds(rows)
        self.assertEqual(kinds[-1], ("drift", "oil"))
        self.assertLessEqual(len(kinds), 4)

    def test_a_noisy_spell(self):
        draw = random.Random(3).gauss
        rows = change(readings(1500, 2), "oil", 500, 1000, lambda _: draw(0, 1.5))
        self.assertEqual(self.kinds(rows)[-1], ("noise", "oil"))
        self.assertLessEqual(len(self.kinds(rows)), 3)

    def test_a_loop_that_hunts(self):
        rows = change(readings(1500, 2), "flow", 500, 1100, lambda i: 0.5 * math.sin(i / 3))
        self.assertIn(("oscillation", "flow"), self.kinds(rows))
        self.assertLessEqual(len(self.kinds(rows)), 2)

    def test_a_pump_that_cycles_too_often_or_never_stops(self):
        for pump, words in (lambda i: int(i % 10 < 4), b"cycles 6"), (lambda _: 1, b"not switched"):
            rows = readings(1200, 2)
            for i in range(420, 780):
                rows[i]["pump"] = pump(i)
            self.assertEqual(self.kinds(rows), [("rhythm", "pump")])
            self.assertIn(words, self.score(rows))

    def test_a_baseline_in_which_nothing_varies(self):
        def flat(rows):
            return [row | {"oil": 50, "press": 120, "flow": 8, "pump": 0} for row in rows]

        self.write("good.csv", as_text(flat(readings(300, 1, first=0))))
        self.assertIn(b"did not vary", self.astray("fit", "good.csv", "-o", "model.json"))
        rows = change(flat(readings(300, 2)), "press", 100, 110, 1)
        self.assertEqual(self.kinds(rows), [("outlier", "press")])
        self.assertEqual(
            self.json("score", "model.json", "new.csv", "--report", "r.html")["outliers"], 10
        )

    def test_the_summary_and_the_json_have_the_alarms(self):
        rows = with_faults(2)
        self.assertIn(b"2 alarms raised in these rows, and none open", self.score(rows))
        listed = self.json("score", "model.json", "new.csv")["alarms"]
        self.assertEqual(
            [(x["time"], x["change"], x["kind"], x["column"]) for x in listed],
            told(self.score(rows, "--alarms", "-")),
        )


class Adapting(LongRunTest):
    def setUp(self):
        super().setUp()
        self.rows = change(readings(5000, 2), "oil", 500, 5000, 5)

    def verdicts(self, rows, *options):
        return parse_csv(self.score(rows, "--adapt", "--rows", "-", "--all-rows", *options))

    def test_a_lasting_change_is_told_once_with_its_size_and_then_is_normal(self):
        lines = parse_csv(self.score(self.rows, "--adapt", "--alarms", "-"))
        (one,) = [x for x in lines if x["kind"] == "change"]
        self.assertEqual(one["column"], "oil")
        self.assertAlmostEqual(float(one["value"]) - float(one["expected"]), 5, delta=1.5)
        late = self.verdicts(self.rows)[1000:]
        self.assertLess(sum(x["outlier"] == "1" for x in late), 10)

    def test_a_fault_after_the_change_is_named(self):
        verdict = self.verdicts(change(self.rows, "flow", 3000, 3001, 1))[3000]
        self.assertEqual((verdict["outlier"], verdict["cause"]), ("1", "flow"))

    def test_limits_never_move(self):
        self.write("limits.csv", "column,low,high\noil,,53\n")
        late = self.verdicts(self.rows, "--limits", "limits.csv")[1000:]
        self.assertGreater(sum(x["outlier"] == "1" for x in late), 3990)

    def test_shifts_give_what_one_run_does(self):
        whole, pieces = self.verdicts(self.rows), []
        for first in range(0, 5000, 625):
            pieces += self.verdicts(self.rows[first : first + 625], "--state", "state")
        self.assertEqual([x["score"] for x in pieces], [x["score"] for x in whole])


class Keeping(LongRunTest):
    KEEP = ("--state", "state", "--alarms", "alarms.csv")

    def setUp(self):
        super().setUp()
        self.rows = with_faults(3)
        self.shifts = [self.rows[k : k + 200] for k in (0, 200, 400)]
        self.all = told(self.score(self.rows, "--alarms", "-"))
        self.assertEqual(len(self.all), 6)

    def kept(self):
        return told(self.read("alarms.csv").removeprefix(b"\xef\xbb\xbf"))

    def test_shifts_that_repeat_overlap_or_come_late_double_nothing(self):
        first, second, third = self.shifts
        for rows in first, first, self.rows[53:400], third, second:
            self.score(rows, *self.KEEP)
        self.assertEqual(self.kept(), self.all)

    def test_an_older_shift_leaves_a_standing_alarm_and_says_so(self):
        self.score(self.rows[:253], *self.KEEP)
        state = self.read("state")
        self.write("old.csv", as_text(self.shifts[0]))
        done = self.attempt("score", "model.json", "old.csv", *self.KEEP)
        self.assertIn(b"has been through this period already", done.stderr)
        self.assertEqual((self.read("state"), self.kept()), (state, self.all[:3]))

    def test_a_retry_after_the_state_was_lost_doubles_nothing(self):
        self.score(self.shifts[0], *self.KEEP)
        state = self.read("state")
        for _ in range(2):
            self.write("state", state)
            self.score(self.shifts[1], *self.KEEP)
        self.assertEqual(self.kept(), self.all[:4])

    def test_the_list_is_added_to_in_place_whoever_saved_it(self):
        self.score(self.shifts[0], *self.KEEP)
        self.write(
            "alarms.csv", b"\xef\xbb\xbf" + self.read("alarms.csv").strip().replace(b"\n", b"\r\n")
        )
        with (self.folder / "alarms.csv").open("rb") as follower:
            follower.read()
            self.score(self.shifts[1], *self.KEEP, "--force")
            self.assertIn(b",raise,", follower.read())
        self.score(self.shifts[2], "--alarms", "alarms.csv")
        self.assertEqual(self.kept(), self.all)

    def test_without_a_state_the_same_table_or_force_starts_afresh(self):
        self.score(self.rows, "--alarms", "alarms.csv", "--ignore", "flow")
        self.score(self.rows, "--alarms", "alarms.csv")
        self.assertEqual(self.kept(), self.all)
        self.score(self.shifts[2], "--alarms", "alarms.csv", "--force")
        self.assertEqual(self.kept(), self.all[4:])

    def test_the_newest_row_first_gives_the_same(self):
        self.assertEqual(told(self.score(self.rows[::-1], "--alarms", "-")), self.all)

    def test_a_wrong_time_stamp_neither_deafens_nor_repeats(self):
        first, second, third = self.shifts
        future, past = (first[-1] | {"time": f"{year}-03-04 00:00:00"} for year in (2036, 2016))
        for rows in [*first, future], [*second, past], [first[0] | {"time": "n/a"}, *first], third:
            self.score(rows, *self.KEEP)
        self.assertEqual(self.kept(), self.all)

    def test_shifts_that_have_only_their_date(self):
        for rows in self.shifts[0], self.shifts[0], self.shifts[1], self.rows:
            self.score([row | {"time": "2026-03-04"} for row in rows], *self.KEEP)
        self.assertEqual([x[1:] for x in self.kept()], [x[1:] for x in self.all])

    def test_an_empty_state_is_no_fresh_start(self):
        self.refused(
            1, "is empty", "score", "model.json", "good.csv", "--state", self.write("state", "")
        )

    def test_a_log_behind_standard_error_is_kept(self):
        with (self.folder / self.write("log", "earlier\n")).open("ab") as log:
            self.attempt(
                "score",
                "model.json",
                "-",
                "-q",
                "--alarms",
                "/dev/stderr",
                input=self.read("new.csv"),
                stderr=log,
            )
        self.assertTrue(self.read("log").startswith(b"earlier\nrow,time"))

    def test_a_watcher_locks_its_state_and_saves_it_when_idle_and_when_stopped(self):
        watcher = self.watch(*self.KEEP)
        watcher.stdin.write(as_text(self.rows[:100]).encode())
        self.wait_for(lambda: self.has_lines("state", 1))
        self.refused(1, "in use by another run", "score", "model.json", "new.csv", *self.KEEP)
        for row in self.rows[100:102]:
            before = self.read("state")
            watcher.stdin.write(as_text([row], header=False).encode())
            self.wait_for(lambda before=before: self.read("state") != before)
        watcher.terminate()
        self.assertEqual(watcher.wait(), -signal.SIGTERM)
        self.assertNotIn("state.lock", self.files())

    def test_a_watcher_that_is_killed_at_random_tells_each_alarm_once(self):
        rows, draw = with_faults(40), random.Random(5)
        whole, lines = told(self.score(rows, "--alarms", "-")), as_text(rows).splitlines(True)
        for end in sorted(draw.sample(range(2, len(lines)), 25)):
            watcher = self.watch(*self.KEEP, "-q")
            watcher.stdin.write("".join(lines[:end]).encode())
            time.sleep(draw.uniform(0, 0.03))
            watcher.kill()
            watcher.wait()
        self.astray("score", "model.json", "-", *self.KEEP, input="".join(lines).encode())
        self.assertEqual(self.kept(), whole)


class Forms(LongRunTest):
    """Each gives the alarms of the plain table, from a pipe and from a file."""

    def setUp(self):
        super().setUp()
        self.rows = [row | {k: round(row[k], 3) for k in NAMES} for row in with_faults(2)]
        self.plain = self.score(self.rows, "--alarms", "-")
        self.readings = [(row["time"], name, row[name]) for row in self.rows for name in NAMES]

    def assert_plain(self, lines, as_file=True):
        text = "".join(line + "\n" for line in lines)
        self.assertEqual(self.piped(text), self.plain)
        if as_file:
            path = self.write("form.txt", text)
            self.assertEqual(self.astray("score", "model.json", path, "--alarms", "-"), self.plain)

    def test_a_line_for_each_reading(self):
        self.assert_plain(
            ["time,tag,value,quality", *(f"{t},{n},{v},Good" for t, n, v in self.readings)]
        )

    def test_a_brokers_topics_with_no_header(self):
        lines = [f"{t};plant/line3/{n};{v}" for t, n, v in self.readings]
        self.assert_plain([f"{START};plant/door;1", *lines], as_file=False)

    def test_json_lines_of_rows_or_of_readings(self):
        self.assert_plain(map(json.dumps, self.rows))
        self.assert_plain(
            json.dumps({"tag": n, "time": t, "value": v}) for t, n, v in self.readings
        )
        self.assert_plain(
            (json.dumps({"ts": t, "line": {n: v}}) for t, n, v in self.readings), as_file=False
        )

    def test_a_second_header_with_one_more_sensor(self):
        later = [{"time": row["time"], "new": 1} | row for row in self.rows[99:]]
        self.assert_plain((as_text(self.rows[:99]) + as_text(later)).splitlines())

    def test_lines_that_only_look_like_another_form(self):
        self.assert_plain(["Alarm limit,oil,55", *as_text(self.rows).splitlines()])
        self.assert_plain(["1", *map(json.dumps, self.rows)], as_file=False)

    def test_readings_with_more_fields(self):
        self.assert_plain(
            (f"{t.replace(' ', ',')},{n},{v},192" for t, n, v in self.readings), as_file=False
        )
        self.assert_plain(
            (
                json.dumps({"type": "flow", "tag": n, "time": t, "value": v})
                for t, n, v in self.readings
            ),
            as_file=False,
        )

    def test_two_topics_for_one_sensor_are_named(self):
        lines = f"{START},a/oil,50\n{START},a/setpoint/oil,55\n".encode()
        self.refused(1, "'a/oil' and 'a/setpoint/oil'", "score", "model.json", "-", input=lines)

    def test_a_table_with_spaces_is_not_kept_waiting(self):
        watcher = self.watch("--alarms", "alarms.csv")
        watcher.stdin.write(as_text(self.rows[:60]).replace(" ", "T").replace(",", " ").encode())
        self.wait_for(lambda: self.has_lines("alarms.csv", 2))

    def test_a_bad_flag_hides_its_reading(self):
        lines = (f"{t},{n},{v},{'Bad' if v > 150 else 'Good'}\n" for t, n, v in self.readings)
        self.assertEqual(told(self.piped("time,tag,value,quality\n" + "".join(lines))), [])

    def test_a_line_that_is_no_text_or_no_json_ends_nothing(self):
        for lines in as_text(self.rows).splitlines(), map(json.dumps, self.rows):
            data = [line.encode() for line in lines]
            for k in 1, 20, 150:
                data[k] = data[k].rpartition(b",")[0] + b",St\xf6rung"
            self.assertEqual(told(self.piped(b"\n".join(data) + b"\n")), told(self.plain))

    def test_an_alarm_comes_with_its_rows_last_reading(self):
        watcher = self.watch("--alarms", "alarms.csv")
        row = int(parse_csv(self.plain)[0]["row"])
        watcher.stdin.write(
            "".join(f"{t},{n},{v}\n" for t, n, v in self.readings[: 4 * row]).encode()
        )
        self.wait_for(lambda: self.has_lines("alarms.csv", 2))


class Lots(LongRunTest):
    def setUp(self):
        super().setUp()
        self.write("good.csv", as_text(self.lots(readings(BASELINE_ROWS, 1, first=0), 15)))
        self.astray("fit", "good.csv", "--batch", "lot", "--ignore", "pump", "-o", "model.json")

    @staticmethod
    def lots(rows, length):
        return [row | {"lot": f"L{i // length}"} for i, row in enumerate(rows)]

    def test_a_lot_that_spans_two_shifts_is_judged_whole(self):
        rows = change(self.lots(readings(600, 2), 15), "flow", 300, 315, 1)
        for source in "new.csv", "-":
            lots = []
            for part in rows[:307], rows[307:]:
                self.write("new.csv", as_text(part))
                asked = (source, "--state", f"state{len(source)}", "--batches", "-")
                lots += parse_csv(
                    self.astray("score", "model.json", *asked, input=self.read("new.csv"))
                )
            self.assertEqual([x["batch"] for x in lots if x["outlier"] == "1"], ["L20"])

    def test_a_pipe_of_lots_tells_of_a_dead_sensor(self):
        rows = [row | {"oil": ""} for row in self.lots(readings(90, 2), 15)]
        said = self.astray("score", "model.json", "-", input=as_text(rows).encode())
        self.assertIn(b"oil has stopped giving readings", said)

    def test_a_pipe_takes_any_number_of_names(self):
        text = "time,oil,press,flow,pump,lot\n" + "".join(
            f",50,120,8,0,L{i // 2}\n" for i in range(220_000)
        )
        lines = self.astray("score", "model.json", "-", "--batches", "-", input=text.encode())
        self.assertEqual([x["batch"] for x in parse_csv(lines)], [f"L{i}" for i in range(110_000)])


if __name__ == "__main__":
    unittest.main()
