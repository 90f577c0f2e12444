"""The two ways to wait.

The gate is written once, as coroutines that wait only through a Waiter. A Blocking waiter never suspends, so
`run_blocking` can run them with no event loop.
"""

import asyncio
import concurrent.futures
import inspect
import math
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar, cast

from ._errors import Canceled

T = TypeVar("T")

# A thread cannot wait for an Event and a Future at once, so it looks at the Event this often.
_CANCEL_CHECK_SECONDS = 0.1
_LONGEST_BLOCK_SECONDS = 60


class Waiter(ABC):
    def __init__(self, cancel: threading.Event | None = None) -> None:
        self._cancel = cancel

    def raise_if_canceled(self) -> None:
        if self._cancel and self._cancel.is_set():
            raise Canceled("The call was canceled, and was not run.")

    def without_cancel(self) -> "Waiter":
        return type(self)()

    async def wait(self, future: Future[Any], seconds: float = math.inf) -> bool:
        """Returns whether the future finished in time."""
        deadline = time.monotonic() + seconds
        while True:
            self.raise_if_canceled()
            left = deadline - time.monotonic()
            if future.done() or left <= 0:
                return future.done()
            await self._block(future, min(left, _CANCEL_CHECK_SECONDS if self._cancel else _LONGEST_BLOCK_SECONDS))

    async def sleep(self, seconds: float) -> None:
        await self.wait(Future(), seconds)

    async def result(self, future: Future[T]) -> T:
        await self.wait(future)
        return future.result()

    @abstractmethod
    async def resolve(self, value: T | Awaitable[T]) -> T:
        """Finishes what a function of the user's returned."""

    @abstractmethod
    async def _block(self, future: Future[Any], seconds: float) -> None: ...


class Blocking(Waiter):
    async def resolve(self, value: T | Awaitable[T]) -> T:
        if inspect.iscoroutine(value):
            value.close()
        if inspect.isawaitable(value):
            raise TypeError("A gated function must be an `async def` if it or one of its callbacks returns an awaitable.")
        return value

    async def _block(self, future: Future[Any], seconds: float) -> None:
        concurrent.futures.wait([future], seconds)


class Async(Waiter):
    async def resolve(self, value: T | Awaitable[T]) -> T:
        return cast(T, await value) if inspect.isawaitable(value) else value

    async def _block(self, future: Future[Any], seconds: float) -> None:
        loop, done = asyncio.get_running_loop(), asyncio.Event()

        def wake(_: object) -> None:
            with suppress(RuntimeError):  # The loop may have closed since.
                loop.call_soon_threadsafe(done.set)

        future.add_done_callback(wake)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await done.wait()


def run_blocking(coroutine: Coroutine[Any, Any, T]) -> T:
    try:
        coroutine.send(None)
    except StopIteration as finished:
        return cast(T, finished.value)
    raise RuntimeError("A blocking call was suspended.")


def in_thread(work: Callable[[], T]) -> Future[T]:
    """Uses a daemon thread, because long polls would fill an executor and hold up the program's exit."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name="countersign", daemon=True).start()
    return future


def deadline_after(seconds: float | None) -> float:
    return math.inf if seconds is None else time.monotonic() + seconds
