"""What the build has recorded about each board."""

import os
import re
from typing import NamedTuple

from . import LIBRARY, Failure

DEFAULT = "mps2-an385"
UNITS = {"": 1, "K": 1 << 10, "M": 1 << 20}


class Board(NamedTuple):
    name: str
    folder: str
    facts: dict[str, str]
    ram_start: int
    stack_size: int

    def words(self, fact: str) -> list[str]:
        return self.facts.get(fact, "").split()


def names() -> list[str]:
    return sorted(os.listdir(os.path.join(LIBRARY, "boards")))


def load(name: str) -> Board:
    if name not in names():
        raise Failure(f"unknown board `{name}`; this build has {', '.join(names())}")
    folder = os.path.join(LIBRARY, "boards", name)
    with open(os.path.join(folder, "facts")) as file:
        facts = dict(line.strip().split(": ", 1) for line in file)
    with open(os.path.join(folder, "memory.ld")) as file:
        script = file.read()
    ram = re.search(r"\bRAM\b.*ORIGIN *= *(0x\w+)", script)
    stack = re.search(r"cordon_stack_size *= *(\d+)([KM]?)", script)
    if not ram or not stack:
        raise Failure(f"the memory map of {name} lacks RAM or cordon_stack_size")
    return Board(name, folder, facts, int(ram[1], 16), int(stack[1]) * UNITS[stack[2]])
