"""`cordon setup`, what a checked build links beside, and `cordon run` on the result."""
import json
import re

import pytest
from firmware_project import EXAMPLE, Project, memories, script
from support import CORDON, LIBRARY, boot, build_firmware, cordon, run, succeed

CHOSEN_BUG = """static const char table[5] = "abcd"; char local[6], *block = malloc(7);
static char *volatile kept NAMED, dma[16] NAMED, plain[9]; kept = malloc(1);
int choice; while ((choice = uart_get()) < 0) {}
const volatile char *volatile ends[] = {block + 7, local + 6, plain + 9, dma + 16, table + 5, "" };
memset(local, 0, 6); *block = *ends[choice - '0']; free(block); return cordon_report_leaks();"""
KINDS = ["heap-buffer-overflow", "stack-buffer-overflow", *["global-buffer-overflow"] * 3, None]
BANK = "bank (rw) : ORIGIN = 0x21000000, LENGTH = 32K"
IN_BANK = ".other (NOLOAD) : { *(.fast_data) } > bank"
IN_RAM = ".other (NOLOAD) : { *(.fast_data) } > sram"
LAYOUTS = {
    "plain": script(sections=IN_RAM),
    "after a radio stack": script(memories("ORIGIN = 0x20003404, LENGTH = 64K - 0x3404"), IN_RAM),
    "no .data": script(sections=IN_RAM)
    .replace(".data :", ".relocate :")
    .replace("(.data)", "(.relocate)"),
    "two banks": script(memories("ORIGIN = 0x20000000, LENGTH = 48K", BANK), IN_BANK),
    "stack in the second": script(memories(more=BANK), IN_BANK + " stack_top = 0x21008000;"),
    "stack past the end": script(sections=IN_RAM + " stack_top = 0x20012000;"),
    "stack in a section": script(
        sections=IN_RAM + " .stack (NOLOAD) : ALIGN(8) { . += 4K; stack_top = .; } > sram"
    ),
}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_script_needs_no_edit(layout, tmp_path):
    project = Project(tmp_path, ld=LAYOUTS[layout])
    project.build(project.main(CHOSEN_BUG, '#define NAMED __attribute__((section(".fast_data")))'))
    for choice, kind in enumerate(KINDS):
        done = project.run("--uninit=off", given=str(choice))
        assert (done.returncode, done.kinds) == ((99, [kind]) if kind else (0, [])), done.err


def test_without_stack_guards_the_rest_is_checked_and_that_is_said_once(tmp_path):
    project = Project(
        tmp_path,
        ld=LAYOUTS["stack in the second"]
        .replace("stack_top = 0x21008000;", "")
        .replace("PROVIDE(stack_top = ORIGIN(sram) + LENGTH(sram))", "sp = 0x21008000"),
    )
    notes = project.build(
        project.main("cordon_start();" + CHOSEN_BUG, "#define NAMED"), "-Dstack_top=sp"
    )
    assert "locals go unchecked" in notes
    done = project.run(given="0")
    assert (
        done.kinds == KINDS[:1]
        and done.err.count("unchecked: locals; checked: globals, the heap") == 1
    )
    assert "main.c:5" in done.err and project.run(given="5").returncode == 0


OWN_MALLOC = "static char pool[64]; void *malloc(size_t n) { return pool; } void free(void *p) {}"
SDK = "void *__real_malloc(size_t); void *__wrap_malloc(size_t n) { return __real_malloc(n); }"
SDK += 'int __wrap_puts(const char *text) { uart_print("sdk\\n"); return 0; }'
BUG = 'puts("hi"); char *volatile p = malloc(2); p[2] = 0;'


@pytest.mark.parametrize(
    "before, flags, out",
    [
        ("", ["-lc", "-lm", "-lnosys"], "hi\n"),
        ("", ["-nostdlib", "-lc", "-lnosys"], "hi\n"),
        ("", ["-flto"], "hi\n"),
        (SDK, ["-Wl,--wrap=malloc,--wrap=puts"], "sdk\n"),
    ],
)
def test_it_links_beside_what_is_there(project, before, flags, out):
    project.build(project.main("setvbuf(stdout, 0, _IONBF, 0);" + BUG, before), *flags)
    done = project.run()
    assert (done.out, done.kinds) == (out, ["heap-buffer-overflow"])


def test_firmwares_own_functions_stay_its_own(project, write):
    own = write(
        "own.c", '#include "firmware.h"\nint puts(const char *t) { uart_print("own"); return 0; }'
    )
    project.build(project.main(BUG + "return 0;", OWN_MALLOC), own)
    done = project.run()
    assert (done.returncode, done.out) == (0, "own")
    assert done.err == "cordon: unchecked: the firmware's own malloc; checked: globals, locals\n"


def test_cxx_has_its_constructors_exceptions_and_checks(write, tmp_path):
    source = """struct G { G(); int x; } g; G::G() : x(1) {} void *__dso_handle; \
        extern "C" void _fini() {}
        extern "C" int work() { try { throw g.x; } catch (int n) { \
        int *volatile p = new int[n]; delete p; } return 0; }"""
    tables = ".exidx : { __exidx_start = .; *(.ARM.exidx*) __exidx_end = .; } > rom end = .;"
    project = Project(tmp_path, ld=script().replace(".init_array :", tables + " .init_array :"))
    project.build(
        project.main("return work();", "int work(void);"),
        write("work.cpp", source),
        "-lstdc++",
        nano=False,
    )
    assert project.run().kinds == ["alloc-dealloc-mismatch"]
    released = [
        "-L" + str(EXAMPLE),
        "-Tmps2-an385.ld",
        "-Tfirmware.ld",
        f"-B{LIBRARY}/",
        "-specs=cordon.specs",
    ]
    words = [word for word in project.linker if "script.ld" not in str(word)]
    succeed(
        *project.compiler,
        *released,
        *words,
        tmp_path / "main.c",
        tmp_path / "work.cpp",
        "-lstdc++",
        "-o",
        project.elf,
    )
    assert project.run().kinds == ["alloc-dealloc-mismatch"]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_fault_handler_may_call_ours(project, level):
    handler = (
        "void HardFault_Handler(void) { cordon_fault_handler(); for (;;) {} } "
        "void *table[64] __attribute__((aligned(256)));"
    )
    body = (
        "table[3] = HardFault_Handler; REGISTER(0xE000ED08) "
        "= (unsigned)table;\nreturn *(volatile int *)0x5f000000;"
    )
    project.build(project.main(body, handler), level)
    done = project.run()
    assert done.kinds == ["cpu-fault"] and re.search(
        r"at 0x5f000000\n  access +main +\S+main.c:2", done.err
    )


def test_the_vector_table_may_be_read_and_flash_summed_on_request(project):
    lookup = (
        "__attribute__((noipa)) int look_up(void) { "
        "return (*(unsigned *volatile *)0xE000ED08)[11] == 1; }"
    )
    source = project.main(
        'uart_print(look_up() ? "" : "read"); return !first();',
        "__attribute__((noipa, aligned(1024))) int first(void) { return *(volatile int *)0; }"
        + lookup.replace("noipa", "noipa, aligned(1024)"),
    )
    project.build(source)
    done = project.run()
    assert (done.out, done.kinds) == ("read", ["null-dereference"])
    assert (
        project.link("-specs=nano.specs", source, "-Wl,--defsym=cordon_null_size=0").returncode == 0
    )
    assert project.run().returncode == 0


@pytest.mark.parametrize(
    "body, setting, kind",
    [
        ("for (int i = 0; i < 9; i++) *(volatile char *)malloc(40) = 0;", "leaks=1", "memory-leak"),
        (BUG + "free(p);", "keep_going=1", "heap-buffer-overflow"),
    ],
)
def test_exit_gives_99_with_no_help_from_the_command(project, body, setting, kind):
    project.build(project.main(body + "exit(0);"), checked=[f"-Wl,--defsym=cordon_{setting}"])
    log = boot("mps2-an385", project.elf)
    assert kind in log and log.endswith("exit status 99\n")


def test_a_file_for_another_shadow_is_named(project, write, tmp_path):
    project.build(project.main("return 0;"))
    odd = write("odd.c", "int odd(void) { return 1; }")
    succeed(
        *project.compiler,
        project.specs,
        "-fasan-shadow-offset=0x1c000100",
        "-c",
        odd,
        "-o",
        tmp_path / "odd.o",
    )
    done = project.link(tmp_path / "main.c", tmp_path / "odd.o")
    assert done.returncode and re.search(r"odd\.o.*cordon_one_shadow_offset", done.err)


def test_picolibc_gets_one_line(write):
    specs = write("picolibc.specs", "")
    done = run(
        "arm-none-eabi-gcc",
        f"-B{LIBRARY}/",
        "-specs=cordon.specs",
        "-specs=picolibc.specs",
        "-c",
        write("a.c", ""),
        cwd=specs.parent,
    )
    assert done.returncode and done.err.count("\n") == 1 and "needs newlib" in done.err


def test_bad_files_get_one_line(project, tmp_path):
    project.build(project.main("return 1;"))
    first_map = project.map.read_text()
    project.build_plain(project.main('uart_print("other"); return 0;'), "-specs=nano.specs")
    succeed("arm-none-eabi-strip", project.plain, "-o", tmp_path / "stripped.elf")
    (tmp_path / "short.elf").write_bytes(project.plain.read_bytes()[:5000])
    (tmp_path / "short.map").write_text(project.map.read_text()[:3000])
    (tmp_path / "other.map").write_text(first_map)
    for words, why in [
        (["setup", "stripped.elf", "plain.map"], "stripped"),
        (["setup", "short.elf", "plain.map"], "cut short"),
        (["setup", "/bin/sh", "plain.map"], "not a program for a Cortex-M"),
        (["setup", "plain.map", "plain.elf"], "not an ELF"),
        (["setup", "plain.elf", "short.map"], "cut short"),
        (["setup", "plain.elf", "other.map"], "another build"),
        (["setup", "checked.elf", "plain.map"], "checked build"),
        (["run", "plain.elf"], "not built with"),
        (["run", "short.elf"], "cut short"),
        (["run", "checked.elf", "--board", "nucleo-f401re"], "give --board"),
    ]:
        done = cordon(*words, *["-o", "out"] * (words[0] == "setup"), cwd=tmp_path)
        assert (done.returncode, done.err.count("\n"), why in done.err) == (125, 1, True), done.err
    assert not (tmp_path / "out").exists()
    project.map.write_bytes(b"\xef\xbb\xbf" + project.map.read_bytes().replace(b"\n", b"\r\n"))
    assert project.set_up().returncode == 0


def test_code_and_variables_in_one_memory_are_refused(tmp_path):
    project = Project(tmp_path, ld=script().replace("> rom", "> sram"))
    project.build_plain(project.main(""), "-specs=nano.specs")
    done = project.set_up()
    assert done.returncode == 125 and "share sram" in done.err


def test_a_run_has_output_json_uninitialised_values_and_an_end(project, tmp_path):
    body = """int choice; uart_print("\\xfb\\xfe ok\\n"); while ((choice = uart_get()) < 0) {} \
        char *volatile p = malloc(4);
        if (choice == 'u' && p[1]) uart_print("set"); if (choice == 'h') halt(7);
        for (;;) if (choice == 'l') { lose(); \
        free(malloc(1)); choice = 0; } else if (choice == 'w') __asm__("wfi");"""
    project.build(
        project.main(
            body, "__attribute__((noipa)) void lose(void) { *(volatile char *)malloc(9) = 0; }"
        )
    )
    done = project.run(given="h")
    assert (done.returncode, done.stdout, done.err) == (7, b"\xfb\xfe ok\n", "")
    assert project.run("--json", tmp_path / "r.json", given="u").returncode == 99
    (finding,) = json.loads((tmp_path / "r.json").read_text())["findings"]
    assert (finding["code"], finding["sites"][0]["line"], finding["sites"][-2]["role"]) == (
        "E3065",
        2,
        "allocated",
    )
    for choice, status in (("s", 0), ("w", 0), ("l", 99)):
        done = project.run("--run-for=3e7", "--uninit=off", given=choice)
        assert (done.returncode, done.kinds) == (status, ["memory-leak"] * bool(status))
    done = project.run("--max-steps=3e7", "--uninit=off", given="s")
    assert done.returncode == 124 and re.search(r"fuse blew.*\n  stopped +main", done.err)


def test_the_last_report_survives_a_reset_and_names_its_image(project, tmp_path):
    body = """static char text[512]; if (cordon_last_report(text, sizeof text)) { \
        uart_print(text); return cordon_last_report(text, 512); }
        deep(30); REGISTER(0xE000ED0C) = 0x05FA0004; for (;;) {}"""
    project.build(
        project.main(
            body,
            "__attribute__((noipa)) void deep(int n) { if (n) deep(n - 1); "
            "else *(volatile char *)malloc(0) = 0; }",
        )
    )
    kept = project.run("--keep-going").out
    assert re.fullmatch(r"error\[E3062\].*\n(  .*\n)+  image      \w{16}\n", kept)
    assert re.search(r"access +deep", cordon("lines", project.elf, given=kept).out)
    assert build_firmware(tmp_path / "other.elf", "mps2-an385").returncode == 0
    assert cordon("lines", tmp_path / "other.elf", given=kept).returncode == 125


CMAKE = """cmake_minimum_required(VERSION 3.19)
project(firmware C)
add_library(inner STATIC inner.c)
add_library(outer STATIC outer.c)
target_link_libraries(outer PRIVATE inner)
add_executable(checked.elf main.c %(example)s/startup.c)
find_package(Cordon REQUIRED)
target_link_libraries(checked.elf outer Cordon::Cordon -nostartfiles -Wl,--gc-sections \
-T%(folder)s/script.ld)
"""


def test_cmake_checks_a_projects_static_libraries(project, write, tmp_path):
    sources = [
        write("inner.c", "void inner(char *p) { p[3] = 0; }"),
        write("outer.c", "void inner(char *); void outer(char *p) { inner(p); }"),
    ]
    project.build(project.main("outer(malloc(3)); return 0;", "void outer(char *);"), *sources)
    write("CMakeLists.txt", CMAKE % {"example": EXAMPLE, "folder": tmp_path})
    settings = dict(
        SYSTEM_NAME="Generic",
        C_COMPILER="arm-none-eabi-gcc",
        TRY_COMPILE_TARGET_TYPE="STATIC_LIBRARY",
        PREFIX_PATH=CORDON.parent.parent,
        C_FLAGS=f"-mcpu=cortex-m3 -g -specs=nano.specs -I{EXAMPLE}",
    )
    project.elf.unlink()
    succeed(
        "cmake",
        ".",
        *(f"-DCMAKE_{k}={v}" for k, v in settings.items()),
        "-DCORDON_SPECS=cordon files/cordon.specs",
        cwd=tmp_path,
    )
    succeed("cmake", "--build", tmp_path)
    assert re.search(r"heap-buffer-overflow.*\n.*\n  access +inner", project.run().err)


def test_firmware_that_hangs_before_it_starts_does_not_pass(project):
    stuck = "__attribute__((constructor)) static void wait_for_a_clock(void) { for (;;) {} }"
    project.build(project.main("", stuck))
    done = project.run("--run-for=1e6")
    assert done.returncode == 124
    assert re.search(r"never came to cordon_start.*\n  stopped +wait_for_a_clock", done.err)


def test_what_will_go_unchecked_or_astray_is_said(project):
    before = """void *__wrap_memcpy(void *to, const void *from, size_t size) { \
        return memmove(to, from, size); }
        char page[9]; __attribute__((section(".data.code"), noipa)) void erase(void) { \
        memcpy(page, page + 4, *page); }"""
    source = project.main("erase();", before)
    notes = project.build(source, "-Wl,--wrap=memcpy,--build-id=none", "-Wa,-W")
    assert re.search(r"go unchecked: memcpy\n.*run from RAM.*: erase\.", notes)
    assert "with -fcommon" in project.link("-specs=nano.specs", "-Wa,-W", source, "-fcommon").err
