"""`make sanitizer-suite`: runs GCC's own tests of AddressSanitizer, from Debian's gcc-12-source.

One with a bug passes by giving a finding, and any other by returning 0. gcc_asan.txt gives the
reason for each that does not. Those with a bug also go to the host's AddressSanitizer and Valgrind.
"""
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import TESTS, cordon, explained, gcc_tests, run

SUITES = [f"gcc/testsuite/{name}/asan" for name in ("c-c++-common", "gcc.dg", "g++.dg")]
OPTIONS = re.compile(r'dg-(?:additional-)?options\s+"([^"]*)"\s*}')
KEPT = re.compile(r"-(O|D|std|fno-builtin|fno-sanitize-|fmerge|fopenmp-simd)|--param|asan-")


def has_bug(path):
    return (
        re.search(r"dg-shouldfail|dg-output.*(AddressSanitizer|of size)", path.read_text())
        is not None
    )


def flags(path, level):
    """A test that is skipped at every level but one is run at that one."""
    text = path.read_text()
    only = re.search(r'dg-skip-if\s+""\s+{[^}]*}\s+{\s+"\*"\s+}\s+{\s+"(-O\d)"', text)
    own = [word for word in " ".join(OPTIONS.findall(text)).split() if KEPT.match(word)]
    return ["-w", "-g", only[1] if only else level, *own]


def outcome(path, level):
    done = cordon("run", "--leaks", "none", *flags(path, level), path, timeout=300)
    found = re.search(r"error\[\w+\] ([\w-]+)", done.err)
    if (found is not None) == has_bug(path) and done.returncode in (0, 99):
        return "pass"
    words = {0: "missed", 125: "no-build"}
    return found[1] if found else words.get(done.returncode, f"status-{done.returncode}")


def peers_find(path):
    """For AddressSanitizer, with use after return on, and for Valgrind."""
    compiler = "g++" if path.suffix == ".C" else "gcc"
    with tempfile.TemporaryDirectory() as folder:
        checked, plain = Path(folder, "checked"), Path(folder, "plain")
        run(compiler, *flags(path, "-O0"), "-fsanitize=address", path, "-o", checked)
        run(compiler, *flags(path, "-O0"), path, "-o", plain)
        options = {"ASAN_OPTIONS": "detect_stack_use_after_return=1:detect_leaks=0:symbolize=0"}
        by_asan = run("setarch", "-R", checked, env=options).err
        by_valgrind = run("valgrind", "-q", plain).err
    return (
        "ERROR: AddressSanitizer" in by_asan,
        re.search(r"(?m)^==\d+== \w", by_valgrind) is not None,
    )


def main(levels):
    unexplained, known = 0, explained(TESTS / "gcc_asan.txt")
    with tempfile.TemporaryDirectory() as top, ThreadPoolExecutor(os.cpu_count()) as pool:
        paths = [
            path for folder in gcc_tests(top, SUITES) for path in sorted(folder.glob("*.[cC]"))
        ]
        paths = [path for path in paths if "dg-do run" in path.read_text()]
        for level in levels:
            results = dict(zip(paths, pool.map(lambda path: outcome(path, level), paths)))
            failures = {(path.name, result) for path, result in results.items() if result != "pass"}
            for name, result in sorted(failures - known):
                print(f"{level} {name}: {result}")
                unexplained += 1
            print(f"{level}: {len(paths) - len(failures)} of {len(paths)} pass", flush=True)
        buggy = [path for path in paths if has_bug(path) and results[path] != "no-build"]
        asan, valgrind = map(sum, zip(*pool.map(peers_find, buggy)))
        ours = sum(outcome(path, "-O0") == "pass" for path in buggy)
        print(f"Of {len(buggy)} with a bug that build here, at -O0:", end=" ")
        print(f"Cordon finds {ours}, AddressSanitizer {asan}, and Valgrind {valgrind}")
    return 1 if unexplained else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["-O0", "-O2"]))
