"""--checks: what each level finds, and that each run says which it had."""
import json
import re

import pytest
from firmware_project import Project
from support import CORDON, cordon, run, succeed

# A bug, and what all, writes and heap make of it.
BUGS = {
    "sink = p[8];": ["heap-buffer-overflow", None, None],
    "p[8] = 1;": ["heap-buffer-overflow", "heap-buffer-overflow", "heap-corruption"],
    "free(p); p[3] = 1; p = 0;": ["heap-use-after-free"] * 3,
    "free(p); sink = p[3]; p = 0;": ["heap-use-after-free", None, None],
    "free(p);": ["double-free"] * 3,
    'strcpy(p, sink ? "" : "12345678");': ["heap-buffer-overflow"] * 3,
    "static char all[4]; char *volatile q = all; q[4] = *q;": [
        *["global-buffer-overflow"] * 2,
        None,
    ],
    "p = 0;": ["memory-leak"] * 3,
    "": [None] * 3,
}
LEVELS = ["all", "writes", "heap"]


def with_bug(bug):
    return f"char *volatile p = calloc(8, 1); {bug} free(p); return 0;", "volatile char sink;"


@pytest.mark.parametrize("bug", BUGS)
def test_each_level_finds_what_its_table_says(bug, program, tmp_path):
    for level, kind in zip(LEVELS, BUGS[bug]):
        options = ["--checks", level, "--uninit=off", "--json", tmp_path / "r.json"]
        done = cordon("run", *options, program(*with_bug(bug)))
        result = json.loads((tmp_path / "r.json").read_text())
        assert [finding["kind"] for finding in result["findings"]] == [kind] * bool(kind)
        assert (done.returncode, result["checks"]) == (99 * bool(kind), level)
        assert (f"--checks {level}" in done.err) == (level != "all")


def test_without_hooks_a_write_after_free_is_noticed_at_eviction(program):
    body = """char *volatile p = malloc(40); free(p); p[21] = 1;
        for (int i = 0; i < 99; i++) free(malloc(40));
        puts("not reached");"""
    done = cordon("run", "--checks=heap", "--quarantine=512", program(body))
    assert (done.returncode, done.out) == (99, "")
    assert re.search(r"use-after-free.*\n  21 bytes into.*\n  noticed +main +\S+:2\b", done.err)


@pytest.mark.parametrize("options", [["--checks", "heap"], ["--checks", "writes"], ["--small"]])
def test_setup_takes_a_level_and_raises_no_alarm_on_constants(options, tmp_path):
    """Flash starts at 0 here, so the first constants lie in the null range."""
    project = Project(tmp_path)
    body = 'const char *volatile text = "12345678"; char *p = malloc(8); uart_print(strdup(text));'
    project.build(project.main(body + "strcpy(p, text); uart_print(p);"), options=options)
    done = project.run()
    assert (done.out, done.kinds) == ("12345678", ["heap-buffer-overflow"])


def test_one_file_may_have_a_level_of_its_own(write, tmp_path):
    source = write("peek.c", "char peek(char *p) { p[1] = 0; return *p; }")
    hooks = {}
    for level in LEVELS:
        compiler = CORDON.with_name("cordon-cc")
        succeed(compiler, f"--checks={level}", "-c", source, "-o", tmp_path / "peek.o")
        names = succeed("arm-none-eabi-nm", tmp_path / "peek.o").out
        hooks[level] = re.findall(r"__asan_(load|store)", names)
    assert hooks == {"all": ["load", "store"], "writes": ["store"], "heap": []}
    done = run(compiler, "-DCORDON_CHECKS=some", "-c", source, "-o", tmp_path / "peek.o")
    assert done.returncode and "all, writes or heap" in done.err
