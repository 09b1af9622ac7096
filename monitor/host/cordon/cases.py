"""Finds the programs of a folder, and reads what each declares. docs/ci.md has the format."""

import argparse
import copy
import os
import re
import shlex
from dataclasses import dataclass, field, replace

from . import Failure, boards, options

DECLARATION = re.compile(
    r"^\s*(?://+|/?\*+)\s*(expect[\w-]*|options|args|input|fixed-by|boards)"
    r"\s*:\s?(.*?)\s*(?:\*/\s*)?$",
    re.IGNORECASE,
)
MARKER = re.compile(r"(?://|/\*).*?@(access|freed|allocated|noticed|next)\b")
HARMLESS_FLAG = re.compile(r"-([DU]\w.*|O\w*|std=\w+|w|W[\w=-]+|lm)")


@dataclass
class Case:
    name: str
    files: list[str]
    chosen: argparse.Namespace
    problem: str = ""  # with its declarations
    skipped: bool = False
    findings: list[str] = field(default_factory=list)
    status: int | None = None
    output: bytes | None = None
    given: bytes = b""
    lines: list[tuple[str, str, int]] = field(default_factory=list)  # role, file, line


def read(path: str) -> str:
    with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        return file.read()


def programs(folder: str, is_top: bool = True) -> list[list[str]]:
    """Each C file is a program, except in a subfolder with a single main(), which is one."""
    paths = [os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name[0] != "."]
    files = [path for path in paths if path.endswith(".c") and os.path.isfile(path)]
    mains = [] if is_top else [path for path in files if re.search(r"\bmain\s*\(", read(path))]
    found = [[path] for path in files]
    if len(mains) == 1:
        found = [mains + [path for path in files if path not in mains]]
    for path in paths:
        if os.path.isdir(path) and not os.path.islink(path):
            found += programs(path, is_top=False)
    return found


def with_options(chosen: argparse.Namespace, text: str) -> argparse.Namespace:
    """A program is someone else's, so it may choose nothing that reaches the host."""
    own, flags, _ = options.split(shlex.split(text))
    for flag in flags:
        if not HARMLESS_FLAG.fullmatch(flag):
            raise Failure(f"a program cannot ask for {flag}")
    parser = options.Parser("cordon test", add_help=False, allow_abbrev=False)
    options.add_image_options(parser)
    options.add_limit_options(parser)
    changed = parser.parse_args(own, copy.copy(chosen))
    changed.flags = chosen.flags + flags
    return changed


def declare(case: Case, key: str, value: str) -> None:
    if key == "expect":
        case.findings += [word for word in re.split(r"[\s,]+", value.lower()) if word]
    elif key == "expect-status":
        case.status = int(value)
    elif key == "expect-output":
        case.output = (case.output or b"") + os.fsencode(value) + b"\n"
    elif key == "input":
        case.given += os.fsencode(value) + b"\n"
    elif key == "args":
        case.chosen.arguments = case.chosen.arguments + shlex.split(value)
    elif key == "options":
        case.chosen = with_options(case.chosen, value)
    elif key == "boards":
        named = [boards.load(name).name for name in re.findall(r"[^\s,]+", value.lower())]
        case.skipped = case.chosen.board not in named
    elif key != "fixed-by":
        raise Failure("unknown declaration")


def load(folder: str, files: list[str], chosen: argparse.Namespace) -> list[Case]:
    """The program's case and, if it names a fix, its corrected twin."""
    case = Case(os.path.relpath(files[0], folder), files, copy.copy(chosen))
    fix = None
    for path in files:
        for number, row in enumerate(read(path).split("\n"), 1):
            if MARKER.search(row):
                roles = re.findall(r"@(access|freed|allocated|noticed|next)\b", row)
                case.lines += [(role, path, number) for role in roles]
            if not (found := DECLARATION.match(row)):
                continue
            try:
                declare(case, found[1].lower(), found[2])
                if found[1].lower() == "fixed-by":
                    fix = found[2]
                    with_options(chosen, fix)
            except (Failure, ValueError) as error:
                case.problem, fix = f"{path}:{number}: {found[1]}: {error}", None
    stem = files[0].removesuffix(".c")
    for suffix, attribute in ((".in", "given"), (".out", "output")):
        if os.path.isfile(stem + suffix):
            with open(stem + suffix, "rb") as file:
                setattr(case, attribute, file.read())
    case.chosen.files = files
    if fix is None:
        return [case]
    twin = replace(case, name=case.name + " (fixed)", chosen=with_options(case.chosen, fix))
    return [replace(case, output=None), replace(twin, findings=[], lines=[], status=None)]
