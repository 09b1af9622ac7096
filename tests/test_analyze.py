"""`cordon analyze`, and CORDON_AUTO."""
import re

import pytest
from support import TESTS, cordon

TAKES = "void keep(int key, void *block); CORDON_TAKES(keep, 2); struct cordon_channel *channel;"
BLOCK = "char *p = malloc(4); if (!p) return 0;\n"


@pytest.mark.parametrize(
    "body, kinds",
    [
        (BLOCK + "free(p);", []),
        (BLOCK + "return 1;", ["memory-leak"]),
        (BLOCK + "free(p); free(p);", ["double-free"]),
        (BLOCK + "free(p); return *p;", ["heap-use-after-free"]),
        ("char a[4], *p = a; free(p);", ["invalid-free"]),
        (BLOCK + "keep(1, p);", []),
        (BLOCK + "keep(1, p); *p = 0;", ["use-after-transfer"]),
        (BLOCK + "keep(1, p); free(p);", ["use-after-transfer"]),
        (BLOCK + "if (rand()) keep(1, p); else free(p);", []),
        (BLOCK + "CORDON_SEND(channel, p); free(p);", []),
        (BLOCK + "char *q = p; CORDON_SEND(channel, p); free(q);", ["use-after-transfer"]),
        ("CORDON_AUTO " + BLOCK + "if (rand()) return 1;", []),
        ("CORDON_AUTO " + BLOCK + "free(p);", ["double-free"]),
        ("CORDON_AUTO " + BLOCK + "keep(1, p);", ["use-after-transfer"]),
        (BLOCK + "free(p); CORDON_SEND(channel, p);", ["heap-use-after-free"]),
        ('CORDON_ASSUME("lasts for good");\n' + BLOCK + "\nreturn 1;", []),
        (BLOCK + 'free(p); CORDON_ASSUME("known"); free(p);', []),
        ('CORDON_ASSUME("another");\n\n' + BLOCK + "free(p); free(p);", ["double-free"]),
    ],
)
def test_what_is_an_error(body, kinds, program):
    done = cordon("analyze", program(body, TAKES))
    assert re.findall(r"(?m)^error\[\w+\] ([\w-]+)", done.err) == kinds, done.err
    assert done.returncode == 99 * len(kinds) and "warning" not in done.err


def test_the_path_is_shown_and_what_is_only_possible_is_a_warning(program):
    source = program("char *p = malloc(4);\n*p = 0;\nfree(p);")
    done = cordon("analyze", source)
    assert done.returncode == 0
    assert re.match(r"warning possible-null.*\n  main +\S+:1 .*\n  main +\S+:2 ", done.err)
    assert cordon("analyze", "--strict", source).returncode == 99


def test_only_what_is_allocated_outside_a_scope_can_leak(write):
    source = """#include <cordon.h>
        #include <stdlib.h>
        void work(void) {
            { CORDON_ARENA_SCOPE(0); { getenv("}"); }
              char *inside = malloc(4); /* { */ }
            char *outside = malloc(4);
        }"""
    done = cordon("analyze", write("scope.c", source))
    assert re.findall(r"(?m)^error.*: (leak of '\w+')", done.err) == ["leak of 'outside'"]


def test_a_function_takes_only_one_parameter(program):
    done = cordon("analyze", program("", TAKES + " CORDON_TAKES(keep, 1);"))
    assert done.returncode == 125 and "only_one_parameter" in done.err


def test_a_file_that_does_not_compile_hides_no_other(program, write):
    done = cordon("analyze", write("broken.c", "int x = ;"), program(BLOCK + "return 1;"))
    assert (done.returncode, done.out) == (125, "errors: 1; warnings: 0; files left out: 1\n")
    assert re.match(r"(?s)error\[E3064\].*program.c:2\n.*broken.c does not compile", done.err)


@pytest.mark.parametrize("command", ["analyze", "run"])
def test_an_assumption_needs_a_reason(command, program):
    done = cordon(command, program(f'CORDON_ASSUME("{" " * (command == "run")}");'))
    assert done.returncode == 125 and "needs_a_reason" in done.err


def test_an_automatic_pointer_is_freed_on_each_way_out(program):
    body = """for (int i = 0; i < 9; i++) { CORDON_AUTO char *p = malloc(8);
            if (i == 1) continue; if (i == 3) goto out; }
        out: { CORDON_ARENA_SCOPE(0); CORDON_AUTO char *inside = malloc(8); }
        return cordon_stats().quarantined_blocks;"""
    assert cordon("run", program(body)).returncode == 4


def test_no_corrected_twin_gives_an_error():
    twins = [p for p in sorted(TESTS.glob("findings/*.c")) if "fixed-by: -DFIXED" in p.read_text()]
    done = cordon("analyze", "-DFIXED", *twins)
    assert len(twins) > 50 and done.returncode == 0, done.err
