import re
from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="run the tests that long.txt names")


def pytest_collection_modifyitems(config, items):
    rows = Path(__file__).with_name("long.txt").read_text().splitlines()
    is_long = re.compile("|".join(row for row in rows if row and row[0] != "#")).match
    items[:] = [item for item in items if bool(is_long(item.name)) == config.getoption("long")]


@pytest.fixture
def write(tmp_path):
    """Writes a file in the test's own folder, and returns its path."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture
def program(write):
    """Writes a C program, whose main() has `body`. Its first line is line 1 of the file."""

    def write_program(body, before="", name="program.c"):
        headers = "".join(f"#include <{h}.h>\n" for h in ("stdio", "stdlib", "string", "cordon"))
        return write(name, f"{headers}{before}\nint main(void) {{\n#line 1\n{body}\n}}\n")

    return write_program
