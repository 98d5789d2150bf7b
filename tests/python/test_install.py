"""Other ways in than the wheel that the rest of the tests use, each in a new environment."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SOURCES = {"checkout": str(ROOT), "git": f"git+{ROOT.as_uri()}"}
SCRIPT = "import astray; print(astray.__file__, astray.scan('demo.csv').faults['text'][1])"


@pytest.mark.parametrize("source", SOURCES)
def test_pip_install(source, tmp_path):
    if source == "git" and not (ROOT / ".git").exists():
        pytest.skip("this copy has no repository")

    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
    python = tmp_path / "venv/bin/python"
    flags = ["--no-build-isolation", "--no-index", "--config-settings=cmake.build-type=Debug"]
    run(python, "-m", "pip", "install", *flags, SOURCES[source])
    run(tmp_path / "venv/bin/astray", "demo", "--rows", "20000", "-o", "demo.csv")
    printed = run(python, "-c", SCRIPT)
    assert printed.startswith(str(tmp_path))
    assert "cushion" in printed
