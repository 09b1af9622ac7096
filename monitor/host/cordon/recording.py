"""Writes a program's allocations as a trace."""


class Recording:
    def __init__(self) -> None:
        self._rows: list[str] = []
        self._live: dict[int, tuple[int, int]] = {}  # by address: the id and the size
        self._unused_ids: list[int] = []
        self._ids = self._bytes = self._peak = 0

    def add(self, row: bytes) -> None:
        """A row is a realloc's three numbers. A free that was a bug is left out."""
        before, after, size = (int(word, 16) for word in row.split())
        if before in self._live:
            number, old_size = self._live.pop(before)
            self._bytes -= old_size
            self._rows.append(f"r {number} {size}" if after else f"f {number}")
            if not after:
                self._unused_ids.append(number)
        elif after:
            number = self._unused_ids.pop() if self._unused_ids else self._ids
            self._ids = max(self._ids, number + 1)
            self._rows.append(f"a {number} {size}")
        if after:
            self._live[after] = number, size
            self._bytes += size
            self._peak = max(self._peak, self._bytes)

    def write(self, path: str) -> None:
        header = ["1", str(self._ids), str(len(self._rows)), str(self._peak)]
        with open(path, "w") as file:
            file.writelines(row + "\n" for row in header + self._rows)
