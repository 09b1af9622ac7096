"""Makes an image that is already built ready for `cordon run`."""
import argparse
import os

from . import Failure, boards, firmware, options
from .boards import Board, Memory
from .image import Image
from .symbols import Symbols


def settings_of(chosen: argparse.Namespace) -> dict[str, int]:
    """An option that is left at its default leaves the image's own setting alone."""
    if (
        chosen.flags
        or chosen.heap != "guarded"
        or chosen.stack_size
        or len(chosen.files) > 1
        or chosen.checks != "all"
    ):
        raise Failure(
            "an image that is already built takes no sources, flags, --checks, "
            "--heap or --stack-size"
        )
    if chosen.port:
        raise Failure("an image that is already built runs in QEMU only")
    given = {name: getattr(chosen, name) for name in ("heap_size", "quarantine", "epoch")}
    given.update(
        frames=chosen.frames if chosen.frames > 1 else None, keep_going=chosen.keep_going or None
    )
    given.update(leaks=None if chosen.leaks == "lost" else options.LEAKS.index(chosen.leaks))
    return {
        name: min(value, 0xFFFF_FFFF if name == "epoch" else options.LARGEST_SIZE)
        for name, value in given.items()
        if value is not None
    }


def level_of(path: str) -> str:
    return options.CHECKS[Symbols(path).values().get("cordon_checks", 0)]


def is_for(image: Image, board: Board) -> bool:
    ram, flash = board.memories["ram"], board.memories["flash"]
    if "cordon_port" in image.values:
        return image.vector_table() == flash.start
    layout = [image.values[f"cordon_{name}"] for name in ("ram_start", "ram_end", "vectors")]
    return layout == [ram.start, ram.start + ram.size, flash.start + 4]


def prepare(
    path: str, copy: str, board: Board, settings: dict[str, int]
) -> tuple[Board, int | None]:
    """Writes the copy. For firmware, returns its `halt`, \
        and the board with the RAM that it uses."""
    image = Image(path)
    if not any(name.startswith("cordon_setting_") for name in image.values):
        raise Failure(
            f"{path} was not built with this Cordon; see `cordon setup --help`, or use cordon-cc"
        )
    if (
        "__cordon_monitor_program" in {symbol.name for symbol in image.symbols}
        and "cordon_port" not in image.values
    ):
        raise Failure(f"{path} boots into the monitor; use `cordon monitor --elf`")
    if not is_for(image, board):
        fits = [name for name in boards.names() if is_for(image, boards.load(name))]
        cure = f"give --board {fits[0]}" if fits else "no board has its flash"
        raise Failure(f"{path} is not built for {board.name}; {cure}")
    if settings.get("asks_host") and "cordon_host_answer" not in image.values:
        raise Failure("--suppress needs the whole library, and this image has the small one")
    halt = None
    if "cordon_port" in image.values:
        halt = firmware.take_over(image, board.memories["flash"].start)
        image.leave_ram_alone()
        start, end = (image.values[f"cordon_ram_{side}"] for side in ("start", "end"))
        board = board._replace(memories={**board.memories, "ram": Memory(start, end - start)})
        settings = dict(settings, wide_guards=0)
    for name, value in settings.items():
        if address := image.values.get("cordon_setting_" + name):
            image.set_word(address, value)
    with open(copy, "wb") as file:
        file.write(image.data)
    status = os.stat(path)  # a source that is newer than this is not quoted
    os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
    return board, halt
