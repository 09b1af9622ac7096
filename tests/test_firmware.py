"""The library in firmware of someone else's, and the package."""

import re
import shutil

import pytest
from support import (
    CORDON,
    LIBRARY,
    ROOT,
    TESTS,
    assert_names_marked_lines,
    boot,
    build_firmware,
    cordon,
    library_flash_bytes,
    run,
    succeed,
)

EXAMPLE = TESTS / "firmware"
PACE = ["-icount", "shift=4"]
HEAD = """#include <cordon.h>
#include <stdlib.h>
#include <string.h>
#include "firmware.h"
static _Alignas(8) char heap[4096], stacks[2][1280];
#ifndef REGION
#define REGION heap, heap + sizeof heap
#endif
#define PORT(...) CORDON_PORT(__VA_ARGS__)
PORT(halt, REGION, uart_put);
"""


@pytest.fixture
def firmware(write, tmp_path):
    def build_and_boot(body, before="", *flags, board="mps2-an385", **more):
        text = f"{HEAD}{before}\nint main(void) {{ uart_start(); cordon_start(); {body} }}\n"
        done = build_firmware(tmp_path / "f.elf", board, "-w", *flags, main=write("main.c", text))
        return done.err if done.returncode else boot(board, tmp_path / "f.elf", *PACE, **more)

    return build_and_boot


def assert_reports_the_planted_bug(board, elf):
    log = cordon("lines", elf, given=boot(board, elf, *PACE)).out
    assert log.startswith("all messages came\nerror[E3060]") and log.endswith("status 99\n")
    assert_names_marked_lines(log, EXAMPLE / "main.c")


@pytest.mark.parametrize("board", ["mps2-an385", "microbit"])
@pytest.mark.parametrize("level", ["-O0", "-Os"])
def test_the_example_runs_under_pre_emption(board, level, tmp_path):
    assert build_firmware(tmp_path / "f.elf", board, level).returncode == 0
    assert_reports_the_planted_bug(board, tmp_path / "f.elf")


@pytest.mark.parametrize("board", ["mps2-an385", "microbit"])
@pytest.mark.parametrize(
    "body, kind",
    [
        ("volatile int *p = 0; return p[3];", "null-dereference"),
        ("char a[5], *p = a; p[5] = 0;", "stack-buffer-overflow"),
        ("char *p = name; p[3] = 0;", "global-buffer-overflow"),
        ("return *(int *)0xdeadbee0;", "cpu-fault"),
        ("strcpy(malloc(2), name + 1 - 1);", "heap-buffer-overflow"),
        ("REGISTER(0xE000ED10) = REGISTER(0xE000ED20) = 0; free(name);", "invalid-free"),
    ],
)
def test_findings_in_firmware(firmware, board, body, kind):
    assert re.match(rf"error\[\w+\] {kind}", firmware(body, 'char name[] = "ab";', board=board))


@pytest.mark.parametrize(
    "flag, words",
    [
        ("-DREGION=heap + 4, heap + 1028", "misaligned"),
        ("-DREGION=heap, heap + 64", "too small"),
        ("-DREGION=(char *)0x21000000, (char *)0x21001000", "region lies outside"),
        ("-Wl,--defsym=stack_top=0x20020000", "stack lies outside"),
        ("-DNO_CONSTRUCTORS", "must run constructors"),
    ],
)
def test_a_wrong_set_up_is_refused(firmware, flag, words):
    assert re.fullmatch(f"cordon: .*{words}.*\nexit status 125\n", firmware("", "", flag))


def test_a_task_stack_outside_ram_is_refused(firmware):
    assert "stack lies outside" in firmware("task_create(0, (void *)0x20100000, 512);")


def test_nothing_before_the_start_raises_an_alarm_after_a_warm_reset(firmware):
    """The second start-up clears RAM under the first run's shadow."""
    body = """volatile unsigned *boots = (unsigned *)0x20100000; free(malloc(100));
        if (++*boots < 3) { REGISTER(0xE000ED0C) = 0x05FA0004; for (;;) {} }
        return *boots;"""
    assert firmware(body) == "exit status 3\n"


def test_the_public_calls_and_the_polled_monitor(firmware):
    body = """static char *kept; kept = malloc(24); *(char *)malloc(40) = 0; cordon_dump();
        if (cordon_stats().payload != 64 || !check_access(kept, 24, CORDON_READ)) halt(1);
        /* QEMU may have looked for input before the UART was on. A timer has it look again. */
        *(volatile unsigned *)0x40001008 = 25000, *(volatile unsigned *)0x40001000 = 1;
        for (;;) cordon_monitor_poll(uart_get);"""
    log = firmware(body, after=b"cordon> ", typed=b"leaks\nexit\n")
    assert "[#########[#############|" in log and log.endswith("exit status 99\n")
    assert re.findall(r"memory-leak: (\d+)", log) == ["40"]
    body = "char *volatile kept = malloc(8); lose(); return cordon_report_leaks();"
    log = firmware(body, "void lose(void) { for (int i = 0; i < 3; i++) *(char *)malloc(1) = 0; }")
    assert re.search(r"memory-leak: ([23]) bytes(?s:.*)exit status \1", log)


SCOPED_TASKS = """
char *volatile plain;
void scoped(void) { CORDON_ARENA_SCOPE(0); char *own = malloc(1); plain = 0; while (!plain) {}
    halt(cordon_used(own) == 1 && cordon_stats().payload >= 7 ? 0 : 1); }
void other(void) { for (;;) if (!plain) plain = malloc(7); }
"""


def test_a_scope_never_captures_another_task(firmware):
    body = "task_create(other, stacks[0], 1280); task_create(scoped, stacks[1], 1280); tasks_run();"
    assert "needs cordon_current_task()" in firmware(body, SCOPED_TASKS)
    names_task = "const void *cordon_current_task(void) { return task_current(); }"
    assert firmware(body, SCOPED_TASKS + names_task) == "exit status 0\n"


def test_there_is_a_library_for_each_core(tmp_path):
    cores = ["m0", "m0plus", "m3", "m4", "m7", "m23", "m33", "m55"]
    with_fpu = [
        f"{core} -mfloat-abi={abi}"
        for core in ("m4", "m7", "m33", "m55")
        for abi in ("hard", "softfp")
    ]
    for core in cores + with_fpu:
        done = build_firmware(tmp_path / "f.elf", "mps2-an385", *f"-mcpu=cortex-{core}".split())
        assert done.returncode == 0, core + done.err


@pytest.mark.parametrize("board", ["microbit", "mps2-an385"])
def test_the_library_does_not_grow(board, tmp_path):
    """The goals are 22 and 14 KiB; docs/performance.md says how far off they are."""
    sizes = [
        library_flash_bytes(tmp_path, board, "-DFAULT_HANDLER=0", flag)
        for flag in ("-g", "-lcordon-small")
    ]
    assert 0 < sizes[1] <= 18 << 10 < sizes[0] <= 31 << 10


@pytest.mark.parametrize("board", ["microbit", "mps2-an385"])
def test_the_small_library_leaves_out_detail(firmware, board):
    body, before = "char name[5]; poke(name);", "void poke(char *p) { p[5] = 0; }"
    small, whole = (firmware(body, before, flag, board=board) for flag in ("-lcordon-small", "-g"))
    assert re.search(r"on the stack\n  access +0x\w{8}\n(  hint|  image)", small)
    assert re.search(r"5-byte local, `name`\n  access +0x\w{8}\n +0x", whole)
    assert "needs the whole library" in firmware(
        "", "", "-lcordon-small", "-Wl,--defsym=cordon_frames=2", board=board
    )


def sources_from_package(folder):
    succeed("make", "-C", ROOT, "dist")
    version = succeed(CORDON, "--version").out.split()[1]
    succeed("tar", "-xf", ROOT / f"build/cordon-{version}.tar.gz", "-C", folder)
    return folder / f"cordon-{version}"


def sources_from_clone(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    succeed("git", "-c", "safe.directory=*", "clone", f"file://{ROOT}", folder / "clone")
    return folder / "clone"


def test_a_clone_has_all_that_the_package_has(tmp_path):
    package, clone = (
        {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}
        for folder in (sources_from_package(tmp_path), sources_from_clone(tmp_path))
    )
    assert len(package) > 100 and package <= clone


def sources_already_built(folder):
    left_out = shutil.ignore_patterns(".git", "fuzz", "mypy")
    return shutil.copytree(ROOT, folder / "built", ignore=left_out, symlinks=True)


@pytest.mark.parametrize("get_sources", [sources_already_built, sources_from_package])
def test_an_installed_cordon_needs_no_sources(get_sources, tmp_path):
    sources, prefix, work = get_sources(tmp_path), tmp_path / "prefix", tmp_path / "work"
    succeed("make", "-C", sources, "install", f"PREFIX={prefix}", timeout=400)
    shutil.rmtree(sources)
    before = {path: path.lstat().st_mtime for path in prefix.rglob("*")}
    succeed("chmod", "-R", "a-w", prefix)
    shutil.copytree(EXAMPLE, work)
    try:
        buggy = shutil.copy(TESTS / "findings/write_after_free.c", work)
        done = run(prefix / "bin/cordon", "run", buggy, f"-I{TESTS}/findings", cwd="/")
        assert done.returncode == 99
        assert_names_marked_lines(done.err, buggy)
        assert "replay" in succeed(prefix / "bin/cordon", "--help").out
        assert "tests/exercises/leak.c" in (prefix / "share/doc/cordon/docs/labs.md").read_text()
        assert (prefix / "share/doc/cordon/tests/exercises/leak.c").is_file()

        succeed("make", f"CORDON={prefix}/lib/cordon", cwd=work)
        assert_reports_the_planted_bug("mps2-an385", work / "firmware.elf")
        succeed("cmake", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=work)
        succeed("cmake", "--build", "out", cwd=work)
        assert_reports_the_planted_bug("mps2-an385", work / "out/firmware.elf")
        assert before == {path: path.lstat().st_mtime for path in prefix.rglob("*")}
    finally:
        succeed("chmod", "-R", "u+w", prefix)


def test_the_version_stands_alike_in_the_header_and_the_command():
    version = succeed(CORDON, "--version").out.split()[1]
    assert f'CORDON_VERSION "{version}"' in (LIBRARY / "include/cordon.h").read_text()


@pytest.mark.parametrize("board", ["mps2-an385", "microbit"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_stack_that_overruns_cordons_variables_gets_one_plain_report(firmware, board, level):
    deep = "int f(int n) { volatile int a[9]; for (int i = 0; i < 9; i++) a[i] = n | 0x1010101;"
    log = firmware("f(0);", deep + "return f(n + 1) + a[3]; }", level, board=board)
    assert log.startswith("error[E3072]") and log.count("error") == 1 and log.isascii()
    assert "command" not in log and log.endswith("status 99\n")
