"""`cordon analyze`: what GCC's -fanalyzer finds, in Cordon's words."""

import argparse
import json
import os
import subprocess
import sys
from functools import partial
from typing import Any, NamedTuple

from . import FINDING, Failure, boards, build, flags, progress, tools
from .symbols import printable

# By GCC's name for it. Whatever else it says is only possible, and is a warning.
ERRORS = {
    "malloc-leak": "[E3064] memory-leak",
    "double-free": "[E3061] double-free",
    "use-after-free": "[E3060] heap-use-after-free",
    "free-of-non-heap": "[E3027] invalid-free",
}
TRANSFER = "[E3069] use-after-transfer"
PREFIX = "-Wanalyzer-"
MAIN = "cordon_main"  # under its own name, GCC forgives main() its leaks
SEND, FREE = "cordon_sent_away", "cordon_free_as_use"  # cordon.h says what these are for


class Verdict(NamedTuple):
    is_error: bool
    kind: str
    message: str
    steps: tuple[tuple[str, str, str], ...]  # function, place, what happens


def diagnose(chosen: argparse.Namespace, source: str, *more: str) -> list[dict[str, Any]]:
    job = build.Build(boards.load(chosen.board), "", {}, ["-fno-sanitize=all", *chosen.flags])
    command = [*job.compiler, *job.defaults(), *flags.for_compiling(job.flags, source)]
    command += ["-O0", "-Wno-error", "-DCORDON_ANALYSIS", "-ftrack-macro-expansion=0"]
    command += [f"-Dmain={MAIN}", "-Wsystem-headers", *more]  # a mistake may end in cordon.h
    command += ["-S", "-o", os.devnull, tools.as_operand(source)]
    ask = partial(subprocess.run, capture_output=True, stdin=subprocess.DEVNULL, errors="replace")
    plain = dict(os.environ, LC_ALL="C")
    done = ask([*command, "-fanalyzer", "-fdiagnostics-format=json"], env=plain)
    if done.returncode:
        raise Failure(f"the build failed:\n{ask(command).stderr.rstrip() or done.stderr}")
    return list(json.loads(done.stderr, strict=False))


def place_of(diagnostic: dict[str, Any]) -> tuple[str, int]:
    caret = diagnostic["locations"][0]["caret"] if diagnostic["locations"] else {}
    return caret.get("file", ""), caret.get("line", 0)


def reword_reuse(kind: str, message: str, path: list[dict[str, Any]]) -> tuple[str, str]:
    """The analyser takes giving a block away for freeing it."""
    sends = [step["description"] for step in path if step.get("function") == SEND]
    if "'free'" not in message or {"first 'free' here", "freed here"} & set(sends):
        return TRANSFER, "a block is used after it has been given away"
    if path and path[-1].get("function") == SEND:
        return ERRORS["use-after-free"], "a block is sent after it has been freed"
    if path and path[-1].get("location", {}).get("file", "").endswith("/cordon.h"):
        return kind, message + ", which CORDON_AUTO frees again"
    return kind, message


def judge(diagnostic: dict[str, Any], assumed: set[tuple[str, int]]) -> Verdict | None:
    name, message = diagnostic["option"].removeprefix(PREFIX), diagnostic["message"]
    path = diagnostic.get("path", [])
    own = [
        (
            step.get("function", "").replace(MAIN, "main"),
            at["file"],
            at["line"],
            f"({n}) {step['description']}",
        )
        for n, step in enumerate(path, 1)
        if (at := step.get("location")) and not at["file"].endswith("/cordon.h")
    ]
    # A leak is found where the last pointer goes, but people think of where it was allocated.
    places = [step[1:3] for step in own if name == "malloc-leak" and "allocated here" in step[3]]
    if assumed & {place_of(diagnostic), *places, *(step[1:3] for step in own[-1:])}:
        return None
    if name == "mismatching-deallocation" and "deallocated with 'free' but" in message:
        return None  # it has gone to a function that CORDON_TAKES names
    kind = ERRORS.get(name, " " + name)
    if name in ("double-free", "use-after-free"):
        kind, message = reword_reuse(kind, message, path)
    steps = tuple(
        (
            function,
            f"{file}:{line}",
            what.replace(SEND, "CORDON_SEND").replace(FREE, "free"),
        )
        for function, file, line, what in own
    )
    needs_a_failure = any(step[3].endswith("when 'realloc' fails") for step in own)
    return Verdict(name in ERRORS and not needs_a_failure, kind, message, steps)


def frees_what_was_taken(diagnostic: dict[str, Any]) -> bool:
    return (
        diagnostic.get("option") == PREFIX + "use-after-free"
        and "'free'" not in diagnostic["message"]
        and diagnostic["path"][-1].get("function") == FREE
    )


def verdicts_on(chosen: argparse.Namespace, source: str) -> list[Verdict]:
    said = diagnose(chosen, source)
    if any(each["message"].endswith("CORDON_TAKES'") for each in said):
        said += filter(frees_what_was_taken, diagnose(chosen, source, f"-Dfree={FREE}"))
    marks = [place_of(each) for each in said if each["message"].endswith("CORDON_ASSUME'")]
    assumed = {(file, line + below) for file, line in marks for below in (0, 1)}
    found = [judge(each, assumed) for each in said if each.get("option", "").startswith(PREFIX)]
    return [verdict for verdict in found if verdict]


def analyze(chosen: argparse.Namespace) -> int:
    build.check_sources(chosen.files)
    for source in chosen.files:
        if not source.endswith(".c"):
            raise Failure(f"{source} is not a C file, and GCC's analyser knows only C")
    if "-w" in chosen.flags:
        raise Failure("-w would silence the analyser too")
    found = progress.in_parallel(partial(verdicts_on, chosen), chosen.files)
    verdicts = dict.fromkeys(verdict for each in found for verdict in each)
    errors = 0
    for verdict in verdicts:
        errors += (is_error := verdict.is_error or chosen.strict)
        rows = [f"{'error' if is_error else 'warning'}{verdict.kind}: {verdict.message}"]
        widths = [max(map(len, column)) for column in zip(*verdict.steps)]
        rows += [f"  {f:<{widths[0]}}    {at:<{widths[1]}}    {w}" for f, at, w in verdict.steps]
        sys.stderr.writelines(printable(row.replace(MAIN, "main")) + "\n" for row in rows)
    print(f"errors: {errors}; warnings: {len(verdicts) - errors}")
    return FINDING if errors else 0
