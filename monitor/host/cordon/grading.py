"""`cordon grade`."""

import argparse
import copy
import os
import re
import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from . import Failure, boards, build, classroom, flags, progress, running, tools
from .assignment import Assignment, Test
from .files import Files
from .streams import Streams
from .suite import as_saved, as_text, differences

STEPS = 100_000_000
MOST_OUTPUT = 256 << 10  # or twice what is expected
LONGEST_DETAIL = 4096
ARCHIVES = (".zip", ".gz", ".tgz", ".tar", ".rar", ".7z")


class Outcome(NamedTuple):
    name: str
    points: float
    out_of: float
    reason: str = ""
    detail: str = ""


class Mark(NamedTuple):
    student: str
    outcomes: list[Outcome]
    problem: str = ""  # why no test was run

    @property
    def points(self) -> float:
        return round(sum(outcome.points for outcome in self.outcomes), 6)

    @property
    def out_of(self) -> float:
        return round(sum(outcome.out_of for outcome in self.outcomes), 6)

    @property
    def reason(self) -> str:
        reasons = (f"{each.name}: {each.reason}" for each in self.outcomes if each.reason)
        return self.problem.partition("\n")[0].rstrip(":") or next(reasons, "")


def copy_into(folder: Path, files: list[Path], top: Path) -> list[Path]:
    copies = [folder / path.relative_to(top) for path in files]
    folder.mkdir(exist_ok=True)
    for path, target in zip(files, copies):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
    return copies


def choose_sources(files: list[Path], wanted: str | None) -> list[Path]:
    """`files` has the shallowest first. Deeper ones are old copies, or a build's, but for src/."""
    sources = [path for path in files if path.name.endswith((".c", *flags.CXX))]
    if wanted:
        named = {path.name.lower(): path for path in reversed(sources)}
        names = [name.strip() for name in wanted.split(",")]
        if missing := [name for name in names if name.lower() not in named]:
            raise Failure(f"there is no {missing[0]}")
        return [named[name.lower()] for name in names]
    sources = [
        path
        for path in sources
        if len(path.parts) == len(sources[0].parts) or path.parent == sources[0].parent / "src"
    ]
    return sorted(sources, key=lambda path: len(path.name))  # list.c, and then list_bonus.c


def gather(
    submission: Path, assignment: Assignment, wanted: str | None, folder: Path
) -> tuple[list[str], list[str]]:
    """Copies the code away from the expected output. Returns its sources and their flags."""
    teachers = {path.name.lower() for path in assignment.code}
    files = classroom.files_in(submission)
    own = [
        path
        for path in files
        if path.name.endswith(flags.SOURCES + flags.HEADERS) and path.name.lower() not in teachers
    ]
    if not own and (packed := [p.name for p in files if p.suffix.lower() in ARCHIVES]):
        raise Failure(f"{packed[0]} has not been unpacked")
    sources = choose_sources(own, wanted)
    if not any(path.read_bytes().strip() for path in sources or own):
        raise Failure("there is no C or C++ source of the student's own")
    given = copy_into(folder / "teacher", assignment.code, assignment.folder)
    copies = dict(zip(own, copy_into(folder / "student", own, submission)))
    compiled = [path for path in given if path.name.endswith(flags.SOURCES)]
    places = dict.fromkeys(path.parent for path in [*given, *copies.values()])
    more = [f"-iquote{place}" for place in places] + [f"-fmacro-prefix-map={folder}/="]
    if compiled:  # the first definition counts, so the teacher's main() does
        more += ["-ffunction-sections", "-Wl,--allow-multiple-definition"]
    return [str(path) for path in compiled + [copies[path] for path in sources]], more


def run_test(test: Test, assignment: Assignment, chosen: argparse.Namespace) -> Outcome:
    chosen = copy.copy(chosen)
    chosen.arguments = test.arguments
    if chosen.max_output is None:
        chosen.max_output = max(MOST_OUTPUT, 2 * len(test.output))
    failed = partial(Outcome, test.name, 0, test.points)
    with tempfile.TemporaryFile() as given, tempfile.TemporaryDirectory(prefix="cordon-") as data:
        given.write(test.given)
        given.seek(0)
        streams = Streams(given.fileno())

        def make_folder() -> str:
            copy_into(Path(data), assignment.data, assignment.folder)
            return data

        try:
            session = running.run_program(chosen, streams, Files(make_folder))
        except Failure as failure:
            return failed(str(failure))
    said = streams.kept[2].decode(errors="replace")
    report = said[found.start() :] if (found := re.search(r"error\[E|cordon: ", said)) else ""
    kinds = sorted({finding["kind"] for finding in session.findings})
    if session.ended in ("fuse", "timeout"):
        return failed("it did not finish", report)
    if kinds and kinds != ["memory-leak"]:
        return failed(", ".join(kinds), report)
    for difference in differences(as_saved(test.output), as_saved(bytes(streams.kept[1]))):
        return failed(difference.partition(" (")[0], f"{difference}\n{said}")
    if kinds:
        points = round(test.points * (1 - chosen.leak_cost), 6)
        return Outcome(test.name, points, test.points, kinds[0], report)
    return Outcome(test.name, test.points, test.points)


def mark(assignment: Assignment, chosen: argparse.Namespace, submission: Path) -> Mark:
    chosen, board = copy.copy(chosen), boards.load(chosen.board)
    with tempfile.TemporaryDirectory(prefix="cordon-") as folder:

        def tidied(text: str) -> str:
            text = text.replace(f"{folder}/student/", "").replace(f"{folder}/", "")
            return text[:LONGEST_DETAIL].rstrip()

        try:
            chosen.files, more = gather(submission, assignment, chosen.sources, Path(folder))
            chosen.flags, chosen.elf = chosen.flags + more, os.path.join(folder, "image.elf")
            symbols = running.program_symbols(board, chosen)
            symbols.update(running.session_symbols(board, chosen))
            build.image(board, chosen.elf, chosen, symbols, monitor=False)
        except (Failure, OSError) as failure:
            nothing = [Outcome(test.name, 0, test.points) for test in assignment.tests]
            return Mark(submission.name, nothing, tidied(str(failure)))
        outcomes = [run_test(test, assignment, chosen) for test in assignment.tests]
        return Mark(
            submission.name, [each._replace(detail=tidied(each.detail)) for each in outcomes]
        )


def write_report(path: str, result: Mark) -> None:
    rows = [f"{result.student}: {result.points:g} of {result.out_of:g}", "", result.problem]
    for each in [] if result.problem else result.outcomes:
        rows += [f"{each.name}: {each.points:g} of {each.out_of:g}  {each.reason}".rstrip()]
        rows += [f"    {row}" for row in each.detail.splitlines()]
    Path(path).write_text(as_text("\n".join(rows).replace("\n\n\n", "\n\n") + "\n"), "utf-8")


def describe(result: Mark) -> dict[str, Any]:
    return {
        "student": result.student,
        "points": result.points,
        "out_of": result.out_of,
        "reason": result.reason,
        "problem": result.problem,
        "tests": [outcome._asdict() for outcome in result.outcomes],
    }


def grade(chosen: argparse.Namespace) -> int:
    if not 0 <= chosen.leak_cost <= 1:
        raise Failure("--leak-cost is from 0 to 1")
    boards.load(chosen.board)
    for tool in ("arm-none-eabi-gcc", "qemu-system-arm"):
        tools.find(tool)
    assignment = Assignment(chosen.assignment)
    tools.check_output_paths([chosen.csv, chosen.json], [str(path) for path in assignment.code])
    if not chosen.reports and (beside := chosen.csv or chosen.json):
        chosen.reports = os.path.splitext(beside)[0] + "-reports"
    ours = {Path(path).resolve() for path in (chosen.reports, chosen.assignment) if path}
    students = [s for s in classroom.students_in(chosen.students) if s.resolve() not in ours]
    if chosen.reports:
        os.makedirs(chosen.reports, exist_ok=True)
    vars(chosen).update(port=None, gdb=False, record=None, suppress=None)
    if chosen.max_steps is None and not chosen.run_for:
        chosen.max_steps = STEPS
    classroom.limit_the_compiler()

    marks: list[Mark] = []
    for result in progress.in_parallel(partial(mark, assignment, chosen), students, chosen.jobs):
        marks.append(result)
        row = f"{result.student}: {result.points:g} of {result.out_of:g}  {result.reason}"
        print(as_text(f"[{len(marks)}/{len(students)}] {row}").rstrip(), flush=True)
        if chosen.reports:
            write_report(os.path.join(chosen.reports, result.student + ".txt"), result)
    if chosen.csv:
        rows: list[list[str | float]] = [
            ["student", "points", "out_of", *(test.name for test in assignment.tests)]
        ]
        rows += [[m.student, m.points, m.out_of, *(o.points for o in m.outcomes)] for m in marks]
        classroom.write_csv(chosen.csv, rows)
    if chosen.json:
        body = {"board": chosen.board, "students": list(map(describe, marks))}
        running.write_json(chosen.json, "cordon-grade", body)
    if chosen.reports:
        print(f"Each student's report is in {chosen.reports}")
    return 0
