"""Compilers, linkers and cores other than the ones at hand."""

import os
import re
import shutil

import pytest
from support import CORDON, LIBRARY, ROOT, boot, build_firmware, cordon, run, succeed


@pytest.fixture
def compiler(write, tmp_path):
    """Puts a compiler first on the PATH, which differs from the real one by a shell `case`."""

    def stand_in(case):
        real = shutil.which("arm-none-eabi-gcc")
        script = f'#!/bin/sh\ncase "$*" in {case};; esac\nexec {real} "$@"\n'
        write("bin/arm-none-eabi-gcc", script).chmod(0o755)
        return {**os.environ, "PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}

    return stand_in


def make_part(tmp_path, part, environment):
    words = ["-C", ROOT, "-f", "linker/library.mk", f"BUILD={tmp_path}", tmp_path / part]
    succeed("make", *words, env=environment)
    return tmp_path / part


def test_a_flag_that_the_compiler_lacks_is_left_out(compiler, tmp_path):
    specs = make_part(tmp_path, "lib/cordon/cordon.specs", compiler("*-fno-ipa-modref*) exit 1"))
    assert "modref" not in specs.read_text() and "-fno-ipa-sra" in specs.read_text()


def test_a_deeper_multilib_gets_its_library(compiler, tmp_path):
    deep = "thumb/v8.1-m.main+pacbti/bp/nofp"
    link = make_part(
        tmp_path, f"lib/cordon/{deep}", compiler(f"-print-multi-lib) echo '{deep};'; exit")
    )
    assert link.resolve() == tmp_path / "lib/cordon/cores/v7-m"


def test_a_compiler_that_cannot_work_gets_one_line(compiler):
    done = run("make", "-s", "-C", ROOT, env=compiler("-dumpversion) echo 9.2.1; exit"))
    assert done.returncode and done.err.startswith("arm-none-eabi-gcc 9.2.1 is too old")


def test_a_missing_cxx_library_gets_one_line(compiler, write):
    environment = compiler("*-print-file-name=libstdc++.a) echo libstdc++.a; exit")
    done = cordon("run", write("a.cpp", "int main() {}"), env=environment)
    assert (
        done.returncode == 125 and done.err.count("\n") == 1 and "apt install libstdc++" in done.err
    )


def test_the_specs_may_be_given_twice(tmp_path):
    done = build_firmware(tmp_path / "f.elf", "mps2-an385", f"-B{LIBRARY}/", "-specs=cordon.specs")
    assert (done.returncode, done.err) == (0, "")


def test_no_segment_is_both_code_and_writable(program, tmp_path):
    succeed(
        CORDON,
        "build",
        program("return a[getchar()];", "int a[2] = {1};"),
        "-o",
        tmp_path / "x.elf",
    )
    assert not re.search(
        r"LOAD.* RWE ", succeed("arm-none-eabi-readelf", "-lW", tmp_path / "x.elf").out
    )
    assert build_firmware(tmp_path / "f.elf", "mps2-an385").returncode == 0
    sections = succeed("arm-none-eabi-readelf", "-SW", tmp_path / "f.elf").out
    assert re.search(r"\.cordon_text .* AX ", sections)


def test_a_fault_is_reported_with_a_stack_limit_set(program, tmp_path):
    """The crash stack lies below the limit when the program's stack is a global."""
    body = """__asm__ volatile("msr msp, %0; msr msplim, %1" : : "r"(stack + 4096), "r"(stack));
        __asm__ volatile("udf 0");"""
    source = program(body, "_Alignas(8) char stack[4096];")
    succeed(CORDON, "build", source, "--board", "mps3-an547", "-o", tmp_path / "x.elf")
    assert boot("mps3-an547", tmp_path / "x.elf").startswith("error[E3091]")


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("16K", "lots", "`lots` is not a number"),
        ("uart-irq", "irq", "lacks `uart-irq`"),
        ("qemu =", "qmeu =", "unknown key `qmeu`"),
    ],
)
def test_a_wrong_board_description_names_its_fault(write, tmp_path, old, new, cause):
    write("board.ini", (ROOT / "hal/boards/microbit/board.ini").read_text().replace(old, new))
    words = [ROOT / "linker/board_files.py", tmp_path, tmp_path / "memory.ld"]
    done = run("/usr/bin/python3", "-B", *words, env={"PYTHONPATH": ROOT / "monitor/host"})
    assert done.returncode and cause in done.err and done.err.count("\n") == 1
