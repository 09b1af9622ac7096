"""`--files`: what a program can reach, and its limits."""

import os
import subprocess

import pytest
from support import cordon

POSIX = "#include <errno.h>\n#include <fcntl.h>\n#include <sys/stat.h>\n#include <unistd.h>\n"
TRIES = """
#include <dirent.h>
#define REFUSED(failed) if (!(failed) || (errno != EACCES && errno != ENOENT)) puts(#failed)
void try(const char *p) { struct stat s;
    REFUSED(!fopen(p, "r")); REFUSED(!fopen(p, "w")); REFUSED(stat(p, &s)); REFUSED(!opendir(p));
    if (strcmp(p, "link") && strcmp(p, "dangling")) {
        REFUSED(remove(p)); REFUSED(rename("mine", p)); REFUSED(rename(p, "taken"));
        REFUSED(mkdir(p, 0700)); REFUSED(lstat(p, &s)); } }
"""


def test_no_path_leaves_the_folder(program, write, tmp_path):
    secret, inside = write("outside/secret", "kept"), write("box/sub/mine", "").parent.parent
    write("box/mine", "mine")
    for name, target in (("link", secret), ("door", "../outside"), ("dangling", "../outside/new")):
        (inside / name).symlink_to(target)
    (inside / "inner").symlink_to("mine")
    paths = [
        "../outside/secret",
        "sub/../../outside/new",
        "..",
        "../box/mine",
        secret,
        inside / "mine",
    ]
    paths += ["link", "dangling", "door/secret", "door/new", "door/../box/mine"]
    body = "".join(f'try("{path}");' for path in paths) + 'return getc(fopen("sub/../inner", "r"));'
    done = cordon("run", program(body, POSIX + TRIES), "--files", inside)
    assert (done.returncode, done.out, done.err) == (ord("m"), "", "")
    assert os.listdir(secret.parent) == ["secret"] and secret.read_text() == "kept"


def test_a_pipe_in_the_folder_does_not_hang_the_run(program, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert (
        cordon("run", program('return !fopen("pipe", "r");'), "--files", tmp_path).returncode == 1
    )


def test_without_the_option_the_note_names_it(program, tmp_path):
    done = cordon("run", program('return !fopen("made", "w") + !tmpfile();'), cwd=tmp_path)
    assert done.returncode == 2 and done.err.count("--files") == 1
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    "body, said",
    [
        ('for (;;) open("f", O_CREAT, 0600);', "more than 1024 files open"),
        ('for (int f = creat("f", 0600);;) write(f, big, sizeof big);', "more than 256 MiB"),
        ('int f = creat("f", 0600); lseek(f, 1 << 30, 0); write(f, big, 1);', "more than 256 MiB"),
        ('ftruncate(creat("f", 0600), 1 << 30);', "more than 256 MiB"),
        ('for (;;) puts("y");', "printed more than 9999 bytes"),
    ],
)
def test_past_a_limit_the_run_ends_with_one_line(program, tmp_path, body, said):
    source = program(body, POSIX + "char big[1 << 20];")
    done = cordon("run", source, "--files", tmp_path, "--max-output", 9999)
    assert done.returncode == 125 and said in done.err and done.err.count("\n") == 1
    assert sum(path.stat().st_size for path in tmp_path.glob("f")) <= 256 << 20
    subprocess.run(["rm", "-f", tmp_path / "f"])


def test_a_file_is_checked_like_any_other_input(program, write, tmp_path):
    write("data", "x" * 20)
    done = cordon(
        "run", program('fread(malloc(8), 1, 20, fopen("data", "r"));'), "--files", tmp_path
    )
    assert done.returncode == 99 and "heap-buffer-overflow: write of 20 bytes" in done.err


def test_files_do_not_disturb_a_monitor_script(program, write, tmp_path):
    write("data", "A")
    source = program('putchar(getc(fopen("data", "r"))); putchar(getchar());')
    done = cordon("monitor", source, "--files", tmp_path, given="run\nB\ncheck\n")
    assert done.out == "ABthe program ended with status 0\nthe heap is sound\n"


def test_each_tested_program_gets_its_own_copy_of_the_data(write, tmp_path):
    source = """// expect-output: A
        #include <stdio.h>
        int main(void) { printf("%c\\n", getc(fopen("in/data", "r")));
            return remove("in/data") || !fopen("made", "w") || fopen("one.out", "r"); }"""
    write("one.c", source), write("two.c", source), write("one.out", "A"), write("in/data", "A")
    write("bob/main.c", source.replace("output: A", "output: B")), write("bob/in/data", "B")
    before = sorted(tmp_path.rglob("*"))
    assert cordon("test", tmp_path).out.endswith("3 passed, 0 failed\n")
    assert sorted(tmp_path.rglob("*")) == before
