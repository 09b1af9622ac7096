"""Gathers the target's rows about its blocks into columns. docs/protocol.md has the rows."""

from array import array
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any

NEVER = 0xFFFF_FFFF
FIRST_COMMAND = 0xE000_0000  # a stack's number from here up is a monitor command, or a trace's line
ALLOCATED, QUARANTINED, REUSABLE, AFRESH = range(4)
TYPED_HEADER = 8  # a finding names an object, and its manager's heap the block around that
MOST_VIEWS = 200


@dataclass
class View:
    """What pointed to what, at one moment."""

    at: int
    lost: list[int]
    pointers: list[tuple[int | None, int, int]] = field(default_factory=list)  # holder, slot, block
    is_cut: bool = False


class Timeline:
    """Blocks and events are numbered in order. A block has the numbers of its three events."""

    def __init__(self) -> None:
        self.events = {name: array("I") for name in ("kind", "block", "stack")}
        names = ("start", "size", "lead", "reach", "space", "allocated", "freed", "gone")
        self.blocks = {name: array("I") for name in names}
        self.spaces = {b"": 0}
        self.heap_name = "heap"
        self.stacks: dict[tuple[bytes, ...], int] = {(): 0}
        self.extents: list[list[int]] = []  # from which event, the first byte, the bump pointer
        self.findings: list[dict[str, Any]] = []
        self.views: list[View] = []
        self.left_out = 0
        self._present: dict[int, int] = {}  # by start, those in use or in quarantine
        self._latest: dict[int, int] = {}
        self._lost: set[int] = set()
        self._starts: list[int] = []  # of the present ones, while a view comes

    @property
    def now(self) -> int:
        return len(self.events["kind"])

    def _add_event(self, kind: int, block: int, sites: list[bytes]) -> None:
        if len(sites) == 1 and len(sites[0]) == 8 and sites[0].startswith(b"e"):
            stack = int(sites[0], 16)
        else:
            stack = self.stacks.setdefault(tuple(sites), len(self.stacks))
        self.events["kind"].append(kind)
        self.events["block"].append(block)
        self.events["stack"].append(stack)

    def _end(self, block: int) -> None:
        self.blocks["gone"][block] = self.now
        self.blocks["freed"][block] = min(self.blocks["freed"][block], self.now)

    def _allocate(self, space: bytes, words: list[bytes]) -> None:
        numbers = [int(word, 16) for word in words[:4]]
        block, start = len(self.blocks["start"]), numbers[0]
        numbers += [self.spaces.setdefault(space, len(self.spaces)), self.now, NEVER, NEVER]
        key = start | (space == b"pool") << 32  # a pool's first object may start where a block does
        if key in self._present:  # its memory went with a stack frame, or with a segment
            self._end(self._present[key])
        for column, number in zip(self.blocks.values(), numbers, strict=True):
            column.append(number)
        self._present[key] = self._latest[start] = block
        self._add_event(ALLOCATED, block, words[4:])

    def _change(self, kind: bytes, start: int, sites: list[bytes]) -> None:
        key = start | (kind != b"Q" and start | 1 << 32 in self._present) << 32
        if (block := self._present.get(key)) is None:
            return
        if kind == b"L":
            self._lost.add(block)
        elif kind == b"Q":
            self.blocks["freed"][block] = self.now
            self._add_event(QUARANTINED, block, sites)
        else:
            self._end(self._present.pop(key))
            self._add_event(REUSABLE, block, sites)

    def _clear(self, keys: list[int]) -> None:
        for key in keys:
            self._end(self._present.pop(key))
        if keys:
            self._add_event(AFRESH, NEVER, [])

    def _start_afresh(self, name: bytes, left_out: int) -> None:
        self.heap_name, self.left_out = name.decode(errors="replace"), self.left_out + left_out
        self.extents.append([self.now, 0, 0])
        self._clear(list(self._present))

    def _holder_of(self, address: int) -> int | None:
        """The innermost block whose payload has the address, or ends there."""
        index = bisect_right(self._starts, address)
        start = self._starts[index - 1] if index else 0
        block = self._present.get(start | 1 << 32, self._present.get(start))
        return None if block is None or address > start + self.blocks["size"][block] else block

    def _add_pointer(self, slot: int, value: int) -> None:
        if (target := self._holder_of(value)) is not None:
            holder = self._holder_of(slot)
            if (
                holder is not None
                and slot >= self.blocks["start"][holder] + self.blocks["size"][holder]
            ):
                holder = None
            self.views[-1].pointers.append((holder, slot, target))

    def _open_view(self) -> None:
        self._starts = sorted(key & NEVER for key in self._present)
        lost = sorted(block for block in self._lost if self.blocks["freed"][block] == NEVER)
        del self.views[MOST_VIEWS:]
        self.views.append(View(self.now, lost))

    def add(self, row: bytes) -> None:
        try:
            head, *words = row.split()
            kind = head[:1]
            if kind == b"A":
                self._allocate(head[1:], words)
            elif kind in b"QRL":
                self._change(kind, int(words[0], 16), words[1:])
            elif kind == b"C":
                start, size = int(words[0], 16), int(words[1], 16)
                self._clear([key for key in self._present if 0 <= key - start < size])
            elif kind == b"B":
                self.extents.append([self.now, int(words[0], 16), int(words[1], 16)])
            elif kind == b"S":
                self._start_afresh(head[1:], int(words[0], 16))
            elif kind == b"V":
                self._open_view()
            elif kind == b"P":
                self._add_pointer(int(words[0], 16), int(words[1], 16))
            elif kind == b"X":
                self.views[-1].is_cut = True
        except (ValueError, IndexError, OverflowError):
            self.left_out += 1  # cut short by a crash

    def add_finding(self, finding: dict[str, Any]) -> None:
        start = finding.get("block", {}).get("address", 0)
        blocks = [self._latest[at] for at in (start, start - TYPED_HEADER) if at in self._latest]
        view = len(self.views) - 1 if 0 < len(self.views) <= MOST_VIEWS else None
        self.findings.append(dict(finding, at=self.now, block=max(blocks, default=None), view=view))
