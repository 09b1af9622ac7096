"""The command line."""

import argparse
import os
import resource
import signal
import sys
from collections.abc import Callable

from . import FAILED, VERSION, Failure, flags, options, outcome_of, running
from .options import Parser

Command = Callable[[argparse.Namespace], int]

EPILOGUE = """\
GCC's -I, -D, -O, -l, -f, -W, -std and the like go to it; the default is -O0. Sizes take K and M.
Exit status: the program's own, 99 for a finding, 124 for a blown fuse or a timeout, and 125
when Cordon could not do the job."""


def add_session_options(parser: Parser) -> None:
    options.add_board_option(parser)
    options.add_image_options(parser)
    options.add_limit_options(parser)
    options.add_files_option(parser, "the program's folder; it can reach nothing else")
    parser.add_argument("--port", metavar="DEV", help="a real board's serial port")
    parser.add_argument("--json", metavar="FILE", help="write the findings and heap totals")
    options.add_html_option(parser)
    options.add_suppress_option(parser)
    parser.add_argument("--gdb", action="store_true", help="wait for a debugger; stop at a finding")


def run(parser: Parser) -> Command:
    """run a C or C++ program, or a built X.elf, under the guards; its arguments follow `--`"""
    parser.add_argument("files", nargs="+", metavar="FILE.c")
    add_session_options(parser)
    parser.add_argument("--record", metavar="X.rep", help="write its allocations as a trace")
    return running.relay


def monitor(parser: Parser) -> Command:
    """talk to the monitor; piped input is a script"""
    parser.add_argument("files", nargs="*", metavar="FILE.c", help="a program, for `run`")
    add_session_options(parser)
    parser.add_argument("--run", action="store_true", help="type `run` first")
    parser.add_argument("--elf", metavar="X.elf", help="an image that is already built")
    return running.relay


def add_build_options(parser: Parser, needs_output: bool) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE.c", help="with none: the monitor")
    parser.add_argument("-o", dest="output", metavar="X.elf", required=needs_output)
    parser.add_argument("--monitor", action="store_true", help="boot to the monitor, not to main")
    options.add_board_option(parser)
    options.add_image_options(parser)


def build(parser: Parser) -> Command:
    """write X.elf, X.hex and X.bin, which start at reset and need no host"""
    add_build_options(parser, needs_output=True)
    return running.build_files


def flash(parser: Parser) -> Command:
    """build such an image, and write it to a board with OpenOCD"""
    add_build_options(parser, needs_output=False)
    return running.flash


def setup(parser: Parser) -> Command:
    """from a plain build of some firmware, write the one flag that a checked build needs"""
    from .setup import write_specs

    parser.add_argument("elf", metavar="X.elf")
    parser.add_argument("map", metavar="X.map", help="from linking with -Wl,-Map=X.map")
    parser.add_argument("-o", dest="output", metavar="DIR", required=True, help="for cordon.specs")
    parser.add_argument(
        "--no-stack-guards", action="store_true", help="if tasks' stacks lie in another bank"
    )
    parser.add_argument("--small", action="store_true", help="link the library that saves flash")
    options.add_checks_option(parser)
    return write_specs


def lines(parser: Parser) -> Command:
    """give source lines to a log that a terminal program saved"""
    parser.add_argument("elf", metavar="X.elf")
    parser.add_argument("log", nargs="?", metavar="LOG", help="default: standard input")
    return running.give_lines


def explain(parser: Parser) -> Command:
    """say what a finding means"""
    parser.add_argument("code", nargs="?", default="", metavar="CODE", help="such as E3060")
    defaults = Parser()
    add_session_options(defaults)
    parser.set_defaults(files=[], **vars(defaults.parse_args([])))
    return running.explain


def test(parser: Parser) -> Command:
    """run a folder of programs against the results that they declare"""
    from . import suite

    parser.add_argument("folder", metavar="DIR")
    parser.add_argument("shared", nargs="*", metavar="FILE.c", help="linked into every program")
    options.add_files_option(parser, "what each program gets a copy of; default: its own folder")
    parser.add_argument("--json", metavar="FILE", help="write the results")
    options.add_board_option(parser)
    options.add_image_options(parser)
    options.add_limit_options(parser)
    options.add_suppress_option(parser)
    parser.add_argument("--junit", metavar="FILE", help="write JUnit XML")
    parser.add_argument(
        "--jobs", type=options.amount(1, 256), metavar="N", help="default: all cores"
    )
    return suite.run_folder


def grade(parser: Parser) -> Command:
    """mark each folder of CLASS against the tests in ASSIGNMENT"""
    from . import grading

    add = parser.add_argument
    add("assignment", metavar="ASSIGNMENT")
    add("students", metavar="CLASS")
    add("--csv", metavar="FILE", help="write the marks")
    add("--json", metavar="FILE", help="write them with their reasons")
    add("--reports", metavar="DIR", help="for each student's; default: beside that file")
    add("--sources", metavar="A.c,B.c", help="the only ones of a student's that count")
    add("--leak-cost", type=float, default=1.0, metavar="SHARE", help="of a test; default 1")
    add("--jobs", type=options.amount(1, 256), metavar="N", help="default: all cores")
    options.add_board_option(parser)
    options.add_image_options(parser)
    options.add_limit_options(parser, "1e8")
    return grading.grade


def analyze(parser: Parser) -> Command:
    """find ownership mistakes in C files without running them"""
    from . import analysis

    parser.add_argument("files", nargs="+", metavar="FILE.c")
    parser.add_argument("--strict", action="store_true", help="what is only possible fails too")
    options.add_board_option(parser)
    return analysis.analyze


def replay(parser: Parser) -> Command:
    """replay allocation traces, and score an allocator"""
    from . import scores, scoring

    add = parser.add_argument
    add("traces", nargs="*", metavar="TRACE.rep", help="default: Cordon's own")
    add("--heap", action="append", metavar="A,B...", help="managers; default: segregated")
    add("--mm", metavar="mm.c", help="grade a student's allocator, or a class's folder")
    options.add_board_option(parser, scores.BOARD)
    options.add_heap_options(parser)
    add("--trace", action="store_true", help="print each request and its address")
    add("--check", action="store_true", help="run the heap checker after each request")
    add("--score", type=str.lower, choices=list(scores.SCORES), default="cordon")
    add("--weight", type=float, metavar="W", help="of utilisation; default 0.5, or 0.6 for mdriver")
    add("--reference", type=options.amount(1, 10**9), metavar="N", help="instructions a request")
    add("--csv", metavar="FILE", help="write each allocator's score")
    add(
        "--timeout", type=options.seconds, default=100.0, metavar="SECONDS", help="without progress"
    )
    add("--svg", metavar="FILE", help="draw live bytes against the heap's size")
    add("--json", metavar="FILE", help="write the results")
    options.add_html_option(parser)
    return scoring.score


COMMANDS = {
    c.__name__: c
    for c in (run, monitor, test, grade, analyze, replay, build, flash, setup, lines, explain)
}


def overview() -> str:
    rows = "".join(f"  {name:<9}{command.__doc__}\n" for name, command in COMMANDS.items())
    return (
        "usage: cordon COMMAND [OPTION...]\n\n"
        "Catches memory bugs in C and C++ programs on a Cortex-M, in QEMU or on a board.\n\n"
        f"{rows}\nFor example: cordon run list.c --board microbit\n"
        f"`cordon COMMAND --help` lists its options.\n\n{EPILOGUE}"
    )


def dispatch(words: list[str]) -> int:
    if words[:1] in (["--version"], ["--help"], ["-h"], ["help"]):
        print(f"cordon {VERSION}" if words[0] == "--version" else overview())
        return 0
    if not words:
        print(overview(), file=sys.stderr)
        return FAILED
    if words[0] in ("cc", "c++"):
        from .compiler import compile_or_link

        return compile_or_link(words[1:], is_cxx=words[0] == "c++")
    if words[0] not in COMMANDS:
        raise Failure(f"unknown command `{words[0]}`; see `cordon --help`")
    define = COMMANDS[words[0]]
    parser = Parser(f"cordon {words[0]}", None, define.__doc__, EPILOGUE, allow_abbrev=False)
    command = define(parser)
    own, compilers, arguments = flags.split(words[1:])
    chosen = parser.parse_intermixed_args(own)
    chosen.command, chosen.flags, chosen.arguments = words[0], compilers, arguments
    return command(chosen)


def main(words: list[str]) -> int:
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):  # so that clean-up runs
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:  # a closed stream becomes an empty one
        pass
    os.close(spare)
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 1 << 16), most_files))
    try:
        status = dispatch(words)
        sys.stdout.flush()
    except (KeyboardInterrupt, OSError, Failure) as error:
        status, why = outcome_of(error)
        if status == FAILED:
            print(f"cordon: {why}", file=sys.stderr)
        if isinstance(error, BrokenPipeError):  # or Python would try once more, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return status
