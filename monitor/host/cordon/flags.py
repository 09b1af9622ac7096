"""The compiler's flags on Cordon's command line, and the languages that it compiles."""

import re

from . import Failure

C = (".c", ".i")
CXX = (".cc", ".cp", ".cxx", ".cpp", ".CPP", ".c++", ".C", ".ii")
HEADERS = (".h", ".hh", ".hpp", ".hxx", ".H", ".tcc", ".inc")
SOURCES = (*C, *CXX, ".s", ".S", ".sx")
PREBUILT = (".o", ".obj", ".a")

TAKE_A_VALUE = ["-I", "-D", "-U", "-l", "-L", "-isystem", "-iquote", "-idirafter"]
TAKE_A_VALUE += ["-include", "-imacros", "-Xlinker", "--param"]
IS_COMPILERS = re.compile(
    r"--?(std=|pedantic)|--param=|-([IDUOlLfWg]|i(system|quote|dirafter|nclude|macros)|Xlinker=)"
    r"|-(w|ansi|pipe|static|pthread|m32|m64|m(arch|tune)=native)$"
)
# A desktop's build has these, but they mean nothing here.
IS_DESKTOPS = re.compile(r"-(pthread|lpthread|lrt|lstdc\+\+|m32|m64|m(arch|tune)=native)$")
SANITIZERS = {"alignment", "bounds", "bounds-strict", "integer-divide-by-zero", "kernel-address"}


def split(words: list[str]) -> tuple[list[str], list[str], list[str]]:
    """Splits a command line into Cordon's options, the compiler's, and the program's.

    A compiler's flag and its value become one word."""
    own: list[str] = []
    compiler: list[str] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            break
        if word in TAKE_A_VALUE:
            if not (value := next(rest, "")):
                raise Failure(f"{word} needs a value")
            word += "=" * (word in ("-Xlinker", "--param")) + value
        (compiler if IS_COMPILERS.match(word) else own).append(word)
    return own, compiler, list(rest)


def without_desktops(flags: list[str]) -> tuple[list[str], str]:
    """Also returns a note on any sanitizer whose checks Cordon does not make."""
    kept, note = [], ""
    for flag in flags:
        if flag.startswith("-fsanitize="):
            names = flag.removeprefix("-fsanitize=").split(",")
            names += ["alignment"] * ("undefined" in names)
            kept += [f"-fsanitize={name}" for name in names if name in SANITIZERS]
            for name in sorted(set(names) - SANITIZERS - {"address", "leak"}):
                extent = "checked only in part" if name == "undefined" else "left out"
                note += f"note: -fsanitize={name} is {extent}; `cordon explain` lists the checks\n"
        elif not IS_DESKTOPS.match(flag):
            kept.append(flag)
    return kept, note


def for_compiling(flags: list[str], source: str) -> list[str]:
    """C and C++ each take their own -std."""
    return [
        flag
        for flag in flags
        if not re.match(r"-(l|L|Wl,|Xlinker=|static$)", flag)
        and not (re.match(r"--?std=", flag) and ("++" in flag) != source.endswith(CXX))
    ]


def for_linking(flags: list[str]) -> list[str]:
    return [
        word
        for flag in flags
        if not flag.startswith("-fsanitize=")
        for word in (flag.split("=", 1) if flag.startswith("-Xlinker=") else [flag])
    ]
