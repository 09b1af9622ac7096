"""Other people's programs and command lines, as they are."""

import json
import re
import signal
import subprocess
import time

import pytest
from support import BOARDS, CORDON, TESTS, boot, cordon, monitor, read_until, run, succeed

m3_and_m0 = pytest.mark.parametrize("board", ["mps2-an385", "microbit"])


def codes(done):
    return re.findall(r"error\[(\w+)\]", done.err)


def test_output_comes_in_order_before_a_finding(program):
    body = """putchar('a'); putchar('b'); printf("%d", 1); printf(",");
        fprintf(fdopen(1, "w"), "%d", 2); *(char *)malloc(0) = 0;"""
    done = cordon("run", program(body))
    assert (done.out, codes(done)) == ("ab1,2", ["E3062"])


def test_time_starts_at_a_real_date_and_sleeping_takes_none(program):
    source = program(
        'time_t t = time(0); sleep(86400); printf("%lld %lld %ld", t, time(0) - t, clock());',
        "#include <time.h>\n#include <unistd.h>",
    )
    assert cordon("run", source).out == "1735689600 86400 0"
    assert cordon("run", source, "--epoch", 0).out == "0 86400 0"
    assert abs(int(cordon("run", source, "--epoch", "now").out.split()[0]) - time.time()) < 600


@pytest.mark.parametrize(
    "board, seconds", [("nucleo-f401re", 9), ("mps2-an385", 400), ("mps3-an547", 500)]
)
def test_the_clock_counts_whole_wraps_of_its_timer(program, board, seconds, tmp_path):
    """At shift=10 an instruction takes 1,024 ns."""
    spin = '__asm__ volatile("1: subs %0, #1\\nbne 1b" : "+l"(n));'
    body = f"time_t t = time(0); int n = {int((seconds + 0.5) / 2048e-9)}; {spin} "
    source = program(body + 'printf("%lld\\n", time(0) - t);', "#include <time.h>")
    succeed(CORDON, "build", source, "--board", board, "-o", tmp_path / "x.elf")
    assert boot(board, tmp_path / "x.elf", "-icount", "shift=10").startswith(f"{seconds}\n")


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_programs_own_libc_names_are_its_own(write, level):
    own = """#include <stddef.h>
        int time = 3;
        void *memset(void *d, int c, size_t n)
        { for (volatile char *a = d; n--;) *a++ = c; return d; }
        size_t strlen(const char *text) { return 40; }
        void qsort(int v[], int left, int right) { v[left] = right; }"""
    user = """extern int time; int puts(const char *); void qsort(int v[], int, int);
        unsigned strlen(const char *);
        int main(void) { int v[1]; qsort(v, 0, 99); puts("ok");
                         return v[0] + time + strlen(""); }"""
    done = cordon("run", write("own.c", own), write("user.c", user), "-fno-builtin", level)
    assert (done.returncode, done.out, done.err) == (142, "ok\n", "")


@pytest.mark.parametrize("board, irq", zip(BOARDS, [0, 2, 38, 33]))
def test_a_handler_may_have_the_uarts_number(program, board, irq):
    body = f"""while (getchar() != EOF) {{}}
        *(volatile unsigned *){0xE000E200 + irq // 32 * 4} = {1 << irq % 32};
        __asm__ volatile("dsb; isb"); return calls;"""
    source = program(body, f"volatile int calls; void IRQ{irq}_Handler(void) {{ calls++; }}")
    assert cordon("run", source, "--board", board, given="x" * 999).returncode == 1


@m3_and_m0
@pytest.mark.parametrize("level", ["-O1", "-O2"])
def test_a_pointer_in_a_register_at_exit_is_no_leak(program, board, level):
    body = "char *p = malloc(9); fgets(p, 9, stdin); "
    body += 'if (feof(stdin)) { puts("no"); exit(0); } free(p);'
    assert cordon("run", program(body), "--board", board, level).returncode == 0


def test_the_monitor_knows_what_a_stopped_program_pointed_to(program):
    source = program("char *kept = malloc(11); malloc(22); puts(kept + 11);")
    done = monitor("run\nread 0xdeadbee0\nleaks all\nrun\nleaks\n", source)
    assert re.findall(r"memory-leak: (\d+)", done.err) == ["22", "22"]
    assert "11 bytes in 1 block still reachable" in done.err


@m3_and_m0
def test_keep_going_remembers_many_sites(program, board, tmp_path):
    reads = "".join(f"sum += p[{n}];\n" for n in range(40))
    body = "int *p = malloc(160), sum = 0; free(p); "
    body += f'for (int k = 0; k < 500; k++) {{\n{reads}}} puts("end");'
    succeed(
        CORDON, "build", program(body), "--keep-going", "--board", board, "-o", tmp_path / "x.elf"
    )
    log = boot(board, tmp_path / "x.elf")
    assert log.count("error[E3060]") == 40 and "end\n" in log


def test_keep_going_undoes_a_write_whose_check_was_left_out(program):
    body = (
        "struct s { int n, more; } *p = malloc(4), *q = malloc(4);\np->more += 1, q->more += 1;\n"
    )
    done = cordon("run", program(body + "free(p); free(q);"), "--keep-going")
    assert codes(done) == ["E3062"]


def test_a_finding_while_the_quarantine_shrinks_stops_the_run(program):
    damage = "CORDON_UNCHECKED void dma(char *p) { for (int i = 8; i < 24; i++) p[i] = 0x55; }"
    body = "char *a = malloc(8), *b = malloc(8), *c = malloc(8); free(b); free(c); dma(a);"
    done = cordon(
        "run", program(body + 'cordon_set_quarantine(0); puts("on");', damage), "--heap-size=4K"
    )
    assert (done.out, codes(done)) == ("", ["E3063"])


def test_32_mib_of_input_pass_under_the_fuse(program):
    source = program('long n = 0; while (getchar() != EOF) n++; printf("%ld", n);')
    assert cordon("run", source, given=bytes(32 << 20)).out == str(32 << 20)


def test_a_char_that_is_never_eof_gets_the_compilers_warning(program):
    done = cordon("run", program("char c = getchar(); return c == EOF;"), "-Werror")
    assert done.returncode == 0 and "-Wtype-limits" in done.err and "unsigned on Arm" in done.err


LARGE_CODE = '__asm__(".rept 400000\\nnop\\n.endr"); free(malloc(1)); return *(char *)malloc(0);'


@pytest.mark.parametrize(
    "body, before, words, cure",
    [
        ("", "", ["--heap-size", "8M"], "--board mps3-an547"),
        ("", "", ["--heap-size", "100M"], "no board"),
        ("", "", ["--heap-size", "20K", "--board", "microbit"], "--board mps2-an385"),
        ("", "", ["--stack-size", "8M"], "--board mps3-an547"),
        ("return dp[9][9];", "int dp[1001][1001];", [], "--board mps3-an547"),
        (LARGE_CODE, "", ["--board", "nucleo-f401re"], "--board mps2-an385"),
    ],
)
def test_what_does_not_fit_is_told_which_board_has_room(program, body, before, words, cure):
    done = cordon("run", program(body, before), *words)
    assert done.returncode == 125 and f"{cure} has room" in done.err and done.err.count("\n") == 1


def test_a_clamped_quarantine_is_mentioned(program):
    assert "cut down" in cordon("run", program(""), "--quarantine", "2M").err


def test_large_code_runs_on_the_board_with_the_most_ram(program, tmp_path):
    words = [program(LARGE_CODE), "--board", "mps3-an547"]
    assert re.search(r"(?s)E3062.*access +main +\S*program.c:1", cordon("run", *words).err)
    succeed(CORDON, "build", *words, "-o", tmp_path / "x.elf")
    assert "E3062" in boot("mps3-an547", tmp_path / "x.hex")
    assert 800000 < sum(path.stat().st_size for path in tmp_path.glob("x*.bin")) < 900000


def test_the_flags_that_people_have(program, write, tmp_path):
    write("sys/one.h", "#define ONE 1\n"), write("two.h", "#define TWO 2\n")
    words = ["-isystem", "sys", "-include", "two.h", "-g", "-g3", "-pedantic", "-pthread", "-m64"]
    words += ["-Wl,-Map,x.map", "-Xlinker", "--cref", "-fsanitize=address", "-lm", "two.h"]
    done = cordon("run", program("return ONE + TWO;", "#include <one.h>"), *words, cwd=tmp_path)
    assert (done.returncode, done.err) == (3, "")
    assert "Cross Reference" in (tmp_path / "x.map").read_text()


@pytest.mark.parametrize("name", ["write_after_free", "array_inside_structure", "division_by_zero"])
def test_checks_that_do_not_recover(name):
    source = TESTS / f"findings/{name}.c"
    done = cordon("run", source, "-fno-sanitize-recover=all")
    assert done.returncode == 99 and re.search(r"expect: (\S+)", source.read_text())[1] in done.err


@pytest.mark.parametrize("suffix", [".cc", ".cp", ".cxx", ".cpp", ".CPP", ".c++", ".C"])
def test_cxx_with_c_under_every_suffix(write, suffix):
    cxx = """extern "C" int peek(int *);
        namespace shop { struct Cart { int *items = new int[3];
            int drop() { delete[] items;
                return peek(items); } }; }
        int main() { return shop::Cart().drop(); }"""
    sources = [write("a" + suffix, cxx), write("b.c", "int peek(int *new) { return *new; }")]
    done = cordon("run", *sources, "-std=c++17", "-std=c11", "-Werror", "--board", "microbit")
    assert re.search(rf"freed +shop::Cart::drop\(\) +\S*a{re.escape(suffix)}:3\n", done.err)
    assert re.search(r"allocated +shop::Cart::Cart\(\) +\S*:2\n", done.err)


@m3_and_m0
def test_cxx_leaks_replaced_operators_and_bad_alloc(write, board):
    source = """#include <cstdlib>
        #include <new>
        int calls;
        #ifdef OWN
        void *operator new(std::size_t n) { calls++; return std::malloc(n); }
        void operator delete(void *p) noexcept { calls++; std::free(p); }
        int main() { delete[] new int[2]; delete new int; return calls; }
        #else
        int main() { try { new char[1 << 30]; } catch (std::bad_alloc &) { new int[5]; } }
        #endif"""
    words = [write("a.cpp", source), "--board", board]
    assert cordon("run", *words, "-DOWN").returncode == 4
    assert re.findall(r"memory-leak: (\d+)", cordon("run", *words).err) == ["20"]


def test_an_uncaught_exception_is_described(write):
    done = cordon(
        "run", write("a.cpp", "#include <vector>\nint main() { std::vector<int>().at(2); }")
    )
    assert done.returncode == 134 and "std::out_of_range" in done.err and "(which is 2)" in done.err


def test_a_failed_build_leaves_no_stale_image(program, tmp_path):
    succeed(CORDON, "build", program(""), "-o", tmp_path / "x.elf")
    done = cordon("build", program("void nope(void); nope();"), "-o", tmp_path / "x.elf")
    assert done.returncode == 125 and not list(tmp_path.glob("x.*"))


@pytest.mark.parametrize(
    "words", ["--json kept < kept", "--json kept --record ./kept", "--json kept >> kept"]
)
def test_no_output_overwrites_another_file_in_use(program, write, tmp_path, words):
    kept = write("kept", "data")
    done = run("sh", "-c", f"{CORDON} run {program('')} {words}", cwd=tmp_path)
    assert done.returncode == 125 and kept.read_text() == "data"


def test_an_address_without_a_line_takes_no_other(program, tmp_path):
    succeed(CORDON, "build", program(""), "-o", tmp_path / "x.elf")
    main = re.search(r"(\w+) T main", succeed("arm-none-eabi-nm", tmp_path / "x.elf").out)[1]
    strays = [f"  access     0x{0x300000 + n:08x}\n" for n in range(9)]
    out = cordon(
        "lines", tmp_path / "x.elf", given="".join(strays) + f"  freed      0x{main}\n"
    ).out
    assert out.startswith("".join(strays)) and "freed      main" in out


def test_a_closed_pipe_gives_no_traceback():
    done = run("sh", "-c", f"{CORDON} test {TESTS}/findings | head -n 1")
    assert done.out.count("\n") == 1 and done.err == ""


def test_json_after_an_interrupt_says_so(program, tmp_path):
    command = [CORDON, "run", program('puts("up"); for (;;) {}'), "--json", tmp_path / "r.json"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        read_until(process.stdout.fileno(), b"up")
        process.send_signal(signal.SIGINT)
    report = json.loads((tmp_path / "r.json").read_text())
    assert (report["status"], report["error"]) == (process.returncode, "interrupted")
