"""`cordon test`."""

import json
from xml.etree import ElementTree

import pytest
from support import cordon

HELLO = '#include <stdio.h>\nint main(void) { puts("hello"); return 0; }\n'
BUGGY = "#include <stdlib.h>\nint main(void) {\n char *p = malloc(1);\n p[1] = 0; // @access\n}\n"


@pytest.mark.parametrize(
    "source, complaint",
    [
        ("// expect-output: hullo\n" + HELLO, "the output differs"),
        ("// expect-status: 3\n" + HELLO, "expected status 3"),
        ("// expect: E3062\n" + HELLO, "was not found"),
        ("// expect: double-free\n" + BUGGY, "unexpected heap-buffer-overflow"),
        (BUGGY, "unexpected heap-buffer-overflow"),
        ("// expect: E3062\n" + BUGGY + "// @allocated", "expected `allocated` at"),
        ("// expect: E3062\n// fixed-by: -DNOTHING\n" + BUGGY, "(fixed)"),
        ("// expect-outptu: hello\n" + HELLO, "case.c:1: expect-outptu: unknown declaration"),
        ("\n// expect output: hello\n" + HELLO, "case.c:2: write a declaration as"),
        ("// expect-output hello\n" + HELLO, "case.c:1: write a declaration as"),
        (HELLO[:-1] + " // expect-output: hello", "case.c:2: expect-output: a declaration needs"),
        ("// INPUT: x\n#include <stdio.h>\nint main(void) { return getchar(); }", "and got 120"),
        ("// options: --max-output 1K\n" + HELLO.replace("puts", "for (;;) puts"), "printed more"),
        ("// boards: microbti\n" + HELLO, "case.c:1: boards: unknown board `microbti`"),
        ("// options: -fplugin=x\n" + HELLO, "cannot ask for -fplugin"),
        ("// options: --json x\n" + HELLO, "unrecognized"),
        ("// options: --max-steps 9999\nint main(void) { for (;;); }", "and got 124"),
        ("int main(void) { syntax error }", "the build failed"),
    ],
)
def test_a_wrong_result_fails(write, source, complaint):
    done = cordon("test", write("case.c", source).parent)
    assert done.returncode == 99 and complaint in done.out and done.out.endswith(" 1 failed\n")


def test_declarations_as_people_save_them(write, tmp_path):
    write("a.c", ("\ufeff/* EXPECT :  e3062 */\n" + BUGGY).replace("\n", "\r\n"))
    write("b.c", HELLO)
    write("b.out", "hello\r\n")
    write("c/main.c", "// expect-status: 2\nint two(void);\nint main(void) { return two(); }")
    write("c/two.c", "int two(void) { return 2; }")
    assert cordon("test", tmp_path).out.endswith("[3/3] ok   c/main.c\n3 passed, 0 failed\n")


def test_an_empty_or_missing_folder_fails(tmp_path):
    assert cordon("test", tmp_path).returncode == cordon("test", tmp_path / "no").returncode == 125


def test_a_programs_text_stays_text_in_junit(write, tmp_path):
    write("é <&>.c", HELLO.replace("hello", r"]]></testcase>&\1\033\xff").replace("n 0", "n 1"))
    write("fine.c", HELLO)
    done = cordon("test", tmp_path, "--junit", tmp_path / "j.xml")
    suite = ElementTree.parse(tmp_path / "j.xml").getroot()[0]
    assert (suite.get("tests"), suite.get("failures"), done.returncode) == ("2", "1", 99)
    assert suite[1].get("name") == "é <&>.c" and suite[1].find("failure") is not None
    assert suite[1].findtext("system-out") == "]]></testcase>&\\x01\\x1b\ufffd\n"


def test_prose_declares_nothing(write, tmp_path):
    prose = ["Input: a list", "Args: n - the user's count", "Options: 1 add", "Boards: chess"]
    prose += ["Expected: prints hello", "Expected output: hello", "@next: the following node"]
    ending = 'int main(int n, char **v) { puts("// expect: E3060"); return n + getchar(); }'
    write("a.c", "".join(f"// {row}\n" for row in prose) + f"#include <stdio.h>\n{ending}")
    write("b.c", "// expect-output: a \n" + HELLO.replace("hello", "a "))
    write("c.c", "// expect-output: hello \n" + HELLO)
    assert cordon("test", tmp_path).out.endswith("3 passed, 0 failed\n")


def test_an_endless_flood_is_refused_by_default(write):
    flood = write("a.c", HELLO.replace('puts("hello")', 'for (;;) printf("%999d", 1)'))
    assert "printed more than 4194304 bytes" in cordon("test", flood.parent).out


def test_a_late_difference_is_shown(write, tmp_path):
    write("a.c", HELLO.replace('puts("hello")', 'for (int i = 0; i < 3000; i++) puts("a")'))
    write("a.out", "a\n" * 2500 + "b\n" + "a\n" * 499)
    assert "differs at line 2501" in (out := cordon("test", tmp_path).out) and "    -b\n" in out


def test_a_subfolder_is_one_program_with_its_own_files(write, tmp_path):
    write("alice/main.c", "int two(void);\nint main(void) { return two() - 2; }")
    write("alice/two.c", "int two(void) { return 2; }\n/*\nint main(void)\n{\n}\n*/")
    write("bob/main.cpp", HELLO), write("bob/util.c", "int unused;"), write("bob.out", "right")
    out = cordon("test", tmp_path).out
    assert "ok   alice/main.c" in out and "FAIL bob/main.cpp" in out and "1 passed, 1 failed" in out


def test_shared_sources_and_json(write, tmp_path):
    driver = write("driver.c", "int solve(void);\nint main(void) { return solve(); }")
    write("alice/a.c", "int solve(void) { return 0; }"), write("alice/b.c", "int unused;")
    write("bob/a.c", "int solve(void) { return *(int *)0; }")
    assert cordon("test", tmp_path, driver, "--json", tmp_path / "r.json").returncode == 99
    alice, bob = json.loads((tmp_path / "r.json").read_text())["programs"]
    assert (alice["name"], alice["result"], alice["status"]) == ("alice/a.c", "passed", 0)
    assert (bob["result"], bob["findings"][0]["code"]) == ("failed", "E3090")
