"""The rows that are counted in instructions."""

import re
import struct
import tempfile
from functools import partial
from pathlib import Path
from statistics import fmean, geometric_mean

from firmware_project import Project
from machine import HERE, LEVELS, M0, M3, figures, for_each, output, table
from support import CORDON, REAL_PROGRAMS, TESTS, TRACES, boot, real_program, succeed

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
    table(
        "A check that passes, without its call (targets: RAM 5, peripheral 9, constant 24)",
        [["", "M3", "M0"], *rows],
    )


def whole_programs(title, sources):
    with tempfile.TemporaryDirectory() as folder:
        inputs = {
            name: [*words(folder), HERE / "whole.c", "-Dmain=workload"]
            for name, words in sources.items()
        }
        jobs = [(system, name) for name in inputs for system in ("newlib", *LEVELS)]
        said = for_each(lambda system, name: output(system, M3, inputs[name], shift=0), jobs)
    found = {
        job: re.fullmatch(r"(?s)(.+)instructions (\d+)\n.*", text).groups()
        for job, text in said.items()
    }
    assert all(found[job][0] == found["newlib", job[1]][0] for job in jobs), "the answers differ"
    ratios = {
        name: [int(found[level, name][1]) / int(found["newlib", name][1]) for level in LEVELS]
        for name in inputs
    }
    ratios["geometric mean"] = list(map(geometric_mean, zip(*ratios.values())))
    rows = [
        [name, found.get(("newlib", name), ("", ""))[1], *(f"{r:.2f}" for r in row)]
        for name, row in ratios.items()
    ]
    table(f"{title}, against newlib (targets: 2.6, 1.65, 1.15)", [["", "newlib", *LEVELS], *rows])


def programs():
    whole_programs("Whole programs", {name: partial(real_program, name) for name in REAL_PROGRAMS})


def untuned():
    words = ["-I/usr/include/stb", "-w"]
    names = ("graphics", "lexer", "packing")
    whole_programs(
        "Programs that nothing was tuned to",
        {name: lambda _, name=name: [TESTS / f"real/{name}.c", *words] for name in names},
    )


def firmware():
    sources = [
        HERE / "firmware.c",
        *(TESTS / "rtos" / name for name in ("kernel.c", "port.c", "heap.c")),
        "-Os",
    ]
    columns = {}
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        for level in ("plain", *LEVELS):
            project.build(*sources, options=["--checks", level.replace("plain", "all")])
            image = project.plain if level == "plain" else project.elf
            text = boot(M3, image, "-icount", "shift=0")
            columns[level] = {
                name: int(count) for name, count in re.findall(r"(?m)([a-z_]+) (\d{4})$", text)
            }
            assert "three_switches" in columns[level], text
            sizes = succeed("arm-none-eabi-size", image).out.splitlines()[1].split()
            columns[level].update(
                flash_bytes=int(sizes[0]) + int(sizes[1]), ram_bytes=int(sizes[1]) + int(sizes[2])
            )
    rows = [
        [name.replace("_", " "), *(column[name] for column in columns.values())]
        for name in columns["plain"]
    ]
    table("Firmware at -Os: instructions for each round, and its size", [["", *columns], *rows])


def masked():
    inputs = [HERE / "masked.c", "-fno-sanitize=all"]
    jobs = [("guarded",), ("fast",), ("segregated",)]
    found = for_each(lambda system: figures(system, M3, inputs), jobs)
    rows = [["", *found[jobs[0]]]] + [[system, *row.values()] for (system,), row in found.items()]
    table("Longest stretch with interrupts masked, in instructions (target: 200)", rows)


def interfaces():
    jobs = [(count, suffix) for count in (1000, 10000) for suffix in ("c", "cpp")]
    found = for_each(
        lambda n, suffix: figures(
            "guarded", M3, [HERE / f"interfaces.{suffix}", f"-DCOUNT={n}"], 0
        ),
        jobs,
    )
    rows = [
        [name, *(found[n, suffix][name] / n for n in (1000, 10000))]
        for suffix in ("c", "cpp")
        for name in found[1000, suffix]
    ]
    reader = [CORDON, "run", "-O2", "-DSHIFT=0", HERE / "input.c"]
    costs = [int(succeed(*reader, given="a" * 100 * n).out) for n in (1000, 10000)]
    rows.append(["getchar, of 100 times as many (target: 30)", *costs])
    table("Instructions for each item", [["items", 1000, 10000], *rows])


def features():
    jobs = [(system, M3) for system in SYSTEMS] + [("guarded", M0), ("newlib", M0)]
    found = for_each(lambda system, board: figures(system, board, [HERE / "features.c"]), jobs)
    rows = [["", *(system + " M0" * (board == M0) for system, board in jobs)]]
    rows += [[name, *(found[job][name] for job in jobs)] for name in found[jobs[0]]]
    table("Instructions for one operation, by its bytes; allocations include the free", rows)


def tasks():
    jobs = [(100,), (10000,)]
    found = for_each(lambda n: figures("guarded", M3, [HERE / "tasks.c", f"-DCOUNT={n}"], 0), jobs)
    rows = [["", *(count for count, in jobs)]]
    rows += [[name, *(found[job][name] / job[0] for job in jobs)] for name in found[jobs[0]]]
    table("Instructions for each surviving object, and for each operation on tasks", rows)


def scaling():
    jobs = [(100,), (1000,), (10000,)]
    found = for_each(
        lambda n: figures("guarded", M3, [HERE / "scaling.c", f"-DCOUNT={n}"], 4), jobs
    )
    rows = [["nodes", *(count for count, in jobs)]]
    rows += [[name, *(found[job][name] / job[0] for job in jobs)] for name in found[jobs[0]]]
    table("Instructions for each node of one linked list", rows)
