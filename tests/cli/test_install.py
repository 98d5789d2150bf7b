"""The installed copy: its command, and the example built against its library."""

import os
import unittest
from pathlib import Path

from harness import BUILD, EMULATOR, SANITIZED, SPIKE_ROW, CommandTest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


@unittest.skipIf(SANITIZED or EMULATOR, "the example would need the same build flags")
class Installed(CommandTest):
    def setUp(self):
        super().setUp()
        self.prefix = self.folder / "prefix"
        self.call("cmake", "--install", BUILD, "--prefix", self.prefix)
        self.library = next(self.prefix.rglob("libastray.so"))

    def test_the_command(self):
        self.assertIn("2 outlier rows", self.call(self.prefix / "bin/astray", "scan", "table.csv"))

    def test_pkg_config(self):
        libraries = self.library.parent
        query = ["pkg-config", "--cflags", "--libs", "astray"]
        flags = self.call(*query, PKG_CONFIG_PATH=str(libraries / "pkgconfig")).split()
        self.call(os.environ.get("CC", "cc"), EXAMPLES / "list_outliers.c", "-o", "list", *flags)
        listed = self.call("./list", "table.csv", LD_LIBRARY_PATH=str(libraries))
        self.assertIn(f"row {SPIKE_ROW}: temp reads 160\n", listed)

    def test_the_cmake_package(self):
        self.call("cmake", "-S", EXAMPLES, "-B", "out", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.call("cmake", "--build", "out")
        self.assertIn("temp reads 160", self.call("out/list_outliers", "table.csv"))

    def test_only_the_public_functions_are_exported(self):
        names = self.call(
            "nm", "-D", "--defined-only", "--format=just-symbols", self.library
        ).split()
        self.assertIn("astray_scan", names)
        self.assertEqual([name for name in names if not name.startswith("astray_")], [])
