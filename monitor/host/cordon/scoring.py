"""`cordon replay`: the table of one set of allocators."""

import argparse
import glob
import os
import sys
import tempfile
from typing import Any

from . import FINDING, LIBRARY, Failure, chart, options, page, progress, tools
from .class_scores import score_class
from .replaying import Run
from .scores import FOR_THROUGHPUT, FOR_UTILISATION, SCORES, check_traces, describe, figure
from .scores import start_driver, summarise, write_results
from .suite import as_text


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
