"""Seeded logs, in which each figure of each sentence is checked against the table itself."""

import math
import random
import re
import statistics
from datetime import timedelta

from harness import parse_csv
from logs import ROWS, START, LogTest, add, cycling, rig

SEEDS = range(1, 7)
NUMBER = r"(-?[\d,]*\.?\d+)"


def figures(pattern, text):
    """The numbers that stand where `pattern` has a #."""
    found = re.search(pattern.replace("#", NUMBER), text)
    assert found, f"{pattern!r} is not in {text!r}"
    return [float(group.replace(",", "")) for group in found.groups()]


def moment(row):
    time = START + timedelta(minutes=row - 1)
    return f"{time.day} {time:%b %H:%M}"


def some_rows(rng, fewest=150, most=400):
    first = rng.randrange(1000, 2800)
    return range(first, first + rng.randrange(fewest, most))


def apart(rng):
    """Six sensors that wander independently, each with a standard deviation of 1."""
    return {f"x{j}": rig(seed=rng.random())["x0"] for j in range(6)}


class SentenceTest(LogTest):
    def each_seed(self, check):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                check(random.Random(seed), rig(seed=seed))

    def near(self, said, true, share):
        self.assertAlmostEqual(said, true, delta=share * abs(true))

    def test_an_offset(self):
        def check(rng, log):
            rows, name = some_rows(rng), rng.choice(list(log))
            size = rng.choice((-1, 1)) * rng.uniform(2, 20)
            clean = list(log[name])
            result = self.json("scan", self.save(add(log, name, rows, size)))
            fault, cells = result["faults"][0], [log[name][row] for row in rows]
            way = "high" if size > 0 else "low"
            said = figures(f"^{name} runs about # too {way}.*: # rows, # hours", fault["text"])
            for figure, true in zip(said, (abs(size), len(rows), len(rows) / 60), strict=True):
                self.near(figure, true, 0.08)
            reading, expected = figures("reads # where about # is", fault["readings_text"])
            self.assertAlmostEqual(reading, statistics.median(cells), delta=abs(size) / 10)
            usual = statistics.median(clean[row] for row in rows)
            self.assertAlmostEqual(expected, usual, delta=abs(size) / 10)
            self.assertEqual(fault["extreme"], round((max if size > 0 else min)(cells), 3))
            if "went as" in fault["readings_text"]:
                (extreme,) = figures(f"went as {way} as #", fault["readings_text"])
                self.near(extreme, fault["extreme"], 0.005)
            self.assertIn(f"Seen from {moment(fault['first_row'])} to", fault["place_text"])
            self.assertIn(figures("worst in row #", fault["place_text"])[0] - 1, rows)
            outliers, share = figures(r"^# outlier rows \(#%", result["summary"]["headline"])
            self.near(outliers, len(rows), 0.08)
            self.near(share, 100 * outliers / ROWS, 0.05)

        self.each_seed(check)

    def test_events_of_very_different_sizes_get_a_range(self):
        def check(rng, log):
            sizes = rng.sample([2, 3, 5, 12, 20, 30], 6)
            for k, size in enumerate(sizes):
                add(log, "x2", range(500 + 500 * k, 510 + 500 * k), -size)
            fault = self.json("scan", self.save(log))["faults"][0]
            least, most, rows, events = figures("# to # too low.*: # rows in # ev", fault["text"])
            self.near(least, 2, 0.15)
            self.near(most, 30, 0.05)
            self.assertEqual((rows, events), (60, 6))
            self.near(figures("went as low as #", fault["readings_text"])[0], min(log["x2"]), 0.005)

        self.each_seed(check)

    def test_an_upset_is_traced_to_its_small_cause_and_not_to_a_blip(self):
        def check(rng, _):
            log, rows = apart(rng), some_rows(rng, 300)
            blip, *names = rng.sample(list(log), 4)
            delays = 0, rng.randrange(20, 40), rng.randrange(60, 90)
            for name, delay, size in zip(names, delays, (-12, 30, 60), strict=True):
                add(log, name, rows[delay:], size)
            add(log, blip, range(rows[0] - 12, rows[0] - 10), 7)
            newest_first = rng.random() < 0.5
            result = self.json("scan", self.save(log, newest_first=newest_first))
            fault = result["faults"][0]
            began = f"An upset that began in {names[0]}, at {moment(rows[0] + 1)}"
            self.assertIn(began, fault["text"])
            said = figures(
                rf"^{names[0]} fell from # to #; {names[1]} followed # minutes later \(up to #\) "
                rf"and {names[2]} followed # minutes later \(up to #\)\. All came back",
                fault["sequence_text"],
            )
            cause, second, third = (log[name] for name in names)
            self.assertAlmostEqual(said[0], cause[rows[0] - 1], delta=3)
            true = min(cause), delays[1], max(second), delays[2], max(third)
            for figure, value in zip(said[1:], true, strict=True):
                self.near(figure, value, 0.01)
            event = max(result["events"], key=lambda event: event["rows"])
            back = ROWS - rows.stop if newest_first else rows.stop + 1
            for step in event["sequence"]:
                self.assertAlmostEqual(step["back_row"], back, delta=3)
            self.assertEqual([step["column"] for step in event["sequence"]], names)

        self.each_seed(check)

    def test_a_set_point_that_was_changed_is_said_to_be_so(self):
        def check(rng, _):
            log, rows = apart(rng), some_rows(rng)
            log["target"] = [55 if row in rows else 50 for row in range(ROWS)]
            add(add(log, "x1", rows[5:], 20), "x4", rows[15:], -20)
            fault = self.json("scan", self.save(log))["faults"][0]
            self.assertIn(f"after target was changed, at {moment(rows[0] + 1)}", fault["text"])
            said = figures("^target was changed from # to #; x1 followed #", fault["sequence_text"])
            self.assertEqual(said, [50, 55, 5])

        self.each_seed(check)

    def test_a_drift(self):
        def check(rng, log):
            rate = rng.uniform(0.5, 2) / 1440
            add(log, "x3", range(ROWS), lambda row: rate * row)
            text = self.json("scan", self.save(log))["faults"][0]["text"]
            self.near(figures("^x3 creeps up by # a day", text)[0], rate * 1440, 0.15)

        self.each_seed(check)

    def test_an_oscillation(self):
        def check(rng, log):
            period, height = rng.uniform(8, 30), rng.uniform(0.6, 2)
            add(log, "x1", some_rows(rng, 300), lambda i: height * math.sin(math.tau * i / period))
            text = self.json("scan", self.save(log))["faults"][0]["text"]
            said = figures("^x1 swings by # either way, every # minutes", text)
            self.near(said[0], height, 0.2)
            self.near(said[1], period, 0.1)

        self.each_seed(check)

    def test_noise(self):
        def check(rng, log):
            rows, times = some_rows(rng, 300), rng.uniform(4, 8)
            log["room"] = [rng.gauss(20, times if row in rows else 1) for row in range(ROWS)]
            text = self.json("scan", self.save(log))["faults"][0]["text"]
            self.near(figures("^room is # times as noisy", text)[0], times, 0.25)

        self.each_seed(check)

    def test_a_rhythm(self):
        def check(rng, _):
            on, off = rng.randint(2, 4), rng.randint(3, 6)
            log = cycling([(on, off)] * 60, seed=rng.random())
            text = self.json("scan", self.save(log))["faults"][0]["text"]
            self.near(figures("starts # times as often", text)[0], 50 / (on + off), 0.3)

        self.each_seed(check)

    def test_a_rule_and_a_driver(self):
        def check(rng, _):
            log, edge = apart(rng), rng.uniform(50.3, 51.2)
            log["scrap"] = [rng.random() < (0.8 if x > edge else 0.02) for x in log["x2"]]
            result = self.json("scan", self.save(log), "--target", "scrap==1")
            self.assertEqual(figures("in # rows", result["summary"]["target"]), [sum(log["scrap"])])

            def rates(cut):
                pairs = list(zip(log["x2"], log["scrap"], strict=True))
                sides = ([s for x, s in pairs if (x > cut) == side] for side in (True, False))
                return [100 * statistics.mean(side) for side in sides]

            rule = next(rule for rule in result["rules"] if rule["subject"] == "target")
            cut, *said = figures("x2 > #, #% of rows meet it; otherwise #%", rule["text"])
            for figure, true in zip(said, rates(cut), strict=True):
                self.assertAlmostEqual(figure, true, delta=5)
            cut, points = figures("^x2 above #: # percentage", result["drivers"][0]["text"])
            self.assertAlmostEqual(cut, edge, delta=0.1)
            self.assertAlmostEqual(points, rates(cut)[0] - rates(cut)[1], delta=6)

        self.each_seed(check)

    def test_a_step_within_one_side_of_a_comparison(self):
        def check(rng, _):
            rows, size = range(rng.randrange(1000, 3000), ROWS), rng.uniform(3, 9)
            before, after = apart(rng), add(apart(rng), "x1", rows, size)
            paths = self.save(before, "a.csv"), self.save(after, "b.csv", rng.random() < 0.5)
            (difference,) = self.json("compare", *paths)["differences"]
            pattern = "^x1 is # higher: # against #, in the last #% of b.csv"
            means = [statistics.mean(cells) for cells in (after["x1"][rows[0] :], before["x1"])]
            true = means[0] - means[1], *means, 100 * len(rows) / ROWS
            for figure, value in zip(figures(pattern, difference["text"]), true, strict=True):
                self.near(figure, value, 0.04)

        self.each_seed(check)

    def test_a_stuck_sensor(self):
        def check(rng, log):
            rows = range(rng.randrange(3000, 3700), ROWS)
            log["x4"][rows[0] :] = [log["x4"][rows[0]]] * len(rows)
            text = self.json("scan", self.save(log))["health"][0]["text"]
            value = figures(f"^x4 has been stuck at # since {moment(rows[0] + 1)}", text)[0]
            self.near(value, log["x4"][-1], 0.001)

        self.each_seed(check)


class WordingTest(LogTest):
    def test_no_value_is_expected_that_the_sensor_never_takes(self):
        rng = random.Random(1)
        log = rig()
        log["fan"] = [min(max(x - 50, -0.5), 0.5) + rng.gauss(0, 0.01) for x in log["x0"]]
        log["alarm"] = [row == 1234 for row in range(ROWS)]
        for row in range(200, ROWS, 400):
            log["fan"][row] = -log["fan"][row]
        filled = parse_csv(self.astray("scan", self.save(log), "--clean", "-", "--fill"))
        self.assertEqual({float(row["alarm"]) for row in filled}, {0})
        fans = [float(row["fan"]) for row in filled]
        self.assertGreater(sum(abs(a - b) > 0.1 for a, b in zip(fans, log["fan"], strict=True)), 3)
        self.assertLessEqual(max(map(abs, fans)), max(map(abs, log["fan"])) + 0.001)

    def test_a_sensor_that_is_never_wrong_about_long_spells_is_their_driver(self):
        log = apart(random.Random(1))
        log["leak"] = [row // 700 % 2 for row in range(ROWS)]
        log["x2"] = [x / 10 + 3 * leak for x, leak in zip(log["x2"], log["leak"], strict=True)]
        driver = self.json("scan", self.save(log), "--target", "leak==1")["drivers"][0]
        self.assertEqual((driver["column"], driver["lag_rows"]), ("x2", 0))
        self.assertGreater(driver["share"], 0.9)

    def test_few_tested_rows_are_said_to_be_too_few(self):
        log = rig(rows=25)
        summary = self.astray("scan", self.save(log), "--target", "x0").decode()
        self.assertIn("too few to find a pattern: it takes 32 tested rows", summary)

    def test_advice_keeps_a_name_whole_and_says_what_its_bound_counts(self):
        log = add(apart(random.Random(1)), "x0", range(2500, ROWS), 8)
        pairs = enumerate(zip(log["x0"], log["x1"], strict=True))
        lines = [f"{row / 2},{a:.3f},{b:.3f}" for row, (a, b) in pairs]
        path = self.write("log.csv", "\n".join(["hours,3. stage bar,oil", *lines]))
        summary = self.astray("scan", path, "--time", "hours").decode()
        self.assertRegex(summary, r"3\. stage bar changed.*'\.\.(\S+)' \(up to hours = \1\)")

    def test_excluded_rows_leave_no_seam(self):
        rng = random.Random(1)
        lines = [
            ",".join(f"{3 * math.sin(row / k) + rng.gauss(0, 0.02):.3f}" for k in (37, 53, 71))
            for row in range(ROWS)
        ]
        path = self.write("log.csv", "\n".join(["a,b,c", *lines]))
        for cut in "1001..1500", "2501..2520":
            self.assertEqual(self.json("scan", path, "--exclude", cut)["outliers"], 0)

    def test_a_surge_before_a_trip_is_told_and_a_blank_sensor_may_be_first(self):
        log = apart(random.Random(1))
        add(add(log, "x3", range(1000, 1004), 25), "x3", range(1004, 1100), -40)
        add(add(log, "x1", range(1010, 1100), -30), "x5", range(998, 1100), 30)
        add(log, "x5", range(995, 1020), math.nan)
        fault = self.json("scan", self.save(log))["faults"][0]
        self.assertIn("began in x3 or x5", fault["text"])
        self.assertRegex(fault["sequence_text"], "^x3 rose from .*, and then fell .* x5 was off by")

    def test_machines_that_take_turns_are_traced_apart(self):
        rng = random.Random(1)
        fleet = [add(apart(rng), "x0 x1 x2 x3 x4 x5", range(ROWS), 30 * k) for k in range(3)]
        for name, start in ("x3", 1000), ("x1", 1020), ("x5", 1040):
            add(fleet[1], name, range(start, 1200), 15)
        log = {name: [m[name][row] for row in range(ROWS) for m in fleet] for name in fleet[0]}
        path = self.save({**log, "machine": [0, 1, 2] * ROWS})
        events = self.json("scan", path, "--by", "machine")["events"]
        steps = max(events, key=lambda event: event["rows"])["sequence"]
        got = [(step["column"], step["row"], round(step["usual"], -1)) for step in steps]
        self.assertEqual(got, [("x3", 3002, 80), ("x1", 3062, 80), ("x5", 3122, 80)])

    def test_explain_prints_the_sequence(self):
        log = add(apart(random.Random(1)), "x3", range(1000, 1100), -15)
        path = self.save(add(log, "x1", range(1020, 1100), 30))
        text = self.astray("explain", path, "--row", 1050).decode()
        self.assertRegex(text, r"x3 +row 1001 .*row 1101\nx1 +row 1021 .* 20 minutes later")
