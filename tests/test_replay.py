"""The malloc lab."""

import json
import re
from xml.etree import ElementTree

import pytest
from support import TESTS, TRACES, cordon, marked_line

MM = TESTS / "malloc_lab/mm.c"
REQUESTS = "a 0 100\na 1 100\nr 0 3000\nf 1\na 1 40\nf -1\nr 2 64\nf 0\nf 1\n"


@pytest.fixture
def replay(tmp_path):
    def scored(*words):
        done = cordon("replay", *words, "--json", tmp_path / "r.json")
        if done.returncode != 125:
            done.allocators = json.loads((tmp_path / "r.json").read_text())["allocators"]
        return done

    return scored


def test_every_dialect_gives_the_clean_files_score(write, replay):
    dialects = [
        REQUESTS,
        "20000\n3\n9\n1\n" + REQUESTS,
        "1\n3\n9\n3204\n" + REQUESTS,
        "3 9\n" + REQUESTS,
        "3\n4\n" + REQUESTS,
        "# remark\n\n" + REQUESTS.replace("\n", " # remark\n\n"),
        "\ufeff" + REQUESTS.replace("\n", "  \r\n").replace(" ", "\t").upper().rstrip(),
        REQUESTS.replace("\n", "\r"),
        REQUESTS.replace("a ", "m ").replace("m 1 100", "m 1"),
        REQUESTS.replace("f 0", "r 0 0"),
    ]
    done = replay(*(write(f"{n}.rep", text) for n, text in enumerate(dialects)))
    rows = [dict(row, trace="") for row in done.allocators[0]["traces"]]
    assert done.returncode == 0 and rows == [rows[0]] * len(dialects)
    assert (rows[0]["peak_live"], rows[0]["peak_heap"]) == (3104, 4112)
    assert done.err.count("\n") == 1 and "4.rep declares 4 requests, and has 9" in done.err


def test_weights_and_the_score(write, replay):
    traces = [write(f"{w}.rep", f"{w}\n1\n1\n0\na 0 {1028 * (w + 1)}\n") for w in range(4)]
    summary = replay(*traces).allocators[0]
    rows = summary["traces"]
    assert summary["utilisation"] == pytest.approx((2056 + 3084) / 4112 / 2)
    assert (
        summary["instructions_per_request"]
        == (rows[1]["instructions"] + rows[3]["instructions"]) / 2
    )
    assert summary["throughput"] == min(1, 100 / summary["instructions_per_request"])
    assert summary["score"] == pytest.approx(
        100 * (summary["utilisation"] * summary["throughput"]) ** 0.5
    )


@pytest.mark.parametrize(
    "line, cause",
    [
        ("a 1 -5", "negative"),
        ("a 1 4294967296", "beyond 32 bits"),
        ("x 1 5", "unknown request"),
        ("a 0 5", "still in use"),
        ("f 7", "no block"),
        ("a 1 5.5", "whole number"),
        ("a 4000000000 1", "an id must be"),
    ],
)
def test_a_wrong_line_is_refused_before_anything_runs(write, replay, line, cause):
    done = replay(write("good.rep", REQUESTS), write("bad.rep", f"a 0 1\n\n{line}\n"), "--trace")
    assert (done.returncode, done.out) == (125, "")
    assert re.fullmatch(f"cordon: .*bad.rep:3: .*{cause}.*\n", done.err)


def test_a_trace_beyond_the_limit_is_refused(write, replay):
    done = replay(write("long.rep", "f -1\n" * 2000001))
    assert done.returncode == 125 and "at most 2000000 requests" in done.err


def test_a_sound_mm_c_is_scored_and_counts_repeat_exactly(replay):
    first, second = (replay("--mm", MM, TRACES / "lua.rep") for _ in range(2))
    assert first.returncode == 0 and first.allocators == second.allocators
    assert first.allocators[0]["score"] > 50


def test_instructions_are_counted_exactly(write, replay):
    source = """#include "memlib.h"
        int mm_init(void) { return 0; }
        void *mm_malloc(size_t n) { return 0; }
        void *mm_realloc(void *p, size_t n) { return 0; }
        __attribute__((naked)) void mm_free(void *p)
        { __asm__(".rept 36\\nnop\\n.endr\\nbx lr"); }"""
    for board in ("mps3-an547", "mps2-an385", "microbit"):
        done = replay(
            "--mm", write("mm.c", source), write("t.rep", "f -1\n" * 500), "--board", board
        )
        assert done.allocators[0]["instructions_per_request"] == 37


@pytest.mark.parametrize(
    "fault, line, reason",
    [
        ("ALIGNMENT", 1, "misaligned"),
        ("BOUNDS", 1, "outside the heap"),
        ("REALLOC", 3, "realloc lost"),
        ("LOOP", 3, "endless loop"),
        ("CRASH", 6, "it crashed"),
        ("OVERLAP", 11, "overlaps"),
        ("UNDERRUN", 3, "below the heap"),
    ],
)
def test_a_broken_mm_c_fails_for_the_right_reason(write, replay, fault, line, reason):
    trace = write("t.rep", REQUESTS + "a 5 100\na 6 100\n")
    done = replay("--mm", MM, f"-DBROKEN_{fault}", trace, write("other.rep", "a 0 0\n"))
    assert done.returncode == 99 and done.allocators[0]["score"] == 0
    assert re.search(f"t.rep:{line}: .*{reason}", done.err)
    assert done.allocators[0]["traces"][1]["valid"] == (fault != "ALIGNMENT")
    if fault in ("CRASH", "LOOP"):
        assert marked_line(MM, "// crashes" if fault == "CRASH" else "// endless") in done.err


def test_the_later_courses_mm_c(write, replay):
    source = (
        MM.read_text().replace("int mm_init", "bool mm_init").replace("return 0;", "return true;")
    )
    source = re.sub(r"team_t.*", "", re.sub(r"mm_(malloc|free|realloc)", r"\1", source))
    renames = "".join(f"#define {name} mm_{name}\n" for name in ("malloc", "free", "realloc"))
    source = source.replace('"mm.h"', f'"mm.h"\n#ifdef DRIVER\n{renames}#endif')
    source += "bool mm_checkheap(int line) { return mem_heapsize() < 4000; }\n"
    words = ["--mm", write("mm.c", source), write("t.rep", REQUESTS)]
    assert replay(*words).returncode == 0
    done = replay(*words, "--check")
    assert "t.rep:3: " in done.err and "checker failed" in done.err and "64-bit" in done.err


def test_segregated_passes_on_the_long_traces(replay):
    traces = [path for path in TRACES.glob("[a-z]*.rep")]
    summary = replay(*traces).allocators[0]
    assert len(traces) == 8 and summary["name"] == "segregated" and summary["utilisation"] >= 0.75


def test_comparing_tracing_checking_and_drawing(replay, tmp_path):
    words = [TRACES / "3-fit.rep", "--check", "--trace", "--svg", tmp_path / "t.svg"]
    done = replay(*words, "--heap", "implicit,segregated", "--heap", "guarded,fast,arena")
    implicit, segregated = (row["traces"][0]["utilisation"] for row in done.allocators[:2])
    assert done.returncode == 0 and implicit < 0.5 < 0.9 < segregated
    assert len(re.findall(r"line \d+: [af] ", done.out)) == 5 * 8
    assert len(ElementTree.parse(tmp_path / "t.svg").findall(".//{*}polygon")) == 5 * 2
    best = replay(TRACES / "3-fit.rep", "--heap", "implicit", "--fit", "best")
    assert best.allocators[0]["traces"][0]["utilisation"] == segregated


@pytest.mark.parametrize("board", ["microbit", "mps2-an385"])
def test_other_boards_score_too(write, replay, board):
    done = replay("--board", board, "--mm", MM, write("t.rep", "a 0 24\nf 0\n"))
    assert done.returncode == 0 and done.allocators[0]["score"] > 0


def test_the_heap_has_20_mib(write, replay):
    assert replay(write("t.rep", "a 0 20900000\n")).returncode == 0
    assert "out of memory" in replay(write("t.rep", "a 0 21000000\n")).err


def test_a_recorded_trace_replays(program, replay, tmp_path):
    source = program(
        'char *p = malloc(10), *q = strdup("ab"); p = realloc(p, 50); free(q); free(p);'
    )
    assert cordon("run", source, "--record", tmp_path / "p.rep").returncode == 0
    assert (tmp_path / "p.rep").read_text() == "1\n2\n5\n53\na 0 10\na 1 3\nr 0 50\nf 1\nf 0\n"
    assert replay(tmp_path / "p.rep").allocators[0]["traces"][0]["peak_live"] == 53


def test_a_handouts_own_memlib_scores_as_ours_does(write, replay):
    source = """#include "memlib.h"
        int mm_init(void) { return 0; }
        void *mm_malloc(size_t n) { return mm_memset(mm_sbrk((n + 7) & ~7), 0, n); }
        void mm_free(void *p) {}
        void *mm_realloc(void *p, size_t n) { return mem_memcpy(mm_malloc(n), p, 8); }"""
    handout = """#include <stddef.h>
        void *mm_sbrk(int), *mm_memset(void *, int, size_t);
        void *mem_memcpy(void *, const void *, size_t);"""
    words = ["--mm", write("mm.c", source), write("t.rep", "a 0 8\nr 0 16\nf 0\n")]
    ours = replay(*words)
    write("memlib.h", handout)
    assert ours.returncode == 0 and replay(*words).allocators == ours.allocators
    write("mm.c", source.replace("(n + 7) & ~7", "sizeof(long) * 3"))
    assert "64-bit" in replay(*words).err
