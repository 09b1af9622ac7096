"""Serves one folder to a program, which can reach nothing outside it."""

import errno
import os
import stat
import struct
import tempfile
from collections.abc import Callable

from . import Failure

MOST_OPEN = 1024
MOST_WRITTEN = 256 << 20
ENTRY_BYTES = 4096  # what a new file or folder counts as
LONGEST_PATH = 4096
LARGEST_OFFSET = (1 << 31) - 1

# newlib's numbers, where they are not Linux's.
OPEN_FLAGS = {0x8: os.O_APPEND, 0x200: os.O_CREAT, 0x400: os.O_TRUNC, 0x800: os.O_EXCL}
OPEN_FLAGS |= {0x200000: os.O_DIRECTORY}
ERRORS = {errno.ENOTEMPTY: 90, errno.ENAMETOOLONG: 91, errno.ELOOP: 92, errno.EOVERFLOW: 139}


def refusal(number: int) -> OSError:
    return OSError(number, os.strerror(number))


def describe(status: os.stat_result) -> bytes:
    if status.st_size > LARGEST_OFFSET:
        raise refusal(errno.EOVERFLOW)
    facts = status.st_mode, status.st_size, int(status.st_mtime), status.st_nlink, status.st_ino
    return struct.pack("<5I", *(fact & 0xFFFFFFFF for fact in facts))


class Files:
    """`find_root` is called once, when the program first names a path."""

    def __init__(self, find_root: Callable[[], str]) -> None:
        self._find_root, self._root = find_root, b""
        self._open: dict[int, int] = {}  # the host's descriptor, by the program's
        self._listings: dict[int, list[bytes]] = {}
        self._written = 0

    def __enter__(self) -> "Files":
        return self

    def __exit__(self, *_: object) -> None:
        for descriptor in self._open.values():
            os.close(descriptor)

    def _resolve(self, path: bytes, follows_link: bool = True) -> bytes:
        """No step of the way may lie outside. The program can make no link, so that stays true."""
        self._root = self._root or os.fsencode(os.path.realpath(self._find_root()))
        if not path or len(path) >= LONGEST_PATH:
            raise refusal(errno.ENAMETOOLONG if path else errno.ENOENT)
        if path.startswith(b"/"):
            raise refusal(errno.EACCES)
        place, steps = self._root, path.split(b"/")
        for index, step in enumerate(steps, 1):
            place = os.path.join(place, step)
            if index < len(steps) or follows_link or step == b"..":
                place = os.path.realpath(place)
            if os.path.commonpath([self._root, place]) != self._root:
                raise refusal(errno.EACCES)
        return os.path.join(self._root, path)

    def _entry(self, path: bytes) -> bytes:
        """For a call that changes a name itself, and not what it leads to."""
        return self._resolve(path, follows_link=False)

    def _charge(self, size: int) -> None:
        self._written += max(size, 0)
        if self._written > MOST_WRITTEN:
            raise Failure(f"the program has written more than {MOST_WRITTEN >> 20} MiB to files")

    def _keep(self, opener: Callable[[], int]) -> int:
        if len(self._open) >= MOST_OPEN:
            raise Failure(f"the program has more than {MOST_OPEN} files open")
        file = next(number for number in range(3, MOST_OPEN + 3) if number not in self._open)
        self._open[file] = opener()
        return file

    def _open_path(self, path: bytes, given: int, mode: int) -> int:
        flags = given & 3 | sum(flag for bit, flag in OPEN_FLAGS.items() if given & bit)
        if not os.path.exists(path):
            self._charge(ENTRY_BYTES if flags & os.O_CREAT else 0)
        elif not os.path.isfile(path) and not os.path.isdir(path):
            raise refusal(errno.EACCES)  # a device or a pipe leads elsewhere
        return self._keep(lambda: os.open(path, flags, mode & 0o777))

    def _temporary(self, folder: bytes) -> int:
        with tempfile.TemporaryFile(dir=folder) as file:
            return os.dup(file.fileno())

    def _on_path(self, verb: str, paths: list[bytes], first: int, second: int) -> int | bytes:
        if verb == "open":
            return self._open_path(self._resolve(paths[0]), first, second)
        if verb == "tmpfile":
            return self._keep(lambda: self._temporary(self._resolve(b".")))
        if verb == "stat":
            return describe(os.stat(self._resolve(paths[0])))
        if verb == "lstat":
            return describe(os.lstat(self._entry(paths[0])))
        if verb == "rename":
            os.rename(self._entry(paths[0]), self._entry(paths[1]))
        elif verb == "mkdir":
            self._charge(ENTRY_BYTES)
            os.mkdir(self._entry(paths[0]), first & 0o777)
        else:
            {"unlink": os.unlink, "rmdir": os.rmdir}[verb](self._entry(paths[0]))
        return 0

    def _next_entry(self, descriptor: int) -> bytes:
        """Its type, as d_type has it, and its name."""
        if descriptor not in self._listings:
            names = sorted(map(os.fsencode, os.listdir(descriptor)), reverse=True)
            modes = [os.lstat(name, dir_fd=descriptor).st_mode for name in names]
            self._listings[descriptor] = [
                bytes([stat.S_IFMT(mode) >> 12]) + name + b"\0"
                for name, mode in zip([*names, b"..", b"."], modes + [stat.S_IFDIR] * 2)
            ]
        return self._listings[descriptor].pop() if self._listings[descriptor] else b""

    def _seek(self, descriptor: int, offset: int, whence: int) -> int:
        before = os.lseek(descriptor, 0, os.SEEK_CUR)
        if (position := os.lseek(descriptor, offset, whence)) > LARGEST_OFFSET:
            os.lseek(descriptor, before, os.SEEK_SET)
            raise refusal(errno.EOVERFLOW)
        return position

    def _on_file(self, verb: str, file: int, data: bytes, first: int, second: int) -> int | bytes:
        if (descriptor := self._open.get(file)) is None:
            raise refusal(errno.EBADF)
        if verb == "read":
            return os.read(descriptor, second)
        if verb == "list":
            return self._next_entry(descriptor)
        if verb == "fstat":
            return describe(os.fstat(descriptor))
        size = os.fstat(descriptor).st_size
        if verb == "write":  # a hole counts as written
            self._charge(len(data) + max(os.lseek(descriptor, 0, os.SEEK_CUR) - size, 0))
            return os.write(descriptor, data)
        self._listings.pop(descriptor, None)
        if verb == "seek":
            return self._seek(descriptor, first, second)
        if verb == "truncate":
            self._charge(first - size)
            os.ftruncate(descriptor, first)
        else:
            os.close(self._open.pop(file))
        return 0

    def serve(self, verb: str, file: int, data: bytes, first: int, second: int) -> int | bytes:
        """A number, which is minus newlib's errno after an error; or the bytes asked for."""
        try:
            if verb in ("read", "write", "list", "fstat", "seek", "truncate", "close"):
                return self._on_file(verb, file, data, first, second)
            return self._on_path(verb, data.split(b"\0"), first, second)
        except OSError as error:
            number = error.errno or errno.EIO
            return -ERRORS.get(number, number if number <= errno.ERANGE else errno.EIO)
