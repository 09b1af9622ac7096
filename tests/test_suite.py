"""`cordon test`."""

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
