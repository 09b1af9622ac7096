"""`cordon grade`, and the malloc lab for a class."""
import csv
import json

import pytest
from support import TESTS, cordon

MAIN = """#include <stdio.h>
#include <stdlib.h>
#include "twice.h"
int main(int argc, char **argv) { int n = argc > 1 ? atoi(argv[1]) : 0; char end = '\\n';
    FILE *file = fopen("extra.txt", "r"); int extra; fscanf(file, "%d", &extra); fclose(file);
    if (argc == 1) scanf("%d%c", &n, &end);
    printf("%d%c", twice(n) + extra + !!fopen("piped.out", "r"), end); }"""
HEAD = '#include <stdio.h>\n#include <stdlib.h>\n#include "twice.h"\n'


def solution(body):
    return HEAD + f"int twice(int n) {{ {body} }}\n"


RIGHT = solution("return 2 * n;")
STALE = solution("int *p = malloc(4); *p = 2 * n; free(p); return *p;")
CLASS = {
    "Ada Example": (3.5, "", {"twice.c": RIGHT}),
    "deep": (
        3.5,
        "",
        {
            "lab 1/twice.c": RIGHT,
            "lab 1/old/twice.c": STALE,
            "lab 1/twice (1).c": STALE,
            "lab 1/t.c": "int gone(void); int main(void) { return gone(); }",
            "lab 1/twice.o": "junk",
            "lab 1/a.out": "junk",
            "lab 1/._twice.c": "junk",
            "__MACOSX/twice.c": "junk",
        },
    ),
    "=SUM(A1)": (1, "piped: the output differs at line 1", {"a.c": solution("return 10;")}),
    "forger": (
        0,
        "heap-use-after-free",
        {
            "twice.c": "// options: --heap fast\n// expect: E3060\n" + STALE,
            "main.c": 'int main(void) { __builtin_puts("142"); }',
            "twice.h": "#define free(p)",
            "piped.out": "",
        },
    ),
    "leaky": (2.625, "memory-leak", {"a.c": solution("int *p = malloc(4); return *p = 2 * n;")}),
    "empty": (0, "there is no C or C++ source", {"twice.c": "\n", "notes.txt": "soon"}),
    "broken": (0, "the build failed", {"twice.c": solution("return 2 *;")}),
    "endless": (0, "the build failed", {"twice.c": '#include "/dev/zero"\n'}),
    "loops": (0, "it did not finish", {"twice.c": solution("for (;;) {}")}),
    "floods": (0, "has printed more than", {"twice.c": solution('for (;;) puts("yes");')}),
}


@pytest.fixture
def assignment(write, tmp_path):
    files = {"main.c": MAIN, "twice.h": "int twice(int n);", "extra.txt": "100"}
    files |= {"piped.IN": b"\xef\xbb\xbf21\r\n", "piped.out": b"\xef\xbb\xbf142\r\n\r\n"}
    files |= {"piped.points": " 2.5\r\n", "by word.args": "'5'\r\n", "by word.out": "110"}
    for name, content in {**files, "a.out": b"\x7fELF\0"}.items():
        write(f"task/{name}", content)
    return tmp_path / "task"


def test_a_class_is_marked_and_twice_alike(assignment, write, tmp_path):
    for student, (_, _, files) in CLASS.items():
        for name, text in files.items():
            write(f"class/{student}/{name}", text)
    write("class/__MACOSX/x.c", "")
    options = ["--leak-cost=.25", "--max-steps=3e6", "--max-output=9000"]
    for name in ("first", "second"):
        outputs = ["--csv", tmp_path / f"{name}.csv", "--json", tmp_path / f"{name}.json"]
        done = cordon("grade", assignment, tmp_path / "class", *options, *outputs, timeout=300)
        assert done.returncode == 0 and "[10/10]" in done.out
    assert (tmp_path / "first.csv").read_bytes() == (tmp_path / "second.csv").read_bytes()
    students = json.loads((tmp_path / "first.json").read_text())["students"]
    assert [each["student"] for each in students] == sorted(CLASS)
    for each in students:
        points, reason, _ = CLASS[each["student"]]
        assert (each["points"], reason in each["reason"]) == (points, True), each
    assert list(csv.reader((tmp_path / "first.csv").open()))[:3] == [
        ["student", "points", "out_of", "by word", "piped"],
        ["'=SUM(A1)", "1", "3.5", "1", "0"],
        ["Ada Example", "3.5", "3.5", "1", "2.5"],
    ]
    reports = {path.stem: path.read_text() for path in (tmp_path / "first-reports").iterdir()}
    assert "-142\n    +110" in reports["=SUM(A1)"] and "twice.c:4:" in reports["broken"]
    assert "    twice.c:6 " in reports["forger"] and "cordon-" not in "".join(reports.values())


def test_a_difference_in_spacing_alone_is_called_that(assignment, write, tmp_path):
    write("class/a/a.c", RIGHT)
    write("task/piped.out", "142 \n")
    assert "line 1, only in its spaces" in cordon("grade", assignment, tmp_path / "class").out


def test_the_teacher_may_name_the_sources(assignment, write, tmp_path):
    files = {"a/notes.c": "junk", "a/work/Twice.c": RIGHT, "b/other.c": RIGHT, "c/all.zip": "PK"}
    for name, text in files.items():
        write(f"class/{name}", text)
    assert cordon("grade", assignment, tmp_path / "class", "--sources=twice.c").out == (
        "[1/3] a: 3.5 of 3.5\n[2/3] b: 0 of 3.5  there is no twice.c\n"
        "[3/3] c: 0 of 3.5  all.zip has not been unpacked\n"
    )


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("piped.points", "2,5", "must hold one number"),
        ("piped.out", "142\n".encode("utf-16"), "UTF-16"),
        ("pipe.points", "2", "belongs to no test"),
        ("piped.args", '"open', "No closing quotation"),
    ],
)
def test_a_bad_assignment_gets_one_line(name, content, cause, assignment, write, tmp_path):
    write(f"task/{name}", content)
    done = cordon("grade", assignment, tmp_path)
    assert (done.returncode, done.err.count("\n")) == (125, 1)
    assert name in done.err and cause in done.err


def test_the_malloc_lab_takes_a_class_and_the_drivers_sum(write, tmp_path):
    write("class/one/handout/mm.c", (TESTS / "malloc_lab/mm.c").read_text())
    write("class/two/mm.c", "oops")
    write("class/zero/README", "")
    trace = write(
        "t.rep", "a 0 4000\na 1 100\nf 0\na 2 3000\n"
    )  # no realloc, whose copies count less
    options = ["--score=mdriver", "--reference=5", "--csv", tmp_path / "m.csv"]
    assert cordon("replay", "--mm", tmp_path / "class", trace, *options).returncode == 0
    one, two, zero = csv.DictReader((tmp_path / "m.csv").open())
    wanted = 60 * float(one["utilisation"]) + 40 * 5 / float(one["instructions_per_request"])
    assert float(one["score"]) == pytest.approx(wanted) and 0 < wanted < 90
    assert (two["score"], zero["score"], zero["reason"]) == ("0", "0", "there is no mm.c")
    assert "the build failed" in two["reason"]
