"""The `cordon` command: it compiles, starts QEMU or opens a port, relays, and names lines."""

import os

VERSION = "0.1.0"
LIBRARY = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

FINDING = 99
FUSE = 124
FAILED = 125


class Failure(Exception):
    """Cordon cannot do the job. The message says why, and the status is 125."""
