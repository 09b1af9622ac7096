"""`cordon replay --mm CLASS`: a score for each student's allocator."""

import argparse
import os
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from . import Failure, classroom, progress
from .scores import check_traces, describe, figure, start_driver, summarise, write_results
from .suite import as_text


def score_student(chosen: argparse.Namespace, traces: list[str], place: Path) -> dict[str, Any]:
    try:
        files = [path for path in classroom.files_in(place) if path.name.lower() == "mm.c"]
        if not files:
            raise Failure("there is no mm.c")
        with tempfile.TemporaryDirectory(prefix="cordon-") as folder:
            own = argparse.Namespace(**dict(vars(chosen), mm=str(files[0])))
            driver = start_driver(own, folder)
            runs = [driver.run(trace, "mm") for trace in traces]
    except (Failure, OSError) as failure:
        rows = str(failure).split("\n")
        errors = (row for row in rows if "error" in row or "undefined" in row)
        reason = f"{rows[0]} {next(errors, '')}" if rows[1:] else rows[0]
        nothing = dict(summarise([], chosen), valid=False, score=0.0)
        return {"name": place.name, **nothing, "reason": reason[:300], "traces": []}
    reasons = (f"{os.path.basename(r.trace)}:{r.line}: {r.reason}" for r in runs if r.reason)
    summary = dict(summarise(runs, chosen), reason=next(reasons, ""))
    return {"name": place.name, **summary, "traces": list(map(describe, runs))}


def score_class(chosen: argparse.Namespace, traces: list[str]) -> int:
    if chosen.heap or chosen.html or chosen.svg or chosen.trace:
        raise Failure("--heap, --html, --svg and --trace are for one mm.c, and not for a class")
    students = classroom.students_in(chosen.mm)
    with tempfile.TemporaryDirectory(prefix="cordon-") as folder:
        check_traces(
            start_driver(argparse.Namespace(**dict(vars(chosen), mm=None)), folder), traces
        )
    classroom.limit_the_compiler()
    rows = []
    for row in progress.in_parallel(partial(score_student, chosen, traces), students):
        rows.append(row)
        space, time = figure(row["utilisation"], ".1%"), row["instructions_per_request"]
        why = row["reason"] or f"util {space}, instr/req {figure(time, '.1f')}"
        progress.show("")
        text = f"[{len(rows)}/{len(students)}] {row['name']}: {figure(row['score'], '.1f')}  {why}"
        print(as_text(text), flush=True)
    write_results(chosen, rows)
    return 0
