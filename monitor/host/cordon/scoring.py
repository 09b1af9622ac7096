"""`cordon replay`: the table and the score."""

import argparse
import glob
import os
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from . import FINDING, LIBRARY, Failure, boards, chart, classroom, options, page, progress
from . import running, tools
from .replaying import Driver, Run
from .suite import as_text

BOARD = "mps3-an547"
HEAP_SIZE = 20 << 20
# For each: the weight of utilisation, and the instructions a request that earn full marks.
SCORES = {"cordon": (0.5, 100), "mdriver": (0.6, 5000)}
# memcpy takes 0.56 instructions a byte here, and on a desktop the time of about an eighth of that.
DESKTOP_SAVING = 0.49
FOR_UTILISATION, FOR_THROUGHPUT = 1, 2


def summarise(runs: list[Run], chosen: argparse.Namespace) -> dict[str, Any]:
    """A measure that no trace counts for is left out of the score."""
    valid = [run for run in runs if not run.reason]
    spaces = [run.utilisation for run in valid if run.counts_for & FOR_UTILISATION]
    timed = [run for run in valid if run.counts_for & FOR_THROUGHPUT]
    utilisation = statistics.fmean(spaces) if spaces else None
    cost = sum(r.instructions for r in timed) / sum(r.requests for r in timed) if timed else None
    throughput = None
    if cost is not None:
        saved = DESKTOP_SAVING * sum(r.moved for r in timed) / sum(r.requests for r in timed)
        throughput = min(1, chosen.reference / max(cost - saved * (chosen.score == "mdriver"), 1))
    score = throughput if utilisation is None else utilisation
    if utilisation is not None and throughput is not None:
        score = utilisation**chosen.weight * throughput ** (1 - chosen.weight)
        if chosen.score == "mdriver":
            score = utilisation * chosen.weight + throughput * (1 - chosen.weight)
    return {
        "valid": len(valid) == len(runs),
        "utilisation": utilisation,
        "instructions_per_request": cost,
        "throughput": throughput,
        "score": 0.0 if len(valid) < len(runs) else None if score is None else 100 * score,
    }


def describe(run: Run) -> dict[str, Any]:
    row: dict[str, Any] = {"trace": run.trace, "requests": run.requests, "valid": not run.reason}
    if run.reason:
        return dict(row, line=run.line, reason=run.reason)
    return dict(
        row,
        counts_for_utilisation=bool(run.counts_for & FOR_UTILISATION),
        counts_for_throughput=bool(run.counts_for & FOR_THROUGHPUT),
        utilisation=run.utilisation,
        instructions=run.instructions,
        peak_live=run.peak_live,
        peak_heap=run.peak_heap,
    )


def figure(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def cells(run: Run) -> list[str]:
    if run.reason:
        return ["NO", "-", "-"]
    space, time = f"{run.utilisation:.1%}", f"{run.instructions / run.requests:.1f}"
    return [
        "yes",
        space if run.counts_for & FOR_UTILISATION else f"({space})",
        time if run.counts_for & FOR_THROUGHPUT else f"({time})",
    ]


def print_table(results: dict[str, list[Run]], summaries: dict[str, dict[str, Any]]) -> None:
    rows = [["", ""], ["trace", "requests"]]
    rows += [[os.path.basename(r.trace), str(r.requests)] for r in next(iter(results.values()))]
    rows += [["mean", ""], ["score", ""]]
    for name, runs in results.items():
        summary = summaries[name]
        means = [figure(summary["utilisation"], ".1%")]
        means.append(figure(summary["instructions_per_request"], ".1f"))
        columns = [["", "", name], ["valid", "util", "instr/req"], *map(cells, runs)]
        columns += [["", *means], ["", "", figure(summary["score"], ".1f")]]
        for row, more in zip(rows, columns):
            row += more
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        figures = "".join(cell.rjust(width + 2) for cell, width in zip(row[1:], widths[1:]))
        print(as_text(row[0].ljust(widths[0]) + figures).rstrip())
    if any("(" in cell for row in rows for cell in row[1:]):
        print("A figure in brackets does not count, by its trace's weight.")


def choose_managers(chosen: argparse.Namespace) -> list[str]:
    try:
        names = [options.heap(name) for text in chosen.heap or [] for name in text.split(",")]
    except argparse.ArgumentTypeError as error:
        raise Failure(str(error)) from None
    return list(dict.fromkeys(["mm"] * bool(chosen.mm) + names)) or ["segregated"]


def start_driver(chosen: argparse.Namespace, folder: str) -> Driver:
    board = boards.load(chosen.board)
    return Driver(board, folder, chosen, chosen.heap_size or HEAP_SIZE * (board.name == BOARD))


def check_traces(driver: Driver, traces: list[str]) -> None:
    """A wrong line in the last is refused before the first runs."""
    list(progress.in_parallel(lambda trace: driver.run(trace, "", only_read=True), traces))


def write_results(chosen: argparse.Namespace, allocators: list[dict[str, Any]]) -> None:
    if chosen.json:
        body = {"board": boards.load(chosen.board).name, "scoring": chosen.score}
        body.update(reference=chosen.reference, allocators=allocators)
        running.write_json(chosen.json, "cordon-replay", body)
    if chosen.csv:
        names = ["name", "score", "utilisation", "instructions_per_request", "reason"]
        rows = [["" if row.get(n) is None else row[n] for n in names] for row in allocators]
        classroom.write_csv(chosen.csv, [["student", *names[1:]], *rows])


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


def score(chosen: argparse.Namespace) -> int:
    weight, reference = SCORES[chosen.score]
    chosen.weight = weight if chosen.weight is None else chosen.weight
    chosen.reference = chosen.reference or reference
    if not 0 <= chosen.weight <= 1:
        raise Failure("--weight is from 0 to 1")
    traces = chosen.traces or sorted(glob.glob(glob.escape(LIBRARY) + "/traces/*.rep"))
    outputs = [chosen.json, chosen.csv, chosen.svg, chosen.html]
    tools.check_output_paths(outputs, [*traces, chosen.mm])
    settings = options.textbook_settings(chosen, choose_managers(chosen))
    if chosen.mm and os.path.isdir(chosen.mm):
        return score_class(chosen, traces)
    jobs = [(trace, manager, settings[manager]) for manager in settings for trace in traces]

    if chosen.html and len(jobs) > 1:
        raise Failure("--html shows one allocator on one trace")

    results: dict[str, list[Run]] = {manager: [] for manager in settings}
    with tempfile.TemporaryDirectory(prefix="cordon-") as folder:
        driver = start_driver(chosen, folder)
        sys.stderr.buffer.write(driver.warnings)
        if len(traces) > 1:
            check_traces(driver, traces)
        for run in progress.in_parallel(lambda job: driver.run(*job), jobs):
            results[run.manager].append(run)
            progress.show("")
            if run.manager == next(iter(settings)) and run.declared not in (-1, run.requests):
                note = f"{run.trace} declares {run.declared} requests, and has {run.requests}"
                print(as_text(f"note: {note}"), file=sys.stderr)
            print(as_text(run.output), end="", file=sys.stderr if run.reason else sys.stdout)
            if run.reason:
                name = chosen.mm if run.manager == "mm" else run.manager
                print(
                    as_text(f"{run.trace}:{run.line}: {name} failed: {run.reason}"), file=sys.stderr
                )

    summaries = {name: summarise(runs, chosen) for name, runs in results.items()}
    if driver.hint and not summaries["mm"]["valid"]:
        print(driver.hint, file=sys.stderr)
    print_table(results, summaries)
    write_results(
        chosen,
        [
            {"name": name, **summaries[name], "traces": list(map(describe, runs))}
            for name, runs in results.items()
        ],
    )
    if chosen.html:
        run.timeline.heap_name = run.manager
        title = f"{run.manager}, on {os.path.basename(run.trace)}"
        page.write(chosen.html, title, run.timeline, None, "the trace's line")
    if chosen.svg:
        chart.write(chosen.svg, [run for runs in results.values() for run in runs])
    return 0 if all(summary["valid"] for summary in summaries.values()) else FINDING
