"""Compiles and links an image. The checks' flags are in cordon.specs, and not here."""

import argparse
import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor

from . import LIBRARY, Failure, fitting, flags, options, tools
from .boards import Board
from .symbols import Symbols

# The desktop's int32_t is an int. Arm's is a long, which printf's %d and C++'s overloads refuse.
PLAIN_INT32 = [
    flag
    for name, kind in (("INT", "int"), ("UINT", "unsigned int"))
    for macro in (f"__{name}32_TYPE__", f"__{name}_LEAST32_TYPE__")
    for flag in (f"-U{macro}", f"-D{macro}={kind}")
]
# Only a program with tasks pays for the check of its stack pointer in each call.
HAS_TASKS = re.compile(r"(?m)^cordon_(prepare_stack|task_created|spawn) U")
UNSIGNED_CHAR = (
    "note: `char` is unsigned on Arm; keep getchar()'s result in an int, or give -fsigned-char\n"
)


def check_sources(sources: list[str]) -> None:
    for source in sources:
        if not os.path.isfile(source):
            raise Failure(f"{source}: no such file")


class Build:
    """The objects of one image. `said` gathers the compiler's warnings."""

    launcher: list[str] = []  # a command to run each tool under

    def __init__(self, board: Board, folder: str, symbols: dict[str, int], given: list[str]):
        self.board, self.folder = board, folder
        self.flags, note = flags.without_desktops(given)
        self.said = note.encode()
        ram_start = board.memories["ram"].start
        shadow = ram_start + symbols.get("stack_size", board.number("stack-size"))
        self.symbols = dict(symbols, compiled_offset=shadow - ram_start // 8)
        self.compiler = [tools.find("arm-none-eabi-gcc"), *board.words("cpu"), "-g", "-pipe"]
        self.compiler += [
            f"-B{LIBRARY}/",
            "-specs=nano.specs",
            "-specs=cordon.specs",
            "-specs=board.specs",
        ]

    def _run(self, command: list[str]) -> bytes:
        done = subprocess.run(
            self.launcher + command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        if done.returncode:
            said = done.stdout.decode(errors="replace").replace(self.folder + "/", "")
            raise Failure(f"the build failed:\n{said.rstrip()}")
        return done.stdout

    def defaults(self) -> list[str]:
        words = ["-O0", "-DCORDON_PROGRAM", "-Wno-psabi", *PLAIN_INT32]
        if not {"-fno-sanitize=all", "-DCORDON_CHECKS=heap"} & set(self.flags):
            words.append(f"-fasan-shadow-offset={self.symbols['compiled_offset']:#x}")
        lacks = [name.upper() for name in ("time", "task") if not self.board.has(name)]
        return words + [f"-DCORDON_LACKS_{name}" for name in lacks]

    def _suited_to(self, sources: list[str]) -> list[str]:
        """Further defaults, for when all of a program's files are known."""
        words = []
        if not {"-Wextra", "-W"} & set(self.flags):
            words += ["-Wtype-limits", "-Wno-error=type-limits"]
        # An enum has 4 bytes, as on a desktop, unless the program meets code built with Arm's.
        has_libraries = any(flag.startswith("-L") for flag in self.flags)
        if all(source.endswith(flags.C) for source in sources) and not has_libraries:
            words.append("-fno-short-enums")
        # A vector that prebuilt code has filled would look empty.
        if has_libraries or any(source.endswith(flags.PREBUILT) for source in sources):
            words.append("-U_GLIBCXX_SANITIZE_VECTOR")
        return words

    def compile(self, sources: list[str]) -> list[str]:
        names = [f"{n}-{os.path.basename(path)}" for n, path in enumerate(sources)]
        objects = [os.path.join(self.folder, name + ".o") for name in names]
        command = self.compiler + self.defaults() + self._suited_to(sources)

        def compile_one(source: str, path: str) -> bytes:
            if source.endswith(flags.PREBUILT):
                os.symlink(os.path.abspath(source), path)
                return b""
            own = flags.for_compiling(self.flags, source)
            return self._run([*command, *own, "-c", tools.as_operand(source), "-o", path])

        said_before = self.said
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            self.said += b"".join(pool.map(compile_one, sources, objects))
        if b"due to limited range of data type" in self.said and b"char" in self.said:
            self.said += UNSIGNED_CHAR.encode()
        symbols = (
            os.fsdecode(self._run([tools.find("arm-none-eabi-nm"), "-gP", *objects]))
            if objects
            else ""
        )
        if HAS_TASKS.search(symbols) and "-fprofile" not in self.flags:
            self.flags, self.said = ["-fprofile", *self.flags], said_before
            for path in objects:
                os.remove(path)
            return self.compile(sources)
        return self._keep_own_names_apart(objects, symbols)

    def _keep_own_names_apart(self, objects: list[str], symbols: str) -> list[str]:
        """A program's own memset or qsort is for the program: not for libc, Cordon or a wrapper."""
        with open(os.path.join(LIBRARY, "libc-names")) as file:
            own = set(file.read().split()) & set(re.findall(r"(?m)^(\w+) [A-TV-Z] ", symbols))
        if not own:
            return objects
        renames = [f"--redefine-sym={name}={name}.own" for name in own]
        for path in objects:
            self._run([tools.find("arm-none-eabi-objcopy"), *renames, path, path + ".own"])
        return [path + ".own" for path in objects]

    def cxx_libraries(self) -> list[str]:
        """The full libstdc++, as nano's has no exceptions."""
        library = os.fsdecode(self._run([*self.compiler, "-print-file-name=libstdc++.a"])).strip()
        if not os.path.isfile(library):
            raise Failure(
                "C++ needs its library: run `make setup install`, "
                "or `apt install libstdc++-arm-none-eabi-newlib`"
            )
        wrap = "-Wl,--wrap=_ZSt24__throw_out_of_range_fmtPKcz"
        wrap += "".join(f",--wrap=__cxa_guard_{verb}" for verb in ("acquire", "release", "abort"))
        group = ["-Wl,-u_ZdlPv,--start-group", "-lcordon", library, "-Wl,--end-group"]
        return [os.path.join(self.board.folder, "cxx.o"), wrap, *group]

    def link(self, elf: str, inputs: list[str], memory: str = "memory.ld") -> None:
        command = [*self.compiler, "-nostartfiles", "-o", elf, f"-L{self.board.folder}"]
        command += [f"-T{memory}", "-Tlayout.ld", "-Wl,--gc-sections,--build-id"]
        command += ["-Wl,--no-enum-size-warning,-z,noexecstack"]
        command += [f"-Wl,--defsym=cordon_{name}={value}" for name, value in self.symbols.items()]
        command.append("-ucordon_boot")
        try:
            self.said += self._run([*command, *inputs])
        except Failure as failure:
            excess = fitting.overflows(str(failure))
            if "FLASH" in excess and memory == "memory.ld" and "large-flash" in self.board.memories:
                return self.link(elf, inputs, "large-memory.ld")
            if excess:
                raise fitting.too_large(self.board, self.symbols, excess) from None
            raise


def program(
    board: Board, elf: str, sources: list[str], given: list[str], symbols: dict[str, int]
) -> bytes:
    """`given` are flags and libraries. Returns the compiler's warnings."""
    check_sources(sources)
    sources = [source for source in sources if not source.endswith(flags.HEADERS)]
    for source in sources:
        if not source.endswith(flags.SOURCES + flags.PREBUILT):
            raise Failure(f"{source} is not a C, C++, assembly or object file, by its name")
    with tempfile.TemporaryDirectory(prefix="cordon-") as folder:
        build = Build(board, folder, symbols, given)
        has_cxx = "-lstdc++" in given or any(source.endswith(flags.CXX) for source in sources)
        libraries = build.cxx_libraries() if has_cxx else []
        build.link(elf, [*build.compile(sources), *flags.for_linking(build.flags), *libraries])
    return build.said


def fuse_symbols(board: Board, steps: int, step_ns: int = 1) -> dict[str, int]:
    return {
        "max_steps_low": steps & 0xFFFFFFFF,
        "max_steps_high": steps >> 32,
        "step_ns": step_ns,
        "systick_hz": board.number("qemu-systick-hz"),
    }


def check_heap_options(board: Board, elf: str, symbols: dict[str, int]) -> bytes:
    """Refuses a heap that the image has no room for. Returns a note on a clamped quarantine."""
    values = Symbols(elf).values()
    room = values["cordon_region_end"] - values["cordon_region_start"]
    if symbols.get("heap_size", 0) > room:
        raise fitting.too_large(board, symbols, {"RAM": symbols["heap_size"] - room}, "that heap")
    limit = min(symbols.get("heap_size") or board.number("heap-size") or room, room)
    if symbols.get("quarantine", 0) > limit:
        return f"note: the quarantine is cut down to the heap's limit, {limit} bytes\n".encode()
    return b""


def image(
    board: Board, elf: str, chosen: argparse.Namespace, symbols: dict[str, int], *, monitor: bool
) -> bytes:
    """Builds a program, or the monitor with or without one, as the image options say."""
    symbols = dict(
        symbols,
        frames=chosen.frames,
        leaks=options.LEAKS.index(chosen.leaks),
        keep_going=int(chosen.keep_going),
    )
    if monitor and not chosen.files and "monitor-stack-size" in board.facts:
        symbols["stack_size"] = board.number("monitor-stack-size")
    for name in ("heap_size", "stack_size", "quarantine"):
        if getattr(chosen, name) is not None:
            symbols[name] = min(getattr(chosen, name), options.LARGEST_SIZE)
    if chosen.epoch is not None:
        symbols["epoch"] = chosen.epoch
    sources, given = list(chosen.files), list(chosen.flags)
    if settings := options.textbook_settings(chosen, [chosen.heap])[chosen.heap]:
        sources.append(os.path.join(LIBRARY, "settings.c"))
        given.append(f'-DCORDON_HEAP_SETTINGS="{settings}"')
    if chosen.checks != "all":
        given.append(f"-DCORDON_CHECKS={chosen.checks}")
    if chosen.heap != "guarded":
        given.append(f"-lcordon-{chosen.heap}")
    if monitor:
        part = f"-lcordon-{'with' if chosen.files else 'without'}-program"
        given += ["-lcordon-monitor", f"-Wl,--whole-archive,{part},--no-whole-archive"]
    else:
        given.append("-lcordon-start")
    said = program(board, elf, sources, given, symbols)
    if symbols.keys() & {"heap_size", "quarantine"}:
        said += check_heap_options(board, elf, symbols)
    return said


def flash_files(elf: str) -> list[str]:
    """X.hex, X.bin, and X-vectors.bin, which only an image in `large-flash` has."""
    return [elf.removesuffix(".elf") + suffix for suffix in (".hex", ".bin", "-vectors.bin")]


def write_flash_files(board: Board, elf: str) -> None:
    forms = [["-Oihex"], ["-Obinary"]]
    if Symbols(elf).values()["cordon_flash_start"] != board.memories["flash"].start:
        forms[1:] = [["-Obinary", "-R.vectors"], ["-Obinary", "-j.vectors"]]
    for form, path in zip(forms, flash_files(elf)):
        command = [tools.find("arm-none-eabi-objcopy"), *form]
        if subprocess.run([*command, tools.as_operand(elf), tools.as_operand(path)]).returncode:
            raise Failure(f"cannot write {path}")
