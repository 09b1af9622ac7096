"""Turns the addresses in reports into functions, files and lines."""

import linecache
import os
import re
import subprocess
from collections.abc import Iterable
from typing import NamedTuple

from . import Failure, tools

SITE = re.compile(r"^  ([a-z]*) +0x([0-9a-f]{8})[ \t]*$", re.MULTILINE)
REPEATED_FRAME = re.compile(r"^( {13}\S.*:\d+\n)\1{2,}", re.MULTILINE)


WIDEST = 40  # a longer name, as C++ has them, does not widen the column


class Frame(NamedTuple):
    function: str
    file: str
    line: int


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


class Symbols:
    def __init__(self, elf: str) -> None:
        self.elf = elf
        self._known: dict[int, list[Frame]] = {}
        self._values: dict[str, int] = {}

    def _ask(self, tool: str, arguments: list[str], given: str = "") -> str:
        command = [tools.find("arm-none-eabi-" + tool), *arguments, tools.as_operand(self.elf)]
        done = subprocess.run(command, input=given.encode(), capture_output=True)
        if done.returncode:
            raise Failure(f"cannot read {self.elf} as an ELF file")
        return os.fsdecode(done.stdout)

    def image_id(self) -> str:
        found = re.search(r"Build ID: ([0-9a-f]{16})", self._ask("readelf", ["-n"]))
        return found[1] if found else ""

    def values(self) -> dict[str, int]:
        if not self._values:
            rows = [row.split() for row in self._ask("nm", ["--defined-only"]).splitlines()]
            self._values = {row[2]: int(row[0], 16) for row in rows if len(row) == 3}
        return self._values

    def learn(self, addresses: Iterable[int]) -> None:
        new = "".join(f"{address:#x}\n" for address in set(addresses) - self._known.keys())
        if not new:
            return
        rows = iter(self._ask("addr2line", ["-afiCe"], new).split("\n")[:-1])
        frames: list[Frame] = []
        for row in rows:
            if re.fullmatch(r"0x[0-9a-f]{8}", row):
                frames = self._known[int(row, 16)] = []
            elif (place := re.match(r"(.*):(\d+|\?)", next(rows, ""))) and row != "??":
                path = os.path.normpath(place[1]).removeprefix(os.getcwd().rstrip("/") + "/")
                frames.append(Frame(row, path, int(place[2].replace("?", "0"))))

    def frames(self, address: int) -> list[Frame]:
        """More than one if functions were inlined there; the innermost comes first."""
        self.learn([address])
        return self._known.get(address, [])

    def name_local(self, address: int, frame_offset: int, guess: str) -> str | None:
        """From then on, `address` stands for the line that declares it."""
        from .variables import find_local

        self._known.pop(address, None)
        frames = self.frames(address)
        if not frames or not (frame_offset or guess):
            return None
        variable = find_local(self.elf, address, frame_offset, guess)
        if variable:
            self._known[address] = [frames[-1]._replace(line=variable.line)]
        return variable.name if variable else None if frame_offset else guess

    def may_quote(self, file: str) -> bool:
        """Not if it has changed since the build."""
        return os.path.isfile(file) and os.stat(file).st_mtime <= os.stat(self.elf).st_mtime

    def _source(self, frame: Frame) -> str:
        if not self.may_quote(frame.file):
            return ""
        return printable(linecache.getline(frame.file, frame.line)).strip()[:100]

    def rewrite(self, report: str) -> str:
        """Gives each line that holds only a role and an address its function, file and line."""
        addresses = [int(site[2], 16) for site in SITE.finditer(report)]
        self.learn(addresses)
        frames = [frame for address in addresses for frame in self.frames(address)]
        width = max((len(f.function) for f in frames if len(f.function) <= WIDEST), default=0)

        def place(frame: Frame) -> str:
            if "/newlib/libc/" in frame.file:
                return "(inside libc)"
            if "/libstdc++" in frame.file:
                return "(inside libstdc++)"
            return f"{frame.file}:{frame.line}" if frame.line else "(built without -g)"

        def lines(site: re.Match[str]) -> str:
            rows = []
            for index, frame in enumerate(self.frames(int(site[2], 16))):
                role = "" if index else site[1]
                source = self._source(frame) if role in ("access", "noticed", "stopped") else ""
                row = f"  {role:<10} {frame.function:<{width}}    {place(frame)}    {source}"
                rows.append(printable(row).rstrip())
            return "\n".join(rows) or site[0]

        return REPEATED_FRAME.sub(r"\1             ... and again\n", SITE.sub(lines, report))
