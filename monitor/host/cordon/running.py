"""`run`, `monitor`, `build`, `flash` and `lines`."""

import argparse
import json
import os
import re
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

from . import FAILED, VERSION, Failure, boards, build, image, options, outcome_of, port
from . import prebuilt, suppressions, tools
from .files import Files
from .firmware import FirmwareSession
from .qemu import Qemu
from .recording import Recording
from .session import Session
from .streams import Streams, Terminal
from .symbols import Symbols
from .timeline import Timeline


MOST_OUTPUT = 64 << 20


def write_json(path: str, name: str, body: dict[str, Any]) -> None:
    with open(path, "w") as file:
        json.dump({"format": name, "version": 1, "cordon": VERSION, **body}, file, indent=2)
        file.write("\n")


def gdb_options(elf: str, streams: Streams) -> list[str]:
    with socket.socket() as probe:
        try:
            probe.bind(("127.0.0.1", 1234))
        except OSError:
            probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    streams.report(
        "cordon: waiting for a debugger. In another terminal:\n"
        f"  gdb-multiarch {elf} -ex 'target remote {address}' -ex 'break cordon_fault_handler'\n"
    )
    return ["-S", "-gdb", f"tcp:{address}"]


def start_qemu(
    board: boards.Board, elf: str, chosen: argparse.Namespace, streams: Streams, is_firmware: bool
) -> Qemu:
    more = gdb_options(elf, streams) if chosen.gdb else []
    qemu = Qemu(board, elf, more, with_plugin=chosen.uninit == "on", is_firmware=is_firmware)
    if chosen.uninit == "off" or not qemu.refuses_plugin():
        return qemu
    with qemu:
        streams.report(
            "cordon: this QEMU cannot load the plugin, so uninitialised values go unseen\n"
        )
    return Qemu(board, elf, more, is_firmware=is_firmware)


@contextmanager
def timeline_page(chosen: argparse.Namespace, session: Session) -> Iterator[None]:
    """The page is written however the run ends."""
    if not getattr(chosen, "html", None):
        yield
        return
    from . import page

    if isinstance(session, FirmwareSession):
        raise Failure(
            "--html needs Cordon's serial line, and firmware has its own; use cordon_top()"
        )
    timeline = session.timeline = Timeline()
    session.wants_timeline = True
    try:
        yield
    finally:
        title = os.path.basename(chosen.files[0]) if chosen.files else "the monitor"
        page.write(chosen.html, title, timeline, session.symbols)


def fuse_steps(chosen: argparse.Namespace) -> int:
    return 0 if chosen.port or chosen.gdb else options.max_steps(chosen)


def session_symbols(board: boards.Board, chosen: argparse.Namespace) -> dict[str, int]:
    """What an image must know of how it is run."""
    symbols = {"emulated": int(not chosen.port), "run_for": int(bool(chosen.run_for))}
    if fuse_steps(chosen) and "qemu-systick-hz" in board.facts:
        symbols.update(build.fuse_symbols(board, fuse_steps(chosen)))
    return symbols


def program_symbols(board: boards.Board, chosen: argparse.Namespace) -> dict[str, int]:
    wide_guards = int("heap-size" in board.facts)
    return {"hosted": 1, "record": int(bool(chosen.record)), "wide_guards": wide_guards}


@contextmanager
def open_session(
    chosen: argparse.Namespace,
    streams: Streams,
    symbols: dict[str, int],
    *,
    monitor: bool,
    files: Files | None = None,
) -> Iterator[Session]:
    """Builds the image, and starts it in QEMU or reaches it on a port."""
    board = boards.load(chosen.board)
    if chosen.port and (chosen.gdb or chosen.max_steps or chosen.run_for or chosen.suppress):
        raise Failure(
            "--gdb, --max-steps, --run-for and --suppress need QEMU; on a board, use --timeout"
        )
    symbols = dict(symbols, **session_symbols(board, chosen))
    silenced = suppressions.read(chosen.suppress) if chosen.suppress else []
    symbols["asks_host"] = int(bool(silenced))
    with tempfile.TemporaryDirectory(prefix="cordon-") as folder:
        elf, halt = getattr(chosen, "elf", None), None
        build.check_sources(chosen.files)
        if is_built := chosen.command == "run" and image.is_image(chosen.files[0]):
            elf, settings = os.path.join(folder, "image.elf"), prebuilt.settings_of(chosen)
            board, halt = prebuilt.prepare(chosen.files[0], elf, board, {**symbols, **settings})
        elif not elf:
            elf = os.path.join(folder, "image.elf")
            streams.write(2, build.image(board, elf, chosen, symbols, monitor=monitor))
        line: port.Port | Qemu
        if chosen.port:
            line = port.Port(chosen.port)
        else:
            line = start_qemu(board, elf, chosen, streams, halt is not None)
        with line, files or nullcontext():
            session = Session(line, Symbols(elf), streams)
            if halt is not None and isinstance(line, Qemu):
                session = FirmwareSession(line, Symbols(elf), streams, halt)
            session.checks = prebuilt.level_of(elf) if is_built else chosen.checks
            session.suppressions, session.is_meant_to_stop = silenced, bool(chosen.run_for)
            session.max_steps = 0 if monitor else fuse_steps(chosen)
            session.is_patient, session.files = chosen.gdb, files
            session.max_output = MOST_OUTPUT if chosen.max_output is None else chosen.max_output
            if not (monitor and streams.is_person and chosen.timeout is None):
                session.timeout = options.timeout(chosen)
            if isinstance(line, port.Port):
                if not monitor:
                    port.check_can_flash(board)
                    port.flash(board, elf)
                line.forget_input()
                session.on_hello = lambda image_id: compare_image(session, image_id, monitor)
            with timeline_page(chosen, session):
                yield session
            if chosen.gdb and session.findings and isinstance(line, Qemu):
                line.wait_for_debugger()


def compare_image(session: Session, image_id: str, may_differ: bool) -> None:
    if session.symbols and session.symbols.image_id() == image_id:
        return
    problem = "the image on the board is not the one at hand"
    if not may_differ:
        raise Failure(f"{problem}; is this the port of the board that was flashed?")
    session.symbols = None
    session.streams.report(
        f"cordon: {problem}, so reports show addresses; "
        "give its --board, files and options, or its --elf\n"
    )


def run_program(chosen: argparse.Namespace, streams: Streams, files: Files | None) -> Session:
    recording = Recording()
    symbols = program_symbols(boards.load(chosen.board), chosen)
    with open_session(chosen, streams, symbols, monitor=False, files=files) as session:
        name = os.path.splitext(os.path.basename(chosen.files[0]))[0]
        session.arguments = [name, *chosen.arguments]
        session.on_record = recording.add
        session.run()
    if chosen.record:
        recording.write(chosen.record)
    return session


def run_monitor(chosen: argparse.Namespace, streams: Streams, files: Files | None) -> Session:
    with open_session(chosen, streams, {}, monitor=True, files=files) as session:
        if chosen.run:
            session.typed = os.fsencode(" ".join(["run", *chosen.arguments]) + "\n")
        session.run()
    return session


def check_folder(folder: str | None) -> None:
    if folder is not None and not os.path.isdir(folder):
        raise Failure(f"--files {folder}: no such folder")


def relay(chosen: argparse.Namespace) -> int:
    outputs = [chosen.json, chosen.html, getattr(chosen, "record", None)]
    tools.check_output_paths(
        outputs, [*chosen.files, getattr(chosen, "elf", None), chosen.suppress]
    )
    check_folder(chosen.files_folder)
    files = Files(lambda: str(chosen.files_folder)) if chosen.files_folder else None
    start = run_program if chosen.command == "run" else run_monitor
    body: dict[str, Any] = {"board": chosen.board, "status": FAILED, "ended": "failure"}
    body.update(findings=[], heap=None)
    try:
        with Terminal() as streams:
            session = start(chosen, streams, files)
        body.update(status=session.status, ended=session.ended)
        body.update(findings=session.findings, heap=session.heap)
        body.update(checks=session.checks, plugin_mismatches=session.mismatches)
        body.update(suppressed=sum(map(len, session.suppressed.values())))
    except BaseException as error:
        body["status"], body["error"] = outcome_of(error)
        raise
    finally:
        if chosen.json:
            write_json(chosen.json, "cordon-run", body)
    return int(body["status"])


def explain(chosen: argparse.Namespace) -> int:
    """Asks the monitor, which has the cards."""
    if not re.fullmatch(r"[\w-]*", chosen.code):
        raise Failure(f"unknown code `{chosen.code}`")
    chosen.board = boards.DEFAULT if boards.DEFAULT in boards.names() else boards.names()[0]
    with open(os.devnull) as nothing, Terminal() as streams:
        streams.source, streams.is_person = nothing.fileno(), False
        with open_session(chosen, streams, {}, monitor=True) as session:
            session.typed = f"explain {chosen.code}\n".encode()
            return session.run()


def build_image(chosen: argparse.Namespace, board: boards.Board, elf: str) -> None:
    monitor = chosen.monitor or not chosen.files
    sys.stderr.buffer.write(build.image(board, elf, chosen, {}, monitor=monitor))


def remove_all(paths: list[str]) -> None:
    for path in filter(os.path.isfile, paths):
        with suppress(OSError):
            os.remove(path)


def build_files(chosen: argparse.Namespace) -> int:
    if chosen.output.endswith((".hex", ".bin")):
        raise Failure("-o names the ELF file; the .hex and .bin files are written beside it")
    board = boards.load(chosen.board)
    products = [chosen.output, *build.flash_files(chosen.output)]
    tools.check_output_paths([*products], chosen.files)
    build.check_sources(chosen.files)
    remove_all(products)  # or a failure would leave an old image to be flashed
    try:
        build_image(chosen, board, chosen.output)
        build.write_flash_files(board, chosen.output)
    except BaseException:
        remove_all(products)
        raise
    return 0


def flash(chosen: argparse.Namespace) -> int:
    board = boards.load(chosen.board)
    port.check_can_flash(board)
    with tempfile.TemporaryDirectory(prefix="cordon-") as folder:
        elf = chosen.output or os.path.join(folder, "image.elf")
        tools.check_output_paths([elf], chosen.files)
        build_image(chosen, board, elf)
        port.flash(board, elf)
    print(f"cordon: flashed {board.name}; it talks at 115200 baud", file=sys.stderr)
    return 0


def give_lines(chosen: argparse.Namespace) -> int:
    """A report without an image's hash is from an earlier release, and is taken on trust."""
    symbols = Symbols(chosen.elf)
    image_id = symbols.image_id()
    with open(chosen.log or 0, errors="surrogateescape") as file:
        log = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", file.read())
    # Terminal programs may put a timestamp before each line.
    log = re.sub(r"(?m)^\[[\d :./TZ+-]+\] ?", "", log)
    for other in re.findall(r"(?m)^  image +([0-9a-f]{16})", log):
        if other != image_id:
            raise Failure(f"the log is from image {other}, and {chosen.elf} is not that image")
    sys.stdout.buffer.write(os.fsencode(symbols.rewrite(log)))
    return 0
