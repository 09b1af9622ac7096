"""A correct program gives the bytes, the files and the status that the host's build gives."""

import random
import re

import pytest
from streams_program import streams_program
from support import LIBRARY, TESTS, cordon, run, succeed

FOLDER = TESTS / "differential"
INPUT = b"2 3 0.1 x the rest\n\nof 7 8"
every_level = pytest.mark.parametrize("level", ["-O0", "-O2"])
m3_and_m0 = pytest.mark.parametrize("board", ["mps2-an385", "microbit"])


def contents(folder):
    return {str(p.relative_to(folder)): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


def assert_as_on_the_host(tmp_path, sources, *options, flags=(), given=INPUT, data={}):
    compiler = "g++" if str(sources[0]).endswith(".cpp") else "gcc"
    succeed(compiler, "-w", *sources, *flags, "-lm", "-o", tmp_path / "host")
    theirs, ours = tmp_path / "theirs", tmp_path / "ours"
    for folder in (theirs, ours):
        folder.mkdir()
        for name, content in data.items():
            (folder / name).write_bytes(content)
    wanted = run(tmp_path / "host", given=given, cwd=theirs, env={"TZ": "UTC"})
    done = cordon("run", "-w", *sources, *flags, *options, "--files", ours, given=given)
    assert wanted.stdout and wanted.returncode >= 0
    assert done.stderr.splitlines(True) == wanted.stderr.splitlines(True)
    assert done.stdout.splitlines(True) == wanted.stdout.splitlines(True)
    assert (done.returncode, contents(ours)) == (wanted.returncode, contents(theirs))


@every_level
@m3_and_m0
@pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("*.c")))
def test_libc_on_edge_cases(name, board, level, tmp_path):
    assert_as_on_the_host(
        tmp_path, [FOLDER / name], "--board", board, level, flags=["-fno-builtin"]
    )


def test_every_wrapped_function_is_called():
    called = re.findall(r"\w+", "".join(path.read_text() for path in FOLDER.glob("*.c")))
    called += re.findall(r"\w+", streams_program(0))
    called += [name + suffix for name in ("modf", "frexp", "remquo") for suffix in "fl"]
    wrapped = re.findall(
        r"--wrap=([a-z]\w+)", (LIBRARY / "cordon.specs").read_text().partition("*link:")[2]
    )
    assert len(wrapped) > 100 and not set(wrapped) - set(called)


@every_level
@m3_and_m0
@pytest.mark.parametrize("seed", range(4))
def test_seeded_writing_reading_and_seeking(seed, board, level, write, tmp_path):
    source = write("streams.c", streams_program(f"{seed} {board} {level}"))
    given = bytes(random.Random(seed).choices(b"0123456789 ab\n\xfe", k=9000))
    assert_as_on_the_host(tmp_path, [source], "--board", board, level, given=given)


@every_level
@pytest.mark.parametrize("board", ["mps2-an385", "nucleo-f401re", "mps3-an547"])
def test_cxx(board, level, tmp_path):
    sources = [FOLDER / "library.cpp"]
    assert_as_on_the_host(tmp_path, sources, "--board", board, level, given=b"1 2.5 3 9 4e2 -7")


def test_a_spelling_checker_reads_a_megabyte(tmp_path):
    chance = random.Random(1)
    words = [
        "".join(chance.choices("etaoinshrdlu", k=chance.randrange(4, 14))) for _ in range(112000)
    ]
    data = {"dictionary": "\n".join(words).encode()}
    assert len(data["dictionary"]) > 1 << 20
    text = " ".join(word[: chance.randrange(4, 30)] for word in chance.sample(words, 2000)).encode()
    options = ["--board", "mps3-an547", "--heap-size", "16M"]
    assert_as_on_the_host(
        tmp_path,
        [TESTS / "real/speller.c"],
        *options,
        flags=["-idirafter/usr/include"],
        given=text,
        data=data,
    )


def test_an_image_filter_writes_a_file(tmp_path):
    data = {"in.ppm": b"P6\n200 150\n255\n" + random.Random(1).randbytes(200 * 150 * 3)}
    assert_as_on_the_host(
        tmp_path,
        [TESTS / "real/filter.c"],
        "--heap-size",
        "2M",
        flags=["-I/usr/include/stb"],
        data=data,
    )
