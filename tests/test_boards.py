"""Images without a host, bring-up, flashing, and the serial port. All of it is in QEMU."""

import os
import re
import select
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from support import (
    BOARDS,
    CORDON,
    ROOT,
    TESTS,
    assert_names_marked_lines,
    boot,
    cordon,
    facts,
    qemu_command,
    read_until,
    run,
    succeed,
)

FINDINGS = TESTS / "findings"
BUGGY = FINDINGS / "write_after_free.c"
every_board = pytest.mark.parametrize("board", BOARDS)


def build(folder, board, *words):
    succeed(CORDON, "build", *words, "--board", board, "-o", folder / "image.elf")
    return folder / "image.elf"


@every_board
@pytest.mark.parametrize("name", ["write_after_free", "wild_pointer", "endless_recursion"])
def test_a_hex_file_prints_its_report_in_a_bare_qemu(board, name, tmp_path):
    source = FINDINGS / f"{name}.c"
    log = boot(board, build(tmp_path, board, source).with_suffix(".hex"))
    assert re.search(r"expect: (\S+)", source.read_text())[1] in log
    assert re.search(
        r"  access     0x\w{8}\n(?s:.*)  hint: .*\n  image .*\ncordon: exit status 99", log
    )


@pytest.mark.parametrize(
    "board, flash, ram_end",
    [("microbit", 0, 0x20004000), ("nucleo-f401re", 0x08000000, 0x20018000)],
)
def test_a_bin_file_suits_drag_and_drop(board, flash, ram_end, tmp_path):
    elf = build(tmp_path, board, BUGGY)
    image = elf.with_suffix(".bin").read_bytes()
    stack, *handlers = (int.from_bytes(image[at : at + 4], "little") for at in range(0, 16, 4))
    assert 0x20000000 < stack <= ram_end and len(image) < 100000
    assert all(handler % 2 and flash < handler < flash + len(image) for handler in handlers)
    assert f"{ram_end - 8:x} A cordon_region_end" in succeed("arm-none-eabi-nm", elf).out


@every_board
def test_the_monitor_is_complete_on_a_plain_terminal(board, tmp_path):
    typed = (
        b"".join(b"x = %d\n" % n for n in range(1, 300)) + b"a = malloc 8\nfree a\nfree a\nexit\n"
    )
    log = boot(board, build(tmp_path, board), typed=typed, after=b"cordon> ")
    assert re.findall(r"\nx = 0x(\w+)", log) == [f"{n:08x}" for n in range(1, 300)]
    assert "double-free" in log and "\ncordon: exit status 99\n" in log


BRING_UP = {
    "mps2-an385": [(0xE000E008, 2), (0x40004010, 217), (0x40004008, 0xB), (0xE000E100, 1)],
    "mps3-an547": [(0xE000ED88, 0xF00000), (0x49303010, 217), (0x49303008, 0xB), (0xE000E104, 2)],
    "microbit": [
        *[(0x40000524, 3), (0x40000554, 3), (0x40000100, 0), (0x40000000, 1)],
        *[(0x50000508, 1 << 24), (0x50000760, 3), (0x50000764, 0xC)],
        *[(0x4000250C, 24), (0x40002514, 25), (0x40002524, 0x01D7E000), (0x4000256C, 0)],
        *[(0x40002500, 4), (0x40002008, 1), (0x40002000, 1), (0x40002304, 0x204), (0xE000E100, 4)],
    ],
    "nucleo-f401re": [
        *[(0xE000ED88, 0xF00000), (0xE000E008, 2)],
        *[(0x40023830, 1), (0x40023840, 0x20001), (0x40020020, 0x7700)],
        *[(0x40020000, 0xA0), (0x40004408, 0x8B), (0x4000440C, 0x202C), (0x40000014, 1)],
        *[(0x40000000, 1), (0xE000E104, 1 << 6)],
    ],
}


@every_board
def test_bring_up_writes_each_register_in_order(board, program, tmp_path):
    trace = ["-trace", "memory_region_ops_write", "-D", tmp_path / "trace"]
    boot(board, build(tmp_path, board, program("")), *trace)
    rows = re.findall(r"addr (\w+) value (\w+)", (tmp_path / "trace").read_text())
    writes = iter((int(address, 16), int(value, 16)) for address, value in rows)
    for wanted in BRING_UP[board]:
        assert wanted in writes, f"{wanted[0]:#x} is not set to {wanted[1]:#x} in its turn"


def test_the_m4f_uses_its_fpu(program, tmp_path):
    source = program('volatile float x = 1.5f; printf("%.2f", x * x); return *(int *)0xdeadbee0;')
    elf = build(tmp_path, "nucleo-f401re", source)
    assert "vmul.f32" in succeed("arm-none-eabi-objdump", "-d", elf).out
    assert boot("nucleo-f401re", elf).startswith("2.25\nerror[E3091]")


def test_a_saved_log_gets_its_lines_but_never_wrong_ones(write, tmp_path):
    elf = build(tmp_path, "microbit", BUGGY)
    log = boot("microbit", elf)
    stamped = "".join(f"[12:00:01.5] {row}\r\n" for row in log.splitlines())
    for text in (log, log.replace("\n", "\r\n"), "\ufeffjunk\x1b[0m\n" + stamped):
        assert_names_marked_lines(cordon("lines", elf, write("log", text)).out, BUGGY)
    done = cordon("lines", build(tmp_path, "microbit", BUGGY, "-O1"), given=log)
    assert (done.returncode, done.out) == (125, "") and "not that image" in done.err


@contextmanager
def board_on_a_port(board, elf, *more):
    """QEMU stands in for the board, and a pseudo-terminal for its USB serial port."""
    command = [*qemu_command(board, "pty"), "-kernel", str(elf), *more]
    pipes = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    with subprocess.Popen(command, **pipes) as qemu:
        try:
            said = read_until(qemu.stdout.fileno(), b"(label")
            yield qemu, re.search(rb"/dev/pts/\d+", said)[0].decode()
        finally:
            qemu.kill()


@pytest.mark.parametrize("board", ["microbit", "nucleo-f401re"])
def test_the_monitor_on_a_port(board, tmp_path):
    with board_on_a_port(board, build(tmp_path, board, BUGGY, "--monitor")) as (_, port):
        script = "".join(f"x = {n}\n" for n in range(1, 501)) + "run\n"
        done = cordon("monitor", BUGGY, "--board", board, "--port", port, given=script)
        assert done.out.startswith("".join(f"x = 0x{n:08x}\n" for n in range(1, 501)))
        assert done.returncode == 99
        assert_names_marked_lines(done.err, BUGGY)

        page = tmp_path / "page.html"
        cordon("monitor", BUGGY, "--board", board, "--port", port, "--html", page, given="run\n")
        assert re.search(r'"E3060".*"block":\d,.*"role":"freed",[^}]*"line":8', page.read_text())

        done = cordon("monitor", BUGGY, "-O2", "--board", board, "--port", port, given="run\n")
        assert "not the one at hand" in done.err and re.search(r"access +0x", done.err)
        assert ".c:" not in done.err
        assert cordon("monitor", "--elf", tmp_path / "image.elf", "--port", port).returncode == 0


def test_a_port_that_is_unplugged_busy_missing_or_no_port(tmp_path):
    with board_on_a_port("microbit", build(tmp_path, "microbit")) as (qemu, port):
        command = [CORDON, "monitor", "--board", "microbit", "--port", port]
        pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        with subprocess.Popen(command, bufsize=0, **pipes) as process:
            process.stdin.write(b"check\n")
            read_until(process.stdout.fileno(), b"sound")
            busy = run(*command)
            assert busy.returncode == 125 and "busy" in busy.err
            qemu.kill()
            assert process.wait(10) == 125 and b"unplugged" in process.stderr.read()
    for device, words in ((tmp_path / "none", "no such port"), ("/dev/null", "not a serial port")):
        done = cordon("monitor", "--port", device)
        assert done.returncode == 125 and words in done.err and done.err.count("\n") == 1


def test_a_forbidden_port(write):
    port = write("port", "")
    port.chmod(0)
    without_rights = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []
    done = run(*without_rights, CORDON, "monitor", "--port", port)
    assert done.returncode == 125 and "dialout" in done.err


@pytest.fixture
def probe(write, tmp_path):
    """Puts a stand-in for OpenOCD first on the PATH. It keeps its arguments and the image."""

    def stand_in(ending="exit 0"):
        script = f'#!/bin/sh\nprintf "%s\\n" "$@" > {tmp_path}/arguments\n'
        write("bin/openocd", f"{script}cp image.elf {tmp_path}/flashed.elf\n{ending}\n").chmod(
            0o755
        )
        return {**os.environ, "PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}

    return stand_in


@pytest.mark.parametrize("board", ["microbit", "nucleo-f401re"])
def test_make_flash(board, probe, tmp_path):
    words = facts(board)["openocd"].split()
    succeed("openocd", *words, "-c", "shutdown")  # parses them, and opens no probe
    succeed("make", "-C", ROOT, "flash", f"BOARD={board}", f"APP={BUGGY}", env=probe())
    arguments = (tmp_path / "arguments").read_text().splitlines()
    assert arguments == [*words, "-c", "program image.elf verify reset exit"]
    assert "heap-use-after-free" in boot(board, tmp_path / "flashed.elf")


def test_flashing_that_cannot_work_gets_one_line(probe, tmp_path):
    no_probe = probe("echo 'Error: unable to find a matching CMSIS-DAP device' >&2; exit 1")
    for words, environment, cure in (
        (["--board", "microbit"], no_probe, "plug the board in"),
        (["--board", "microbit"], {"PATH": "/nowhere"}, "apt install openocd"),
        ([], None, "copy the .bin file"),
    ):
        done = cordon("flash", *words, env=environment)
        assert done.returncode == 125 and cure in done.err and done.err.count("\n") == 1


COPIES_A_FILE = """int read(int, void *, size_t); read(0, &status, 1);
    FILE *from = fopen("program.c", "r"), *to = fopen("copy", "w");
    for (int c; (c = getc(from)) != EOF;) putc(c, to);
    return getchar();"""


@pytest.mark.parametrize(
    "body, more, status",
    [
        ("return getchar();", [], 65),
        ("free(&status);", [], 99),
        (COPIES_A_FILE, ["--files=."], 66),
        ("for (;;) {}", ["--timeout=1"], 124),
    ],
)
def test_run_on_a_port_flashes_and_gives_the_same_statuses(
    program, probe, tmp_path, body, more, status
):
    """The flashed image is booted once it is there, with the far end of the port as its UART."""
    ours, theirs = os.openpty()
    os.mkfifo(tmp_path / "flashed")
    source = program(body, "int status;")
    command = [
        CORDON,
        "run",
        source,
        "-w",
        "--board",
        "microbit",
        "--port",
        os.ttyname(theirs),
        *more,
    ]
    environment = probe(f"echo > {tmp_path}/flashed")
    signal = os.open(tmp_path / "flashed", os.O_RDWR)
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, cwd=tmp_path) as process:
        process.stdin.write(b"AB")
        process.stdin.close()
        assert select.select([signal], [], [], 30)[0]
        board = [*qemu_command("microbit"), "-kernel", tmp_path / "flashed.elf"]
        with subprocess.Popen(board, stdin=ours, stdout=ours) as qemu:
            try:
                assert process.wait(30) == status
            finally:
                qemu.kill()
                process.kill()
    for descriptor in (ours, theirs, signal):
        os.close(descriptor)
    assert body != COPIES_A_FILE or (tmp_path / "copy").read_text() == source.read_text()


def test_a_new_board_is_two_files_and_may_lack_a_clock(program, tmp_path):
    tree = tmp_path / "tree"
    shutil.copytree(
        ROOT, tree, ignore=shutil.ignore_patterns(".git", "fuzz", "mypy"), symlinks=True
    )
    board = shutil.copytree(tree / "hal/boards/mps2-an385", tree / "hal/boards/mps2-an500")
    source, facts = ((board / name).read_text() for name in ("board.c", "board.ini"))
    for old, new in (
        ("io time task", "io"),
        ("mps2-an385", "mps2-an500"),
        ("cortex-m3", "cortex-m7"),
        ("stack-size = 1M", "  STACK-SIZE=0x4000  # hexadecimal"),
        ("ram = 0x20000000 4M", "ram = 0x20000000 0x400000\npsram = 0x60000000 16M"),
        ("\n", "\r\n"),
    ):
        facts = facts.replace(old, new)
    (board / "board.ini").write_text(facts)
    make = ["make", "-s", "-C", tree, "run", "BOARD=mps2-an500"]
    assert "lacks the 'time' capability" in run(*make).err

    source = source.replace('#include "hal/time.h"', "")
    (board / "board.c").write_text(source[: source.index("unsigned time_ticks")])
    assert "double-free" in run(*make, given="a = malloc 1\nfree a\nfree a\n").err
    second_memory = '__attribute__((section(".psram"))) char far[1 << 23];'
    overflow = program("char a[5], *p = a; far[9] = 5; p[far[9]] = 0;", second_memory)
    done = run(tree / "build/bin/cordon", "run", overflow, "--board", "mps2-an500")
    assert "stack-buffer-overflow" in done.err
    spawn = program("cordon_spawn(0, 0, 0);")
    done = run(tree / "build/bin/cordon", "run", spawn, "--board", "mps2-an500")
    assert done.returncode == 125 and "lacks the 'task' capability" in done.err
    clock = program("return clock();", "#include <time.h>")
    done = run(tree / "build/bin/cordon", "run", clock, "--board", "mps2-an500")
    assert done.returncode == 125 and "lacks the 'time' capability" in done.err
