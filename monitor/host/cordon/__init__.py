"""The `cordon` command: it compiles, starts QEMU or opens a port, relays, and names lines."""

import os
import signal

VERSION = "0.1.0"
LIBRARY = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

FINDING = 99
FUSE = 124
FAILED = 125


class Failure(Exception):
    """Cordon cannot do the job. The message says why, and the status is 125."""


def outcome_of(error: BaseException) -> tuple[int, str]:
    """The status that an exception ends the command with, and why."""
    if isinstance(error, KeyboardInterrupt):
        return 128 + signal.SIGINT, "interrupted"
    if isinstance(error, SystemExit) and isinstance(error.code, int):
        return error.code, "ended by a signal"
    if isinstance(error, BrokenPipeError):
        return 128 + signal.SIGPIPE, "the output was closed"
    if isinstance(error, OSError):
        return FAILED, f"{error.filename or 'error'}: {error.strerror}"
    return FAILED, str(error)
