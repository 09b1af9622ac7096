"""Uses of uninitialised values, and the callers that the QEMU plugin gives every report."""

import json
import os
import re
import shutil

import pytest
from support import BOARDS, REAL_PROGRAMS, TESTS, cordon, monitor, real_program, run, succeed

FOLDER = TESTS / "uninitialised"
PROGRAMS = sorted(FOLDER.glob("*.c"))
CORRECT = [path for path in PROGRAMS if "// expect:" not in path.read_text()]


@pytest.fixture
def report(tmp_path):
    def run_and_read(*words):
        done = cordon("run", "-w", "--json", tmp_path / "report.json", *words)
        done.json = json.loads((tmp_path / "report.json").read_text())
        assert done.json["plugin_mismatches"] == []
        return done

    return run_and_read


def lines(finding, role):
    return [(site["function"], site["line"]) for site in finding["sites"] if site["role"] == role]


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_each_program_expects_what_valgrind_finds(path, tmp_path):
    succeed("gcc", "-w", "-g", path, "-o", tmp_path / "host")
    done = run("valgrind", "-q", tmp_path / "host", cwd=tmp_path)
    assert ("uninitialised" in done.err) == (path not in CORRECT), done.err


@pytest.mark.parametrize("board", BOARDS)
def test_the_programs_get_that_verdict(board, tmp_path):
    for path in CORRECT:
        shutil.copy(path, tmp_path)
    for inputs in ([FOLDER], [tmp_path, "-O2"]):
        done = cordon("test", *inputs, "--board", board, "-w", timeout=400)
        assert done.returncode == 0, re.sub(r".*\] ok .*\n", "", done.out) + done.err


@pytest.mark.parametrize("board", ["mps2-an385", "microbit"])
def test_the_model_follows_interrupts(report, board):
    done = report("-O2", "--board", board, TESTS / "programs/allocates_in_interrupts.c")
    assert done.returncode == 0, done.err


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("board", BOARDS)
def test_the_model_follows_preempted_tasks(board, level, tmp_path):
    """A thousand runs in all, at 125 periods of the timer."""
    script = "".join(f"run {period}\n" for period in range(125))
    words = [TESTS / "programs/preempted_tasks.c", level, "--board", board]
    done = monitor(script, *words, "--json", tmp_path / "report.json")
    assert (done.err, done.out.count("ended with status 0")) == ("", 125)
    assert json.loads((tmp_path / "report.json").read_text())["plugin_mismatches"] == []


@pytest.mark.parametrize("board", ["mps2-an385", "mps3-an547"])
@pytest.mark.parametrize("name", sorted(set(REAL_PROGRAMS) - {"duktape"}))
def test_the_model_follows_real_programs(report, name, board, tmp_path):
    assert report("-O2", "--board", board, *real_program(name, tmp_path)).returncode == 0


@pytest.mark.parametrize(
    "body, name",
    [
        ("char set = 1,\nflag;\nreturn flag ? 2 : set;", "flag"),
        ('int set[2] = {0},\nrow[3];\nsscanf("1", "%d", row); if (row[1]) puts("x");', "row"),
        ('for (int i = 0; i < 2; i++) {\nint n;\nif (i && n) puts("x"); memset(&n, 0, 4); }', "n"),
    ],
)
def test_a_local_is_named(report, program, body, name):
    done = report(program(body))
    (finding,) = done.json["findings"]
    assert (finding["kind"], finding["local"]["name"]) == ("uninitialised-read", name)
    assert (lines(finding, "access"), lines(finding, "declared")) == ([("main", 3)], [("main", 2)])
    assert f"the value comes from the local `{name}`" in done.err and done.returncode == 99


def test_an_unset_pointer_is_no_cpu_fault(report, program):
    unchecked = "CORDON_UNCHECKED int get(int **p) { return **p; }"
    (finding,) = report(program("int **p = malloc(4);\nreturn get(p);", unchecked)).json["findings"]
    assert "address" in finding["message"] and finding["kind"] == "uninitialised-read"
    assert lines(finding, "access")[1:] == [("main", 2)]
    assert lines(finding, "allocated") == [("main", 1)]


def test_without_the_plugin_a_fault_gives_an_unset_pointer_away(program):
    done = cordon("run", "--uninit", "off", program("int **p = malloc(40); return p[2][3];"))
    assert "cpu-fault" in done.err and "probably uninitialised" in done.err


def test_an_unset_value_for_a_device(report, program):
    done = report(program("unsigned leds; *(volatile unsigned *)0x40028000 = leds;"))
    assert "a device is sent" in done.err


def test_an_arenas_objects_start_unset(report, program):
    done = report(program('int *p = cordon_alloc(cordon_arena(0), 8);\nif (p[1]) puts("x");'))
    assert lines(done.json["findings"][0], "allocated") == [("main", 1)]


def test_keep_going_reports_each_use_once(report, program):
    body = 'int *p = malloc(400);\nfor (int i = 0; i < 99; i++) if (p[i] == 1) puts("x");\n'
    done = report("--keep-going", program(body + 'printf("%d end", p[99]); free(p);'))
    assert [lines(f, "access") for f in done.json["findings"]] == [[("main", 2)], [("main", 3)]]
    assert done.out.endswith(" end") and done.returncode == 99


def test_the_monitor_can_run_it_again(program):
    done = monitor("run\nrun\na = malloc 8\nread a\n", program('int x; if (x) puts("x");'))
    assert done.err.count("error[") == done.err.count("the local `x`") == 2


def test_it_can_be_turned_off():
    assert cordon("run", "-w", "--uninit", "off", FOLDER / "heap_word_decides.c").returncode == 0


def test_a_qemu_without_plugins_is_named_in_one_line(write, program):
    refusal = 'case "$*" in *-plugin*) echo "qemu: -plugin: invalid option" >&2; exit 1;; esac'
    qemu = write(
        "bin/qemu-system-arm",
        f'#!/bin/sh\n{refusal}\nexec {shutil.which("qemu-system-arm")} "$@"\n',
    )
    qemu.chmod(0o755)
    path = f"{qemu.parent}:{os.environ['PATH']}"
    done = cordon("run", program('puts("ran");'), env=dict(os.environ, PATH=path))
    assert (done.returncode, done.out, done.err.count("\n")) == (0, "ran\n", 1)
    assert "uninitialised values go unseen" in done.err


WRAPPERS = "void *xmalloc(int n) { return malloc(n); } void xfree(void *p) { free(p); }"


def test_reports_give_the_callers_of_malloc_and_free(report, program):
    done = report(program("char *p = xmalloc(4);\nxfree(p);\nreturn *p;", WRAPPERS))
    (finding,) = done.json["findings"]
    assert lines(finding, "allocated")[1:] == [("main", 1)]
    assert lines(finding, "freed")[1:] == [("main", 2)]


def test_leaks_through_a_wrapper_group_by_its_callers(report, program):
    done = report(program("xmalloc(10);\nfor (int i = 0; i < 3; i++) xmalloc(20);", WRAPPERS))
    groups = [(f["size"], lines(f, "allocated")[-1]) for f in done.json["findings"]]
    assert groups == [(60, ("main", 2)), (10, ("main", 1))]


def test_a_containers_block_names_the_programs_line(report, write):
    body = "std::vector<int> v;\nv.push_back(1);\nreturn v.data()[1];"
    done = report(write("a.cpp", f"#include <vector>\nint main() {{\n{body} }}"))
    assert lines(done.json["findings"][0], "allocated")[-1] == ("main", 4)
