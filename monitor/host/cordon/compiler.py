"""`cordon-cc` and `cordon-c++`: GCC's command line, for programs that `cordon run` runs."""
import os
import re
import subprocess
import sys
import tempfile

from . import Failure, boards, build, flags, options, tools

# With one of these there is no link, and GCC does the whole job.
STOPS_EARLY = re.compile(r"-([cESr]|MM?|fsyntax-only|-version|-help.*|dump\w+|-?print-.*)$")
HAS_A_VALUE = {*flags.TAKE_A_VALUE, "-o", "-x", "-MF", "-MT", "-MQ", "-u", "-T", "-z"}


def take_option(words: list[str], name: str, default: str) -> str:
    """Removes `--NAME VALUE`, which the environment may give as CORDON_NAME."""
    value = os.environ.get("CORDON_" + name.upper(), default)
    while found := [n for n, word in enumerate(words) if word.partition("=")[0] == "--" + name]:
        _, has_value, value = words.pop(found[0]).partition("=")
        if not has_value:
            if found[0] == len(words):
                raise Failure(f"--{name} needs a value")
            value = words.pop(found[0])
    return value


def compile_or_link(words: list[str], is_cxx: bool) -> int:
    board = boards.load(take_option(words, "board", boards.DEFAULT))
    if (level := take_option(words, "checks", "all").lower()) not in options.CHECKS:
        raise Failure(f"--checks is one of {', '.join(options.CHECKS)}")
    words += [f"-DCORDON_CHECKS={level}"] * (level != "all")
    words = [word for word in words if word not in ("-rdynamic", "-fPIC", "-fpic", "-fPIE", "-pie")]
    operands = [
        n
        for n, word in enumerate(words)
        if word[:1] != "-" and (not n or words[n - 1] not in HAS_A_VALUE)
    ]
    if "-shared" in words:
        raise Failure("a board has no shared libraries; build static ones")
    with tempfile.TemporaryDirectory(prefix="cordon-") as folder:
        job = build.Build(board, folder, {}, words)
        job.compiler[0] = tools.find("arm-none-eabi-g++" if is_cxx else "arm-none-eabi-gcc")
        sys.stderr.buffer.write(job.said)
        if not operands or any(STOPS_EARLY.match(word) for word in words):
            return subprocess.run([*job.compiler, *job.defaults(), *job.flags]).returncode
        output = words[words.index("-o") + 1] if "-o" in words[:-1] else "a.out"
        output = next((word[2:] for word in words if re.match("-o.", word)), output)
        files = [words[n] for n in operands]
        rest = [
            w
            for n, w in enumerate(words)
            if n not in operands and w[:2] != "-o" and words[n - 1 : n] != ["-o"]
        ]
        own, given, _ = flags.split(rest)
        try:
            given += [*own, "-lcordon-start", *["-lstdc++"] * is_cxx]
            sys.stderr.buffer.write(build.program(board, output, files, given, {}))
        except Failure as failure:
            print(str(failure).removeprefix("the build failed:\n"), file=sys.stderr)
            return 1
    return 0
