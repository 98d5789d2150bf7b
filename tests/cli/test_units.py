"""A model remembers the unit that its table's cells were converted to."""

from harness import CommandTest, parse_csv


class Units(CommandTest):
    def test_new_rows_are_read_in_the_models_unit(self):
        watts = [900 + i * 37 % 200 for i in range(300)]
        cells = [f"{w} W" if w < 1000 else f"{w / 1000} kW" for w in watts]
        rows = (f"{cell},{i * 11 % 23}\n" for i, cell in enumerate(cells))
        self.astray("fit", self.write("good.csv", "power,x\n" + "".join(rows)), "-o", "model.json")
        self.write("new.csv", "power,x\n1.02 kW,11\n9.5 kW,12\n")
        found = parse_csv(self.astray("score", "model.json", "new.csv", "--rows", "-"))
        self.assertEqual([(row["row"], row["value"]) for row in found], [("2", "9500")])
