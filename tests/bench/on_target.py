"""The rows that are counted in instructions."""

import re
import struct
import tempfile
from pathlib import Path
from statistics import fmean, geometric_mean

from machine import HERE, M0, M3, figures, for_each, output, table
from support import CORDON, REAL_PROGRAMS, TRACES, real_program, succeed

SYSTEMS = ["guarded", "fast", "newlib", "nano"]


def pack(trace, path):
    """Writes the requests for calls.c, with the ids renumbered into as few slots as will do."""
    slots, unused, data = {}, [], bytearray()
    for row in trace.read_text().splitlines():
        if row[:1] in ("a", "r", "f"):
            kind, name, size = (row.split() + ["0"])[:3]
            if name not in slots:
                slots[name] = unused.pop() if unused else len(slots)
            data += struct.pack("<HHI", ord(kind), slots[name], int(size))
            if kind == "f":
                unused.append(slots.pop(name))
    path.write_bytes(data)
    return [f'-DREQUESTS="{path}"', f"-DSLOTS={len(slots) + len(unused)}"]


def replay(title, traces):
    with tempfile.TemporaryDirectory() as folder:
        inputs = {
            trace.stem: [
                HERE / "calls.c",
                "-fno-sanitize=all",
                *pack(trace, Path(folder, trace.stem)),
            ]
            for trace in traces
        }
        jobs = [(system, name) for name in inputs for system in SYSTEMS]
        found = for_each(lambda system, name: figures(system, M3, inputs[name]), jobs)

    def column(system, measure):
        return [measure(found[system, name]) for name in inputs]

    def mean(f):
        return f["total"] / f["calls"]

    def with_realloc(f):
        return (f["total"] + f["realloc_total"]) / (f["calls"] + f["reallocs"])

    rows = [["", *SYSTEMS]] + [[n, *(mean(found[s, n]) for s in SYSTEMS)] for n in inputs]
    rows.append(["geometric mean", *(geometric_mean(column(s, mean)) for s in SYSTEMS)])
    rows.append(["  with realloc", *(geometric_mean(column(s, with_realloc)) for s in SYSTEMS)])
    rows.append(["worst call", *(max(column(s, lambda f: f["worst"])) for s in SYSTEMS)])
    shares = [fmean(column(s, lambda f: 100 * f["peak"] / f["span"])) for s in SYSTEMS]
    table(title, rows + [["utilisation, %", *shares]])


def heap():
    title = "Instructions for each malloc or free (targets: guarded 100, fast 31)"
    replay(title, sorted(TRACES.glob("[a-z]*.rep")))  # the numbered ones only teach


def fresh():
    with tempfile.TemporaryDirectory() as folder:
        traces = {name: Path(folder, name + ".rep") for name in REAL_PROGRAMS}
        for name, trace in traces.items():
            succeed(CORDON, "run", "--record", trace, *real_program(name, folder))
        replay("The same, on traces recorded just now from the whole programs", traces.values())


def hooks():
    found = {board: figures("guarded", board, [HERE / "hooks.c"]) for board in (M3, M0)}
    rows = [[name.replace("_", " "), found[M3][name], found[M0][name]] for name in found[M3]]
    table("A check that passes, inside the hook (targets: M3 5, M0 8)", [["", "M3", "M0"], *rows])


def programs():
    with tempfile.TemporaryDirectory() as folder:
        inputs = {
            name: [*real_program(name, folder), HERE / "whole.c", "-Dmain=workload"]
            for name in REAL_PROGRAMS
        }
        jobs = [(system, name) for name in inputs for system in ("newlib", "guarded")]
        said = for_each(lambda system, name: output(system, M3, inputs[name], shift=0), jobs)
    rows = [["", "newlib", "Cordon", "ratio"]]
    for name in inputs:
        plain, checked = (
            re.fullmatch(r"(?s)(.+)instructions (\d+)\n.*", said[system, name])
            for system in ("newlib", "guarded")
        )
        assert plain and checked and plain[1] == checked[1], f"{name} gave different answers"
        rows.append([name, plain[2], checked[2], int(checked[2]) / int(plain[2])])
    rows.append(["geometric mean", "", "", geometric_mean(row[3] for row in rows[1:])])
    rows[1:] = [[*row[:3], f"{row[3]:.2f}"] for row in rows[1:]]
    table("Whole programs, every check on, with the same answers (target: 2.6)", rows)


def masked():
    inputs = [HERE / "masked.c", "-fno-sanitize=all"]
    jobs = [("guarded",), ("fast",), ("segregated",)]
    found = for_each(lambda system: figures(system, M3, inputs)["masked"], jobs)
    rows = [[system, longest] for (system,), longest in found.items()]
    table("Longest stretch with interrupts masked, in instructions (target: 200)", rows)


def features():
    jobs = [(system, M3) for system in SYSTEMS] + [("guarded", M0), ("newlib", M0)]
    found = for_each(lambda system, board: figures(system, board, [HERE / "features.c"]), jobs)
    rows = [["", *(system + " M0" * (board == M0) for system, board in jobs)]]
    rows += [[name, *(found[job][name] for job in jobs)] for name in found[jobs[0]]]
    table("Instructions for one operation, by its bytes; allocations include the free", rows)


def scaling():
    jobs = [(100,), (1000,), (10000,)]
    found = for_each(
        lambda n: figures("guarded", M3, [HERE / "scaling.c", f"-DCOUNT={n}"], 4), jobs
    )
    rows = [["nodes", *(count for count, in jobs)]]
    rows += [[name, *(found[job][name] / job[0] for job in jobs)] for name in found[jobs[0]]]
    table("Instructions for each node of one linked list", rows)
