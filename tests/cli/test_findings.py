"""What the outputs say, and that they say it however the table arrives."""

import gzip
import math

from harness import BREAK_ROW, SPIKE_ROW, CommandTest, parse_csv, table_text


class Outputs(CommandTest):
    def test_rows(self):
        spike, broken = parse_csv(self.astray("scan", "table.csv", "--rows", "-"))
        want = {"row": str(SPIKE_ROW), "time": "2026-01-05 00:01:41", "level": "both"}
        self.assertEqual(spike, spike | want | {"cause": "temp", "value": "160", "outlier": "1"})
        self.assertAlmostEqual(float(spike["expected"]), 60, delta=1)
        self.assertEqual((broken["row"], broken["level"]), (str(BREAK_ROW), "system"))

    def test_all_rows_agree_with_the_json(self):
        rows = parse_csv(self.astray("scan", "table.csv", "--rows", "-", "--all-rows"))
        found = self.json("scan", "table.csv")
        self.assertEqual([int(row["row"]) for row in rows], list(range(1, 601)))
        for level, count in found["levels"].items():
            self.assertEqual(sum(row["level"] == level for row in rows), count)
        for row in rows:
            self.assertTrue(0 <= float(row["p_value"]) <= 1)
            over = float(row["score"]) > found["model"]["limit_score"]
            self.assertEqual(over, row["outlier"] == "1")

    def test_classic_distances_add_up_to_rank_times_rows_less_one(self):
        options = ["--method", "classic", "--rows", "-", "--all-rows"]
        total = sum(
            float(row["d2"]) for row in parse_csv(self.astray("scan", "table.csv", *options))
        )
        self.assertTrue(math.isclose(total, 3 * 599, rel_tol=1e-7))

    def test_events_can_be_explained(self):
        events = parse_csv(self.astray("scan", "table.csv", "--events", "-"))
        self.assertEqual([int(event["peak_row"]) for event in events], [SPIKE_ROW, BREAK_ROW])
        by_event = self.json("explain", "table.csv", "--event", events[0]["event"])
        self.assertEqual(by_event["columns"][0]["column"], "temp")
        self.assertEqual(by_event, self.json("explain", "table.csv", "--row", SPIKE_ROW))
        self.assertEqual(by_event, self.json("explain", "table.csv", "--at", events[0]["start"]))
        self.assertIn(b"temp reads 160 where", self.astray("explain", "table.csv", "--event", 1))

    def test_a_long_table_reports_skipped_rows_whichever_rows_are_chosen(self):
        lines = [f"2026-01-05 03:{i:02}:00,{tag},{i % 7}" for i in range(60) for tag in "abc"]
        lines[120] += ",9"
        self.write("long.csv", "\n".join(["time,tag,value", *lines, ""]))
        for choice in [(), ("--from", 5)]:
            found = self.json("scan", "long.csv", *choice)
            self.assertEqual(found["input"]["rejected_rows"], 1, choice)

    def test_columns(self):
        line = r"\ntemp +sensor +5\d\.\d+ +160 +1 +cut at 11\d\n"
        self.assertRegex(self.astray("columns", "table.csv").decode(), line)

    def test_a_clean_table_lists_its_most_unusual_rows(self):
        summary = self.astray("scan", "table.csv", "--from", 400).decode()
        self.assertIn("201 of 600 rows", summary)
        self.assertIn("No outliers", summary)
        self.assertEqual(summary.count("\n  row "), 3)

    def test_a_lasting_change_is_told_as_a_step(self):
        rows = [line.split(",") for line in table_text().splitlines()]
        for row in rows[91:]:
            row[2] = f"{float(row[2]) + 3:.3f}"
        self.write("step.csv", "".join(",".join(row) + "\n" for row in rows))
        first = self.json("scan", "step.csv")["faults"][0]
        self.assertIn("current is about 3 higher after 5 Jan 00:01:30", first["text"])
        self.assertIn(b"--baseline '..2026-01-05 00:01:30'", self.astray("scan", "step.csv"))

    def test_a_shift_that_flags_no_row_is_listed(self):
        rows = [line.split(",") for line in table_text().splitlines()]
        for row in rows[291:]:
            row[3] = f"{float(row[3]) + 4:.3f}"
        self.write("shift.csv", "".join(",".join(row) + "\n" for row in rows))
        (shift,) = self.json("scan", "shift.csv")["shifts"]
        self.assertEqual((shift["column"], shift["row"]), ("temp", 291))
        self.assertAlmostEqual(shift["after"] - shift["before"], 4, delta=0.3)

    def test_an_index_and_elapsed_time_are_not_sensors(self):
        rows = [line.partition(",")[2] for line in table_text().splitlines()]
        lines = [f",Time (s),{rows[0]}"]
        lines += [f"{i * 373 % 1009},{i / 2},{row}" for i, row in enumerate(rows[1:])]
        findings = self.json("scan", self.write("frame.csv", "\n".join(lines) + "\n"))
        self.assertEqual([c["role"] for c in findings["columns"][:2]], ["counter", "time"])
        self.assertEqual(findings["outliers"], 2)

    def test_identifiers_are_not_sensors(self):
        rows = table_text().splitlines()
        lines = [f"{rows[0]},Batch no.,part_id,batch size"]
        for i, row in enumerate(rows[1:]):
            lines.append(f"{row},{i // 40 * 7919 % 1000},{i * i % 9973},{i * i % 53}")
        columns = self.json("columns", self.write("ids.csv", "\n".join(lines) + "\n"))["columns"]
        self.assertEqual([c["role"] for c in columns[4:]], ["counter", "counter", "sensor"])

    def test_status_text_is_unquoted(self):
        columns = self.json("columns", self.write("q.csv", 'x\n1\n"no ""go"""\n3\n'))["columns"]
        self.assertEqual(columns[0]["status_text"], [{"text": 'no "go"', "count": 1}])

    def test_a_remark_beside_the_table_costs_no_row(self):
        lines = [line + ",," for line in table_text(3000).splitlines()]
        lines[2500] += "pump failed"
        self.assertEqual(self.json("scan", self.write("x.csv", "\n".join(lines)))["rows"], 3000)

    def test_a_poor_fit_is_said_once_wherever_the_summary_goes(self):
        options = ["scan", "table.csv", "--method", "classic", "--alpha", 0.9]
        for more in [], ["--quiet"]:
            done = self.attempt(*options, *more)
            self.assertEqual((done.stdout + done.stderr).count(b"may not fit"), 1)

    def test_a_fault_that_comes_and_goes_is_one_finding_with_no_echo(self):
        for rows in (30000, 60000, 100000):
            found = self.json("demo", "--rows", rows)["faults"]
            self.assertEqual([fault["columns"] for fault in found], [["cushion"], []])

    def test_the_demo_finds_what_was_planted(self):
        found = self.json("demo", "--rows", 30000)
        self.assertEqual(found["faults"][0]["columns"], ["cushion"])
        self.assertAlmostEqual(found["faults"][0]["size"], -0.9, delta=0.05)
        rule = {test["column"]: test["value"] for test in found["rules"][0]["conditions"]}
        self.assertEqual(rule["resin"], "PA66")
        self.assertAlmostEqual(rule["oil_temp"], 52, delta=0.2)
        health = [(entry["column"], entry["kind"]) for entry in found["health"]]
        self.assertEqual(health, [("dryer_dew_point", "stuck")])


class Sameness(CommandTest):
    def setUp(self):
        super().setUp()
        self.astray("demo", "--rows", 6000, "-o", "log.csv")

    def findings(self, *arguments, **more):
        found = self.json("scan", *arguments, "--rows", "rows.csv", "--all-rows", **more)
        del found["name"], found["input"]
        return found, self.read("rows.csv")

    def test_one_file_several_gzip_and_a_pipe(self):
        log = self.read("log.csv")
        lines = log.splitlines(keepends=True)
        first = self.write("a.csv", b"".join(lines[:2500]))
        second = self.write("b.csv", b"".join(lines[:2] + lines[2500:]))
        want = self.findings("log.csv")
        self.assertTrue(want == self.findings(first, second))
        self.assertTrue(want == self.findings(self.write("log.gz", gzip.compress(log, 1))))
        self.assertTrue(want == self.findings("-", input=log))

    def test_any_number_of_threads(self):
        one = self.findings("log.csv", "--threads", 1)
        self.assertTrue(one == self.findings("log.csv", "--threads", 5))

    def test_each_instruction_set(self):
        def verdicts(isa):
            return self.astray(
                "scan", "log.csv", "--rows", "-", "--all-rows", env={"ASTRAY_ISA": isa}
            )

        self.assertTrue(verdicts("avx2") == verdicts("avx512"))
        # Without fused multiplication, the last digits differ.
        both = parse_csv(verdicts("avx2")), parse_csv(verdicts("portable"))
        for fused, plain in zip(*both, strict=True):
            self.assertEqual((fused["level"], fused["cause"]), (plain["level"], plain["cause"]))
            self.assertAlmostEqual(float(fused["score"]), float(plain["score"]), delta=0.01)


class HostileText(CommandTest):
    def test_a_name_cannot_become_a_formula(self):
        for name in "=1+1", "+A1", "-A1", "@SUM(A1)", '=HYPERLINK("x","y")':
            self.write("named.csv", table_text(names=("speed", "current", name)))
            self.astray("scan", "named.csv", "--rows", "rows.csv", "--events", "events.csv")
            self.assertEqual(parse_csv(self.read("rows.csv"))[0]["cause"], "'" + name)
            self.assertEqual(parse_csv(self.read("events.csv"))[0]["columns"], "'" + name)

    def test_a_name_cannot_reach_the_terminal(self):
        name = "temp\x1b[2J\x9b31m\u202e"
        path = self.write("\x1b[1m.csv", table_text(names=("speed", "current", name)))
        for arguments in [
            ("scan", path),
            ("scan", path, "--rows", "-"),
            ("scan", path, "--events", "-"),
            ("scan", path, "--json", "-"),
            ("scan", path, "--by", name + "x"),
            ("scan", path + "x"),
            ("columns", path),
            ("explain", path, "--row", SPIKE_ROW),
            (path,),
        ]:
            done = self.attempt(*arguments)
            shown = (done.stdout + done.stderr).decode()
            self.assertTrue(shown and shown.replace("\n", "").isprintable(), arguments)
        self.assertEqual(self.json("columns", path)["columns"][3]["name"], name)
