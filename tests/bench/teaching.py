"""A long run's page, and a large class."""

import tempfile
import time
from pathlib import Path

from browser import Browser
from machine import table
from on_host import seconds
from support import CORDON, run, succeed

CHURN = """#include <stdlib.h>
int main(void) { static void *kept[1000];
    for (int i = 0; i < ROUNDS; i++) { int at = rand() % 1000; free(kept[at]); \
    kept[at] = malloc(rand() % 200); } }
"""
SCRUB = """const slider = document.getElementById("moment"); let worst = 0;
    for (let i = 0; i <= 50; i++) {
        const before = performance.now();
        slider.value = slider.max * (i * 37 % 51) / 50; slider.dispatchEvent(new Event("input"));
        document.body.offsetHeight; worst = Math.max(worst, performance.now() - before);
    }
    return [Number(slider.max), worst];"""
SQUARE = '#include <stdio.h>\nint main(void) { int n; scanf("%d", &n); printf("%d\\n", n * n); }\n'


def page():
    rows = [["events", "run, s", "page, MB", "opens, s", "slowest scrub, ms"]]
    with tempfile.TemporaryDirectory() as folder, Browser() as browser:
        source, path = Path(folder, "churn.c"), Path(folder, "page.html")
        source.write_text(CHURN)
        for rounds in (34_000, 340_000):
            command = [CORDON, "run", f"-DROUNDS={rounds}", "--html", path, source]
            running = seconds(lambda: succeed(*command, timeout=900))
            opening = seconds(lambda: browser.open(path))
            events, worst = browser.execute_script(SCRUB)
            rows.append([events, running, path.stat().st_size / 1e6, f"{opening:.2f}", worst])
    table("A run's page (target: a million events open in 5 s)", rows)


def grade():
    rows = [["students", "seconds", "peak MB"]]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "task").mkdir()
        for test in range(10):
            (folder / f"task/{test}.in").write_text(f"{test}\n")
            (folder / f"task/{test}.out").write_text(f"{test * test}\n")
        for count in (30, 300):
            for student in range(count):
                (folder / f"{count}/{student}").mkdir(parents=True)
                source = SQUARE.replace("n * n", "n + n") if student % 3 == 0 else SQUARE
                (folder / f"{count}/{student}/square.c").write_text(source)
            command = [CORDON, "grade", folder / "task", folder / str(count)]
            started = time.monotonic()
            done = run("/usr/bin/time", "-f%M", *command, timeout=3600)
            assert done.out.count(": 10 of 10") == 2 * done.out.count(": 2 of 10") == count * 2 // 3
            rows.append([count, time.monotonic() - started, int(done.err) / 1024])
    table("Marking a class, with ten tests each", rows)
