"""Who holds the memory; and words that the monitor takes as people type them."""
import re

import pytest
from support import cordon


def test_top_lists_sites_and_after_a_mark_only_what_is_newer(program):
    body = """void *volatile old = malloc(100), *volatile young[3];
        free(realloc(malloc(10), 900));
        cordon_top(); cordon_mark(); free(malloc(50));
        for (int i = 0; i < 3; i++) young[i] = malloc(8);
        cordon_top(); exit(0);"""
    done = cordon("run", program(body))
    assert re.sub(r" +main +\S+:", " ", done.err) == (
        "100 bytes in 1 block held; the peak was 1000\n"
        "  100 bytes held in 1 block\n  allocated 1\n"
        "24 bytes in 3 blocks held since the mark; the peak was 1000\n"
        "  24 bytes held in 3 blocks\n  allocated 4\n"
    )


def test_top_sums_by_task(program):
    body = """static _Alignas(8) char stack[512]; cordon_task_created(stack, sizeof stack, "radio");
        void *volatile mine = malloc(5); cordon_task_switched(stack);
        void *volatile its[] = {malloc(30), malloc(12)}; cordon_top(); exit(0);"""
    assert "task `radio` holds 42 bytes in 2 blocks\n" in cordon("run", program(body)).err


@pytest.mark.parametrize("board", ["mps2-an385", "microbit"])
def test_the_monitor_has_them(board):
    script = (
        "a = malloc 100\nmark\nb = malloc(4 * sizeof(int));\nfree a\ntop\nreset\ntop\nquit\nbad\n"
    )
    done = cordon("monitor", "--board", board, given=script)
    assert re.findall(r".*the peak.*", done.out) == [
        "16 bytes in 1 block held since the mark; the peak was 116",
        "0 bytes in 0 blocks held; the peak was 0",
    ]
    assert done.returncode == 0


def test_sizeof_agrees_with_the_compiler(program):
    types = """char, unsigned char, short int, int, unsigned, long, unsigned long long, float,
        long double, size_t, uint8_t, int16_t, uint32_t, uint64_t, char *, struct node*"""
    types = [name.strip() for name in types.split(",")]
    body = "".join(f'printf("%d\\n", (int)sizeof({name}));' for name in types)
    wanted = cordon("run", program(body, "#include <stdint.h>")).out.split()
    done = cordon("monitor", given="".join(f"n = sizeof({name})\n" for name in types))
    assert [str(int(value, 16)) for value in re.findall(r"0x\w+", done.out)] == wanted
    for name in ("struct point", "int[4]", "pointer"):
        done = cordon("monitor", given=f"malloc sizeof({name})\n")
        assert "does not know the size" in done.out + done.err


def test_explain_takes_the_end_of_a_name():
    assert re.match(r"(?s)E3064 memory-leak\n.*fix:", cordon("explain", "leak").out)
    assert len(cordon("explain", "overflow").out.splitlines()) == 5
