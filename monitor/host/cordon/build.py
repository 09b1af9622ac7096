"""Compiles and links an image. The checks' flags are in cordon.specs, and not here."""

import argparse
import os
import subprocess

from . import LIBRARY, Failure, options, tools
from .boards import Board


def check_sources(sources: list[str]) -> None:
    for source in sources:
        if not os.path.isfile(source):
            raise Failure(f"{source}: no such file")


def link(
    board: Board,
    elf: str,
    inputs: list[str],
    symbols: dict[str, int],
) -> bytes:
    """`inputs` are sources, flags and libraries. Returns the compiler's warnings."""
    shadow = board.ram_start + symbols.get("stack_size", board.stack_size)
    command = [tools.find("arm-none-eabi-gcc"), *board.words("cpu"), "-g", "-pipe", "-o", elf]
    command += [f"-B{LIBRARY}/", "-specs=nano.specs", "-specs=cordon.specs", "-nostartfiles"]
    command += [f"-L{board.folder}", "-Tmemory.ld", "-Tlayout.ld", "-Wl,--gc-sections,--build-id"]
    command += [f"-Wl,--defsym=cordon_{name}={value}" for name, value in symbols.items()]
    if "-fno-sanitize=all" not in inputs:
        command.append(f"-fasan-shadow-offset={shadow - board.ram_start // 8:#x}")
    if "time" not in board.words("capabilities"):
        command.append("-DCORDON_LACKS_TIME")
    done = subprocess.run(
        [*command, *inputs],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if done.returncode:
        said = done.stdout.decode(errors="replace")
        cause = (
            f"it does not fit in {board.name}" if "overflowed by" in said else "the build failed"
        )
        raise Failure(f"{cause}:\n{said.rstrip()}")
    return done.stdout


def fuse_symbols(board: Board, steps: int, step_ns: int = 1) -> dict[str, int]:
    return {
        "max_steps_low": steps & 0xFFFFFFFF,
        "max_steps_high": steps >> 32,
        "step_ns": step_ns,
        "systick_hz": int(board.facts["qemu-systick-hz"]),
    }


def image(
    board: Board,
    elf: str,
    sources: list[str],
    flags: list[str],
    chosen: argparse.Namespace,
    symbols: dict[str, int],
    *,
    monitor: bool = False,
) -> bytes:
    """Builds a program, or the monitor with or without one, as the image options say."""
    check_sources(sources)
    symbols = dict(
        symbols,
        frames=chosen.frames,
        leaks=options.LEAKS.index(chosen.leaks),
        keep_going=int(chosen.keep_going),
    )
    for name in ("heap_size", "stack_size", "quarantine"):
        if getattr(chosen, name) is not None:
            symbols[name] = min(getattr(chosen, name), options.LARGEST_SIZE)

    inputs = ["-O0", *map(tools.as_operand, sources), *flags]
    settings = options.textbook_settings(chosen, [chosen.heap])[chosen.heap]
    if settings:
        inputs += [f'-DCORDON_HEAP_SETTINGS="{settings}"', os.path.join(LIBRARY, "settings.c")]
    if chosen.heap != "guarded":
        inputs.append(f"-lcordon-{chosen.heap}")
    if monitor:
        inputs += ["-ucordon_boot", "-lcordon-monitor"] + ["-ucordon_run_program"] * bool(sources)
    return link(board, elf, inputs, symbols)


def write_flash_files(elf: str) -> list[str]:
    """Writes X.hex and X.bin beside X.elf."""
    paths = []
    for form, suffix in (("ihex", ".hex"), ("binary", ".bin")):
        paths.append(elf.removesuffix(".elf") + suffix)
        command = [tools.find("arm-none-eabi-objcopy"), "-O", form]
        if subprocess.run(
            [*command, tools.as_operand(elf), tools.as_operand(paths[-1])]
        ).returncode:
            raise Failure(f"cannot write {paths[-1]}")
    return paths
