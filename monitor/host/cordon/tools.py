"""The other programs that Cordon runs, and the files that it writes."""

import os
import shutil

from . import Failure

PACKAGES = {
    "arm-none-eabi-gcc": "gcc-arm-none-eabi libnewlib-arm-none-eabi",
    "arm-none-eabi-addr2line": "binutils-arm-none-eabi",
    "arm-none-eabi-objcopy": "binutils-arm-none-eabi",
    "arm-none-eabi-readelf": "binutils-arm-none-eabi",
    "arm-none-eabi-nm": "binutils-arm-none-eabi",
    "qemu-system-arm": "qemu-system-arm",
    "openocd": "openocd",
}


def find(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise Failure(f"{name} is missing: run `make setup`, or `apt install {PACKAGES[name]}`")
    return path


def as_operand(path: str) -> str:
    """A path that no tool takes for an option, or for a file of options."""
    return "./" + path if path.startswith(("-", "@")) else path


def check_output_path(path: str | None, inputs: list[str]) -> None:
    """Refuses, before any work is done, a path that cannot be written or would lose an input."""
    if path is None:
        return
    if not os.path.exists(path):
        if not os.access(os.path.dirname(path) or ".", os.W_OK):
            raise Failure(f"cannot write {path}: its folder is missing or read-only")
    elif os.path.isdir(path) or not os.access(path, os.W_OK):
        raise Failure(f"cannot write {path}")
    elif path.endswith((".c", ".h")) or any(
        os.path.exists(other) and os.path.samefile(path, other) for other in inputs
    ):
        raise Failure(f"{path} is an input, and would be overwritten")
