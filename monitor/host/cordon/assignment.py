"""Reads a teacher's folder. docs/marking.md has its format."""

import codecs
import math
import shlex
from pathlib import Path
from typing import NamedTuple

from . import Failure, flags
from .classroom import files_in

PARTS = (".out", ".in", ".args", ".points")


class Test(NamedTuple):
    name: str
    output: bytes
    given: bytes
    arguments: list[str]
    points: float


def read(path: Path | None) -> bytes:
    """Text is the same whichever system saved it."""
    data = path.read_bytes() if path else b""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise Failure(f"{path} is saved as UTF-16; save it as UTF-8")
    return data if b"\0" in data else data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


def read_test(name: str, parts: dict[str, Path]) -> Test:
    try:
        arguments = shlex.split(read(parts.get(".args")).decode())
    except ValueError as error:
        raise Failure(f"{parts['.args']}: {error}") from None
    try:
        points = float(read(parts[".points"])) if ".points" in parts else 1.0
    except ValueError:
        points = math.nan
    if not 0 <= points < math.inf:
        raise Failure(f"{parts['.points']} must hold one number, such as 2 or 0.5")
    return Test(name, read(parts[".out"]), read(parts.get(".in")), arguments, points)


class Assignment:
    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        if not self.folder.is_dir():
            raise Failure(f"{folder}: no such folder")
        files = files_in(self.folder)
        parts: dict[str, dict[str, Path]] = {}
        for path in files:
            is_program = path.name == "a.out" and b"\0" in path.read_bytes()[:64]
            if path.parent == self.folder and path.suffix.lower() in PARTS and not is_program:
                own = parts.setdefault(path.stem.lower(), {})
                if own.setdefault(path.suffix.lower(), path) != path:
                    raise Failure(f"{path} and {own[path.suffix.lower()]} differ only in case")
        tests = [own for own in parts.values() if own.keys() != {".in"}]  # that alone is data
        for own in tests:
            if ".out" not in own:
                raise Failure(f"{max(own.values())} belongs to no test: there is no .out beside it")
        self.tests = [read_test(own[".out"].stem, own) for own in tests]
        if not self.tests:
            raise Failure(f"{folder} has no tests; each needs a NAME.out")
        self.code = [path for path in files if path.name.endswith(flags.SOURCES + flags.HEADERS)]
        hidden = {own.get(suffix) for own in tests for suffix in (".out", ".args", ".points")}
        self.data = [path for path in files if path not in hidden and path not in self.code]
