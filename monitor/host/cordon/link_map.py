"""Reads the map that the linker writes with -Map."""
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from . import Failure
from .image import Image

NUMBER = r"0x([0-9a-f]+)"
MEMORY = re.compile(rf"(?m)^(\w\S*)\s+{NUMBER} +{NUMBER}")
ENTRY = re.compile(
    rf"(?m)^( ?)([\w./][^\s(]*)\s+{NUMBER} +{NUMBER}(?: load address {NUMBER}| (\S.*))?$"
    rf"|^ {{16}}{NUMBER} {{16}}([A-Za-z_]\w*)$"
)


class Memory(NamedTuple):
    name: str
    start: int
    end: int

    def holds(self, address: int) -> bool:
        return self.start <= address < self.end


class Input(NamedTuple):
    name: str
    file: str
    size: int


@dataclass
class Output:
    name: str
    start: int
    size: int
    load: int
    inputs: list[Input] = field(default_factory=list)
    symbols: dict[str, tuple[int, str]] = field(default_factory=dict)  # each with its file


class LinkMap:
    def __init__(self, path: str, image: Image) -> None:
        """Refuses a map that is not of `image`."""
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            self.text = file.read()
        found = re.search(
            r"(?s)Memory Configuration\n(.*?)Linker script and memory map\n(.*)", self.text
        )
        if not found or "\nOUTPUT(" not in found[2]:
            raise Failure(
                f"{path} is cut short, or is no map of GNU ld's; link with -Wl,-Map={path}"
            )
        self.memories = [
            Memory(name, int(start, 16), int(start, 16) + int(size, 16))
            for name, start, size in MEMORY.findall(found[1])
            if int(size, 16)
        ]
        self.sections = self._sections(found[2].partition("\nOUTPUT(")[0])
        places = {(section.name, section.start, section.size) for section in self.sections}
        symbols = {
            name: at for section in self.sections for name, (at, _) in section.symbols.items()
        }
        if any((s.name, s.start, s.size) not in places for s in image.sections) or any(
            image.values.get(name, at) | 1 != at | 1 for name, at in symbols.items()
        ):
            raise Failure(f"{path} is from another build than {image.path}")

    @staticmethod
    def _sections(text: str) -> list[Output]:
        sections = [Output("", 0, 0, 0)]
        for indent, name, start, size, load, file, address, symbol in ENTRY.findall(text):
            last = sections[-1]
            if symbol:
                last.symbols[symbol] = (
                    int(address, 16),
                    last.inputs[-1].file if last.inputs else "",
                )
            elif indent:
                last.inputs.append(Input(name, file, int(size, 16)))
            else:
                sections.append(Output(name, int(start, 16), int(size, 16), int(load or start, 16)))
        return sections[1:]

    def memory_of(self, address: int) -> Memory | None:
        """The smallest, where one lies inside another."""
        holders = [memory for memory in self.memories if memory.holds(address)]
        return min(holders, key=lambda memory: memory.end - memory.start) if holders else None
