"""fit, score and --baseline, on files and on a live pipe."""

import copy
import json
import select
import subprocess
import unittest
from pathlib import Path

from harness import CommandTest, parse_csv
from plant import HEADER, plant_lines

FORMAT_1 = Path(__file__).resolve().parents[1] / "data" / "format-1"
ALL_ROWS = ("--rows", "-", "--all-rows")


def with_cell(line, name, value):
    cells = line.rstrip("\n").split(",")
    cells[HEADER.strip().split(",").index(name)] = str(value)
    return ",".join(cells) + "\n"


def new_lines():
    """Begins with the second recipe. Rows 11, 21 and 31 are odd, and row 301 starts a shift."""
    lines = plant_lines(1650, 300) + plant_lines(1950, 100, shift=0.25)
    lines[10] = with_cell(lines[10], "setting", 8)
    lines[20] = with_cell(lines[20], "speed", 150)
    lines[30] = with_cell(lines[30], "wear", 500)
    lines[40] = with_cell(lines[40], "speed", "Bad")
    return lines


class ModelTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("good.csv", HEADER + "".join(plant_lines(0, 1500)))
        self.write("new.csv", HEADER + "".join(new_lines()))
        self.summary = self.astray("fit", "good.csv", "-o", "model.json").decode()

    def verdicts(self, lines, *options, header=HEADER):
        self.write("rows.csv", header + "".join(lines))
        return self.astray("score", "model.json", "rows.csv", *ALL_ROWS, *options)


class Fitting(ModelTest):
    def test_the_summary_says_what_is_watched(self):
        for words in ("1,500 rows", "setting did not vary", "recipe = B", "oil drifted", "2,000"):
            self.assertIn(words, self.summary)

    def test_a_weak_baseline_is_pointed_out(self):
        self.write("short.csv", "a,b\n" + "".join(f"{i * i % 17},{i**3 % 23}\n" for i in range(30)))
        done = self.attempt("fit", "short.csv", "-o", "short.json")
        self.assertIn(b"--sequence", done.stdout)
        self.assertIn(b"the limits are rough", done.stderr)
        self.write("flat.csv", "a,b\n1,2\n1,2\n1,2\n")
        self.assertIn(
            b"only 3 usable rows", self.attempt("fit", "flat.csv", "-o", "flat.json").stderr
        )

    def test_no_output_replaces_an_input_or_the_model(self):
        before = self.read("model.json"), self.read("good.csv")
        for command in (
            ("fit", "good.csv", "-o", "good.csv"),
            ("score", "model.json", "new.csv", "--json", "model.json"),
            ("explain", "new.csv", "--row", 1, "--model", "model.json", "--json", "model.json"),
        ):
            self.assertEqual(self.attempt(*command).returncode, 2)
        self.assertEqual((self.read("model.json"), self.read("good.csv")), before)

    def test_a_saved_model_judges_as_the_fitted_one_does(self):
        self.write("both.csv", HEADER + "".join(plant_lines(0, 1500) + new_lines()))
        for options in ((), ("--method", "classic"), ("--modes", "off"), ("--missing", "20.5")):
            self.astray("fit", "good.csv", "-o", "model.json", *options)
            self.assertEqual(
                self.astray("score", "model.json", "both.csv", *ALL_ROWS),
                self.astray("scan", "both.csv", "--baseline", "1..1500", *ALL_ROWS, *options),
            )


class Scoring(ModelTest):
    def test_odd_values_and_a_small_shift_are_found(self):
        rows = parse_csv(self.verdicts(new_lines()))
        self.assertEqual((rows[30]["level"], rows[30]["cause"]), ("both", "wear"))
        setting = [rows[10][key] for key in ("level", "cause", "expected")]
        self.assertEqual(setting, ["attribute", "setting", "7"])
        self.assertEqual(rows[20]["level"], "system")
        self.assertLess(sum(row["outlier"] == "1" for row in rows[60:300]), 10)
        self.assertGreater(sum(row["outlier"] == "1" for row in rows[300:]), 60)

    def test_no_verdict_depends_on_a_later_row(self):
        whole = self.verdicts(new_lines())
        for count in (1, 21, 333):
            self.assertTrue(whole.startswith(self.verdicts(new_lines()[:count])))

    def test_columns_are_matched_by_name(self):
        def turned(line, extra):
            return ",".join([extra, *reversed(line.strip().split(","))]) + "\n"

        lines = [turned(line, str(i**4)) for i, line in enumerate(new_lines())]
        self.assertEqual(
            self.verdicts(lines, header=turned(HEADER, "extra")), self.verdicts(new_lines())
        )
        self.write("renamed.csv", HEADER.replace("current", "Current") + "".join(new_lines()))
        self.refused(
            1, "'current'; was it renamed 'Current'?", "score", "model.json", "renamed.csv"
        )

    def test_a_sensor_of_status_text_alone_is_only_missing(self):
        dead, empty = (
            [with_cell(line, "wear", text) for line in new_lines()] for text in ("Bad", "")
        )
        self.assertEqual(self.verdicts(dead), self.verdicts(empty))

    def test_false_alarms_are_not_findings(self):
        self.write("calm.csv", HEADER + "".join(plant_lines(1500, 3000)))
        findings = self.json("score", "model.json", "calm.csv", "--alpha", 0.02)
        self.assertGreater(findings["outliers"], 0)
        self.assertEqual(findings["model"]["expected_false_alarms"], 60)
        self.assertEqual(findings["faults"], [])
        self.assertIn("No sign of a change", findings["summary"]["headline"])

    def test_a_long_alarm_is_a_change(self):
        summary = self.astray("score", "model.json", "new.csv").decode()
        self.assertIn("differs from the baseline", summary)
        self.assertNotIn("may not fit", summary)

    def test_a_row_is_explained_as_it_was_scored(self):
        explained = self.astray("explain", "new.csv", "--model", "model.json", "--row", 11)
        self.assertIn(b"setting reads 8", explained)
        with_by = ("explain", "new.csv", "--model", "model.json", "--row", 1, "--by", "recipe")
        self.refused(2, "--by does not apply", *with_by)

    def test_scripts_can_fail_on_outliers(self):
        for name, data in (("new.csv", None), ("-", self.read("new.csv"))):
            done = self.attempt("score", "model.json", name, "-q", "--fail-on-outliers", input=data)
            self.assertEqual((done.returncode, done.stdout), (3, b""))

    def test_verdicts_only_gives_the_same_rows_and_nothing_else(self):
        self.assertEqual(self.verdicts(new_lines(), "--verdicts-only"), self.verdicts(new_lines()))
        brief = ("score", "model.json", "new.csv", "--verdicts-only")
        self.refused(2, "no output but the rows", *brief, "--json", "-")


class Live(ModelTest):
    def follow(self, *options):
        return self.start("score", "model.json", "-", *options, stdin=subprocess.PIPE, bufsize=0)

    def next_line(self, pipe):
        self.assertTrue(select.select([pipe], [], [], 60)[0], "nothing came")
        return pipe.readline()

    def test_each_verdict_comes_before_the_next_row_and_is_that_of_a_file(self):
        process = self.follow(*ALL_ROWS)
        process.stdin.write(HEADER.encode())
        heard = []
        for line in new_lines():
            process.stdin.write(line[:30].encode())
            process.stdin.write(line[30:].encode())
            heard += [self.next_line(process.stdout) for _ in range(1 if heard else 2)]
        self.assertEqual(b"".join(heard), self.verdicts(new_lines()))

    def test_rows_are_chosen_and_rejected_as_in_a_file(self):
        lines = new_lines()
        lines[5:7] = "oops\n", HEADER
        piped = (HEADER + "".join(lines)).encode()
        for options in ((), ("--where", "recipe==A"), ("--alpha", 0.1)):
            live = self.astray("score", "model.json", "-", *ALL_ROWS, *options, input=piped)
            self.assertEqual(live, self.verdicts(lines, *options))

    def test_a_tail_without_its_header_gives_sentences_and_warnings_at_once(self):
        process = self.follow()
        process.stdin.write("".join([*new_lines()[1:10], new_lines()[30]]).encode())
        self.assertIn(b"has no header", self.next_line(process.stderr))
        self.assertIn(b"Watching", self.next_line(process.stdout))
        self.assertRegex(self.next_line(process.stdout), b"ALARM, row 10 .* wear reads 500 where")
        process.stdin.write(b"1,2\n")
        self.assertIn(b"line 11: 2 fields", self.next_line(process.stderr))
        process.stdin.close()
        self.assertIn(b"1 outlier in 10 rows", self.next_line(process.stdout))

    def test_status_text_is_pointed_out_once(self):
        process = self.follow(*ALL_ROWS)
        dead = new_lines()[40].encode()
        process.stdin.write(HEADER.encode() + dead)
        self.assertIn(b"speed reads 'Bad'", self.next_line(process.stderr))
        self.assertEqual(process.communicate(dead)[1], b"")

    def test_a_first_row_of_whole_numbers_does_not_hide_decimal_commas(self):
        tabs = str.maketrans(",.", "\t,")
        self.write("good.csv", self.read("good.csv").decode().translate(tabs))
        self.astray("fit", "good.csv", "-o", "model.json")
        lines = ["2026-01-05 01:00:00,A,100,20,120,1,64,7\n", *new_lines()[:5]]
        process = self.follow(*ALL_ROWS)
        process.stdin.write((HEADER + lines[0]).translate(tabs).encode())
        first = self.next_line(process.stdout)
        rest = process.communicate("".join(lines[1:]).translate(tabs).encode())[0]
        self.assertEqual(first + rest, self.verdicts(lines))

    def test_a_tail_of_another_width_is_refused(self):
        piped = "".join("1," + line for line in new_lines()).encode()
        self.refused(
            1, "9 columns where the baseline had 8", "score", "model.json", "-", input=piped
        )

    def test_a_column_of_ever_new_names_is_not_kept(self):
        line = plant_lines(1500, 1)[0]
        piped = "serial," + HEADER + "".join(f"s{max(i, 9000)},{line}" for i in range(120_000))
        self.astray("score", "model.json", "-", "-q", input=piped.encode())

    def test_whole_table_outputs_wait_for_the_end(self):
        piped = self.json("score", "model.json", "-", input=self.read("new.csv"))
        self.assertEqual(piped["events"], self.json("score", "model.json", "new.csv")["events"])


def places(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value[:1])
    for key, item in items:
        yield (*path, key)
        if isinstance(item, dict | list):
            yield from places(item, (*path, key))


class ModelFile(CommandTest):
    def test_format_1_gives_the_verdicts_that_it_always_has(self):
        for name in ("robust", "classic"):
            given = self.astray(
                "score", FORMAT_1 / f"{name}.json", FORMAT_1 / "rows.csv", *ALL_ROWS
            )
            known = parse_csv((FORMAT_1 / f"{name}.csv").read_bytes())
            for ours, theirs in zip(parse_csv(given), known, strict=True):
                self.assertEqual((ours["row"], ours["mode"]), (theirs["row"], theirs["mode"]))
                self.assertAlmostEqual(float(ours["d2"]) / float(theirs["d2"]), 1, places=3)
                # A drifting sensor's jump is now measured in its reading, not in its error.
                if theirs["cause"] != "oil":
                    self.assertEqual(ours["level"], theirs["level"])
                if theirs["cause"] != "oil" and theirs["level"] == "system":
                    ratio = float(ours["score"]) / float(theirs["score"])
                    self.assertAlmostEqual(ratio, 1, delta=0.1)

    def test_format_1_gains_a_bound_on_a_column_that_drifted(self):
        header, *lines = (FORMAT_1 / "rows.csv").read_text().splitlines(keepends=True)
        self.write("hot.csv", header + "".join(with_cell(line, "oil", 90) for line in lines))
        rows = parse_csv(self.astray("score", FORMAT_1 / "robust.json", "hot.csv", *ALL_ROWS))
        self.assertEqual({row["outlier"] for row in rows}, {"1"})

    def test_format_1_may_list_a_follower_among_the_columns_that_drifted(self):
        model = json.loads((FORMAT_1 / "robust.json").read_text())
        (oil,) = model["history"]["jump_weights"]

        def verdicts(*names):
            model["history"]["jump_weights"] = [
                oil if name == "oil" else {"column": name, "weight": 1e-9} for name in names
            ]
            self.write("drifted.json", json.dumps(model))
            return self.astray("score", "drifted.json", FORMAT_1 / "rows.csv", *ALL_ROWS)

        self.assertEqual(
            verdicts("speed", "current", "total", "wear", "oil"),
            verdicts("speed", "current", "wear", "oil", "total"),
        )

    def test_other_files_and_later_formats_are_named_as_such(self):
        text = (FORMAT_1 / "robust.json").read_text()
        for message, content in (
            ("is in format 3", text.replace('"format": 1', '"format": 3')),
            ("is not a model;", '{"format": 1, "rows": 600}'),
            ("is not a model, or is damaged: line 1", "a,b\n1,2\n"),
            ("is not a model, or is damaged", text[:2000]),
            ("is not a model, or is damaged", ""),
            ("too large", "[" + "{}," * 4_000_000),
            ("alpha should be smaller", json.dumps(json.loads(text) | {"alpha": 1})),
        ):
            self.refused(1, message, "score", self.write("bad.json", content), "table.csv")

    def test_every_value_is_checked(self):
        self.write("good.csv", HEADER + "".join(plant_lines(0, 1500)))
        self.astray("fit", "good.csv", "-o", "model.json")
        self.check_every_value(json.loads(self.read("model.json")))
        self.check_every_value(json.loads((FORMAT_1 / "robust.json").read_text()))

    def check_every_value(self, model):
        for path in places(model):
            damaged = parent = copy.deepcopy(model)
            for key in path[:-1]:
                parent = parent[key]
            parent[path[-1]] = [[]]
            if path != ("version",):
                with self.subTest(path):
                    self.write("bad.json", json.dumps(damaged))
                    self.refused(1, "astray: bad.json is ", "score", "bad.json", "table.csv")


if __name__ == "__main__":
    unittest.main()
