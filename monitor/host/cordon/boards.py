"""Reads a board's description, for the command and for the build. docs/porting.md has the keys."""

import configparser
import os
import re
from typing import NamedTuple

from . import LIBRARY, Failure

DEFAULT = "mps2-an385"
UNITS = {"": 1, "K": 1 << 10, "M": 1 << 20}
NUMBERS = ["uart-irq", "stack-size", "monitor-stack-size", "heap-size", "qemu-systick-hz"]
KEYS = ["cpu", "capabilities", "qemu", "openocd", *NUMBERS]
REQUIRED = {"board": ["cpu", "capabilities", "uart-irq", "stack-size"], "memory": ["flash", "ram"]}


class Memory(NamedTuple):
    start: int
    size: int


class Board(NamedTuple):
    name: str
    folder: str
    facts: dict[str, str]
    memories: dict[str, Memory]

    def words(self, fact: str) -> list[str]:
        return self.facts.get(fact, "").split()

    def number(self, fact: str) -> int:
        return parse_number(self.facts.get(fact, "0"))

    def has(self, capability: str) -> bool:
        return capability in self.facts["capabilities"].lower().replace(",", " ").split()


def parse_number(text: str) -> int:
    """Decimal or hexadecimal; 2e9, 4K and 1M too. Raises a ValueError."""
    found = re.fullmatch(r"(0X[0-9A-F]{1,16}|\d{1,20})(?:E(\d\d?))?([KM]?)", text.upper())
    if not found:
        raise ValueError(f"`{text}` is not a number")
    value: int = int(found[1], 16 if "X" in found[1] else 10) * 10 ** int(found[2] or 0)
    return value * UNITS[found[3]]


def parse_memory(name: str, text: str) -> Memory:
    words = text.replace(",", " ").split()
    if len(words) != 2:
        raise ValueError(f"`{name}` takes a start and a size")
    return Memory(*map(parse_number, words))


def parse_sections(lines: list[str], path: str) -> dict[str, dict[str, str]]:
    parser = configparser.ConfigParser(interpolation=None, inline_comment_prefixes="#;")
    parser.read_file((line.strip() for line in lines), path)
    sections = {name.lower(): dict(parser[name]) for name in parser.sections()}
    for section, keys in REQUIRED.items():
        for key in keys:
            if key not in sections.get(section, {}):
                raise ValueError(f"[{section}] lacks `{key}`")
    return sections


def read(folder: str) -> Board:
    path = os.path.join(folder, "board.ini")
    try:
        with open(path, encoding="utf-8-sig") as file:
            sections = parse_sections(file.readlines(), path)
        memories = {name: parse_memory(name, text) for name, text in sections["memory"].items()}
        board = Board(os.path.basename(folder), folder, sections["board"], memories)
        for key in board.facts:
            if key not in KEYS:
                raise ValueError(f"unknown key `{key}`; there are {', '.join(KEYS)}")
            if key in NUMBERS:
                board.number(key)
        stacks = [board.number(key) for key in board.facts if key.endswith("stack-size")]
        if board.number("uart-irq") >= 64 or any(size % 32 for size in stacks):
            raise ValueError("`uart-irq` must be below 64, and `stack-size` a multiple of 32")
    except (ValueError, configparser.Error) as error:
        raise Failure(f"{path}: {' '.join(str(error).split())}") from None
    return board


def names() -> list[str]:
    return sorted(os.listdir(os.path.join(LIBRARY, "boards")))


def load(name: str) -> Board:
    if name not in names():
        raise Failure(f"unknown board `{name}`; this build has {', '.join(names())}")
    return read(os.path.join(LIBRARY, "boards", name))
