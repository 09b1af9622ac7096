"""Where a run's input comes from, and where its output goes."""

import os
import select
import signal
import termios
import time
from typing import Any


class Streams:
    """Input from a descriptor. Output is kept, up to a limit."""

    LIMIT = 1 << 28

    def __init__(self, source: int) -> None:
        self.source = source
        self.is_person = self.wants_colour = False
        self.kept = {1: bytearray(), 2: bytearray()}
        self._blocked = 0.0

    def take_time_blocked(self) -> float:
        """The seconds spent waiting for a slow reader, since this was last asked."""
        blocked, self._blocked = self._blocked, 0.0
        return blocked

    def write(self, stream: int, data: bytes) -> None:
        self.kept[stream] += data[: self.LIMIT - len(self.kept[stream])]

    def report(self, text: str, stream: int = 2) -> None:
        self.write(stream, os.fsencode(text))

    def expect_keys(self, keys: bool) -> None:
        """Whether a terminal is to pass on each key, or whole lines."""


class Terminal(Streams):
    """This process's own streams. Restores the terminal when the `with` block ends."""

    def __init__(self) -> None:
        super().__init__(0)
        self.is_person = os.isatty(0)
        self.wants_colour = (
            os.isatty(1) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        )
        self._saved: list[Any] | None = None
        self._mid_line = {1: False, 2: False}
        self._shared = os.path.samestat(os.fstat(1), os.fstat(2))

    def __enter__(self) -> "Terminal":
        if self.is_person:
            signal.signal(signal.SIGTSTP, self._suspend)
        return self

    def _suspend(self, *_: object) -> None:
        """Ctrl-Z gives the shell its own settings back, and `fg` takes them over again."""
        took_keys, stopped = self._saved is not None, time.monotonic()
        self.expect_keys(False)
        os.kill(os.getpid(), signal.SIGSTOP)
        self.expect_keys(took_keys)
        self._blocked += time.monotonic() - stopped

    def __exit__(self, *_: object) -> None:
        if self._saved is not None and self._mid_line[1]:
            self.write(1, b"\n")
        self.expect_keys(False)

    def write(self, stream: int, data: bytes) -> None:
        if data:
            for each in (1, 2) if self._shared else (stream,):
                self._mid_line[each] = not data.endswith(b"\n")
        started = time.monotonic()
        while data:
            select.select([], [stream], [])
            data = data[os.write(stream, data) :]
        self._blocked += time.monotonic() - started

    def report(self, text: str, stream: int = 2) -> None:
        super().report("\n" + text if self._mid_line[stream] else text, stream)

    def expect_keys(self, keys: bool) -> None:
        if keys and self.is_person and self._saved is None:
            self._saved = termios.tcgetattr(0)
            mode = termios.tcgetattr(0)
            mode[3] &= ~(termios.ICANON | termios.ECHO | termios.IEXTEN)
            mode[6][termios.VMIN], mode[6][termios.VTIME] = 1, 0
            termios.tcsetattr(0, termios.TCSANOW, mode)
        elif not keys and self._saved is not None:
            termios.tcsetattr(0, termios.TCSANOW, self._saved)
            self._saved = None
