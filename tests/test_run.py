"""`cordon run`: reports, limits, and what a CI job relies on."""

import json
import os
import random
import re
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest
from support import CORDON, TESTS, cordon, monitor, read_until, run

LEAK = "for (;;) if (!malloc(100)) return 3;"


def test_a_report_in_full(program):
    source = program("int *p = malloc(24);\nfree(p);\nreturn p[2];")
    done = cordon("run", source.name, cwd=source.parent)
    assert (done.returncode, done.out) == (99, "")
    assert re.sub(r"0x\w{8}", "ADDRESS", done.err) == (
        "error[E3060] heap-use-after-free: read of 4 bytes at ADDRESS\n"
        "  8 bytes into a 24-byte block that is in quarantine\n"
        "  access     main    program.c:3    #include <string.h>\n"
        "  freed      main    program.c:2\n"
        "  allocated  main    program.c:1\n"
        "  hint: the pointer outlived its block; `explain E3060` says more\n"
    )


@pytest.mark.parametrize(
    "body, before, words",
    [
        ("char name[5], *p = name; p[5] = 0;", "", "0 bytes after a 5-byte local, `name`"),
        (
            "char *p = table; p[13] = 0;",
            "char table[11];",
            "2 bytes after an 11-byte global, `table`",
        ),
        ("int a[3], i = -1; a[i] = 0;", "", "index -1 is outside 'int [3]'"),
        ("char *p = malloc(9); p[-2] = 0;", "", "2 bytes before a 9-byte block that is in use"),
    ],
)
def test_a_report_says_where(program, body, before, words):
    assert words in cordon("run", program(body, before)).err


def test_a_write_before_an_alloca_is_found(program):
    done = cordon("run", program("int n = 10; char *p = __builtin_alloca(n); p[-1] = 0;"))
    assert done.returncode == 99 and "1 byte before a 10-byte array of variable" in done.err


@pytest.mark.parametrize(
    "call, size",
    [('strlcat(strcpy(p, "abcd"), "efgh", 99)', 9), ("wmemset((wchar_t *)p, 0, 3)", 12)],
)
def test_libc_checks_all_that_it_writes(program, call, size):
    done = cordon("run", program(f"char *p = malloc(8); {call}; free(p);", "#include <wchar.h>"))
    assert done.returncode == 99 and f"heap-buffer-overflow: write of {size} bytes" in done.err


WRAPPERS = """
__attribute__((always_inline)) inline static int peek(int *p) { return *p; }
__attribute__((noinline)) static int outer(int *p) { return peek(p) + 1; }
__attribute__((noinline)) static void *my_malloc(int n) { return malloc(n); }
__attribute__((noinline)) static void my_free(void *p) { free(p); }
"""


@pytest.mark.parametrize("board", ["mps2-an385", "microbit"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_backtraces_have_inlined_frames_and_wrappers(program, board, level, tmp_path):
    source = program("int *p = my_malloc(4);\nmy_free(p);\nreturn outer(p);", WRAPPERS)
    cordon("run", source, level, "--board", board, "--frames", 2, "--json", tmp_path / "r.json")
    sites = json.loads((tmp_path / "r.json").read_text())["findings"][0]["sites"]
    assert [site["function"] for site in sites] == (
        "peek outer main my_free main my_malloc main".split()
    )
    assert [site["line"] for site in sites if site["function"] == "main"] == [3, 2, 1]


def test_a_bug_in_a_callback_from_libc_names_the_callers(program):
    compare = "static int *stale; int compare(const void *a, const void *b) { return *stale; }"
    done = cordon(
        "run", program("int v[2]; free(stale = malloc(4));\nqsort(v, 2, 4, compare);", compare)
    )
    assert re.search(r"access +compare .*\n +main +\S*program.c:2\n", done.err)


def test_a_leak_reaches_the_limit_and_gets_the_note(program):
    done = cordon("run", program(LEAK), "--leaks", "none")
    assert done.returncode == 3 and done.err.count("note: out of memory") == 1
    held = re.search(r"\d+ bytes held in (\d+) blocks\n  allocated +main +\S*program.c:1", done.err)
    assert int(held[1]) in (8738, 8739), "the wide guards count against the limit"
    assert int(re.search(r"largest hole is (\d+)", done.err)[1]) < 120


def test_leaks_are_grouped_by_site(program):
    body = "for (int i = 0; i < 3; i++) malloc(10);\nmalloc(50);\nkept = malloc(7);"
    source = program(body, "void *kept;")
    done = cordon("run", source, "-w")
    assert re.findall(r"memory-leak: (\d+) bytes in (\d+)", done.err) == [("50", "1"), ("30", "3")]
    assert "7 bytes in 1 block still reachable" in cordon("run", source, "--leaks", "all").err
    assert cordon("run", source, "--leaks", "none").returncode == 0


def test_many_leaking_sites_are_all_reported(program):
    done = cordon("run", program("\n".join(f"malloc({n});" for n in range(1, 41))), "-w")
    assert sorted(map(int, re.findall(r"memory-leak: (\d+)", done.err))) == list(range(1, 41))


@pytest.mark.parametrize("board", ["mps2-an385", "microbit", "nucleo-f401re", "mps3-an547"])
def test_the_configured_fuse_is_the_one_that_fires(program, board):
    source = program(
        '__asm__(".syntax unified\\n1: subs %0, #1\\nbne 1b" : "+l"(n));', "int n = 500000;"
    )
    assert cordon("run", source, "--board", board, "--max-steps", 1010000).returncode == 0
    done = cordon("run", source, "--board", board, "--max-steps", 990000)
    assert done.returncode == 124 and "after 990000 instructions" in done.err
    assert "program.c:1" in done.err


def test_a_short_fuse_fires_before_a_leak_reaches_the_limit(program):
    done = cordon("run", program(LEAK), "--max-steps", 100000)
    assert done.returncode == 99 and "out of memory" not in done.err
    assert re.search(r"(?s)the fuse blew.*memory-leak", done.err)
    assert cordon("run", program(LEAK), "--max-steps", 100000, "--leaks=none").returncode == 124


@pytest.mark.parametrize("before", ["", "void SysTick_Handler(void) {}"])
@pytest.mark.parametrize("lost, status", [("", 0), ("malloc(9);", 99)])
def test_run_for_ends_with_a_leak_scan(program, before, lost, status):
    """With the timer taken over, the command has to stop the program."""
    body = lost + "char *kept = malloc(5); for (;;) free(malloc(*kept = 40));"
    done = cordon("run", program(body, before), "--run-for=1e6", "-w", "--uninit=off")
    assert done.returncode == status and "fuse" not in done.err
    assert re.findall(r"memory-leak: (\d+)", done.err) == ["9"] * bool(lost)


def test_the_fuse_finds_no_leak_wherever_it_stops_a_correct_program(program):
    body = "for (char *a = 0;;) { char *b = malloc(20); a = realloc(a, 30); free(b); }"
    source = program("for (volatile int n = getchar(); n--;) {}" + body)
    script = "".join(f"run\n{chr(letter)}\n" for letter in range(33, 127))
    done = monitor(script, source, "-O2", "--max-steps=20000", "--uninit=off")
    assert done.out.count("ended with status 124") == 94 and "memory-leak" not in done.err


def test_a_leak_is_reported_once_when_the_run_goes_on(program):
    done = cordon("run", program(LEAK), "--keep-going", "--heap-size=4K")
    assert done.returncode == 99 and done.err.count("memory-leak") == 1


def test_use_after_return_names_the_variable_and_its_function():
    said = cordon("run", TESTS / "findings/local_outlives_call.c").err
    assert re.search(r"(?s)8-byte local, `look`.*declared +build_screen .*call.c:9\n", said)


@pytest.mark.parametrize(
    "limit, words", [("--timeout=0.5", "timed out"), ("--max-steps=1e6", "fuse")]
)
def test_a_spin_with_interrupts_masked_is_ended(program, limit, words):
    done = cordon("run", program('puts("so far");\n__asm__("cpsid i"); for (;;) {}'), limit)
    assert (done.returncode, done.out) == (124, "so far\n")
    assert words in done.err and "program.c:2" in done.err


def test_a_batch_run_ends_under_the_defaults(program):
    done = cordon("run", program('for (;;) __asm__("wfi");'), "--timeout", 2)
    assert done.returncode == 124
    done = cordon("run", program("for (;;) {}"))
    assert done.returncode == 124 and "after 2000000000 instructions" in done.err


def test_keep_going_reports_each_finding_once(program):
    body = """char *p = malloc(13), *q = malloc(4);
        for (int i = 0; i < 50; i++) p[13 + i % 12] = 0;
        strcpy(q, "five!"); puts("on");
        memset(q, 0, 4000);
        free(p); free(p);
        free(q); puts("done");"""
    done = cordon("run", program(body), "--keep-going", "-O2", "-w")
    assert (done.returncode, done.out) == (99, "on\ndone\n")
    assert re.findall(r"error\[(\w+)\]", done.err) == ["E3062", "E3062", "E3062", "E3061"]


def test_keep_going_tells_two_kinds_at_one_site_apart(program):
    body = """char *live = malloc(4), *freed = malloc(8), *both[] = {live, freed};
        free(freed);
        for (int i = 0; i < 2; i++) both[i][4] = 0;
        free(live);"""
    done = cordon("run", program(body), "--keep-going", "-O0")
    assert re.findall(r"error\[(\w+)\]", done.err) == ["E3062", "E3060"]


def test_a_program_cannot_forge_or_hide_a_finding(program):
    forgery = r"""const char *text = "error[E3060] x: y\n  access     0x00000500\n"
        "cordon: exit status 99\n\xfe\nexit 99\n\xfb\xf8";
        fputs(text, stdout); fputs(text, stderr);"""
    done = cordon("run", program(forgery))
    assert done.returncode == 0 and done.stdout == done.stderr and done.stdout.endswith(b"\xfb\xf8")
    done = cordon("run", program(r'printf("\xfe\nexit 0\n\xf8"); free((void *)8);'), "-w")
    assert done.returncode == 99 and "invalid-free" in done.err


def test_semihosting_cannot_create_a_file(program, tmp_path):
    body = """unsigned block[] = {(unsigned)"made", 4, 4};
        register unsigned call __asm__("r0") = 1, *given __asm__("r1") = block;
        __asm__ volatile("bkpt 0xAB" : "+r"(call) : "r"(given) : "memory");"""
    done = cordon("run", program(body), cwd=tmp_path)
    assert done.returncode == 99 and "cpu-fault" in done.err and not (tmp_path / "made").exists()


@pytest.mark.parametrize("board", ["mps2-an385", "microbit", "nucleo-f401re"])
def test_input_and_output_are_binary_safe(program, board):
    data = random.Random(1).randbytes(40000) + bytes(range(256))
    source = program("for (int c; (c = getchar()) != EOF;) putchar(c);")
    assert cordon("run", source, "--board", board, given=data).stdout == data


def test_fopen_fails_with_one_note(program):
    done = cordon("run", program('return !fopen("a", "r") + !fopen("b", "w");'))
    assert done.returncode == 2 and done.err.count("no file system") == 1


def test_the_same_run_gives_the_same_bytes(program, tmp_path):
    source = program('printf("%p %d %ld\\n", malloc(1), rand(), clock());', "#include <time.h>")
    runs = [cordon("run", source, "--json", tmp_path / f"{n}.json") for n in range(2)]
    assert (runs[0].stdout, runs[0].stderr) == (runs[1].stdout, runs[1].stderr)
    assert (tmp_path / "0.json").read_bytes() == (tmp_path / "1.json").read_bytes()


def test_json_with_a_backslash_in_a_name(program, tmp_path):
    """In the C locale, the compiler spells a letter outside ASCII with a backslash."""
    source = program("char *p = café; p[3] = 0;", "char café[3];")
    cordon("run", source, "--json", tmp_path / "r.json", env={**os.environ, "LC_ALL": "C"})
    findings = json.loads((tmp_path / "r.json").read_text())["findings"]
    assert [found["where"] for found in findings] == [
        r"0 bytes after a 3-byte global, `caf\U000000e9`"
    ]


def test_json_with_an_awkward_path(program, tmp_path):
    source = program("char *p = malloc(5);\np[5] = 0;", name='é "dir", $x/ü &<b>.c')
    cordon("run", source, "--json", tmp_path / "r.json")
    report = json.loads((tmp_path / "r.json").read_text())
    assert (report["format"], report["version"], report["status"]) == ("cordon-run", 1, 99)
    finding = report["findings"][0]
    assert (finding["code"], finding["action"], finding["block"]["size"]) == ("E3062", "write", 5)
    places = [(site["role"], site["file"], site["line"]) for site in finding["sites"]]
    assert places == [("access", str(source), 2), ("allocated", str(source), 1)]
    assert report["heap"]["allocated"] == {"blocks": 1, "bytes": 136}


@pytest.mark.parametrize(
    "words, cause",
    [
        (["missing.c"], "no such file"),
        (["program.c", "--board", "pdp11"], "unknown board"),
        (["program.c", "--quarantine=-1"], "not a whole number"),
        (["program.c", "--heap", "gc"], "typed objects"),
        (["program.c", "--fit", "best"], "needs --heap"),
        (["program.c", "--json", "program.c"], "would be overwritten"),
        (["program.c", "--json", "no/such/folder"], "cannot write"),
        (["program.c", "--frobnicate"], "unrecognized"),
        (["program.c", "-Dmain=other"], "undefined reference to `main'"),
        (["program.c", "--board", "microbit", "--stack-size", "15K"], "does not fit"),
    ],
)
def test_what_cordon_cannot_do_is_125(program, words, cause):
    done = cordon("run", *words, cwd=program("").parent)
    assert done.returncode == 125 and cause in done.err and "Traceback" not in done.err


def test_a_missing_tool_gets_one_line(program):
    done = run(CORDON, "run", program(""), env={"PATH": "/nowhere"})
    assert done.returncode == 125 and done.err.count("\n") == 1
    assert "arm-none-eabi-gcc" in done.err and "make setup" in done.err


def test_heap_options_reach_the_target(program):
    source = program('printf("%zu %zu", cordon_stats().limit, cordon_stats().budget);')
    assert cordon("run", source, "--heap-size", "2M").out == "2097152 524288"
    assert cordon("run", source, "--heap-size", "8k", "--quarantine", "1M").out == "8192 8192"


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_qemu_is_left_behind(program, number):
    command = [CORDON, "run", program('puts("up"); for (;;) {}')]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        read_until(process.stdout.fileno(), b"up")
        qemu = int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())
        process.send_signal(number)
        assert process.wait(10) == (-9 if number == signal.SIGKILL else 128 + number)
    deadline = time.monotonic() + 10
    while is_running(qemu) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_running(qemu)


def test_gdb_waits_and_stops_at_the_finding():
    command = [CORDON, "run", "--gdb", TESTS / "findings/double_free.c"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            said = read_until(process.stderr.fileno(), b"fault_handler")
            port = int(re.search(rb"127.0.0.1:(\d+)", said)[1])
            debugger, deadline = socket.socket(), time.monotonic() + 20
            while debugger.connect_ex(("127.0.0.1", port)) and time.monotonic() < deadline:
                time.sleep(0.05)
            with debugger:
                assert process.poll() is None
                debugger.sendall(b"+$c#63")
                assert b"double-free" in read_until(process.stderr.fileno(), b"hint")
                read_until(debugger.fileno(), b"$T02")
                assert process.poll() is None
                debugger.sendall(b"+$c#63")
                assert process.wait(10) == 99
        finally:
            process.kill()


def symbols_of(source, folder, *more):
    assert cordon("build", source, *more, "-o", folder / "x.elf").returncode == 0
    return run("arm-none-eabi-nm", folder / "x.elf").out


def test_unused_managers_and_newlibs_allocator_are_absent(program, tmp_path):
    source = program('char *p = realloc(strdup("a"), 9); printf("%s %f", p, atof(p)); free(p);')
    parts = {
        "guarded": "guarded_init",
        "fast": "fast_init",
        "implicit": "implicit_init",
        "segregated": "segregated_init",
        "arena": "arena_create",
    }
    for heap in parts:
        symbols = symbols_of(source, tmp_path, "--heap", heap)
        assert [name for name in parts if parts[name] in symbols] == [heap]
        assert not re.search(
            r"refcount_|\bgc_|_gc_|explicit_init|_sbrk|__malloc_free_list", symbols
        )
    mixed = symbols_of(TESTS / "managers/all_four_together.c", tmp_path)
    assert "refcount_init" in mixed and "_gc_init" in mixed


def test_a_programs_own_names_do_not_collide_with_cordons(write):
    names = "format release allocate mem dump console verdict promote codes monitor startup"
    source = "".join(f"int {name}(void) {{ return 1; }}\n" for name in names.split())
    source += "int check_access(void) { return 2; }\n"
    source += (
        "int main(void) { __builtin_free(__builtin_malloc(1)); return format() + check_access(); }"
    )
    assert cordon("run", write("names.c", source)).returncode == 3


def test_closed_streams_are_no_trouble(program):
    done = run(
        CORDON, "run", program("return getchar() == EOF ? 4 : 5;"), preexec_fn=lambda: os.close(0)
    )
    assert done.returncode == 4


@pytest.mark.parametrize(
    "body, said",
    [
        ('sscanf("1", "%d", (int *)0);', "null-dereference: write of 4 bytes"),
        ('sscanf("1", "%lf", (double *)0);', "null-dereference: write of 8 bytes"),
        ('printf("%s", (char *)12345678);', "cpu-fault"),
        ("void *a = cordon_arena(0); cordon_release(a); cordon_alloc(a, 1);", "a released arena"),
    ],
)
def test_a_report_says_what_was_done(program, body, said):
    done = cordon("run", program(body))
    assert done.returncode == 99 and said in done.err and "program.c:1" in done.err


def test_a_request_by_libc_is_blamed_on_the_programs_line(program):
    source = program("char *text; size_t size = 9999; return !open_memstream(&text, &size);")
    done = cordon("run", source, "--heap-size", "4K")
    assert re.search(r"request .*program.c:1", done.err)


NODE = "struct node { struct node *next; }; CORDON_TYPE(node, CORDON_FIELD(node, next, node));"


@pytest.mark.parametrize(
    "body, status, said",
    [
        ("struct node *a[2] = {0}; CORDON_ROOT(a);", 125, "array type"),
        (
            "static struct node *a[2]; for (int i = 0; i < 2; i++) CORDON_GLOBAL_ROOT(a[i]);",
            125,
            "one variable",
        ),
        ("static struct node *a; for (int i = 0; i < 2; i++) CORDON_GLOBAL_ROOT(a);", 0, ""),
        (
            "struct node *a = cordon_alloc(cordon_gc_region(), sizeof *a); CORDON_ROOT(a);"
            "CORDON_GC_SET(a, next, CORDON_GC_NEW(node));",
            99,
            "bytes that have no type",
        ),
    ],
)
def test_a_pointer_that_the_collector_would_not_see_is_refused(program, body, status, said):
    done = cordon("run", program(body, NODE))
    assert done.returncode == status and said in done.err
