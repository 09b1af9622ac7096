"""What one of -fanalyzer's diagnostics means, in Cordon's words."""

import re
from pathlib import Path
from typing import Any, NamedTuple

Diagnostic = dict[str, Any]  # a step of its path is one too
Place = tuple[str, int]

# By GCC's name for it. Whatever else it says is only possible, and is a warning.
ERRORS = {
    "malloc-leak": "[E3064] memory-leak",
    "double-free": "[E3061] double-free",
    "use-after-free": "[E3060] heap-use-after-free",
    "free-of-non-heap": "[E3027] invalid-free",
}
TRANSFER = "[E3069] use-after-transfer"
PREFIX = "-Wanalyzer-"
MAIN = "cordon_main"  # under its own name, GCC forgives main() its leaks
SEND, FREE = "cordon_sent_away", "cordon_free_as_use"  # cordon.h says what these are for
# After so many branches, a pointer that GCC cannot name is more likely one that it has lost.
MOST_BRANCHES = 6
UNNAMED = re.compile(r"'<unknown>'|'[^']*(?:\b_\d+|\.\d+_\d+)\b[^']*'")
BRACE_OR_TEXT = re.compile(r"""(?s)[{}]|/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'""")


class Verdict(NamedTuple):
    is_error: bool
    kind: str
    message: str
    steps: tuple[tuple[str, str, str], ...]  # function, place, what happens


def caret_of(diagnostic: Diagnostic) -> dict[str, Any]:
    return dict(diagnostic["locations"][0]["caret"]) if diagnostic["locations"] else {}


def place_of(location: dict[str, Any]) -> Place:
    return location.get("file", ""), location.get("line", 0)


def rest_of_block(location: dict[str, Any]) -> set[Place]:
    """The lines from there to the brace that closes its block."""
    file, line = place_of(location)
    lines = Path(file).read_text(errors="replace").split("\n")[line - 1 :]
    text = "\n".join(lines)[location.get("byte-column", 1) - 1 :]
    depth, end = 0, len(text)
    for token in BRACE_OR_TEXT.finditer(text):
        if (depth := depth + (token[0] == "{") - (token[0] == "}")) < 0:
            end = token.start()
            break
    return {(file, line + below) for below in range(text.count("\n", 0, end) + 1)}


class Marks:
    """Where a file uses the macros of cordon.h, each of which has the compiler print its name."""

    def __init__(self, said: list[Diagnostic]) -> None:
        def uses(macro: str) -> list[dict[str, Any]]:
            return [caret_of(each) for each in said if each["message"].endswith(f": {macro}'")]

        self.has_takers = bool(uses("CORDON_TAKES"))
        assumptions = map(place_of, uses("CORDON_ASSUME"))
        self.assumed = {(file, line + below) for file, line in assumptions for below in (0, 1)}
        scopes = [each for each in uses("CORDON_ARENA_SCOPE") if Path(each["file"]).is_file()]
        self.scoped = {place for each in scopes for place in rest_of_block(each)}


def frees_what_was_taken(diagnostic: Diagnostic) -> bool:
    return (
        diagnostic.get("option") == PREFIX + "use-after-free"
        and "'free'" not in diagnostic["message"]
        and diagnostic["path"][-1].get("function") == FREE
    )


def allocation_stack(path: list[Diagnostic]) -> list[Place]:
    """Where the block was allocated, last; and before that the calls that led there."""
    stack: list[tuple[int, Place]] = []
    for step in path:
        stack = [frame for frame in stack if frame[0] < step.get("depth", 0)]
        stack.append((step.get("depth", 0), place_of(step.get("location", {}))))
        if "allocated here" in step["description"]:
            return [place for _, place in stack]
    return []


def reword_reuse(kind: str, message: str, path: list[Diagnostic]) -> tuple[str, str]:
    """The analyser takes giving a block away for freeing it."""
    sends = [step["description"] for step in path if step.get("function") == SEND]
    if "'free'" not in message or {"first 'free' here", "freed here"} & set(sends):
        return TRANSFER, "a block is used after it has been given away"
    if path and path[-1].get("function") == SEND:
        return ERRORS["use-after-free"], "a block is sent after it has been freed"
    if path and path[-1].get("location", {}).get("file", "").endswith("/cordon.h"):
        return kind, message + ", which CORDON_AUTO frees again"
    return kind, message


def plainly(text: str, kind: str) -> str:
    if kind == TRANSFER:
        text = re.sub(r"use after '\w+' of ('[^']*').*", r"\1 is used here", text)
        text = text.replace("deallocated here", "given away here")
    return UNNAMED.sub("a pointer", text).replace(SEND, "CORDON_SEND").replace(FREE, "free")


def is_only_possible(name: str, message: str, path: list[Diagnostic]) -> bool:
    said = [step["description"] for step in path]
    branches = sum(text.startswith("following ") for text in said)
    has_lost_track = name == "malloc-leak" and "<unknown>" in message and branches > MOST_BRANCHES
    needs_a_failure = any(text.endswith("when 'realloc' fails") for text in said)
    return name not in ERRORS or has_lost_track or needs_a_failure


def judge(diagnostic: Diagnostic, marks: Marks) -> Verdict | None:
    """None for what is not the analyser's, or is no mistake."""
    option, message = diagnostic.get("option", ""), diagnostic["message"]
    name, path = option.removeprefix(PREFIX), diagnostic.get("path", [])
    own = [
        (step.get("function", ""), place_of(at), f"({number}) {step['description']}")
        for number, step in enumerate(path, 1)
        if (at := step.get("location")) and not at["file"].endswith("/cordon.h")
    ]
    # A leak is found where the last pointer goes, but people think of where it was allocated.
    allocation = allocation_stack(path) if name == "malloc-leak" else []
    places = {place_of(caret_of(diagnostic)), *allocation[-1:], *(step[1] for step in own[-1:])}
    if name == option or marks.assumed & places or marks.scoped & set(allocation):
        return None
    if name == "mismatching-deallocation" and "deallocated with 'free' but" in message:
        return None  # it has gone to a function that CORDON_TAKES names
    is_error = not is_only_possible(name, message, path)
    kind = ERRORS.get(name, " " + name)
    if name in ("double-free", "use-after-free"):
        kind, message = reword_reuse(kind, message, path)
    own = own or [("", place_of(caret_of(diagnostic)), "here")]
    steps = tuple(
        (function.replace(MAIN, "main"), f"{file}:{line}", plainly(what, kind))
        for function, (file, line), what in own
    )
    return Verdict(is_error, kind, f"{plainly(message, kind)}, at {steps[-1][1]}", steps)
