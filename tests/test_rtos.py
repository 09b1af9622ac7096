"""Tasks and their stacks: under a stand-in for FreeRTOS, and under a scheduler of one's own."""
import json
import re

import pytest
from firmware_project import EXAMPLE, Project, memories, script
from support import TESTS, cordon, marked_line

RTOS = TESTS / "rtos"
SMALL = script(memories("ORIGIN = 0x20000000, LENGTH = 16K"))


def project_for(board, folder):
    return Project(folder, board, SMALL if board == "microbit" else script())


@pytest.mark.parametrize(
    "board, level, heap",
    [
        ("mps2-an385", "-O2", 4),
        ("mps2-an385", "-O0", 5),
        ("mps2-an385", "-Os", 3),
        ("microbit", "-Os", 4),
    ],
)
def test_bugs_name_their_line_and_task_and_correct_cases_are_clean(board, level, heap, tmp_path):
    project, source = project_for(board, tmp_path), RTOS / "cases.c"
    project.build(*RTOS.glob("*.c"), level, f"-DHEAP_KIND={heap}")
    cases = re.findall(r"// (\w): ([\w-]+) (\w+)", source.read_text())
    assert len(cases) == 9
    for letter, kind, task in cases:
        done = project.run("--json", tmp_path / "r.json", given=letter)
        report = json.loads((tmp_path / "r.json").read_text())
        assert (done.returncode, done.kinds, report["plugin_mismatches"]) == (
            99,
            [kind],
            [],
        ), done.err
        site = report["findings"][0]["sites"][0]
        wanted = int(marked_line(source, f"// {letter}:").split(":")[1])
        assert (site["file"].endswith("cases.c"), site["line"], site["task"]) == (
            True,
            wanted,
            task,
        ), done.err
        if letter == "e":
            assert re.search(r"freed +boss .*\n +in task `boss`\n  allocated +boss ", done.err)
    for digit in "1234":
        done = project.run(given=digit)
        assert (done.returncode, done.kinds) == (0, []), digit + done.err


DEEP = """static _Alignas(8) char below[2048], shell_stack[2048];
__attribute__((noipa)) int format_row(int depth) { char row[ROW]; memset(row, depth, ROW); \
uart_print("");
    return depth ? format_row(depth - 1) + row[5] : 0; }
void shell(void) { int depth; while ((depth = uart_get()) < 0) {} format_row(depth); halt(0); }
void other(void) { for (;;) uart_print(""); }"""


@pytest.mark.parametrize("board, library", [("mps2-an385", "-g"), ("microbit", "-g")])
@pytest.mark.parametrize("row", [8, 96, 700])
def test_an_overflow_towards_a_neighbours_stack_is_one_report(board, library, row, tmp_path):
    """The scheduler only prepares its stacks."""
    project = project_for(board, tmp_path)
    body = (
        "char *low = below < shell_stack ? below : shell_stack, "
        "*high = below < shell_stack ? shell_stack : below;"
    )
    body += "task_create(other, low, 2048); task_create(shell, high, 2048); tasks_run();"
    project.build(project.main(body, DEEP), EXAMPLE / "tasks.c", f"-DROW={row}", checked=[library])
    assert project.run(given="\1").returncode == 0
    done = project.run(given="\x60")
    assert done.kinds == ["stack-overflow"] and re.search(
        r"access +format_row .*\n +in task `(below|shell_stack)`", done.err
    )


ON_OWN_STACK = """__attribute__((naked)) void on_stack(void (*entry)(void), char *top) {
    __asm__("push {r4, lr}; msr psp, r1; movs r4, #2; msr control, r4; isb; blx r0;"
            "movs r4, #0; msr control, r4; isb; pop {r4, pc}"); }
_Alignas(8) char stack[1024]; char *block; int depth;
int dive(int n) { volatile char row[40] = {0}; return n ? dive(n - 1) + row[1] : *block; }
void body(void) { free(block = calloc(1, 1)); block = depth ? stack : block; dive(depth); }"""


@pytest.mark.parametrize("board", ["microbit", "mps3-an547"])
@pytest.mark.parametrize(
    "depth, kind, names", [(0, "heap-use-after-free", 3), (30, "stack-overflow", 1)]
)
def test_a_program_on_a_board_names_its_tasks(program, board, depth, kind, names):
    body = (
        f'depth = {depth}; cordon_task_created(stack, 1024, "worker"); '
        f"on_stack(body, stack + 1024);"
    )
    done = cordon("run", program(body, ON_OWN_STACK), "--board", board)
    assert (
        done.returncode == 99 and kind in done.err and done.err.count("in task `worker`") == names
    )
