"""C++'s own mistakes. One build holds them all, and its argument picks one."""
import re

import pytest
from support import BOARDS, TESTS, marked_line, monitor

SOURCE = TESTS / "cxx/mistakes.cpp"


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("board", BOARDS)
def test_each_mistake_has_its_kind_and_line_and_its_twin_is_clean(board, level):
    cases = re.findall(r"// (\w+): ([a-z-]+)\n", SOURCE.read_text())
    script = "".join(f"run {name} wrong\nrun {name} right\n" for name, _ in cases)
    done = monitor(script, SOURCE, "--board", board, level, "-w")
    assert re.findall(r"status (\d+)", done.out) == ["99", "0"] * len(cases), done.err
    found = re.findall(r"(?s)error\[\w+\] ([\w-]+).*?(mistakes.cpp:\d+)", done.err)
    assert found == [(kind, marked_line(SOURCE, f"// {name}:")) for name, kind in cases]
    assert len(cases) == 12
