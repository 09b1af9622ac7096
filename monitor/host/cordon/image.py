"""Reads an ELF file that someone has built, and makes a copy with changes."""
import io
from typing import NamedTuple

from . import Failure

MAGIC = b"\x7fELF"
ALLOCATED = 2


class Symbol(NamedTuple):
    name: str
    value: int
    size: int
    is_global: bool
    is_function: bool


class Section(NamedTuple):
    name: str
    start: int
    size: int
    offset: int | None  # in the file, if it has contents


def is_image(path: str) -> bool:
    """An object file is an ELF file too, but no executable."""
    with open(path, "rb") as file:
        header = file.read(18)
    return path.endswith((".elf", ".axf")) or (header[:4] == MAGIC and header[16:] != b"\1\0")


class Image:
    def __init__(self, path: str) -> None:
        """The library is imported here, as that is slow and seldom needed."""
        from elftools.common.exceptions import ELFError  # type: ignore[import]
        from elftools.elf.elffile import ELFFile  # type: ignore[import]

        self.path = path
        with open(path, "rb") as file:
            self.data = bytearray(file.read())
        if not self.data.startswith(MAGIC):
            raise Failure(f"{path} is not an ELF file")
        try:
            elf = ELFFile(io.BytesIO(self.data))
            if (elf["e_machine"], elf["e_type"], elf.little_endian) != ("EM_ARM", "ET_EXEC", True):
                raise Failure(f"{path} is not a program for a Cortex-M")
            self.entry: int = elf["e_entry"]
            self._segments = [
                elf["e_phoff"] + n * elf["e_phentsize"] for n in range(elf.num_segments())
            ]
            self.sections = [
                Section(
                    s.name,
                    s["sh_addr"],
                    s["sh_size"],
                    None if s["sh_type"] == "SHT_NOBITS" else s["sh_offset"],
                )
                for s in elf.iter_sections()
                if s["sh_flags"] & ALLOCATED and s["sh_size"]
            ]
            table = elf.get_section_by_name(".symtab")
            if table is None:
                raise Failure(f"{path} is stripped; give the file that the linker wrote")
            self.symbols = [
                Symbol(
                    s.name,
                    s["st_value"],
                    s["st_size"],
                    s["st_info"]["bind"] != "STB_LOCAL",
                    s["st_info"]["type"] == "STT_FUNC",
                )
                for s in table.iter_symbols()
                if s.name and s["st_shndx"] != "SHN_UNDEF" and s["st_info"]["type"] != "STT_FILE"
            ]
        except (ELFError, ValueError, OverflowError):
            raise Failure(f"{path} is cut short or damaged") from None
        self.values = {symbol.name: symbol.value for symbol in self.symbols if symbol.is_global}

    def _offset(self, address: int, size: int) -> int:
        for section in self.sections:
            if section.offset is not None and 0 <= address - section.start <= section.size - size:
                if (offset := section.offset + address - section.start) + size <= len(self.data):
                    return offset
        raise Failure(f"{self.path} is damaged: it has nothing at {address:#x}")

    def word(self, address: int) -> int:
        offset = self._offset(address, 4)
        return int.from_bytes(self.data[offset : offset + 4], "little")

    def set_word(self, address: int, value: int) -> None:
        offset = self._offset(address, 4)
        self.data[offset : offset + 4] = value.to_bytes(4, "little")

    def leave_ram_alone(self) -> None:
        """At each reset QEMU would clear what the file has no bytes for, which a chip does not."""
        for at in self._segments:
            self.data[at + 20 : at + 24] = self.data[at + 16 : at + 20]  # p_memsz = p_filesz

    def vector_table(self) -> int | None:
        """The lowest place that holds a stack pointer and then the entry, a Thumb address. Failing
        that, the first section that starts with some such pair."""
        sections = sorted(
            (s for s in self.sections if s.offset is not None and s.size >= 8),
            key=lambda s: s.start,
        )
        pairs = [
            (at, self.word(at), self.word(at + 4))
            for section in sections
            for at in range(section.start, section.start + min(section.size - 7, 8192), 128)
        ]

        def is_code(address: int) -> bool:
            return any(0 <= address - s.start < s.size for s in sections)

        tables = [(at, pc) for at, sp, pc in pairs if sp and pc % 2 and is_code(pc)]
        return next(
            (at for at, pc in tables if pc == self.entry | 1), tables[0][0] if tables else None
        )
