"""What the tests and the benchmarks share."""

import configparser
import json
import os
import re
import select
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TESTS = ROOT / "tests"
CORDON = ROOT / "build/bin/cordon"
LIBRARY = ROOT / "build/lib/cordon"
TRACES = ROOT / "monitor/replay/traces"
BOARDS = ["mps2-an385", "microbit", "nucleo-f401re", "mps3-an547"]

# Programs that Cordon's authors did not write, from Debian's packages.
REAL_PROGRAMS = {
    "duktape": [TESTS / "real/duktape.c", "/usr/share/duktape/duktape.c", "-I/usr/share/duktape"],
    "png": [TESTS / "real/png.c", "-I/usr/include/stb"],
    "tables": [TESTS / "real/tables.c", "-I/usr/include/stb"],
}


def real_program(name, folder):
    """Its sources and flags. uthash.h is taken alone, as its folder holds the host's libc."""
    link = Path(folder) / "uthash.h"
    if not link.exists():
        link.symlink_to("/usr/include/uthash.h")
    return [*REAL_PROGRAMS[name], f"-I{folder}", "-w"]


def run(*command, given=b"", timeout=120, **more):
    """Adds `out` and `err`, as text."""
    given = given.encode() if isinstance(given, str) else given
    words = [str(word) for word in command]
    done = subprocess.run(words, input=given, capture_output=True, timeout=timeout, **more)
    done.out, done.err = (data.decode(errors="replace") for data in (done.stdout, done.stderr))
    return done


def succeed(*command, **more):
    done = run(*command, **more)
    assert done.returncode == 0, done.out + done.err
    return done


def cordon(*words, **more):
    return run(CORDON, *words, **more)


def facts(board):
    description = configparser.ConfigParser()
    description.read(LIBRARY / "boards" / board / "board.ini")
    return description["board"]


def qemu_command(board, serial="stdio"):
    command = ["qemu-system-arm", *facts(board)["qemu"].split(), "-serial", serial]
    return command + ["-display", "none", "-monitor", "none", "-nic", "none"]


def read_until(descriptor, wanted, timeout=30):
    """All that is read until `wanted` has come, with the rest of what was ready."""
    heard, deadline = b"", time.monotonic() + timeout
    while wanted not in heard:
        ready = select.select([descriptor], [], [], max(0, deadline - time.monotonic()))[0]
        data = os.read(descriptor, 1 << 16) if ready else b""
        assert data, f"{wanted!r} never came after {heard[-2000:]!r}"
        heard += data
    return heard


def boot(board, image, *more, typed=b"", after=b"", timeout=60):
    """Runs an image in a bare QEMU, semihosting off, and returns what it prints up to its end."""
    load = ["-kernel", image]
    if str(image).endswith(".hex"):
        load = ["-device", f"loader,file={image}"]
    command = [str(word) for word in [*qemu_command(board), *load, *more]]
    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    with subprocess.Popen(command, bufsize=0, **pipes) as qemu:
        try:
            heard = read_until(qemu.stdout.fileno(), after, timeout)
            qemu.stdin.write(typed)
            if b"exit status" not in heard:
                heard += read_until(qemu.stdout.fileno(), b"exit status", timeout)
            if b"\n" not in heard.rpartition(b"exit status")[2]:
                heard += read_until(qemu.stdout.fileno(), b"\n", timeout)
        finally:
            qemu.kill()
    return heard.decode(errors="replace").replace("\r\n", "\n")


def build_firmware(elf, board, *more, library=LIBRARY, main=TESTS / "firmware/main.c"):
    """The example firmware, with its own start-up code and linker script."""
    example = TESTS / "firmware"
    command = ["arm-none-eabi-gcc", *facts(board)["cpu"].split(), "-g", "-specs=nano.specs"]
    command += [f"-B{library}/", "-specs=cordon.specs", "-nostartfiles", "-Wl,--gc-sections"]
    command += [f"-L{example}", f"-I{example}", f"-T{board}.ld", "-Tfirmware.ld", "-o", elf]
    return run(*command, example / "startup.c", example / "tasks.c", main, *more)


def library_flash_bytes(folder, board, *more):
    """All that the example firmware takes from libcordon.a, by the linker's map."""
    done = build_firmware(folder / "size.elf", board, "-Os", f"-Wl,-Map,{folder}/size.map", *more)
    assert done.returncode == 0, done.err
    placed = (folder / "size.map").read_text().partition("Linker script and memory map")[2]
    parts = r"(?m)^ \.(?:text|rodata|data|init_array|ARM\.ex)\S*\s+0x\w+ +(0x\w+) \S*libcordon"
    return sum(int(size, 16) for size in re.findall(parts, placed))


def marked_line(path, marker):
    """`file.c:N`, for the line that holds `marker`."""
    rows = Path(path).read_text().splitlines()
    return f"{Path(path).name}:{next(n for n, row in enumerate(rows, 1) if marker in row)}"


def assert_names_marked_lines(report, path):
    for role in ("access", "freed", "allocated"):
        assert re.search(rf"(?m)^  {role} .*{marked_line(path, '@' + role)}\b", report), report


def monitor(script, *more):
    return cordon("monitor", *more, given=script)


def gcc_tests(top, suites):
    """Unpacks those folders of Debian's gcc-12-source into `top`."""
    archives = list(Path("/usr/src/gcc-12").glob("gcc-12*.tar.xz"))
    if not archives:
        raise SystemExit("GCC's source is missing: run `make setup torture`")
    patterns = [f"*/{suite}/*" for suite in suites]
    succeed("tar", "-xf", archives[0], "-C", top, "--wildcards", *patterns, timeout=600)
    return [next(Path(top).glob(f"*/{suite}")) for suite in suites]


def explained(path):
    """A paragraph is a reason, in lines that start with `#`; an outcome; and the programs."""
    known = set()
    for paragraph in path.read_text().split("\n\n"):
        result, *names = re.sub(r"#.*", "", paragraph).split()
        known |= {(name, result.rstrip(":")) for name in names}
    return known


def json_of(folder, *words, **more):
    """The JSON report of a command."""
    cordon(*words, "--json", folder / "report.json", **more)
    return json.loads((folder / "report.json").read_text())
