"""Relays between firmware in QEMU and its user. Its serial line is its own, and has no channels."""
import os
import re
import select
import time
from typing import Any

from . import FUSE, Failure
from .image import Image
from .qemu import Qemu
from .session import Session
from .streams import Streams
from .symbols import Symbols

BEGIN_MARK, END_MARK = b"\xfb\xfe\xfb\xfd", b"\xf9\xfe\xf9\xfd"
SPIN = 0xE7FE_B672  # CPSID I, and a branch to itself
NMI_VECTOR = 8
TICK = 0.01
MOST_REQUESTS = 500  # for the scan at the end, which firmware with its own vectors may not hear
IDLE_TICKS = 100  # without an instruction: it sleeps, and nothing will wake it
LONGEST_REPORT = 1 << 20


def take_over(image: Image, vectors: int) -> int:
    """Has the NMI go to Cordon, and the port's `halt` stand still. Returns the latter's address."""
    halt = image.word(image.values["cordon_port"]) & ~1
    image.set_word(halt, SPIN)
    image.set_word(vectors + NMI_VECTOR, image.values["cordon_nmi_handler"])
    return halt


def parse_finding(report: str) -> dict[str, Any] | None:
    """Firmware prints no JSON, to save flash."""
    found = re.match(
        r"error\[(E\d+)\] ([\w-]+): (.*)\n(?:  (?!\S+ +0x\w{8}\n|hint:)(.*)\n)?", report
    )
    if not found:
        return None
    finding: dict[str, Any] = dict(
        zip(("code", "kind", "message", "where"), found.groups("")), sites=[]
    )
    action = re.match(r"(read|write|free) of ", found[3])
    address, size = re.search(r"(?:at|of|to) 0x(\w{8})", found[3]), re.search(
        r"(\d+) byte", found[3]
    )
    finding.update(
        action=action[1] if action else "other", address=int(address[1], 16) if address else 0
    )
    finding.update(size=int(size[1]) if size else 0)
    if blocks := re.search(r" in (\d+) block", found[3]):
        finding["blocks"] = int(blocks[1])
    role = ""
    for own, site, task in re.findall(
        r"(?m)^  ([a-z]*) +0x(\w{8})\n(?: +in task `(.*)`\n)?", report
    ):
        role = own or role
        finding["sites"].append(
            {"role": role, "address": int(site, 16), **({"task": task} if task else {})}
        )
    return finding


class FirmwareSession(Session):
    def __init__(self, qemu: Qemu, symbols: Symbols, streams: Streams, halt: int) -> None:
        super().__init__(qemu, symbols, streams)
        self._qemu, self._halt = qemu, halt
        self._heard = b""
        self._place: list[int] = []
        self._requests = self._idle_ticks = self._last_steps = 0

    def _take_report(self, report: str) -> None:
        if finding := parse_finding(report):
            self._add_finding(finding)
        self._show_report(re.sub(r"(?m)^  image .*\n", "", report))

    def _take(self, data: bytes) -> None:
        self._heard += data
        while self._heard:
            output, begin, rest = self._heard.partition(BEGIN_MARK)
            held = 0 if begin else max(n for n in range(4) if output.endswith(BEGIN_MARK[:n]))
            self._write(1, output[: len(output) - held])
            report, end, after = rest.partition(END_MARK)
            if not end and len(rest) < LONGEST_REPORT:
                self._heard = output[len(output) - held :] + begin + rest
                return
            self._heard = after
            self._take_report(report.decode(errors="replace").replace("\r\n", "\n"))

    def _look(self) -> None:
        registers = self._qemu.registers()
        if registers.get(15) == self._halt + 2:
            while select.select([self.line.reader], [], [], 0)[0]:
                self._take(self._read())
            self._write(1, self._heard)
            self.status = registers[0] & 0xFF
            if self._requests and self.status == FUSE:
                blew = f"the fuse blew after {self.max_steps} instructions (--max-steps)"
                stuck = "the firmware never came to cordon_start()"
                self._stop("fuse", stuck if self.is_meant_to_stop else blew, self._place)
            return
        steps = self.line.steps()
        self._idle_ticks = self._idle_ticks + 1 if steps == self._last_steps else 0
        self._last_steps = steps
        if self.max_steps and (
            steps - self._steps_before > self.max_steps
            or (self._idle_ticks > IDLE_TICKS and self.is_meant_to_stop)
        ):
            if not self._requests:
                self._place = [registers.get(15, 0), registers.get(14, 3) - 3]
            self._requests += 1
            if self._requests > MOST_REQUESTS and b"\xfb" not in self._heard and not self.findings:
                raise Failure(
                    "the firmware does not let Cordon end its run: has it changed the NMI's vector?"
                )
            self._ask_for_fuse()

    def _relay(self) -> None:
        sources = [self.line.reader, self.streams.source]
        next_look = time.monotonic()
        while self.status is None:
            last = time.monotonic()
            plugin = [self.line.plugin] if self.line.plugin is not None else []
            ready, can_send, _ = select.select(
                sources + plugin, [self.line.writer] * bool(self._unsent), [], TICK
            )
            if self.streams.source in ready and not self._unsent:
                self._unsent = os.read(self.streams.source, 512)
                sources = sources if self._unsent else sources[:1]
            if can_send:
                self.line.write(self._unsent)
                self._unsent = b""
            if self.line.reader in ready:
                self._take(self._read())
            if self.line.plugin in ready and (address := self.line.serve_plugin()) is not None:
                self.mismatches.append(address)
            if last > next_look:
                next_look = last + TICK
                self._look()
            self._spent += time.monotonic() - last - self.streams.take_time_blocked()
            if (
                self.status is None
                and self.timeout
                and self._spent > self.timeout
                and not self.is_patient
            ):
                self._stop("timeout", f"timed out after {self.timeout:g} seconds (--timeout)")
