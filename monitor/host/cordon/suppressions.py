"""`--suppress FILE`: lines of KIND:PATTERN, as LeakSanitizer has them."""
import os
import re
from typing import Any, NamedTuple

from . import LIBRARY, Failure
from .symbols import printable

# What the target is told; kernel/report/suppress.c has the same.
STANDS, SUPPRESSED, ALWAYS_SUPPRESSED = 1, 2, 3
LONGEST_FILE = 1 << 20


class Suppression(NamedTuple):
    kind: str
    pattern: str

    def matches(self, text: str) -> bool:
        """`*` stands for anything, and `^` and `$` tie the pattern to an end."""
        parts = self.pattern.removeprefix("^").removesuffix("$").split("*")
        if self.pattern.startswith("^") and not text.startswith(parts[0]):
            return False
        at = 0
        for part in parts[:-1]:
            if (at := text.find(part, at)) < 0:
                return False
            at += len(part)
        if not self.pattern.endswith("$"):
            return parts[-1] in text[at:]
        return text[at:].endswith(parts[-1]) and (
            len(parts) > 1 or self.pattern[0] != "^" or text == parts[0]
        )


def known_kinds() -> dict[str, str]:
    """Each way to name a kind, and the kind."""
    with open(os.path.join(LIBRARY, "kinds")) as file:
        rows = [row.split() for row in file]
    names = {name: kind for code, kind in rows for name in (code.lower(), kind)}
    return {**names, "leak": "memory-leak", "*": "*"}


def read(path: str) -> list[Suppression]:
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        text = file.read(LONGEST_FILE + 1)
    if len(text) > LONGEST_FILE or "\0" in text:
        raise Failure(f"{path} is over 1 MiB, or is not UTF-8 text")
    kinds, found = known_kinds(), []
    for number, row in enumerate(text.lower().splitlines(), 1):
        if not (row := re.sub(r"(^|\s)#.*", "", row).strip()):
            continue
        kind, _, pattern = (part.strip() for part in row.partition(":"))
        if not pattern:
            raise Failure(f"{path}:{number}: a suppression is KIND:PATTERN")
        if kind not in kinds:
            raise Failure(
                f"{path}:{number}: unknown kind `{printable(kind)}`; `cordon explain` lists them"
            )
        found.append(Suppression(kinds[kind], pattern))
    return found


def judge(
    suppressions: list[Suppression], finding: dict[str, Any]
) -> tuple[int, Suppression | None]:
    """The answer for the target, and the line that has decided it."""
    for site in finding["sites"]:
        names = [str(site.get(part, "")).lower() for part in ("function", "file")]
        names.append(names[0].partition("(")[0])
        for line in suppressions:
            if line.kind in ("*", finding["kind"]) and any(
                name and line.matches(name) for name in names
            ):
                return ALWAYS_SUPPRESSED if site["role"] == "access" else SUPPRESSED, line
    return STANDS, None
