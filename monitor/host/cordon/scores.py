"""How an allocator's runs become a score, and how that is saved."""

import argparse
import statistics
from typing import Any

from . import boards, classroom, progress, running
from .replaying import Driver, Run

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
