"""One worker thread a core. ONNX Runtime releases the interpreter while it computes."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import chain, islice
from typing import TypeVar

from seamline.errors import SeamlineError

T = TypeVar("T")
R = TypeVar("R")

_TASKS_AHEAD_A_THREAD = 8
_local = threading.local()


def thread_count() -> int:
    """`SEAMLINE_THREADS`, or the cores that this process may use."""
    if setting := os.environ.get("SEAMLINE_THREADS"):
        if not setting.isdecimal() or int(setting) < 1:
            raise SeamlineError(f"SEAMLINE_THREADS is {setting!r}: set it to 1 or more")
        return int(setting)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """Keyed by process, because a forked child inherits the pool but not its threads."""
    return ThreadPoolExecutor(threads, "seamline", lambda: setattr(_local, "working", True))


def ordered_map(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """A lazy `map` over all cores that reads only a few items ahead. Nested calls run inline."""
    threads = thread_count()
    if threads == 1 or getattr(_local, "working", False):
        yield from map(function, items)
        return
    rest = iter(items)
    first = list(islice(rest, 2))
    if len(first) < 2:  # on this thread, a lone item can spread its own work over the cores
        yield from map(function, first)
        return
    pool = _pool(threads, os.getpid())
    pending: deque[Future[R]] = deque()
    try:
        for item in chain(first, rest):
            pending.append(pool.submit(function, item))
            if len(pending) > _TASKS_AHEAD_A_THREAD * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
