"""Builds a benchmark with Cordon or with plain newlib, runs it, and reads its figures."""

import os
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import CORDON, LIBRARY, boot, facts, succeed

HERE = Path(__file__).parent
M3, M0 = "mps2-an385", "microbit"
LEVELS = ["all", "writes", "heap"]
NEWLIBS = {"newlib": [], "nano": ["-specs=nano.specs"]}


def build(system, board, elf, inputs):
    """`system` is one of the two newlibs, one of Cordon's managers, or a level of its checks."""
    if system in NEWLIBS:
        command = ["arm-none-eabi-gcc", *facts(board)["cpu"].split(), *NEWLIBS[system]]
        command += ["-specs=nosys.specs", "-nostartfiles", "-Wl,--gc-sections", HERE / "bare.c"]
        command += ["-T", LIBRARY / "boards" / board / "memory.ld", "-T", HERE / "bare.ld"]
    else:
        command = [CORDON, "build", "--board", board, "--leaks", "none"]
        command += ["--checks" if system in LEVELS else "--heap", system]
    succeed(*command, *inputs, "-lm", "-o", elf, timeout=600)


def output(system, board, inputs, shift=8):
    with tempfile.TemporaryDirectory() as folder:
        elf = Path(folder) / "bench.elf"
        build(system, board, elf, ["-O2", f"-DSHIFT={shift}", *inputs])
        text = boot(board, elf, "-icount", f"shift={shift},sleep=off", timeout=300)
    assert text.endswith("exit status 0\n"), text[-2000:]
    return re.sub(r"\Anote: --checks.*\n", "", text)


def figures(system, board, inputs, shift=8):
    rows = re.findall(r"(?m)^([\w,]+) (\d+)$", output(system, board, inputs, shift))
    return {name: int(value) for name, value in rows}


def for_each(work, jobs):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip(jobs, pool.map(lambda job: work(*job), jobs)))


def table(title, rows):
    print(f"\n{title}\n")
    cells = [[f"{c:.1f}" if isinstance(c, float) else str(c) for c in row] for row in rows]
    widths = [max(len(row[i]) for row in cells) for i in range(len(cells[0]))]
    for row in cells:
        rest = "".join(cell.rjust(width + 2) for cell, width in zip(row[1:], widths[1:]))
        print("  " + row[0].ljust(widths[0]) + rest, flush=True)
