"""`cordon analyze`: runs GCC's -fanalyzer, and prints its verdicts."""

import argparse
import json
import os
import subprocess
import sys
from functools import partial

from . import FAILED, FINDING, Failure, boards, build, flags, progress, tools
from .diagnostics import FREE, MAIN, Diagnostic, Marks, Verdict, frees_what_was_taken, judge
from .symbols import printable


def diagnose(chosen: argparse.Namespace, source: str, *more: str) -> list[Diagnostic]:
    job = build.Build(boards.load(chosen.board), "", {}, ["-fno-sanitize=all", *chosen.flags])
    command = [*job.compiler, *job.defaults(), *flags.for_compiling(job.flags, source)]
    command += ["-O0", "-Wno-error", "-S", "-o", os.devnull, tools.as_operand(source)]
    analysis = ["-fanalyzer", "-fdiagnostics-format=json", "-ftrack-macro-expansion=0"]
    analysis += ["-Wsystem-headers"]  # a mistake may end in cordon.h
    analysis += ["-DCORDON_ANALYSIS", f"-Dmain={MAIN}", *more]
    ask = partial(subprocess.run, capture_output=True, stdin=subprocess.DEVNULL, errors="replace")
    done = ask([*command, *analysis], env=dict(os.environ, LC_ALL="C"))
    if done.returncode:
        said = ask([*command, "-w"]).stderr.rstrip() or done.stderr
        raise Failure(f"{source} does not compile:\n{said}")
    return list(json.loads(done.stderr, strict=False))


def verdicts_on(chosen: argparse.Namespace, source: str) -> list[Verdict] | Failure:
    try:
        said = diagnose(chosen, source)
        marks = Marks(said)
        if marks.has_takers:
            said += filter(frees_what_was_taken, diagnose(chosen, source, f"-Dfree={FREE}"))
    except Failure as failure:
        return failure
    return [verdict for each in said if (verdict := judge(each, marks))]


def show(verdict: Verdict, is_error: bool) -> None:
    rows = [f"{'error' if is_error else 'warning'}{verdict.kind}: {verdict.message}"]
    widths = [max(map(len, column)) for column in zip(*verdict.steps)]
    rows += [f"  {f:<{widths[0]}}    {at:<{widths[1]}}    {w}" for f, at, w in verdict.steps]
    sys.stderr.writelines(printable(row.replace(MAIN, "main")) + "\n" for row in rows)


def analyze(chosen: argparse.Namespace) -> int:
    """A file that does not compile is named, and the others are still looked at."""
    build.check_sources(chosen.files)
    for source in chosen.files:
        if not source.endswith(".c"):
            raise Failure(f"{source} is not a C file, and GCC's analyser knows only C")
    if "-w" in chosen.flags:
        raise Failure("-w would silence the analyser too")
    found = list(progress.in_parallel(partial(verdicts_on, chosen), chosen.files))
    verdicts = dict.fromkeys(one for each in found if isinstance(each, list) for one in each)
    failures = [each for each in found if isinstance(each, Failure)]
    for verdict in verdicts:
        show(verdict, verdict.is_error or chosen.strict)
    for failure in failures:
        print(f"cordon: {failure}", file=sys.stderr)
    errors = sum(verdict.is_error or chosen.strict for verdict in verdicts)
    left_out = f"; files left out: {len(failures)}" if failures else ""
    print(f"errors: {errors}; warnings: {len(verdicts) - errors}{left_out}")
    return FAILED if failures else FINDING if errors else 0
