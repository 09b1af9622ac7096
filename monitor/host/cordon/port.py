"""A target on a serial port, and getting an image into it."""

import errno
import os
import shutil
import subprocess
import tempfile

from . import Failure, tools
from .boards import Board
from .line import Line

CURES = {
    errno.ENOENT: "there is no such port; is the board plugged in?",
    errno.EACCES: "permission denied; join the port's group, usually `dialout`, and log in again",
    errno.EBUSY: "the port is busy; close the program that has it open",
    errno.EAGAIN: "the port is busy; close the program that has it open",
}


class Port(Line):
    packet_size = 120  # with its header, this fits the target's ring buffer
    speaks_first = False

    def __init__(self, device: str) -> None:
        try:
            import serial  # type: ignore[import]
        except ImportError:
            raise Failure("pyserial is missing: `apt install python3-serial`") from None
        self._device = device
        try:
            self._port = serial.Serial(device, 115200, exclusive=True)
        except serial.SerialException as error:
            cure = CURES.get(error.errno, "this is not a serial port")
            raise Failure(f"{device}: {cure}") from None
        self.reader = self.writer = self._port.fileno()
        os.set_blocking(self.writer, True)

    def __enter__(self) -> "Port":
        return self

    def __exit__(self, *_: object) -> None:
        self._port.close()

    def forget_input(self) -> None:
        self._port.reset_input_buffer()

    def why_gone(self) -> str:
        return f"{self._device} has gone; was the board unplugged?"


def check_can_flash(board: Board) -> None:
    if "openocd" not in board.facts:
        raise Failure(
            f"OpenOCD cannot flash {board.name}: copy the .bin file of `cordon build` to the board"
        )
    tools.find("openocd")


def flash(board: Board, elf: str) -> None:
    # OpenOCD reads its command as Tcl, so the file goes by a fixed name. The `reset` matters:
    # without it an STM32 is left on a faster clock, which spoils the baud rate.
    with tempfile.TemporaryDirectory(prefix="cordon-") as folder:
        shutil.copy(elf, os.path.join(folder, "image.elf"))
        command = [tools.find("openocd"), *board.words("openocd")]
        command += ["-c", "program image.elf verify reset exit"]
        try:
            done = subprocess.run(
                command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=120
            )
        except subprocess.TimeoutExpired:
            raise Failure("OpenOCD did not finish; plug the board in again") from None
    if done.returncode:
        rows = (done.stdout + done.stderr).decode(errors="replace").splitlines()
        said = next((row for row in rows if row.startswith("Error")), rows[-1] if rows else "")
        raise Failure(
            f"OpenOCD could not flash {board.name} ({said.strip()}); "
            "plug the board in, and check that you may use its USB probe"
        )
