"""Checks that includes point one way, and that each other header has its one place."""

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
# Every layer may include src/system/, which needs only these.
BENEATH_SYSTEM = {"base/common.h", "base/error.h"}
FRONTS = ["app", "cli", "examples", "r/src"]
THIRD_PARTY = {
    "expat.h",
    "fast_float/fast_float.h",
    "iconv.h",
    "isa-l/igzip_lib.h",
    "jansson.h",
    "utf8proc.h",
    "zip.h",
    "zstd.h",
    "zstd_errors.h",
}
VECTORS = {"immintrin", "wasm_simd128"}
C17 = {"errno", "float", "inttypes", "limits", "math", "string", "time"} | {
    f"std{name}" for name in ("arg", "atomic", "bool", "def", "int", "io", "lib")
}


def includes(folder: str) -> Iterator[tuple[Path, str]]:
    for path in sorted((ROOT / folder).rglob("*")):
        if path.suffix in {".c", ".h", ".cpp"}:
            for header in re.findall(r'^#include [<"](.+)[>"]', path.read_text(), re.MULTILINE):
                yield path.relative_to(ROOT), header


def may_include(layer: str, header: str) -> bool:
    other = header.split("/")[0]
    if layer == "system":
        return header in BENEATH_SYSTEM
    if other == "input":
        return layer in {"input", "api"}
    return LAYERS.index(other) <= LAYERS.index(layer)


def is_portable(path: Path, header: str) -> bool:
    is_ours = any((folder / header).exists() for folder in (ROOT / "src", ROOT / "include"))
    return is_ours or path.suffix == ".cpp" or header.removesuffix(".h") in C17 | VECTORS


def faults() -> Iterator[str]:
    users = defaultdict(list)
    for path, header in includes("src"):
        other = header.split("/")[0]
        if other == ".." or (other in LAYERS and not may_include(path.parts[1], header)):
            yield f"{path} may not include {header}"
        if header in THIRD_PARTY:
            users[header].append(str(path))
        elif path.parts[1] != "system" and not is_portable(path, header):
            yield f"{path} may not include {header}, which is for src/system/"
    for header, paths in users.items():
        if len(paths) > 1:
            yield f"{header} is included by more than one file: {', '.join(paths)}"
    for front in FRONTS:
        for path, header in includes(front):
            if header.split("/")[0] in {"..", "system", *LAYERS}:
                yield f"{path} may include only the public headers, not {header}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
