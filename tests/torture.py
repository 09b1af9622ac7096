"""`make torture`: runs GCC's gcc.c-torture/execute, from Debian's gcc-12-source.

A program passes by returning 0. torture.txt gives the reason for each that does not."""

import glob
import json
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import TESTS, cordon, succeed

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


def explained():
    """A paragraph is a reason, in lines that start with `#`; an outcome; and the programs."""
    known = set()
    for paragraph in (TESTS / "torture.txt").read_text().split("\n\n"):
        result, *names = re.sub(r"#.*", "", paragraph).split()
        known |= {(name, result.rstrip(":")) for name in names}
    return known


def main(levels):
    archives = glob.glob("/usr/src/gcc-12/gcc-12*.tar.xz")
    if not archives:
        sys.exit("GCC's source is missing: run `make setup torture`")
    unexplained = 0
    with tempfile.TemporaryDirectory() as top, ThreadPoolExecutor(os.cpu_count()) as pool:
        succeed("tar", "-xf", archives[0], "-C", top, "--wildcards", f"*/{SUITE}/*", timeout=600)
        folder = next(Path(top).glob(f"*/{SUITE}"))
        paths = sorted(
            path for part in ("", "ieee/", "builtins/") for path in folder.glob(part + "*.c")
        )
        paths = [path for path in paths if not path.name.endswith("-lib.c")]
        for level in levels:
            results = list(pool.map(lambda path: outcome(path, level, folder), paths))
            failures = {result for result in results if result[1] != "pass"}
            for name, result in sorted(failures - explained()):
                print(f"{level} {name}: {result}")
                unexplained += 1
            print(
                f"{level}: {len(paths) - len(failures)} of {len(paths)} pass, and "
                f"{len(failures & explained())} others are explained",
                flush=True,
            )
    return 1 if unexplained else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["-O0", "-O2"]))
