"""`make torture`: runs GCC's gcc.c-torture/execute, from Debian's gcc-12-source.

A program passes by returning 0. torture.txt gives the reason for each that does not."""

import json
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import TESTS, cordon, explained, gcc_tests

SUITE = "gcc/testsuite/gcc.c-torture/execute"
OWN_OPTIONS = re.compile(r'dg-(?:additional-)?options\s+[{" ]+([^"{}]*)["}][\s}]*}')


def inputs(path):
    """A program of builtins/ comes with a library of its own, and with one main() for all."""
    words = [path, *" ".join(OWN_OPTIONS.findall(path.read_text(errors="replace"))).split()]
    if path.with_suffix(".x").exists():
        words += re.findall(
            r"(?m)^\w+ additional_flags \"?(-f[\w-]+)", path.with_suffix(".x").read_text()
        )
    if path.parent.name == "builtins":
        words += [path.with_name(path.stem + "-lib.c"), path.with_name("lib") / "main.c"]
    return words


def outcome(path, level, folder):
    with tempfile.TemporaryDirectory() as files:
        report = Path(files) / "report.json"
        options = ["--leaks", "none", "--files", files, "--json", report]
        done = cordon("run", "-w", level, *options, *inputs(path), timeout=300)
        if json.loads(report.read_text()).get("plugin_mismatches"):
            return str(path.relative_to(folder)), "plugin-mismatch"
    found = re.search(r"error\[\w+\] ([\w-]+)", done.err)
    words = {0: "pass", 124: "fuse", 125: "no-build", 134: "abort"}
    result = found[1] if found else words.get(done.returncode, f"status-{done.returncode}")
    return str(path.relative_to(folder)), result


def main(levels):
    unexplained, known = 0, explained(TESTS / "torture.txt")
    with tempfile.TemporaryDirectory() as top, ThreadPoolExecutor(os.cpu_count()) as pool:
        (folder,) = gcc_tests(top, [SUITE])
        paths = sorted(
            path for part in ("", "ieee/", "builtins/") for path in folder.glob(part + "*.c")
        )
        paths = [path for path in paths if not path.name.endswith("-lib.c")]
        for level in levels:
            results = list(pool.map(lambda path: outcome(path, level, folder), paths))
            failures = {result for result in results if result[1] != "pass"}
            for name, result in sorted(failures - known):
                print(f"{level} {name}: {result}")
                unexplained += 1
            print(
                f"{level}: {len(paths) - len(failures)} of {len(paths)} pass, and "
                f"{len(failures & known)} others are explained",
                flush=True,
            )
    return 1 if unexplained else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["-O0", "-O2"]))
