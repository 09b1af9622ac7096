"""Tells a program that is too large for its board which board has room."""

import re

from . import Failure, boards
from .boards import Board

MARGIN = 16 << 10  # Cordon's own variables grow with a board's RAM


def overflows(said: str) -> dict[str, int]:
    """By how many bytes each memory is too small, from the linker's complaint."""
    found = re.findall(r"region `(FLASH|RAM)' overflowed by (\d+)", said)
    return {memory: int(excess) for memory, excess in found}


def room(board: Board, symbols: dict[str, int]) -> dict[str, int]:
    """For the program's code; and for its variables and heap, beside the stack and the shadow."""
    ram = board.memories["ram"].size
    return {
        "FLASH": board.memories.get("large-flash", board.memories["flash"]).size,
        "RAM": ram - ram // 8 - symbols.get("stack_size", board.number("stack-size")),
    }


def too_large(
    board: Board, symbols: dict[str, int], excess: dict[str, int], what: str = "the program"
) -> Failure:
    needs = {memory: room(board, symbols)[memory] + more for memory, more in excess.items()}
    larger = [
        other
        for other in map(boards.load, boards.names())
        if all(room(other, symbols)[memory] > need + MARGIN for memory, need in needs.items())
    ]
    cure = "no board has room"
    if larger:
        best = min(
            larger, key=lambda other: (other.name != boards.DEFAULT, other.memories["ram"][1])
        )
        cure = f"--board {best.name} has room"
    lack = " and ".join(
        f"{more} more bytes of {memory.replace('FLASH', 'flash')}"
        for memory, more in excess.items()
    )
    return Failure(f"{what} does not fit in {board.name}: it needs {lack}; {cure}")
