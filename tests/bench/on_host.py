"""Sizes, and the rows that are timed by the clock."""

import random
import re
import tempfile
import time
from pathlib import Path
from statistics import median

from machine import M0, M3, build, table
from support import CORDON, REAL_PROGRAMS, boot, library_flash_bytes, real_program, succeed

HELLO = '#include <stdio.h>\nint main(void) { puts("hello"); }\n'
CAT = """#include <stdio.h>
int main(void)
{ char b[512]; for (size_t n; (n = fread(b, 1, 512, stdin));) fwrite(b, 1, n, stdout); }
"""


ROUNDS = """#include <stdlib.h>
int __real_main(void);
int __wrap_main(int argc, char **argv)
{ for (int n = atoi(argv[1]); n--;) __real_main(); return 0; }
"""


def sizes():
    with tempfile.TemporaryDirectory() as folder:
        rows = [
            [
                f"flash of the {name} library",
                *(
                    library_flash_bytes(Path(folder), board, "-DFAULT_HANDLER=0", flag)
                    for board in (M3, M0)
                ),
                target,
            ]
            for name, flag, target in (
                ("whole", "-g", 22 << 10),
                ("small", "-lcordon-small", 14 << 10),
            )
        ]
    heap = re.search(r"limit +(\d+)", succeed(CORDON, "monitor", "--board", M0, given="stats").out)
    table(
        "Sizes, in bytes",
        [["", "M3", "M0", "target"], *rows, ["heap region under the monitor", "", heap[1], 9216]],
    )


def seconds(work, repeats=1):
    spent = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        spent.append(time.perf_counter() - started)
    return median(spent)


def long_trace(path, count):
    chance, live, rows = random.Random(1), [], []
    for number in range(count):
        if live and (len(live) > 5000 or chance.random() < 0.45):
            index = chance.randrange(len(live))
            live[index], live[-1] = live[-1], live[index]
            rows.append(f"f {live.pop()}\n")
        else:
            live.append(number)
            rows.append(f"a {number} {int(2 ** chance.uniform(3, 10))}\n")
    path.write_text("".join(rows))
    return path


def commands():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        hello, cat, elf = folder / "hello.c", folder / "cat.c", folder / "bare.elf"
        hello.write_text(HELLO)
        cat.write_text(CAT)

        def bare():
            build("nano", M3, elf, [hello])
            boot(M3, elf)

        pairs = [(seconds(bare), seconds(lambda: succeed(CORDON, "run", hello))) for _ in range(11)]
        plain, checked = (median(column) for column in zip(*pairs))
        rows = [["bare compile, link and boot", f"{plain:.3f}"], ["cordon run", f"{checked:.3f}"]]
        table(
            "hello.c, warm, in seconds (target: 2x)", rows + [["ratio", f"{checked / plain:.2f}"]]
        )

        def through(count):
            data = random.Random(1).randbytes(count)
            assert succeed(CORDON, "run", cat, given=data).stdout == data

        def script(count):
            rows = "".join(f"p{i} = malloc 24\nfree p{i}\n" for i in range(count // 2))
            assert len(re.findall("0x", succeed(CORDON, "monitor", given=rows).out)) == count // 2

        def suite(count):
            (folder / str(count)).mkdir()
            for number in range(count):
                (folder / f"{count}/{number}.c").write_text("// expect-output: hello\n" + HELLO)
            succeed(CORDON, "test", folder / str(count))

        traces = {count: long_trace(folder / f"{count}.rep", count) for count in (10**5, 10**6)}
        rows = [["", "size", "a tenth", "all"]]
        for title, work, count in (
            ("bytes through input and output", through, 10**6),
            ("lines of a monitor script", script, 10**4),
            ("programs in cordon test", suite, 200),
            ("requests in cordon replay", lambda n: succeed(CORDON, "replay", traces[n]), 10**6),
        ):
            times = [seconds(lambda: work(size)) for size in (count // 10, count)]
            rows.append([title, count, *(f"{spent:.2f}" for spent in times)])
        table("Long jobs, in seconds", rows)


def uninitialised():
    """Each program runs several times over. Its build, timed with no rounds, is taken off."""
    rows = [["", "off", "on", "ratio", "host", "valgrind", "ratio"]]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "hello.c").write_text(HELLO)
        (folder / "rounds.c").write_text(ROUNDS)
        for program in REAL_PROGRAMS:
            inputs = [*real_program(program, folder), folder / "rounds.c", "-O2", "-Wl,--wrap=main"]
            succeed("gcc", *inputs, "-lm", "-o", folder / "host")
            succeed(CORDON, "build", "--monitor", *inputs, "-o", folder / "x.elf")

            def net(command, rounds):
                return seconds(lambda: command(rounds)) - seconds(lambda: command(0))

            def emulated(mode):
                words = [CORDON, "monitor", "--elf", folder / "x.elf", "--uninit", mode]
                return net(lambda rounds: succeed(*words, given=f"run {rounds}\n"), 10)

            off, on = emulated("off"), emulated("on")
            host = net(lambda rounds: succeed(folder / "host", rounds), 500) / 50
            grind = net(lambda rounds: succeed("valgrind", "-q", folder / "host", rounds), 50) / 5
            figures = [f"{off:.2f}", f"{on:.2f}", f"{on / off:.1f}"]
            rows.append([program, *figures, f"{host:.3f}", f"{grind:.2f}", f"{grind / host:.0f}"])
        hello = [CORDON, "run", folder / "hello.c", "--uninit"]
        pairs = [
            [seconds(lambda: succeed(*hello, mode)) for mode in ("off", "on")] for _ in range(11)
        ]
        off, on = (median(column) for column in zip(*pairs))
        rows.append(["hello.c", f"{off:.3f}", f"{on:.3f}", f"{on / off:.1f}", "", "", ""])
    table("--uninit, in seconds for ten rounds (targets: 5x; 0.02 more on hello.c)", rows)
