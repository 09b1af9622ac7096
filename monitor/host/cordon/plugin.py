"""Starts Cordon's QEMU plugin, which finds uses of uninitialised values."""

import os

from . import LIBRARY
from .boards import Board

PATH = os.path.join(LIBRARY, "plugin.so")
LDR_R0_BX_R0 = 0x4700_4800


def quote(path: str) -> str:
    """For a value inside one of QEMU's options."""
    return path.replace(",", ",,")


def entry_of(elf: str) -> int:
    with open(elf, "rb") as file:
        return int.from_bytes(file.read(28)[24:], "little")


def qemu_options(board: Board, elf: str, descriptor: int) -> list[str]:
    """QEMU tells a plugin where it keeps a memory only once code has run there. So the processor
    starts in RAM, with a jump to the image."""
    banks = [
        board.memories[name] for name in ("ram", "flash", "large-flash") if name in board.memories
    ]
    plugin = f"file={quote(PATH)},socket={descriptor}"
    plugin += "".join(f",bank={start}+{size}" for start, size in banks)
    jump = LDR_R0_BX_R0 | (entry_of(elf) | 1) << 32
    ram = banks[0].start
    return [
        *("-plugin", plugin),
        *("-device", f"loader,addr={ram},data={jump},data-len=8"),
        *("-device", f"loader,addr={ram | 1},cpu-num=0"),
    ]
