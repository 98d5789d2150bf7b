"""Each way to get astray, tried outside the checkout. `make test-packages` runs this."""

import gzip
import os
import re
import tarfile
from pathlib import Path

from harness import BUILD, SPIKE_ROW, CommandTest

CHECKOUT = Path(__file__).resolve().parents[2]


def package(pattern):
    (path,) = (BUILD / "packages").glob(pattern)
    return path


class PackageTest(CommandTest):
    def check_installed(self, prefix):
        summary = self.call(prefix / "bin/astray", "scan", "table.csv", "--report", "report.html")
        self.assertIn("2 outlier rows", summary)
        self.assertIn(b"uPlot", self.read("report.html"))
        self.assertTrue(list(prefix.glob("share/man/man1/astray.1*")))

        libraries = next(prefix.rglob("libastray.so")).parent
        self.call("cmake", "-S", CHECKOUT / "examples", "-B", "out", f"-Dastray_ROOT={prefix}")
        self.call("cmake", "--build", "out")
        self.assertIn(f"row {SPIKE_ROW}:", self.call("out/list_outliers", "table.csv"))
        self.call("pkg-config", "--exists", "astray", PKG_CONFIG_PATH=str(libraries / "pkgconfig"))

    def check_source(self, source, **environment):
        prefix = self.folder / "prefix"
        # The options of the make that runs this test are not the user's.
        fresh = {"MAKEFLAGS": "", "BUILD": "build", "CMAKE_FLAGS": "", **environment}
        self.call("make", "-C", source, "install", f"PREFIX={prefix}", **fresh)
        self.call("rm", "-r", source)
        self.check_installed(prefix)


class Debian(PackageTest):
    def setUp(self):
        super().setUp()
        self.deb = package("*.deb")
        self.call("dpkg-deb", "--extract", self.deb, "root")
        self.prefix = self.folder / "root/usr"

    def test_it_runs_the_main_job(self):
        self.check_installed(self.prefix)

    def test_it_depends_on_the_libraries(self):
        depends = self.call("dpkg-deb", "--field", self.deb, "Depends")
        for name in "libjansson", "libzip", "libzstd", "libexpat", "libisal", "libutf8proc":
            self.assertIn(name, depends)

    def test_its_files_are_where_debian_looks(self):
        share = self.prefix / "share"
        self.assertIn(b".TH ASTRAY", gzip.decompress((share / "man/man1/astray.1.gz").read_bytes()))
        for path in (
            "bash-completion/completions/astray",
            "zsh/vendor-completions/_astray",
            "fish/vendor_completions.d/astray.fish",
        ):
            self.assertGreater((share / path).stat().st_size, 0)

    def test_its_copyright_has_the_notice_of_the_uplot_that_it_carries(self):
        self.call(self.prefix / "bin/astray", "scan", "table.csv", "--report", "report.html")
        (holder,) = re.findall(r"Copyright \(c\) (.+)", self.read("report.html").decode())
        self.assertIn(holder, (self.prefix / "share/doc/astray/copyright").read_text())


class Source(PackageTest):
    def test_the_archive_installs_without_node(self):
        with tarfile.open(package("*.tar.gz")) as archive:
            (top,) = {name.split("/")[0] for name in archive.getnames()}
        self.call("tar", "-xf", package("*.tar.gz"))
        (self.folder / "broken").mkdir()
        for name in "node", "npm":
            (self.folder / "broken" / name).symlink_to("/bin/false")
        self.check_source(top, PATH=f"{self.folder}/broken:{os.environ['PATH']}")

    def test_a_git_url_installs(self):
        self.call("git", "clone", "--quiet", "--depth=1", CHECKOUT.as_uri(), "clone")
        self.check_source("clone")
