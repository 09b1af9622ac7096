"""The commands in the README and the manual, and the handout's exercises."""

import os
import re

import pytest
from picture import picture
from support import CORDON, ROOT, TESTS, cordon, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    pattern = rf"(?ms)^```{language}\n(.*?)^```"
    return [
        pytest.param(text, id=f"{page.name}-{number}")
        for page in PAGES
        for number, text in enumerate(re.findall(pattern, page.read_text()))
    ]


def as_pattern(text):
    """Any address will do, and `...` stands for lines that are left out."""
    pattern = re.sub(r"0x[0-9a-f]{8}", "0x[0-9a-f]{8}", re.escape(text))
    return "(?s)" + pattern.replace("\\.\\.\\.\\\n", "(?:.*\n)?")


def is_the_manuals_compiler():
    """Counts of instructions hold for one compiler only."""
    return run("arm-none-eabi-gcc", "-dumpversion").out.startswith("12.2")


@pytest.mark.parametrize("text", blocks("console"))
def test_a_shell_session_prints_what_it_shows(text):
    environment = {**os.environ, "PATH": f"{CORDON.parent}:{os.environ['PATH']}"}
    for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", text):
        said = run("sh", "-c", f"exec 2>&1; {command}", cwd=ROOT, env=environment).out
        if "instr/req" in shown and not is_the_manuals_compiler():
            shown, said = (re.sub(r" +\d+\.\d\n", "\n", text) for text in (shown, said))
        assert re.fullmatch(as_pattern(shown), said), said


@pytest.mark.parametrize("text", blocks("monitor"))
def test_a_monitor_session_prints_what_it_shows(text):
    script = "\n".join(re.findall(r"(?m)^cordon> (.*)", text))
    said = run("sh", "-c", f"exec {CORDON} monitor 2>&1", given=script).out
    assert re.fullmatch(as_pattern(re.sub(r"(?m)^cordon> .*\n", "", text)), said), said
    assert "error: " not in said


@pytest.mark.parametrize("text", blocks("c"))
def test_a_whole_program_runs_clean(text, write):
    if "int main(void)\n{" in text and "CORDON_PORT" not in text:
        done = cordon("run", write("example.c", text), "-Wall", "-Werror")
        assert (done.returncode, done.err) == (0, "")
    else:
        assert set(re.findall(r"\b(?:cordon_|CORDON_)\w+", text)) <= set(
            re.findall(r"\w+", (ROOT / "kernel/include/cordon.h").read_text())
        )


def test_the_readmes_first_commands():
    readme = (ROOT / "README.md").read_text()
    assert "make setup run" in readme and "make setup test" in readme
    assert "the heap is sound" in run("make", "-C", ROOT, "setup", "run", given="check\n").out
    done = run("make", "-C", ROOT, "setup", "test", "TESTS=--collect-only")
    assert done.returncode == 0 and "test_the_readmes_first_commands" in done.out
    done = run("make", "-C", ROOT, "run", "BOARD=microbit", f"APP={TESTS}/examples/list.c")
    assert "heap-use-after-free" in done.err and "list.c:25" in done.err


def test_the_picture_is_of_the_real_dump():
    def without_addresses(text):
        return re.sub(r"0x\w{8}", "", text)

    assert without_addresses((ROOT / "docs/dump.svg").read_text()) == without_addresses(picture())


def test_every_link_leads_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


ANSWERS = {
    "use_after_free": (
        "for (; node; node = node->next, count++)\n        free(node);",
        "for (struct node *next; node; node = next, count++) next = node->next, free(node);",
    ),
    "double_free": ("{person.name}", "{strdup(person.name)}"),
    "overflow": ("strlen(name))", "strlen(name) + 2)"),
    "churn": ("= 1000\n", "= 400 / 40 + 1\n"),
    "leak": ("latest = malloc", "free(latest); latest = malloc"),
    "fragmentation": ("0, 1, 2, 3, 4, 5", "1, 3, 5, 0, 2, 4"),
    "arena": ("cordon_promote(device, NULL)", "CORDON_PROMOTE_DEEP(device, device, NULL)"),
    "refcount": ("return !", "CORDON_RC_SET(root->other->other, NULL); return !"),
    "minor": ("old->inner = CORDON_GC_NEW(box)", "CORDON_GC_SET(old, inner, CORDON_GC_NEW(box))"),
    "uninitialised": ("largest;\n    for", "largest = readings[0];\n    for"),
    "tasks": (
        'cordon_join(producer);\n    printf("%d\\n", add_up(channel));',
        'printf("%d\\n", add_up(channel)); cordon_join(producer);',
    ),
    "link": ("+ 0 * place", "- place"),
}


def test_each_exercise_fails_as_set_and_passes_when_solved(write, tmp_path):
    handout = (ROOT / "docs/labs.md").read_text()
    assert cordon("test", TESTS / "exercises").out.endswith("0 passed, 12 failed\n")
    for name, (wrong, right) in ANSWERS.items():
        assert f"tests/exercises/{name}.c" in handout
        write(f"{name}.c", (TESTS / f"exercises/{name}.c").read_text().replace(wrong, right))
    done = cordon("test", tmp_path)
    assert done.returncode == 0, done.out
