"""Finds the programs of a folder, and reads what each declares. docs/ci.md has the format."""

import argparse
import copy
import os
import re
import shlex
import shutil
from dataclasses import dataclass, field, replace

from . import Failure, boards, declarations, flags, options

HARMLESS_FLAG = re.compile(
    r"-([DU]\w.*|O\w*|std=[\w+]+|w|W[\w=+-]+|lm|g\d?|ansi|pedantic(-errors)?|f(un)?signed-char"
    r"|fsanitize=[a-z,-]+|-param=asan-[a-z-]+=\d)"
)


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
    is_output_typed: bool = False  # in comments, where spaces at a line's end may be unintended
    given: bytes = b""
    lines: list[tuple[str, str, int]] = field(default_factory=list)  # role, file, line


def read(path: str) -> str:
    with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        return file.read()


def sources_in(folder: str, shared: list[str]) -> list[str]:
    paths = [os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name[0] != "."]
    return [
        path
        for path in paths
        if path.endswith((".c", *flags.CXX)) and os.path.isfile(path)
        if not any(os.path.samefile(path, other) for other in shared)
    ]


def programs(folder: str, shared: list[str], is_top: bool = True) -> list[list[str]]:
    """Each source is a program, except in a subfolder with a single main(), which is one."""
    files = sources_in(folder, shared)
    found = [[path] for path in files]
    if files and not is_top:
        mains = [path for path in files + shared if declarations.defines_main(read(path))]
        if len(mains) == 1:
            found = [sorted(files, key=lambda path: path not in mains)]
    for name in sorted(os.listdir(folder)):
        path = os.path.join(folder, name)
        if name[0] != "." and os.path.isdir(path) and not os.path.islink(path):
            found += programs(path, shared, is_top=False)
    return found


def copy_data(folder: str, target: str) -> str:
    """Copies all but the sources, the expected outputs and the folders of other programs."""

    def left_out(place: str, names: list[str]) -> list[str]:
        stems = {os.path.splitext(path)[0] for path in sources_in(place, [])}
        paths = {name: os.path.join(place, name) for name in names}
        stems |= {p for p in paths.values() if os.path.isdir(p) and sources_in(p, [])}
        return [
            name
            for name, path in paths.items()
            if name.endswith(flags.SOURCES)
            or name == ".git"
            or path.removesuffix(".out") in stems
            or not (os.path.isfile(path) or os.path.isdir(path))
        ]

    copy = shutil.copytree(folder, os.path.join(target, "data"), symlinks=True, ignore=left_out)
    for place, _, names in os.walk(copy):  # the original may be read-only
        for path in [place, *(os.path.join(place, name) for name in names)]:
            if not os.path.islink(path):
                os.chmod(path, os.stat(path).st_mode | 0o200)
    return str(copy)


def with_options(chosen: argparse.Namespace, text: str) -> argparse.Namespace:
    """A program is someone else's, so it may choose nothing that reaches the host."""
    own, compilers, _ = flags.split(shlex.split(text))
    for flag in compilers:
        if not HARMLESS_FLAG.fullmatch(flag):
            raise Failure(f"a program cannot ask for {flag}")
    parser = options.Parser("cordon test", add_help=False, allow_abbrev=False)
    options.add_image_options(parser)
    options.add_limit_options(parser)
    changed = parser.parse_args(own, copy.copy(chosen))
    changed.flags = chosen.flags + compilers
    return changed


def declare(case: Case, key: str, value: str) -> None:
    if key == "expect":
        case.findings += [word for word in re.split(r"[\s,]+", value.lower()) if word]
    elif key == "expect-status":
        case.status = int(value)
    elif key == "expect-output":
        case.output = (case.output or b"") + os.fsencode(value) + b"\n"
        case.is_output_typed = True
    elif key == "input":
        case.given += os.fsencode(value.rstrip()) + b"\n"
    elif key == "args":
        case.chosen.arguments = case.chosen.arguments + shlex.split(value)
    elif key == "options":
        case.chosen = with_options(case.chosen, value)
    elif key == "boards":
        named = [boards.load(name).name for name in re.findall(r"[^\s,]+", value.lower())]
        case.skipped = case.chosen.board not in named
    elif key != "fixed-by":
        raise Failure("unknown declaration")


def read_declarations(case: Case, path: str) -> str | None:
    """Returns the options that fix the program, if it names any."""
    fix = None
    for comment in declarations.comments(read(path)):
        roles = declarations.MARKER.findall(comment.text)
        case.lines += [(role, path, comment.line) for role in roles]
        key = ""
        try:
            key, value = declarations.parse(comment) or ("", "")
            if key:
                declare(case, key, value)
            if key == "fixed-by":
                with_options(case.chosen, value)
                fix = value
        except (Failure, ValueError) as error:
            case.problem = f"{path}:{comment.line}: {key + ': ' if key else ''}{error}"
    return fix


def file_beside(case: Case, top: str, suffix: str) -> str | None:
    """NAME.in or NAME.out is named after the program's source, or after its subfolder."""
    folder = os.path.dirname(case.files[0])
    stems = [os.path.splitext(case.files[0])[0]]
    if not os.path.samefile(folder, top):
        stems += [folder, os.path.join(folder, os.path.basename(folder))]
    return next((stem + suffix for stem in stems if os.path.isfile(stem + suffix)), None)


def load(folder: str, files: list[str], chosen: argparse.Namespace) -> list[Case]:
    """The program's case and, if it names a fix, its corrected twin."""
    case = Case(os.path.relpath(files[0], folder), files, copy.copy(chosen))
    fixes = [read_declarations(case, path) for path in files + chosen.shared]
    fix = next((fix for fix in fixes if fix is not None), None)
    if path := file_beside(case, folder, ".in"):
        with open(path, "rb") as file:
            case.given = file.read()
    if path := file_beside(case, folder, ".out"):
        with open(path, "rb") as file:
            case.output, case.is_output_typed = file.read(), False
    case.chosen.files = files + chosen.shared
    if not case.findings:  # with no finding to point at, a marker is prose
        case.lines = []
    if fix is None or case.problem:
        return [case]
    twin = replace(case, name=case.name + " (fixed)", chosen=with_options(case.chosen, fix))
    return [replace(case, output=None), replace(twin, findings=[], lines=[], status=None)]
