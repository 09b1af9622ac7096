"""Options that several commands share."""

import argparse
import time
from collections.abc import Callable
from typing import NoReturn

from . import Failure, boards

HEAPS = ["guarded", "fast", "implicit", "explicit", "segregated", "arena"]
TEXTBOOK = ["implicit", "explicit", "segregated"]
TEXTBOOK_SETTINGS = ["fit", "order", "chunk", "split", "classes"]
CHECKS = ["all", "writes", "heap"]
LEAKS = ["none", "lost", "all"]
DEFAULT_STEPS = 2_000_000_000
LARGEST_SIZE = (1 << 31) - 1


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Failure(f"{message}; see `{self.prog} --help`")


def amount(least: int, most: int, multiple: int = 1) -> Callable[[str], int]:
    def parse(text: str) -> int:
        try:
            value = boards.parse_number(text)
        except ValueError:
            value = -1
        if not least <= value <= most or value % multiple:
            kind = f"multiple of {multiple}" if multiple > 1 else "whole number"
            raise argparse.ArgumentTypeError(f"`{text}` is not a {kind} from {least} to {most}")
        return value

    return parse


def seconds(text: str) -> float:
    if not 0 <= float(text) < 1e8:
        raise ValueError(text)
    return float(text)


def epoch(text: str) -> int:
    return int(time.time()) if text.lower() == "now" else amount(0, (1 << 32) - 1)(text)


def heap(text: str) -> str:
    if text.lower() in ("refcount", "gc"):
        raise argparse.ArgumentTypeError(
            f"`{text}` needs typed objects, so it cannot serve malloc; cordon.h has its interface"
        )
    if text.lower() not in HEAPS:
        raise argparse.ArgumentTypeError(f"unknown manager `{text}`; there are {', '.join(HEAPS)}")
    return text.lower()


def classes(text: str) -> str:
    sizes = [amount(16, 1 << 26, 8)(word.strip()) for word in text.split(",")]
    if sizes != sorted(set(sizes)) or len(sizes) > 23:
        raise argparse.ArgumentTypeError("classes are at most 23 rising sizes")
    return ",".join(map(str, sizes))


def add_heap_options(parser: Parser) -> None:
    add = parser.add_argument
    add("--heap-size", type=amount(64, 1 << 28), metavar="BYTES", help="the heap's limit")
    add("--quarantine", type=amount(0, 1 << 40), metavar="BYTES", help="default: a quarter of it")
    add = parser.add_argument_group("textbook allocators").add_argument
    add("--fit", type=str.lower, choices=["first", "next", "best"])
    add("--order", type=str.lower, choices=["lifo", "address"], help="of a free list")
    add("--chunk", type=amount(16, 1 << 26, 8), metavar="BYTES", help="the least that it grows by")
    add("--split", type=amount(16, 1 << 26, 8), metavar="BYTES", help="the least remainder")
    add("--classes", type=classes, metavar="N,N...", help="the largest block of each size class")


def add_checks_option(parser: Parser) -> None:
    meaning = "every check, the default; stores only; or no hooks at all"
    parser.add_argument("--checks", type=str.lower, choices=CHECKS, default="all", help=meaning)


def add_image_options(parser: Parser) -> None:
    add = parser.add_argument
    add("--heap", type=heap, default="guarded", metavar="MANAGER", help=", ".join(HEAPS))
    add_heap_options(parser)
    add_checks_option(parser)
    add("--stack-size", type=amount(2048, 1 << 26, 32), metavar="BYTES")
    add("--leaks", type=str.lower, choices=LEAKS, default="lost", help="reported at exit")
    add("--frames", type=amount(1, 16), default=1, metavar="N", help="kept for malloc and free")
    add("--keep-going", action="store_true", help="report each distinct finding, and go on")
    add("--epoch", type=epoch, metavar="now|SECONDS", help="where time() starts; default: 2025")


def add_board_option(parser: Parser, default: str = boards.DEFAULT) -> None:
    parser.add_argument("--board", default=default, metavar="NAME", help=f"default: {default}")


def add_limit_options(parser: Parser, steps: str = "2e9") -> None:
    add = parser.add_argument
    add(
        "--max-steps",
        type=amount(0, 10**13),
        metavar="N",
        help=f"instructions; default {steps}, 0 none",
    )
    add("--run-for", type=amount(1, 10**13), metavar="STEPS", help="then end, and scan for leaks")
    add("--timeout", type=seconds, metavar="SECONDS", help="default: long enough for the fuse")
    add("--uninit", type=str.lower, choices=["on", "off"], default="on", help="find unset values")
    add("--max-output", type=amount(0, 1 << 40), metavar="BYTES", help="0 is no limit")


def max_steps(options: argparse.Namespace) -> int:
    if options.run_for:
        if options.max_steps is not None:
            raise Failure("--run-for and --max-steps both say when to stop; give one")
        return int(options.run_for)
    return DEFAULT_STEPS if options.max_steps is None else int(options.max_steps)


def timeout(options: argparse.Namespace) -> float:
    """By default long enough for the fuse to blow first, even on a slow machine."""
    if options.timeout is not None:
        return float(options.timeout)
    steps_a_second = (
        5_000_000 if options.uninit == "on" and not getattr(options, "port", None) else 20_000_000
    )
    return max(DEFAULT_STEPS, max_steps(options)) / steps_a_second


def textbook_settings(options: argparse.Namespace, managers: list[str]) -> dict[str, str]:
    """The settings, as the allocators read them, for each of `managers`."""
    given = {name: getattr(options, name) for name in TEXTBOOK_SETTINGS if getattr(options, name)}
    takers = {"classes": ["segregated"], "order": ["explicit", "segregated"]}
    for name in given:
        if not set(managers) & set(takers.get(name, TEXTBOOK)):
            raise Failure(f"--{name} needs --heap {' or '.join(takers.get(name, TEXTBOOK))}")
    if options.quarantine is not None and "guarded" not in managers:
        raise Failure("--quarantine needs the guarded heap")
    return {
        manager: " ".join(
            f"{k}={v}" for k, v in given.items() if manager in takers.get(k, TEXTBOOK)
        )
        for manager in managers
    }


def add_files_option(parser: Parser, meaning: str) -> None:
    parser.add_argument("--files", dest="files_folder", metavar="DIR", help=meaning)


def add_suppress_option(parser: Parser) -> None:
    parser.add_argument(
        "--suppress", metavar="FILE", help="lines of KIND:PATTERN, to be counted only"
    )


def add_html_option(parser: Parser) -> None:
    parser.add_argument("--html", metavar="FILE", help="write a page that shows the heap over time")
