"""Tells a program's declarations from the prose of its comments. docs/ci.md has the format."""

import re
from collections.abc import Iterator
from typing import NamedTuple

TOKEN = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.DOTALL)
DECLARATION = re.compile(
    r"(expect(?:(?:ed|s)?[-_][\w-]*)?|options|args|input|fixed-by|boards)\s*:[ \t]?(.*)",
    re.IGNORECASE,
)
PROSE = ("Input", "Args", "Options", "Boards")
MISTYPED = re.compile(
    r"(?i:expect[ \t]+(output|status)\s*:|expect-(output|status)\b|expect E\d{4})|fixed by: *-"
)
MARKER = re.compile(r"@(access|freed|allocated|noticed|next)\b(?!:)")


class Comment(NamedTuple):
    line: int
    text: str
    follows_code: bool


def comments(source: str) -> Iterator[Comment]:
    """Each line of each comment, without the marks around it."""
    line, counted = 1, 0
    for token in TOKEN.finditer(source):
        if not token[0].startswith("/"):
            continue
        line += source.count("\n", counted, token.start())
        counted = token.start()
        before = source[source.rfind("\n", 0, counted) + 1 : counted]
        text = re.sub(r"[ \t]*\*/$", "", token[0]) if token[0].startswith("/*") else token[0]
        for index, row in enumerate(text.split("\n")):
            if opening := re.match(r"\s*(//+|/?\*+)\s*", row):
                yield Comment(
                    line + index, row[opening.end() :], not index and bool(before.strip())
                )


def defines_main(source: str) -> bool:
    return bool(
        re.search(r"\bmain\s*\([^;{]*\)[^;{]*\{|\bmain\s*\([\w\s,]+\)\s*\w", TOKEN.sub(" ", source))
    )


def parse(comment: Comment) -> tuple[str, str] | None:
    """The key and the value, or None for prose. Raises a ValueError for a near miss."""
    found = DECLARATION.match(comment.text)
    if not found and MISTYPED.match(comment.text):
        raise ValueError("write a declaration as `expect-output: TEXT`, with a hyphen and a colon")
    if not found or found[1] in PROSE:
        return None
    key = found[1].lower()
    if comment.follows_code and key.startswith("expect"):
        raise ValueError(f"{found[1]}: a declaration needs a line of its own")
    return None if comment.follows_code else (key, found[2])
