"""Work on all cores, with one line of progress on a terminal."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from .session import Session

Job = TypeVar("Job")
Result = TypeVar("Result")


def show(text: str) -> None:
    """Replaces the line; an empty text clears it."""
    if sys.stderr.isatty():
        print(f"\r{text[:78]:<78}\r", end="", file=sys.stderr, flush=True)


def in_parallel(
    work: Callable[[Job], Result], jobs: Sequence[Job], workers: int | None = None
) -> Iterator[Result]:
    """Results come in the order of `jobs`."""
    pool = ThreadPoolExecutor(workers or len(os.sched_getaffinity(0)))
    try:
        yield from pool.map(work, jobs)
    except BaseException:
        Session.all_cancelled = True
        raise
    finally:
        pool.shutdown(cancel_futures=True)
        show("")
