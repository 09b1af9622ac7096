"""Relays between a target and its user until the run ends."""

import json
import os
import select
import time
from collections.abc import Callable
from typing import Any

from . import FINDING, FUSE, Failure, suppressions
from .files import Files
from .line import ATTACH, CONTROL, ERR, FILE, JSON, OUT, RECORD, REPORT, Decoder, Line
from .streams import Streams
from .suppressions import Suppression
from .symbols import Symbols, printable
from .timeline import Timeline

TICK = 0.25
PATIENCE = 6.0  # for a board to answer; QEMU has this long once it has said anything
STEPS_PER_ROW, SECONDS_PER_ROW = 5000, 2e-4  # of a timeline: allowed for, as no part of the run
SOME_LOCAL = "a local variable"
LONGEST_MESSAGE = 16 << 20
LONGEST_TRANSFER = 64 << 20  # of a file's bytes; no board has more RAM


class Session:
    """Set the limits and inputs, call run(), and read the outcome."""

    all_cancelled = False  # ends the sessions of other threads

    def __init__(self, line: Line, symbols: Symbols | None, streams: Streams) -> None:
        self.line, self.symbols, self.streams = line, symbols, streams
        self.arguments: list[str] = []
        self.typed = b""  # sent before the user's own input
        self.files: Files | None = None
        self.max_steps = self.max_output = 0
        self.timeout = 0.0
        self.is_patient = False  # a debugger may hold the target for any time
        self.on_hello: Callable[[str], None] = lambda image_id: None
        self.on_message: Callable[[dict[str, Any]], None] = lambda message: None
        self.on_record: Callable[[bytes], None] = lambda row: None

        self.timeline: Timeline | None = None
        self.wants_timeline = False  # of the kernel's; the malloc lab's driver sends its own
        self.suppressions: list[Suppression] = []
        self.checks = "all"
        self.is_meant_to_stop = False  # by the fuse
        self.status: int | None = None
        self.suppressed: dict[Suppression, set[str]] = {}  # the distinct findings of each line
        self.ended = "exit"
        self.findings: list[dict[str, Any]] = []
        self.heap: dict[str, Any] | None = None
        self.mismatches: list[int] = []  # where the plugin's model and QEMU disagreed

        self._decoder = Decoder()
        self._partial = {channel: bytearray() for channel in (REPORT, JSON, RECORD, CONTROL, FILE)}
        self._output = 0
        self._seen: set[object] = set()
        self._answer = 0  # for the target, about the finding whose report is coming
        self._is_repeat = False
        self._local = SOME_LOCAL  # the words for the one that the coming report is about
        self._wanted = ""  # the kind of input that the target waits for
        self._unsent = b""
        self._spent = 0.0
        self._has_asked_for_fuse, self._steps_before = False, 0

    def _read(self) -> bytes:
        data = self.line.read()
        if not data:
            raise Failure(self.line.why_gone())
        return data

    def _attach(self) -> bytes:
        """Returns what came after the target's answer."""
        flags = 0x40 | (not self.streams.is_person) | self.streams.wants_colour << 1
        flags |= bool(self.files) << 2 | self.line.shares_memory << 3 | self.wants_timeline << 4
        heard, number, deadline, again = b"", 0, 0.0, 0.0
        if self.line.speaks_first:
            select.select([self.line.reader], [], [], None if self.is_patient else 60)
        while True:
            now = time.monotonic()
            if now >= again:
                deadline, again, number = deadline or now + PATIENCE, now + 2 * TICK, number + 1
                self.line.write(bytes([ATTACH, flags, 0x30 + number % 64]))
            if select.select([self.line.reader], [], [], TICK)[0]:
                heard = (heard + self._read())[-4096:]
            hello, answer = heard.partition(b"\xfe\nhello %d " % (0x30 + number % 64))[1:]
            if hello and b"\n" in answer:
                row, _, rest = answer.partition(b"\n")
                mailbox, size, image_id = row.split(b" ")
                self.line.use_mailbox(int(mailbox), int(size))
                self.on_hello(image_id.decode(errors="replace"))
                return bytes([CONTROL]) + rest
            if b"cordon: exit status" in heard and self.line.speaks_first:
                raise Failure(heard.decode(errors="replace").split("\r\n")[0].split(": ", 1)[-1])
            if now > deadline and not self.is_patient:
                raise Failure("the board does not answer; flash the monitor with `make flash`")

    def _name_local(self, finding: dict[str, Any], symbols: Symbols) -> None:
        local = finding["local"]
        address = finding["sites"][-1]["address"]
        local["name"] = symbols.name_local(address, local["frame_offset"], local["name"])
        if local["name"]:
            self._local = f"the local `{printable(local['name'])}`"
            finding["where"] = finding["where"].replace(SOME_LOCAL, self._local)

    def _add_finding(self, finding: dict[str, Any]) -> None:
        steps = self.line.steps() if self.suppressions else 0
        self._describe_finding(finding)
        if self.suppressions:  # the target has been waiting, which is no part of its run
            self._steps_before += self.line.steps() - steps

    def _describe_finding(self, finding: dict[str, Any]) -> None:
        if "local" in finding and self.symbols:
            self._name_local(finding, self.symbols)
        sites = []
        for site in finding["sites"]:
            frames = (
                self.symbols.frames(site["address"]) if self.symbols and "address" in site else []
            )
            sites += [dict(site, **frame._asdict()) for frame in frames] or [site]
        finding["sites"] = sites
        # The optimiser gives one line several addresses, and the target knows only addresses.
        key = (finding["code"], sites[0].get("file"), sites[0].get("line")) if sites else None
        counts = key and key[1] and finding["kind"] not in ("memory-leak", "heap-corruption")
        if self.suppressions:
            self._answer, line = suppressions.judge(self.suppressions, finding)
            if line:
                places = [(site.get("file"), site.get("line")) for site in sites]
                self.suppressed.setdefault(line, set()).add(repr([finding["code"], places]))
                self._is_repeat = True
                return
        self._is_repeat = bool(counts) and key in self._seen
        self._seen.add(key)
        if not self._is_repeat:
            self.findings.append(finding)
            if self.timeline:
                self.timeline.add_finding(finding)

    def _take_record(self, row: bytes) -> None:
        if not row[:1].isupper():
            self.on_record(row)
        elif self.timeline:
            self.timeline.add(row)
            self._steps_before += STEPS_PER_ROW
            self._spent -= SECONDS_PER_ROW

    def _take_message(self, row: bytes) -> None:
        try:
            message = json.loads(row.decode(errors="replace"))
            if "finding" in message:
                self._add_finding(message["finding"])
            elif "heap" in message:
                self.heap = message["heap"]
            else:
                self.on_message(message)
        except (ValueError, KeyError, TypeError):
            pass  # cut short by a crash; the text report and the status still stand

    def _end_report(self, stream: int = 2) -> None:
        text = self._partial[REPORT].decode(errors="replace")
        text, self._local = text.replace(SOME_LOCAL, self._local), SOME_LOCAL
        self._partial[REPORT].clear()
        self._show_report(text, stream)

    def _show_report(self, text: str, stream: int = 2) -> None:
        if text and not self._is_repeat:
            self.streams.report(self.symbols.rewrite(text) if self.symbols else text, stream)
        self._is_repeat = False
        if self.suppressions and text.startswith("error[") and self.symbols:
            self.line.write_memory(
                self.symbols.values()["cordon_host_answer"],
                bytes([self._answer or suppressions.STANDS]),
            )
            self._answer = 0

    def _serve_file(self, files: Files, request: str) -> None:
        """For a request that moves bytes, the last two numbers are their address and count."""
        verb, *numbers = request.split()
        file, first, second = map(int, numbers)
        address, size = first & 0xFFFFFFFF, min(second & 0xFFFFFFFF, LONGEST_TRANSFER)
        data = bytes(self._partial[FILE])
        self._partial[FILE].clear()
        if verb == "write" and self.line.shares_memory:
            data = self.line.read_memory(address, size)
        answer = files.serve(verb, file, data, first, size if verb == "read" else second)
        result, data = (answer, b"") if isinstance(answer, int) else (len(answer), answer)
        if self.line.shares_memory:
            self.line.write_memory(address, data)
            data = b""
        self.line.write(result.to_bytes(4, "little", signed=True) + data)

    def _write(self, stream: int, text: bytes) -> None:
        self._output += len(text)
        if self.max_output and self._output > self.max_output:
            raise Failure(
                f"the program has printed more than {self.max_output} bytes (--max-output)"
            )
        self.streams.write(stream, text)

    def _obey(self, row: bytes) -> None:
        verb, _, word = row.decode(errors="replace").partition(" ")
        if verb == "end":
            self._end_report(1 if word == "output" else 2)
        elif verb == "input":
            self._wanted = word
            if word == "k":
                self.keep_alive()
        elif verb == "file" and self.files:
            try:
                self._serve_file(self.files, word)
            except (ValueError, LookupError):
                raise Failure("the program has garbled a request for a file") from None
        elif verb == "run":
            self._seen.clear()
        elif verb == "fuse":
            self.ended = "fuse"
        elif verb == "exit" and word.isdecimal():
            self.status = int(word)

    def _take(self, data: bytes) -> None:
        handlers = {JSON: self._take_message, RECORD: self._take_record, CONTROL: self._obey}
        for channel, text in self._decoder.feed(data):
            if self.status is not None:
                break
            if channel in (OUT, ERR):
                self._write(1 if channel == OUT else 2, text)
            elif channel in self._partial and len(self._partial[channel]) < LONGEST_MESSAGE:
                partial = self._partial[channel]
                partial += text
                if channel in handlers and b"\n" in text:
                    *rows, partial[:] = partial.split(b"\n")
                    for row in rows:
                        handlers[channel](bytes(row))

    def _send(self, data: bytes) -> None:
        self._wanted, size = "", self.line.packet_size
        self.line.send_packet(data[:size])
        self._unsent = data[size:]

    def _stop(self, ended: str, message: str, place: list[int] | None = None) -> None:
        self.status, self.ended = FUSE, ended
        report = f"cordon: {message}\n"
        for address in place or self.line.stop() if self.symbols else []:
            if self.symbols and any(os.path.isfile(f.file) for f in self.symbols.frames(address)):
                report += self.symbols.rewrite(f"  stopped    {address:#010x}\n")
                break
        self._end_report()
        self.streams.report(report)

    def _ask_for_fuse(self) -> None:
        if self.symbols:
            self.line.write_memory(self.symbols.values()["cordon_fuse_request"], b"\1")
            self.line.raise_nmi()

    def _blow_fuse(self) -> None:
        """Asks the target to look at its heap, and gives it as long again before it is stopped."""
        if self._has_asked_for_fuse or not self.symbols:
            self._stop("fuse", f"the fuse blew after {self.max_steps} instructions (--max-steps)")
            return
        self._ask_for_fuse()
        self._has_asked_for_fuse, self._steps_before = True, self.line.steps()

    def keep_alive(self) -> None:
        """Starts the timeout anew."""
        self._spent = 0

    def _relay(self) -> None:
        self._take(self._attach())
        strings = b"".join(os.fsencode(word) + b"\0" for word in self.arguments)
        if len(strings) > 0xFFFF:
            raise Failure("the arguments are longer than 65535 bytes")
        sizes = len(self.arguments).to_bytes(2, "little") + len(strings).to_bytes(2, "little")
        self._unsent = sizes + strings if self.arguments else self.typed
        next_look = time.monotonic() + TICK
        while self.status is None:
            if self.all_cancelled:
                raise Failure("cancelled")
            if self._wanted:
                self.streams.expect_keys(self._wanted == "k")
            if self._wanted and self._unsent:
                self._send(self._unsent)
            sources = [self.line.reader] + [self.streams.source] * bool(self._wanted)
            sources += [self.line.plugin] if self.line.plugin is not None else []
            at_prompt = self._wanted == "k" or (self._wanted and self.streams.is_person)
            last = time.monotonic()
            ready = select.select(sources, [], [], TICK)[0]
            last = time.monotonic() if at_prompt else last
            if self.streams.source in ready:
                self._send(os.read(self.streams.source, self.line.packet_size))
            if self.line.reader in ready:
                self._take(self._read())
            if self.line.plugin in ready and (address := self.line.serve_plugin()) is not None:
                self.mismatches.append(address)
            self._spent += time.monotonic() - last - self.streams.take_time_blocked()
            if self.status is not None or self.is_patient:
                continue
            if self.timeout and self._spent > self.timeout:
                self._stop("timeout", f"timed out after {self.timeout:g} seconds (--timeout)")
            elif self.max_steps and last > next_look:
                next_look = last + TICK
                # The target's own fuse is a timer interrupt, which a program can mask or take over.
                if self.line.steps() - self._steps_before > self.max_steps * 1.1 + 2e8:
                    self._blow_fuse()

    def run(self) -> int:
        try:
            self._relay()
        except Failure as failure:
            self._end_report()
            if "Lockup" in str(failure):
                message = "the processor locked up: a fault while faults were masked"
                self.streams.report(f"error[E3091] cpu-fault: {message}\n")
                self.findings.append(
                    dict(code="E3091", kind="cpu-fault", message=message, sites=[])
                )
            elif self.findings:
                self.streams.report(f"cordon: {failure}\n")
            else:
                raise
        self._end_report()
        for line, found in self.suppressed.items():
            count = f"{len(found)} finding{'s' * (len(found) != 1)}"
            self.streams.report(
                f"note: {count} suppressed by {line.kind}:{printable(line.pattern)}\n"
            )
        if self.findings or self.status is None:
            self.status = FINDING
            self.ended = "finding" if self.ended == "exit" else self.ended
        return self.status
