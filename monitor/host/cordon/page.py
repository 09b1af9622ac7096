"""Writes a timeline as one page that needs no other file. monitor/host/page has its parts."""

import base64
import json
import linecache
import os
import re
import zlib
from bisect import bisect_right
from typing import Any

from . import LIBRARY
from .image import Image
from .symbols import Symbols
from .timeline import Timeline

CONTEXT = 2  # lines of source on each side of a site


def part(name: str) -> str:
    with open(os.path.join(LIBRARY, "page", name), encoding="utf-8") as file:
        return file.read()


def describe_stacks(timeline: Timeline, symbols: Symbols | None) -> list[list[dict[str, Any]]]:
    stacks = [[int(word, 16) for word in words] for words in timeline.stacks]
    if not symbols:
        return [[{"address": address} for address in stack] for stack in stacks]
    symbols.learn(address for stack in stacks for address in stack)
    return [
        [
            site
            for address in stack
            for site in [frame._asdict() for frame in symbols.frames(address)]
            or [{"address": address}]
        ]
        for stack in stacks
    ]


def sources_of(sites: list[dict[str, Any]], symbols: Symbols) -> dict[str, dict[int, str]]:
    """Only the lines around each site, as a page may be passed on."""
    sources: dict[str, dict[int, str]] = {}
    for file, line in {(site["file"], site["line"]) for site in sites if site.get("line")}:
        if symbols.may_quote(file):
            for number in range(max(line - CONTEXT, 1), line + CONTEXT + 1):
                if text := linecache.getline(file, number):
                    sources.setdefault(file, {})[number] = text.rstrip().expandtabs(4)[:300]
    return sources


def describe_views(timeline: Timeline, symbols: Symbols | None) -> list[dict[str, Any]]:
    """A pointer comes from a block's number or a global's name. Others are libc's own."""
    image = Image(symbols.elf) if symbols else None
    variables = sorted((s.value, s.size, s.name) for s in image.symbols if s.size) if image else []
    starts = [start for start, _, _ in variables]

    def holder_of(block: int | None, slot: int) -> int | str | None:
        if block is not None or not (index := bisect_right(starts, slot)):
            return block
        start, size, name = variables[index - 1]
        return re.sub(r"\.\d+$", "", name) if slot < start + size else None

    return [
        {
            "at": view.at,
            "lost": view.lost,
            "isCut": view.is_cut,
            "arrows": [
                [holder, target]
                for holder, target in dict.fromkeys(
                    (holder_of(block, slot), target) for block, slot, target in view.pointers
                )
                if holder is not None
            ],
        }
        for view in timeline.views
    ]


def write(
    path: str, title: str, timeline: Timeline, symbols: Symbols | None, command: str = "command"
) -> None:
    """`command` is the word for a site that is not in the code."""
    stacks = describe_stacks(timeline, symbols)
    sites = [s for group in stacks + [f["sites"] for f in timeline.findings] for s in group]
    columns = {"events": timeline.events, "blocks": timeline.blocks}
    packed = b"".join(column for table in columns.values() for column in table.values())
    run = {
        "title": title,
        "command": command,
        "spaces": [name.decode(errors="replace") or timeline.heap_name for name in timeline.spaces],
        "columns": {
            kind: {name: len(column) for name, column in table.items()}
            for kind, table in columns.items()
        },
        "packed": base64.b64encode(zlib.compress(packed, 1)).decode(),
        "stacks": stacks,
        "sources": sources_of(sites, symbols) if symbols else {},
        "extents": timeline.extents,
        "findings": timeline.findings,
        "views": describe_views(timeline, symbols),
        "leftOut": timeline.left_out,
    }
    parts = {
        "STYLE": part("page.css"),
        "RUN": json.dumps(run, separators=(",", ":")).replace("<", "\\u003c"),
        "SCRIPT": "".join(part(name + ".js") for name in ("run", "drawing", "page")),
    }
    with open(path, "w", encoding="utf-8") as file:
        file.write(re.sub(r"@(STYLE|RUN|SCRIPT)@", lambda name: parts[name[1]], part("page.html")))
