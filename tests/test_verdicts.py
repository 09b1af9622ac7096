"""What a CI job uses: the compilers, built images, and suppressions."""
import re

import pytest
from firmware_project import Project
from support import CORDON, LIBRARY, cordon, json_of, run, succeed

CC, CXX = (CORDON.with_name(name) for name in ("cordon-cc", "cordon-c++"))
LIBRARY_C = (
    "#include <stdlib.h>\nint peek(int n) { char *p = calloc(4, 1); n = p[n]; free(p); return n; }"
)
MAIN_C = """#include <stdio.h>
#include <stdlib.h>
int peek(int); int main(int argc, char **argv) { printf("%s\\n", argv[1]); \
return peek(atoi(argv[1])); }"""


def test_make_builds_a_program_that_runs_with_its_arguments(write, tmp_path):
    write("peek.c", LIBRARY_C), write("main.c", MAIN_C)
    write(
        "Makefile",
        "CFLAGS = -O2 -Wall -MMD -pthread\nLDLIBS = -lm\nmain: main.o libpeek.a\nlibpeek.a: "
        "libpeek.a(peek.o)\n",
    )
    succeed("make", f"CC={CC} --board microbit", "AR=arm-none-eabi-ar", cwd=tmp_path)
    assert "give --board microbit" in cordon("run", tmp_path / "main").err
    fine, buggy = (cordon("run", tmp_path / "main", "--board=microbit", "--", n) for n in "34")
    assert (fine.returncode, fine.out, fine.err) == (0, "3\n", "")
    assert buggy.returncode == 99 and re.search(r"access +peek +\S*peek.c:2", buggy.err)


def test_the_compiler_answers_what_configure_asks(write, tmp_path):
    assert "Free Software Foundation" in succeed(CC, "--version").out
    assert "\n42" in succeed(CC, "-E", "-D", "N=42", write("n.c", "N")).out
    probe = write("probe.c", "char NAME(); int main(void) { return NAME(); }")
    assert (
        run(CC, "-w", "-DNAME=strdup", probe, cwd=tmp_path).returncode == 0
        and (tmp_path / "a.out").exists()
    )
    done = run(CC, "-o", "conftest", "-DNAME=mmap", probe, cwd=tmp_path)
    assert done.returncode == 1 and "undefined reference to `mmap'" in done.err


def test_ctest_runs_tests_in_qemu(write, tmp_path):
    write("peek.c", LIBRARY_C), write("main.cpp", MAIN_C.replace("int peek", 'extern "C" int peek'))
    rules = (
        "cmake_minimum_required(VERSION 3.16)\nproject(p C "
        "CXX)\nenable_testing()\nadd_library(peek peek.c)\n"
    )
    rules += "add_executable(main main.cpp)\ntarget_link_libraries(main peek)\n"
    write(
        "CMakeLists.txt",
        rules + "add_test(NAME fine COMMAND main 3)\nadd_test(NAME buggy COMMAND main -1)\n",
    )
    succeed("cmake", ".", f"-DCMAKE_TOOLCHAIN_FILE={LIBRARY}/toolchain.cmake", cwd=tmp_path)
    succeed("cmake", "--build", tmp_path)
    said = run("ctest", "--output-on-failure", cwd=tmp_path).out
    assert re.search(r"fine \.+ +Passed(?s:.*)buggy \.+\*+Failed(?s:.*)heap-buffer-overflow", said)


def test_an_image_of_cordon_build_takes_the_options_of_a_run(program, tmp_path):
    succeed(
        CORDON,
        "build",
        program('puts("up"); malloc(5); for (;;) free(malloc(1));'),
        "-w",
        "-o",
        tmp_path / "a.elf",
    )
    done = cordon("run", tmp_path / "a.elf", "--run-for=1e6")
    assert (done.returncode, done.out) == (99, "up\n") and "memory-leak: 5 bytes" in done.err
    assert cordon("run", tmp_path / "a.elf", "--run-for=1e6", "--leaks=none").returncode == 0
    succeed(CORDON, "build", "-o", tmp_path / "monitor.elf")
    assert "cordon monitor --elf" in cordon("run", tmp_path / "monitor.elf").err


VENDOR = """__attribute__((noipa)) void copy(char *to, char *from, int n) { memcpy(to, from, n); }
__attribute__((noipa)) void vendor_read(char *to) { char *p = calloc(1, 10); p[0] = 7; \
copy(to, p, 12); free(p); }
__attribute__((noipa)) void vendor_start(void) { *(volatile char *)malloc(5) = 0; }"""
USES = "char to[16]; vendor_start(); for (int i = 0; i < 3000; i++) vendor_read(to);"
KNOWN = "# the vendor's\nheap-buffer-overflow:vendor_r*d\nleak:^vendor_start$\n"


@pytest.mark.parametrize(
    "text",
    [KNOWN, "\ufeff\r\n  " + KNOWN.upper().replace(":", " : ").replace("\n", "  # why\r\n\r\n")],
)
def test_known_findings_are_counted_and_others_still_stop_the_run(program, write, tmp_path, text):
    options = ["--suppress", write("known.txt", text)]
    report = json_of(tmp_path, "run", program(USES + "return to[0];", VENDOR), *options)
    assert (report["status"], report["findings"], report["suppressed"]) == (7, [], 2)
    done = cordon("run", program(USES + 'copy(to, malloc(1), 2); puts("on");', VENDOR), *options)
    assert (done.returncode, done.out, done.err.count("error[")) == (99, "", 1)
    assert "note: 1 finding suppressed by heap-buffer-overflow:vendor_r*d" in done.err


@pytest.mark.parametrize(
    "row, why", [("overflow:x", "unknown kind `overflow`"), ("vendor.c", "KIND:PATTERN")]
)
def test_a_bad_suppression_is_refused_by_its_line(program, write, row, why):
    done = cordon("run", program(""), "--suppress", write("known.txt", "\n# fine\n" + row))
    assert (
        (done.returncode, done.err.count("\n")) == (125, 1)
        and "known.txt:3: " in done.err
        and why in done.err
    )


def test_firmware_can_be_silenced_by_a_file_or_by_a_pair_of_calls(write, tmp_path):
    project = Project(tmp_path)
    project.build(project.main(USES + "exit(to[0]);", VENDOR))
    assert project.run().returncode == 99
    assert project.run("--suppress", write("known.txt", "*:main.c")).returncode == 7
    body = (
        "cordon_suppress_begin();"
        + USES
        + "if (cordon_suppress_end() != 3000 || cordon_report_leaks()) halt(1); "
        'uart_print("on"); vendor_read(to);'
    )
    project.build(project.main(body, VENDOR))
    done = project.run()
    assert (done.out, done.kinds) == ("on", ["heap-buffer-overflow"])
