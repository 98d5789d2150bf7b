"""Checks that includes point one way, and that each third-party header has one user."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# A layer may include itself and those before it.
LAYERS = [
    "base",
    "kernels",
    "math",
    "table",
    "input",
    "screen",
    "batch",
    "model",
    "explain",
    "engine",
    "output",
    "api",
]
FRONTS = ["cli", "examples", "r/src"]
THIRD_PARTY = {
    "expat.h",
    "fast_float/fast_float.h",
    "iconv.h",
    "isa-l/igzip_lib.h",
    "jansson.h",
    "utf8proc.h",
    "zip.h",
    "zstd.h",
}


def includes(folder: str) -> Iterator[tuple[Path, str]]:
    for path in sorted((ROOT / folder).rglob("*")):
        if path.suffix in {".c", ".h", ".cpp"}:
            for header in re.findall(r'^#include [<"](.+)[>"]', path.read_text(), re.MULTILINE):
                yield path.relative_to(ROOT), header


def may_include(layer: str, other: str) -> bool:
    if other == "input":
        return layer in {"input", "api"}
    return LAYERS.index(other) <= LAYERS.index(layer)


def faults() -> Iterator[str]:
    users = defaultdict(list)
    for path, header in includes("src"):
        other = header.split("/")[0]
        if other == ".." or (other in LAYERS and not may_include(path.parts[1], other)):
            yield f"{path} may not include {header}"
        if header in THIRD_PARTY:
            users[header].append(str(path))
    for header, paths in users.items():
        if len(paths) > 1:
            yield f"{header} is included by more than one file: {', '.join(paths)}"
    for front in FRONTS:
        for path, header in includes(front):
            if header.split("/")[0] in {"..", *LAYERS}:
                yield f"{path} may include only the public headers, not {header}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
