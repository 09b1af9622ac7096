"""Writes what the build needs from a board's description: board_files.py FOLDER FILE."""

import os
import sys

from cordon import Failure, boards
from cordon.boards import Board

# These memories mean something to Cordon. Any other is for the program's own use.
RANGES = ["spare", "closed"]
KNOWN = ["flash", "large-flash", "ram", *RANGES]


def variables(board: Board) -> list[str]:
    ram_bits = (board.memories["ram"].size - 1).bit_length()
    return [
        f"CPU_{board.name} := {board.facts['cpu']}",
        f"TIME_{board.name} := {'yes' * board.has('time')}",
        f"TASK_{board.name} := {'yes' * board.has('task')}",
        f"DEFINES_{board.name} := -DCORDON_RAM_BITS={ram_bits}"
        f" -DRAM_START={board.memories['ram'].start:#x}"
        f" -DBOARD_UART_IRQ={board.number('uart-irq')}"
        + "".join(f" -DCORDON_HAS_{name.upper()}" for name in ("time", "task") if board.has(name)),
    ]


def memory_map(board: Board, is_large: bool) -> list[str]:
    """The vectors are always at the start of `flash`; the code may be in `large-flash`."""
    others = [name for name in board.memories if name not in KNOWN]
    memories = {"FLASH (rx)": "flash", "RAM (rw)": "ram", **{f"other_{n}": n for n in others}}
    if is_large:
        memories.update({"FLASH (rx)": "large-flash", "VECTORS (rx)": "flash"})
    rows = ["MEMORY {"]
    for label, name in memories.items():
        start, size = board.memories[name]
        rows.append(f"    {label} : ORIGIN = {start:#x}, LENGTH = {size:#x}")
    rows += ["}"] + ['REGION_ALIAS("VECTORS", FLASH);'] * (not is_large)
    rows += [f"SECTIONS {{ .{n} (NOLOAD) : {{ *(.{n} .{n}.*) }} > other_{n} }}" for n in others]
    for name in ("stack", "heap"):
        rows.append(f"PROVIDE(cordon_{name}_size = {board.number(name + '-size'):#x});")
    for name, (start, size) in board.memories.items():
        if name in RANGES:
            rows.append(f"cordon_{name}_start = {start:#x}; cordon_{name}_end = {start + size:#x};")
    return rows


def main(folder: str, path: str) -> None:
    board = boards.read(folder)
    is_large = os.path.basename(path) == "large-memory.ld" and "large-flash" in board.memories
    rows = variables(board) if path.endswith(".mk") else memory_map(board, is_large)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "w") as file:
        file.writelines(row + "\n" for row in rows)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Failure as failure:
        sys.exit(str(failure))
