"""A target in QEMU, which gets no semihosting, no network and no disk."""

import binascii
import json
import os
import re
import shutil
import socket
import subprocess
from contextlib import suppress
from typing import Any

from . import Failure, plugin, tools
from .boards import Board
from .line import MAILED, Line


class Qemu(Line):
    speaks_first = shares_memory = True

    def __init__(
        self,
        board: Board,
        elf: str,
        more: list[str],
        shift: int = 0,
        with_plugin: bool = False,
        is_firmware: bool = False,
    ) -> None:
        if "qemu" not in board.facts:
            raise Failure(f"QEMU has no model of {board.name}; use --port")
        self._control, theirs = socket.socketpair()
        self._memory, their_memory = socket.socketpair()
        self._plugin, their_plugin = socket.socketpair(type=socket.SOCK_SEQPACKET)
        if with_plugin:
            self.plugin = self._plugin.fileno()
            more = [*more, *plugin.qemu_options(board, elf, their_plugin.fileno())]
        command = [tools.find("qemu-system-arm"), *board.words("qemu"), "-serial", "stdio"]
        command += ["-nodefaults", "-no-user-config", "-display", "none", "-nic", "none"]
        command += ["-semihosting-config", "enable=off", "-icount", f"shift={shift}"]
        if is_firmware:  # it may sleep and reset as it likes
            command[-1] += ",sleep=off"
        else:
            command.append("-no-reboot")
        command += ["-chardev", f"socket,id=control,fd={theirs.fileno()}"]
        command += ["-chardev", f"socket,id=memory,fd={their_memory.fileno()}", "-accel", "tcg"]
        command += ["-object", "qtest,id=writer,chardev=memory,log=none"]
        command += ["-mon", "control,mode=control", "-kernel", elf, *more]
        if setpriv := shutil.which("setpriv"):  # so that it ends even if this process is killed
            command = [setpriv, "--pdeathsig", "KILL", *command]
        self._log = os.memfd_create("qemu")
        with theirs, their_memory, their_plugin:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                pass_fds=[theirs.fileno(), their_memory.fileno(), their_plugin.fileno()],
                start_new_session=True,
            )
        assert self._process.stdin and self._process.stdout
        self.reader, self.writer = self._process.stdout.fileno(), self._process.stdin.fileno()
        self._answers = self._control.makefile("rb")
        self._memory_answers = self._memory.makefile("rb")
        self._greeted = False

    def __enter__(self) -> "Qemu":
        return self

    def __exit__(self, *_: object) -> None:
        with self._process, self._control, self._answers, self._memory, self._memory_answers:
            self._process.kill()
        self._plugin.close()
        os.close(self._log)

    def _ask(self, name: str, **arguments: str) -> Any:
        """None if QEMU has gone, or refuses."""
        if not self._greeted:
            self._greeted = True
            self._ask("qmp_capabilities")
        try:
            self._control.settimeout(60)
            self._control.sendall(json.dumps({"execute": name, "arguments": arguments}).encode())
            for row in self._answers:
                answer = json.loads(row)
                if "return" in answer or "error" in answer:
                    return answer.get("return")
        except OSError:
            pass
        return None

    def use_mailbox(self, address: int, size: int) -> None:
        self._mailbox, self.packet_size = address, size

    def _ask_memory(self, request: bytes) -> bytes:
        try:
            self._memory.sendall(request)
            return self._memory_answers.readline().removeprefix(b"OK")
        except OSError:
            return b""  # the next read finds the line gone

    def read_memory(self, address: int, size: int) -> bytes:
        if not size:
            return b""
        return binascii.a2b_base64(self._ask_memory(b"b64read %d %d\n" % (address, size)))

    def write_memory(self, address: int, data: bytes) -> None:
        if data:
            self._ask_memory(b"b64write %d %d %s" % (address, len(data), binascii.b2a_base64(data)))

    def send_packet(self, data: bytes) -> None:
        """QEMU's UARTs take 60 microseconds a byte, so the bytes go straight into memory."""
        self.write_memory(self._mailbox, data)
        self.write(bytes([MAILED]) + len(data).to_bytes(2, "little"))

    def raise_nmi(self) -> None:
        core = os.path.dirname((self._ask("query-cpus-fast") or [{}])[0].get("qom-path", ""))
        self._ask_memory(f"set_irq_in {core} NMI 0 1\n".encode())

    def serve_plugin(self) -> int | None:
        verb, _, address = self._plugin.recv(64).partition(b" ")
        if not verb:
            self.plugin = None  # the next read finds the line gone
        elif verb == b"finding":  # an NMI has the target report it
            self.raise_nmi()
            with suppress(OSError):
                self._plugin.send(b"\n")
        return int(address) if address else None

    def refuses_plugin(self) -> bool:
        """QEMU ends before its first answer if it cannot load the plugin."""
        return self._ask("query-status") is None and "plugin" in self.why_gone()

    def why_gone(self) -> str:
        self._process.wait()
        said = os.pread(self._log, 4096, 0).decode(errors="replace")
        rows = [row for row in said.splitlines() if row and "warning" not in row]
        if self._process.returncode == 0:
            return "the program reset the machine, or a debugger ended it"
        return "QEMU stopped: " + (rows[0] if rows else f"status {self._process.returncode}")

    def steps(self) -> int:
        return int((self._ask("query-replay") or {}).get("icount", 0))

    def stop(self) -> list[int]:
        self._ask("stop")
        found = self.registers()
        return [found[15], found[14] - 3] if found else []

    def registers(self) -> dict[int, int]:
        text = self._ask("human-monitor-command", **{"command-line": "info registers"}) or ""
        return {int(n): int(value, 16) for n, value in re.findall(r"\bR(\d\d)=(\w+)", text)}

    def wait_for_debugger(self) -> None:
        """Stops the target, which a debugger sees as a signal, until that lets it go on."""
        self._ask("stop")
        self._control.settimeout(None)
        for row in self._answers:
            if json.loads(row).get("event") in ("RESUME", "SHUTDOWN"):
                return
