"""The other programs that Cordon runs, and the files that it writes."""

import os
import shutil
import stat

from . import Failure, flags

PACKAGES = {
    "arm-none-eabi-gcc": "gcc-arm-none-eabi libnewlib-arm-none-eabi",
    "arm-none-eabi-addr2line": "binutils-arm-none-eabi",
    "arm-none-eabi-objcopy": "binutils-arm-none-eabi",
    "arm-none-eabi-readelf": "binutils-arm-none-eabi",
    "arm-none-eabi-nm": "binutils-arm-none-eabi",
    "qemu-system-arm": "qemu-system-arm",
    "openocd": "openocd",
    "prlimit": "util-linux",
}


def find(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise Failure(f"{name} is missing: run `make setup`, or `apt install {PACKAGES[name]}`")
    return path


def as_operand(path: str) -> str:
    """A path that no tool takes for an option, or for a file of options."""
    return "./" + path if path.startswith(("-", "@")) else path


def identity(file: str | int) -> object:
    """Equal for two names of one regular file, whether or not that exists yet."""
    try:
        status = os.stat(file)
    except OSError:
        return os.path.realpath(str(file))
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else object()


def check_output_paths(outputs: list[str | None], inputs: list[str | None]) -> None:
    """Refuses, before any work is done, a path that cannot be written or would lose something."""
    taken = {identity(path): "is an input, and" for path in [*inputs, 0] if path is not None}
    for path in filter(None, outputs):
        if not os.path.exists(path):
            if not os.access(os.path.dirname(path) or ".", os.W_OK):
                raise Failure(f"cannot write {path}: its folder is missing or read-only")
        elif os.path.isdir(path) or not os.access(path, os.W_OK):
            raise Failure(f"cannot write {path}")
        elif path.endswith(flags.SOURCES + flags.HEADERS):
            raise Failure(f"{path} is an input, and would be overwritten")
        elif not path.startswith("/dev/") and identity(path) in map(identity, (1, 2)):
            raise Failure(f"{path} takes the output, which would be overwritten")
        if identity(path) in taken:
            raise Failure(f"{path} {taken[identity(path)]} would be overwritten")
        taken[identity(path)] = "is named twice, so one of the two"
