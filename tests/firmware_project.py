"""Builds firmware as a user of `cordon setup` does: plainly, and then with the one flag."""
import re

from support import CORDON, LIBRARY, TESTS, cordon, facts, run, succeed

EXAMPLE = TESTS / "firmware"
SCRIPT = re.sub(r".*INCLUDE cordon.ld.*\n", "", (EXAMPLE / "firmware.ld").read_text())
PORT = """#include <cordon.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "firmware.h"
#ifdef __CORDON__
static _Alignas(8) char region[4096];
CORDON_PORT(halt, region, region + sizeof region, uart_put);
#endif
void _exit(int status) { halt(status); }
int _write(int file, const char *text, int n) { for (int i = 0; i < n; i++) uart_put(text[i]); \
return n; }
"""


def memories(ram="ORIGIN = 0x20000000, LENGTH = 64K", more=""):
    return f"MEMORY {{ rom (rx) : ORIGIN = 0, LENGTH = 256K\n sram (rw) : {ram}\n {more} }}\n"


def script(memory=memories(), sections=""):
    """Its memories have names of their own."""
    body = SCRIPT.replace("FLASH", "rom").replace("RAM", "sram")
    return memory + body.replace("/DISCARD/", sections + "\n/DISCARD/")


class Project:
    def __init__(self, folder, board="mps2-an385", ld=script()):
        self.folder, self.board = folder, board
        self.elf, self.plain, self.map = (
            folder / name for name in ("checked.elf", "plain.elf", "plain.map")
        )
        self.specs = f"-specs={folder}/cordon files/cordon.specs"
        (folder / "script.ld").write_text(ld)
        self.compiler = [
            "arm-none-eabi-gcc",
            *facts(board)["cpu"].split(),
            "-g",
            "-w",
            "-O2",
            f"-I{EXAMPLE}",
        ]
        self.linker = [
            "-specs=nosys.specs",
            "-nostartfiles",
            "-Wl,--gc-sections",
            f"-T{folder}/script.ld",
            EXAMPLE / "startup.c",
        ]

    def main(self, body, before=""):
        path = self.folder / "main.c"
        path.write_text(
            f"{PORT}{before}\nint main(void) {{ uart_start(); cordon_start();\n#line 1\n{body} }}\n"
        )
        return path

    def build_plain(self, *words):
        """Its calls of Cordon are left unresolved, as it is never run."""
        more = [
            f"-I{LIBRARY.parent.parent}/include",
            "-Wl,--unresolved-symbols=ignore-all",
            f"-Wl,-Map={self.map}",
        ]
        succeed(*self.compiler, *self.linker, *more, *words, "-o", self.plain)

    def set_up(self, *options):
        return cordon("setup", self.plain, self.map, "-o", self.folder / "cordon files", *options)

    def link(self, *words):
        return run(*self.compiler, self.specs, *self.linker, *words, "-o", self.elf)

    def build(self, *words, nano=True, options=(), checked=()):
        """Returns the notes of `cordon setup`."""
        words = ["-specs=nano.specs"] * nano + list(words)
        self.build_plain(*words)
        set_up = self.set_up(*options)
        assert set_up.returncode == 0, set_up.err
        linked = self.link(*words, *checked)
        assert (linked.returncode, linked.err) == (0, "")
        return set_up.err

    def run(self, *options, **more):
        done = run(CORDON, "run", self.elf, "--board", self.board, "--timeout=20", *options, **more)
        done.kinds = re.findall(r"(?m)^error\[\w+\] ([\w-]+)", done.err)
        return done
