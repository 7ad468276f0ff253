"""Runs the models away from the event loop, so that a busy server still answers."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.requests import ClientDisconnect, Request

Result = TypeVar("Result")

# One check already uses every core. A few at once let short texts pass a long one.
AT_ONCE = 4


class Workers:
    """A fixed set of threads, served first come, first served."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(AT_ONCE, "seamline-request")
        self._free = asyncio.Semaphore(AT_ONCE)

    async def run(self, request: Request, work: Callable[[], Result]) -> Result:
        """Do `work` in its turn, unless its client has left by then."""
        async with self._free:
            if await request.is_disconnected():
                raise ClientDisconnect
            return await asyncio.wrap_future(self._threads.submit(work))
