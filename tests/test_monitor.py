"""The monitor, by script and on a terminal."""

import os
import pty
import re
import signal
import subprocess
import termios
from contextlib import contextmanager

import pytest
from support import CORDON, TESTS, assert_names_marked_lines, cordon, monitor, read_until

SCRIPT = "a = malloc 100\nb = malloc 24\nwrite b 7\nfree a\nread b\nblocks\nread a+8\n"
small_and_large = pytest.mark.parametrize("board", ["mps2-an385", "microbit"])


@small_and_large
@pytest.mark.parametrize(
    "line, code",
    [
        ("read a+8", "E3060"),
        ("free a", "E3061"),
        ("realloc a 8", "E3061"),
        ("write b+24 0x2a", "E3062"),
        ("read b+22 4", "E3062"),
        ("free b+8", "E3027"),
        ("free 0x1000", "E3027"),
        ("read 0", "E3090"),
        ("read 0xdeadbee0", "E3091"),
        ("hexdump 0xdeadbee0", "E3091"),
    ],
)
def test_a_finding_returns_to_the_prompt_with_the_heap_unchanged(board, line, code):
    look = "stats\nblocks\nhexdump a 160\n"
    done = monitor(f"a = malloc 100\nb = malloc 24\nfree a\n{look}{line}\n{look}", "--board", board)
    assert done.returncode == 99 and re.findall(r"error\[(\w+)\]", done.err) == [code]
    assert "access     command 7" in done.err
    before, after = done.out.split("manager ")[1:]
    assert before == after


@pytest.mark.parametrize(
    "script",
    [
        SCRIPT.replace("\n", "\r\n"),
        SCRIPT.replace("\n", "\r"),
        "\ufeff" + SCRIPT.replace("\n", "\n\n  \n"),
        SCRIPT.upper(),
        SCRIPT.replace(" ", "\t").replace("\n", "  # remark\n"),
        SCRIPT.rstrip(),
        SCRIPT.replace("free", "frx\x08ey\x7fe"),
        "char *a = (char *)malloc(4 * 25);\nb=malloc(0x18);\nwrite(b, 7);\nfree(a);\n"
        "read (b)\nblocks;\nread(a + 8);",
    ],
)
def test_spelling_changes_nothing(script):
    clean, done = monitor(SCRIPT), monitor(script)
    assert (done.returncode, done.out, done.err) == (99, clean.out, clean.err)


@pytest.mark.parametrize(
    "line, cause",
    [
        ("frobnicate", "unknown command `frobnicate`"),
        ("free nobody", "unknown name `nobody`"),
        ("config quarantine -1", "cannot be negative"),
        ("b = malloc 4294967296", "beyond 32 bits"),
        ("b = malloc 65536*65536", "beyond 32 bits"),
        ("b = malloc 12x", "not a number"),
        ("b = malloc", "missing"),
        ("free a a", "too many"),
        ("*a = 5", "only a name"),
        ("free a; free a", "one command a line"),
        ("write a 256", "does not fit"),
        ("free a" + " " * 200 + "x", "longer than 160"),
        ("free a\0", "damaged"),
        ("explain E9", "unknown code"),
        ("run", "no program"),
    ],
)
def test_a_bad_command_gets_one_line_and_changes_nothing(line, cause):
    done = monitor(f"a = malloc 8\nstats\n{line}\nstats\n")
    assert done.returncode == 125 and done.err.count("\n") == 1
    assert done.err.startswith("error: line 3: ") and cause in done.err
    before, after = done.out.split("manager ")[1:]
    assert before == after


@small_and_large
def test_impossible_requests_give_null(board):
    script = "malloc(SIZE_MAX)\nmalloc(SIZE_MAX - 7)\nmalloc 8M\ncalloc(65536, 65536)\ncheck\n"
    done = monitor(script, "--board", board)
    assert (done.returncode, done.out) == (0, "NULL\n" * 4 + "the heap is sound\n")


@small_and_large
def test_a_long_script_runs_each_line_once(board):
    done = monitor("".join(f"x = {n}\n" for n in range(1, 1001)), "--board", board)
    assert done.out == "".join(f"x = 0x{n:08x}\n" for n in range(1, 1001))


def test_budgets():
    done = monitor(
        "config\nconfig quarantine 9M\nconfig quarantine 0\na = malloc 9\nfree a\nmalloc 9"
    )
    assert re.findall(r"quarantine (\d+)", done.out) == ["262144", "1048576", "0"]
    assert len(set(re.findall(r"0x\w+", done.out))) == 1


def test_microbit_keeps_9_kib_of_heap():
    done = monitor("malloc 9216-24\n", "--board", "microbit")
    assert done.out.startswith("0x") and not done.err


def rows_of_map(dump):
    return "".join(re.findall(r"(?m)^0x\w{8} (.*)", dump))


def test_the_dump_draws_three_states_to_scale():
    script = (
        "a = malloc 24\nb = malloc 24\nc = malloc 8\nconfig quarantine 40\nfree a\nfree b\ndump"
    )
    done = monitor(script)
    assert rows_of_map(done.out) == "..........[~~~~~~~~~[#####|" and "\x1b" not in done.out
    assert re.search(r"quarantine \(=+\) 40 of 40 bytes", done.out)


def test_churn_and_a_leak_look_different_and_fit_the_screen():
    churn, leak = (
        monitor(f"{work}\ndump").out for work in ("churn 9000 100", "repeat 9000 malloc 100")
    )
    assert set(rows_of_map(churn)) <= set("~.|") and set(rows_of_map(leak)) == set("#|")
    for dump in (churn, leak):
        assert max(map(len, dump.splitlines())) <= 80 and len(dump.splitlines()) <= 24


@pytest.mark.parametrize("command", ["dump", "check"])
@pytest.mark.parametrize("freed", ["", "free a", "free b", "free a\nfree b"])
@pytest.mark.parametrize("byte", [0, 0xFF, 0x41])
def test_damage_between_blocks_names_the_block_before(command, freed, byte):
    script = (
        f"malloc 8\na = malloc 24\nb = malloc 40\nmalloc 8\n{freed}\npoke a+24 {byte} 16\n{command}"
    )
    done = monitor(script)
    assert done.returncode == 99 and "heap-corruption" in done.err
    assert "24-byte block" in done.err and "allocated  command 2" in done.err


def test_where_leaks_and_reset():
    done = monitor(
        "a = malloc 9\nwhere a+3\nleaks\na = malloc 7\nleaks\nreset\nleaks\nblocks\nread a"
    )
    assert "is 3 bytes into a 9-byte block that is in use\n  allocated  command 1" in done.out
    assert done.out.count("no leaks") == 2 and done.out.endswith("name\n")
    assert "9 bytes in 1 block that nothing reaches" in done.err and "unknown name" in done.err


def test_arenas():
    done = monitor(
        "r = arena 30\np = alloc r 20\nalloc p 11\ndump p\nq = promote p\nrelease p\nread q\nread p"
    )
    assert "NULL\narena heap" in done.out and rows_of_map(done.out) == "[#########|"
    assert done.err.count("error") == 1 and "freed      command 6" in done.err


def test_a_textbook_heap_shows_its_lists_and_checks_itself():
    script = "config fit first\na = malloc 40\nb = malloc 8\nfree a\ndump\npoke b+8 0\ncheck"
    done = monitor(script, "--heap", "segregated", "--chunk", 256)
    assert re.search(r"fit first\norder lifo\nchunk 256\n", done.out)
    assert re.findall(r"free list \d+ +> \w+ \((\d+)\)", done.out) == ["48", "192"]
    assert done.err.count("no guards") == 1 and "header differs from its footer" in done.err


def test_explain_covers_every_code():
    codes = re.findall(r"(E\d{4}) ([\w-]+)", monitor("explain").out)
    manual = (TESTS.parent / "docs/findings.md").read_text()
    assert len(codes) == 22 and all(f"| {code} | `{name}` |" in manual for code, name in codes)
    cards = monitor("".join(f"explain {code}\nexplain {name}\n" for code, name in codes)).out
    assert cards.count("\nwrong:\n    ") == cards.count("\nfix:\n    ") == 44
    assert max(map(len, cards.splitlines())) <= 80
    assert cordon("explain", "E3060").out in cards


@small_and_large
def test_run_starts_the_program_afresh_each_time(board):
    source = TESTS / "findings/double_free.c"
    done = monitor("run\nblocks\nrun\n", source, "--board", board)
    assert done.returncode == 99 and done.err.count("double-free") == 2
    assert_names_marked_lines(done.err, source)
    assert re.search(r"10  quarantined\n  freed +main", done.out)
    done = monitor("run\nstats\n", TESTS / "findings/endless_recursion.c", "--board", board)
    assert "stack-overflow" in done.err and "manager      guarded" in done.out


@contextmanager
def on_terminal(*words, **environment):
    ours, theirs = pty.openpty()
    before = termios.tcgetattr(theirs)
    streams = dict(stdin=theirs, stdout=theirs, stderr=theirs)
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}

    def type_keys(keys, until=b"cordon> "):
        os.write(ours, keys)
        return read_until(ours, until).decode()

    with subprocess.Popen([CORDON, *words], env=environment, **streams) as process:
        try:
            yield process, type_keys
            process.wait(10)
        finally:
            process.kill()
    assert termios.tcgetattr(theirs) == before
    os.close(ours)
    os.close(theirs)


def test_editing_history_completion_and_colour_on_a_terminal():
    with on_terminal("monitor") as (process, type_keys):
        assert "Cordon" in type_keys(b"")
        assert "block = 0x" in type_keys(b"lock = malloc 1000\x7f\x01b\r")
        type_keys(b"\x1b[A\x1b[D\x1b[D\x1b[D\x1b[3~2\r")
        assert "read  realloc" in type_keys(b"rea\t", b"cordon> rea").replace(
            "realloc  read", "read  realloc"
        )
        type_keys(b"\x15fr\t", b"free ")
        type_keys(b"b\t", b"block ")
        type_keys(b"\r")
        assert re.search(r"100  allocated\r\n\w+ +200  quarantined", type_keys(b"blocks\r"))
        assert len(set(re.findall(r"\x1b\[\d+;(\d+)m", type_keys(b"dump\r")))) == 3
        type_keys(b"nonsense\r")
        type_keys(b"\x04", b"\n")
    assert process.returncode == 0


def test_no_color_and_ctrl_c_on_a_terminal():
    with on_terminal("monitor", NO_COLOR="1") as (process, type_keys):
        type_keys(b"")
        assert "\x1b" not in type_keys(b"malloc 1\r") + type_keys(b"dump\r")
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130


def test_a_lab_goes_a_step_at_a_time_on_a_terminal():
    with on_terminal("monitor") as (process, type_keys):
        type_keys(b"")
        assert "error" not in type_keys(b"lab use-after-free\r", b"q stops")
        assert "E3060" in type_keys(b"\r", b"q stops")
        assert "The fix" not in type_keys(b"q\r")
        type_keys(b"exit\r", b"\n")


def test_a_person_is_never_timed_out(program):
    source = program('puts("ready"); return getchar();')
    with on_terminal("run", source, "--timeout", "1", "--max-steps", "100000") as (
        process,
        type_keys,
    ):
        type_keys(b"", b"ready")
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(2)
        type_keys(b"A\n", b"A")
    assert process.returncode == ord("A")


def test_a_refused_realloc_leaves_no_block_behind():
    done = monitor("a = malloc 10\npoke a+10 1\na = realloc a 200\nleaks\n")
    assert re.findall(r"error\[(\w+)\]", done.err) == ["E3063"]


def test_keys_work_after_ctrl_z_and_fg():
    with on_terminal("monitor") as (process, type_keys):
        type_keys(b"")
        type_keys(b"check\r")
        with open(
            f"/proc/{process.pid}/fd/0", "rb", opener=lambda p, f: os.open(p, f | os.O_NOCTTY)
        ) as terminal:
            process.send_signal(signal.SIGTSTP)
            os.waitpid(process.pid, os.WUNTRACED)
            assert termios.tcgetattr(terminal)[3] & termios.ICANON
        process.send_signal(signal.SIGCONT)
        type_keys(b"che\t", b"check ")
        type_keys(b"\x15exit\r", b"\n")
