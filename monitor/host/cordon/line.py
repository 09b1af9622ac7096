"""The serial line to a target, and the channels on it. docs/protocol.md has the bytes."""

import os
import re
from collections.abc import Iterator

ESCAPE, OUT, ERR, REPORT, JSON, RECORD, CONTROL, FILE = range(0xF8, 0x100)
PLAIN = 0
MAILED, PACKET, ATTACH = 0xFC, 0xFD, 0xFE


class Line:
    """What QEMU and a serial port have in common."""

    reader: int
    writer: int
    packet_size: int
    speaks_first: bool  # it has just been started, so what is sent before that could be lost

    plugin: int | None = None  # a descriptor to watch, if QEMU runs Cordon's plugin
    shares_memory = False  # read_memory() and write_memory() work

    def read(self) -> bytes:
        """Empty if the line is gone."""
        try:
            return os.read(self.reader, 1 << 16)
        except OSError:
            return b""

    def write(self, data: bytes) -> None:
        try:
            while data:
                data = data[os.write(self.writer, data) :]
        except OSError:
            pass  # the next read finds the line gone

    def send_packet(self, data: bytes) -> None:
        self.write(bytes([PACKET]) + len(data).to_bytes(2, "little") + data)

    def use_mailbox(self, address: int, size: int) -> None:
        """The target offers this much of its memory for input."""

    def read_memory(self, address: int, size: int) -> bytes:
        raise NotImplementedError

    def write_memory(self, address: int, data: bytes) -> None:
        raise NotImplementedError

    def why_gone(self) -> str:
        raise NotImplementedError

    def raise_nmi(self) -> None:
        """Only an emulator can."""

    def serve_plugin(self) -> int | None:
        """Answers what has come from `plugin`. Returns an address at which that lost its way."""
        return None

    def steps(self) -> int:
        """Instructions executed so far, as far as that is known."""
        return 0

    def stop(self) -> list[int]:
        """Halts the target if it can, and returns addresses that say where it was."""
        return []


class Decoder:
    """Splits the target's bytes into channels."""

    def __init__(self) -> None:
        self._channel = PLAIN
        self._escaped = False

    def feed(self, data: bytes) -> Iterator[tuple[int, bytes]]:
        text = bytearray()
        for part in re.split(rb"([\xf8-\xff])", data):
            if not part:
                continue
            if part[0] < ESCAPE:
                text += bytes([part[0] | 0x80]) + part[1:] if self._escaped else part
            elif part[0] > ESCAPE:
                if text:
                    yield self._channel, bytes(text)
                text.clear()
                self._channel = part[0]
            self._escaped = part[0] == ESCAPE
        if text:
            yield self._channel, bytes(text)
