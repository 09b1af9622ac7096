"""The folders of C programs, through `cordon test`; and programs that we did not write."""

import re

import pytest
from support import (
    BOARDS,
    REAL_PROGRAMS,
    TESTS,
    assert_names_marked_lines,
    cordon,
    real_program,
    run,
    succeed,
)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("folder", ["findings", "programs", "managers"])
def test_folder(folder, board, level):
    done = cordon("test", TESTS / folder, "--board", board, level, "-w", timeout=400)
    assert done.returncode == 0, re.sub(r".*\] ok .*\n", "", done.out) + done.err


@pytest.mark.parametrize("heap", ["fast", "segregated"])
def test_other_heaps_are_safe_in_interrupts(heap):
    done = cordon("run", "--heap", heap, "-O2", TESTS / "programs/allocates_in_interrupts.c")
    assert done.returncode == 0 and done.err.count("\n") == 1 and "no guards" in done.err


@pytest.mark.parametrize("heap", ["fast", "implicit"])
def test_managers_mix_with_an_unguarded_heap(heap):
    done = cordon("run", "--heap", heap, TESTS / "managers/all_four_together.c")
    assert done.returncode == 0, done.err


def test_the_fast_heap_gives_room_back_too():
    source = TESTS / "managers/malloc_gives_room_back.c"
    assert cordon("run", "--heap=fast", "--board=microbit", source).returncode == 0


@pytest.mark.parametrize("name", REAL_PROGRAMS)
def test_real_program_prints_what_a_host_build_prints(name, tmp_path):
    inputs = real_program(name, tmp_path)
    succeed("gcc", *inputs, "-lm", "-o", tmp_path / "host")
    done = cordon("run", *inputs)
    assert (done.returncode, done.err) == (0, "")
    assert done.stdout == succeed(tmp_path / "host").stdout != b""


@pytest.mark.parametrize("name", ["duktape", "png"])
def test_planted_bug_in_a_real_program(name, tmp_path):
    done = cordon("run", *real_program(name, tmp_path), "-DPLANTED")
    assert done.returncode == 99 and "heap-use-after-free" in done.err
    assert_names_marked_lines(done.err, REAL_PROGRAMS[name][0])


def desktop_verdict(path, folder, *flags):
    """The kind that the host's AddressSanitizer reports, or None."""
    succeed("gcc", "-w", "-g", "-fsanitize=address", *flags, path, "-o", folder / "host")
    given = "".join(row + "\n" for row in re.findall(r"// input: (.*)", path.read_text()))
    options = {
        "ASAN_OPTIONS": "allocator_may_return_null=1:symbolize=0:detect_stack_use_after_return=1"
    }
    said = run("setarch", "-R", folder / "host", given=given, env=options).err
    found = re.search(r"ERROR: \w+Sanitizer: (?:attempting |detected )?([\w-]+)", said)
    return found and found[1]


def test_the_hosts_sanitizer_agrees_on_the_kinds_that_both_name(tmp_path):
    """test_folder checks that Cordon finds each kind that the programs expect."""
    shared = re.compile(r"(heap|stack|global)-(buffer-overflow|use-after-\w+)|double-free")
    agreed = 0
    for path in sorted((TESTS / "findings").glob("*.c")):
        kind = re.search(r"expect: (\S+)", path.read_text())[1]
        verdict = desktop_verdict(path, tmp_path) if shared.fullmatch(kind) else None
        if verdict and shared.fullmatch(verdict):
            assert verdict == kind, path.name
            agreed += 1
    assert agreed >= 50
