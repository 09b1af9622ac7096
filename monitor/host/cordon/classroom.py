"""A class's folder as students hand it in, and its marks as a spreadsheet reads them."""

import csv
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from . import Failure, build, tools
from .suite import as_text

CLUTTER = ("__MACOSX", "CMakeFiles", "__pycache__")
MOST_FILES = 10_000  # in one submission


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER or name.endswith(".dSYM")


def files_in(folder: Path) -> list[Path]:
    """The shallowest come first. A link could lead to anything, and is left out."""
    found = []
    for place, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(name)]
        found += [Path(place, name) for name in names if not is_clutter(name)]
        if len(found) > MOST_FILES:
            raise Failure(f"there are more than {MOST_FILES} files")
    found = [path for path in found if path.is_file() and not path.is_symlink()]
    return sorted(found, key=lambda path: (len(path.parts), path))


def students_in(folder: str) -> list[Path]:
    if not os.path.isdir(folder):
        raise Failure(f"{folder}: no such folder")
    entries = sorted(path for path in Path(folder).iterdir() if not is_clutter(path.name))
    if not any(path.is_dir() for path in entries):
        raise Failure(f"{folder} has no submissions; each is a folder of its own")
    for path in entries:
        if not path.is_dir():
            print(as_text(f"note: {path} is not a folder, and is not marked"), file=sys.stderr)
    return [path for path in entries if path.is_dir()]


def limit_the_compiler() -> None:
    """So that no submission can keep it busy, or fill the machine's memory."""
    build.Build.launcher = [tools.find("prlimit"), "--cpu=120", f"--as={2 << 30}", "--core=0"]


def write_csv(path: str, rows: Iterable[Sequence[str | float]]) -> None:
    def cell(value: str | float) -> str:
        if not isinstance(value, str):
            return f"{value:.10g}"
        return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + as_text(value)

    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(map(cell, row) for row in rows)
