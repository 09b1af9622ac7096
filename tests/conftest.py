import pytest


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
