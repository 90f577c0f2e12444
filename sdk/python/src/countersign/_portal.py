"""The portal's routes that a gateway uses, with their retries."""

import logging
import math
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import Any, TypeVar
from urllib.parse import quote

from . import _json
from ._errors import CountersignError, Pending, Unavailable, refusal, unexpected_reply
from ._http import TIMEOUT_SECONDS, Http
from ._waiting import Blocking, Waiter, in_thread, run_blocking

T = TypeVar("T")

log = logging.getLogger("countersign")

# The portal replays a lost release for a minute. The rest of that is left for the last try to arrive.
_MAX_RETRY_SECONDS = 50
_LONG_POLL_SECONDS = 30
_SHARED_POLL_SECONDS = 2


class Portal:
    def __init__(self, url: str, key: str, retry_for: float) -> None:
        key = key.strip()
        if not all("!" <= character <= "~" for character in key):
            raise ValueError("The client key holds a space, a line break or another character that no key has.")
        self._http = Http(url)
        self._headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json", "User-Agent": "countersign-python"}
        self._retry_for = min(retry_for, _MAX_RETRY_SECONDS)
        self._turns: dict[str, Future[None]] = {}

    def send(
        self, path: str, body: Mapping[str, Any] | None = None, attempt_id: str = "", wait: int = 0
    ) -> Future[dict[str, Any]]:
        """Starts one request. Its result is the body of a 200, and any other answer is an error."""
        # The envelope is not one of the arguments' levels.
        text = None if body is None else _json.encode(body, depth=-1)
        headers = self._headers | ({"Attempt-Id": attempt_id} if attempt_id else {})

        def exchange() -> dict[str, Any]:
            reply = self._http.send(f"/api/v1{path}{f'?wait={wait}' if wait else ''}", headers, text, TIMEOUT_SECONDS + wait)
            if reply.status == 200 and reply.body:
                return reply.body
            raise refusal(reply.body) if reply.status >= 400 else unexpected_reply()

        return in_thread(exchange)

    async def retrying(self, waiter: Waiter, action: Callable[[], Awaitable[T]]) -> T:
        give_up, pause = time.monotonic() + self._retry_for, 0.1
        while True:
            try:
                return await action()
            except Unavailable as error:
                delay = error.retry_after + random.uniform(pause / 2, pause)
                if time.monotonic() + delay > give_up:
                    raise
            await waiter.sleep(delay)
            pause = min(2 * pause, 2)

    async def read(self, waiter: Waiter, collection: str, name: str) -> dict[str, Any]:
        return await self.retrying(waiter, lambda: waiter.result(self.send(_path(collection, name))))

    async def report(self, waiter: Waiter, execution_id: str, report: Mapping[str, str]) -> None:
        path = _path("executions", execution_id) + "/outcome"
        recorded = await self.retrying(waiter, lambda: waiter.result(self.send(path, report)))
        if recorded.get("status") != report["status"]:
            raise unexpected_reply()

    def report_or_log(self, execution_id: str, status: str, detail: str = "") -> None:
        """Raises nothing, since an error would invite a retry of a call that has run."""
        try:
            run_blocking(self.report(Blocking(), execution_id, {"status": status, "detail": detail}))
        except CountersignError as error:
            log.error("Could not report execution %s as %s: %r", execution_id, status, error)

    async def await_decision(self, waiter: Waiter, requests: Sequence[Pending], deadline: float) -> bool:
        """Returns whether any of the requests closed or was granted in time. It outlasts a restart of the portal."""
        longest = _LONG_POLL_SECONDS if len(requests) == 1 else _SHARED_POLL_SECONDS
        heard = time.monotonic()
        while (started := time.monotonic()) < deadline:
            try:
                for request in requests:
                    wait = math.ceil(min(longest, deadline - started)) if request is requests[-1] else 0
                    poll = self.send(_path("approvals", request.approval_id), wait=wait)
                    if not await waiter.wait(poll, deadline - time.monotonic()):
                        return False
                    if poll.result().get("status") != "pending":
                        return True
                    heard = time.monotonic()
            except Unavailable:
                expired = all(request.expires_at < datetime.now(UTC) for request in requests)
                if expired and time.monotonic() - heard > self._retry_for:
                    raise
            # A portal that is down or shutting down answers at once.
            await waiter.sleep(min(started + 1, deadline) - time.monotonic())
        return False

    @asynccontextmanager
    async def turn(self, waiter: Waiter, call: str) -> AsyncIterator[None]:
        """Makes identical calls go one at a time, since the portal refuses a call while its twin is in flight."""
        mine: Future[None] = Future()
        give_up = time.monotonic() + self._retry_for
        try:
            while (ahead := self._turns.setdefault(call, mine)) is not mine:
                if not await waiter.wait(ahead, give_up - time.monotonic()):
                    break
            yield
        finally:
            if self._turns.get(call) is mine:
                del self._turns[call]
            mine.set_result(None)


def _path(collection: str, name: str) -> str:
    return f"/{collection}/{quote(name, safe='')}"
