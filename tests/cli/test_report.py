"""The report as a file. tests/report/ opens it in a browser."""

import json
import re

from harness import SPIKE_ROW, CommandTest, table_text


def data_of(page):
    return json.loads(re.search(rb'type="application/json">(.*?)</script>', page, re.DOTALL)[1])


class ReportTest(CommandTest):
    def test_holds_the_findings_of_the_json(self):
        findings = self.json("scan", "table.csv", "--report", "out.html")
        data = data_of(self.read("out.html"))
        for key in ("summary", "faults", "columns", "levels"):
            self.assertEqual(data[key], findings[key])
        self.assertIn(str(SPIKE_ROW), data["timeline"]["outlier_rows"].split(","))

    def test_is_the_same_on_any_number_of_threads(self):
        demo = ("demo", "--rows", 20000, "--report", "-", "--threads")
        page = self.astray(*demo, 1)
        self.assertTrue(data_of(page)["rule_plots"])
        self.assertEqual(page, self.astray(*demo, 3))

    def test_names_cannot_end_the_data(self):
        names = ["</script>", "<!--", "a\u2028b"]
        page = self.astray("columns", self.write("t.csv", table_text(names=names)), "--report", "-")
        self.assertEqual([column["name"] for column in data_of(page)["columns"][1:]], names)
        self.assertEqual(page.count(b"</script>"), 2)
        self.assertNotIn(b"<!--", page)

    def test_never_replaces_its_input(self):
        before = self.read("table.csv")
        self.assertNotEqual(
            self.attempt("scan", "table.csv", "--report", "table.csv").returncode, 0
        )
        self.assertEqual(self.read("table.csv"), before)
