"""Runs the malloc lab's driver: one machine for each trace, so that none can spoil another."""

import argparse
import os
import re
from dataclasses import dataclass, field
from typing import Any

from . import LIBRARY, Failure, build, options, progress
from .boards import Board
from .plugin import quote
from .qemu import Qemu
from .session import Session
from .streams import Streams
from .symbols import Symbols
from .timeline import Timeline

SHIFT = 8  # an instruction then lasts several timer ticks, so counts are exact
STEPS_PER_REQUEST = 200_000_000
ONLY_READ, TRACE, CHECK, SAMPLE, TIMELINE, INIT_IS_BOOLEAN, CHECK_IS_BOOLEAN = (
    1 << bit for bit in range(7)
)


@dataclass
class Run:
    trace: str
    manager: str
    requests: int = 0
    declared: int = -1
    counts_for: int = 0
    instructions: int = 0
    moved: int = 0  # bytes, by realloc
    peak_live: int = 0
    peak_heap: int = 0
    line: int = 0
    reason: str = ""  # why the allocator failed
    output: str = ""
    samples: list[list[int]] = field(default_factory=list)
    timeline: Timeline = field(default_factory=Timeline)

    @property
    def utilisation(self) -> float:
        return self.peak_live / self.peak_heap if self.peak_heap else 0.0


class Driver:
    def __init__(self, board: Board, folder: str, chosen: argparse.Namespace, size: int) -> None:
        if not board.has("time"):
            raise Failure(f"{board.name} lacks the 'time' capability, which counts instructions")
        self.board, self.size, self.timeout = board, size, chosen.timeout
        self.elf = os.path.join(folder, "replay.elf")
        self.options = TRACE * chosen.trace | CHECK * chosen.check | SAMPLE * bool(chosen.svg)
        self.options |= TIMELINE * bool(chosen.html)
        self.hint = ""
        inputs = ["-O2", "-fno-sanitize=all", "-umain", "-lcordon-replay", "-lcordon-start"]
        inputs += [f"-lcordon-{'with' if chosen.mm else 'without'}-student"]
        if chosen.mm:
            inputs[1:1] = self._student_flags(chosen.mm) + chosen.flags
        symbols = dict(build.fuse_symbols(board, STEPS_PER_REQUEST, 1 << SHIFT), hosted=1)
        if chosen.quarantine is not None:
            symbols["quarantine"] = min(chosen.quarantine, options.LARGEST_SIZE)
        try:
            self.warnings = build.program(
                board, self.elf, [chosen.mm] if chosen.mm else [], inputs, symbols
            )
        except Failure as failure:
            raise Failure(f"{failure}\n{self.hint}".rstrip()) from None
        values = Symbols(self.elf).values()
        self.spare = values["cordon_spare_start"], values["cordon_spare_end"]

    def _student_flags(self, path: str) -> list[str]:
        build.check_sources([path])
        with open(path, errors="replace") as file:
            source = re.sub(r"(?s)/\*.*?\*/|//[^\n]*", " ", file.read())
        headers = os.path.join(LIBRARY, "malloc-lab")
        inputs = [
            "-DDRIVER",
            "-fno-strict-aliasing",
            f"-I{headers}",
            f"-include{headers}/unchecked.h",
        ]
        for name, flag in (("mm_init", INIT_IS_BOOLEAN), ("mm_checkheap", CHECK_IS_BOOLEAN)):
            found = re.search(rf"(static\s+)?\b(int|bool|void)\s+{name}\s*\([\w\s]*\)", source)
            if found and not found[1]:
                inputs.append(f"-D{name.upper()}={' '.join(found[0].split())}")
                self.options |= flag * (found[2] == "bool")
        self.hint = f"note: if {path} assumes 64-bit words, mind that pointers have 32 bits here"
        return inputs + [
            f"-Wl,--require-defined=mm_{n}" for n in ("init", "malloc", "realloc", "free")
        ]

    def run(self, trace: str, manager: str, settings: str = "", only_read: bool = False) -> Run:
        """Raises a Failure if the trace is refused."""
        if not os.path.isfile(trace) or not os.access(trace, os.R_OK):
            raise Failure(f"{trace}: no such file, or it cannot be read")
        length, room = os.path.getsize(trace), self.spare[1] - self.spare[0]
        if not 0 < length <= room:
            raise Failure(f"{trace}: a trace has from 1 to {room} bytes on {self.board.name}")
        run = Run(trace, manager)
        said: dict[str, Any] = {}
        loader = f"loader,file={quote(trace)},addr={self.spare[0]:#x},force-raw=on"
        with open(os.devnull) as nothing, Qemu(
            self.board, self.elf, ["-device", loader], SHIFT
        ) as line:
            streams = Streams(nothing.fileno())
            streams.LIMIT = 1 << 28 if self.options & TRACE else 1 << 16
            session = Session(line, Symbols(self.elf), streams)
            numbers = [self.spare[0], length, self.size, self.options | ONLY_READ * only_read]
            session.arguments = ["replay", *map(str, numbers), manager, settings]
            session.timeout, session.timeline = self.timeout, run.timeline

            def listen(message: dict[str, Any]) -> None:
                session.keep_alive()
                said.update(message)
                if "sample" in message:
                    run.samples.append(message["sample"])
                elif "progress" in message:
                    share = message["progress"] / said["read"]["requests"]
                    progress.show(f"{os.path.basename(trace)}, {manager}: {share:.0%}")

            session.on_message = listen
            try:
                session.run()
            except Failure as failure:
                if "read" not in said:
                    raise
                streams.report(f"{failure}\n")
        run.output = (streams.kept[1] + streams.kept[2]).decode(errors="replace")
        self._conclude(run, said, session)
        return run

    def _conclude(self, run: Run, said: dict[str, Any], session: Session) -> None:
        if "refused" in said:
            raise Failure(f"{run.trace}:{said['refused']['line']}: {said['refused']['reason']}")
        if "read" not in said or (session.status == 125 and run.manager != "mm"):
            raise Failure(f"{run.trace}: {run.output.strip().removeprefix('cordon: ')}")
        for part in ("read", "scored", "failed", "stopped"):
            vars(run).update(said.get(part, {}))
        if session.findings:
            run.reason = f"it crashed: {session.findings[0]['kind']}"
            if session.findings[0]["kind"] == "heap-corruption":
                run.reason = "the heap checker failed"
        elif session.ended == "fuse":
            run.output = re.sub(r"cordon: the fuse blew.*\n", "", run.output)
            run.reason = f"an endless loop: one request took {STEPS_PER_REQUEST} instructions"
        elif session.ended == "timeout":
            run.reason = "it hung"
        elif not said.keys() & {"scored", "failed", "only_read"}:
            run.reason = f"it ended the program, with status {session.status}"
