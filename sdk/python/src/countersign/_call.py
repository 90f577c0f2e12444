"""One gated call: ask, wait, take the release, run once and report."""

import copy
import secrets
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from . import _json
from ._errors import CountersignError, NoEffect, OutcomeUnknown, Pending, Refused, unexpected_reply
from ._history import amendment_note, explain
from ._options import Arguments, Options, fields_of
from ._portal import Portal, log
from ._waiting import Waiter, deadline_after, in_thread

# Prepares the function to run with these arguments, or raises ValueError or TypeError if it cannot.
Bind = Callable[[Arguments], Callable[[], Any]]

# How long an interrupted caller is kept, so that its release is not left unreported.
_GRACE_SECONDS = 5
# With these codes, the execution that a refusal names is this attempt's own lost release. With others it may be anyone's.
_REFUSALS_OF_A_REPLAY = (
    "authority_revoked",
    "canceled",
    "database_restored",
    "expired",
    "key_revoked",
    "paused",
    "policy_changed",
    "precondition_changed",
)


@dataclass(frozen=True)
class Release:
    """The portal's leave to run one call."""

    execution_id: str
    idempotency_key: str
    approval_id: str | None
    arguments: Arguments = field(repr=False)
    preconditions: dict[str, Any] = field(repr=False)
    receipt: str | None = field(repr=False)
    amendment: str | None = field(repr=False)
    """What to tell the model, if an approver changed the arguments."""


_current: ContextVar[Release] = ContextVar("countersign.release")


def current_release() -> Release:
    """Returns the release of the gated function that is running."""
    try:
        return _current.get()
    except LookupError:
        raise RuntimeError("current_release() works only inside a gated function.") from None


class Call:
    def __init__(self, portal: Portal, waiter: Waiter, options: Options, arguments: Arguments, bind: Bind) -> None:
        _json.encode(arguments)
        self._portal, self._waiter, self._options, self._bind = portal, waiter, options, bind
        self._arguments = copy.deepcopy(arguments)
        self._fields = fields_of(options, self._arguments)
        self._function = bind(copy.deepcopy(self._arguments))
        self._amendments: list[str] = []
        self._approval_id: str | None = None
        # Set once the function has started. From then on, any error is the function's own.
        self.release: Release | None = None

    async def run(self) -> Any:
        deadline = deadline_after(self._options.get("wait"))
        while True:
            async with self._portal.turn(self._waiter, self._fields["tool"] + _json.encode(self._arguments)):
                try:
                    verdict = await self._ask(release=True)
                except Pending as refused:
                    pending = refused
                else:
                    return await self._perform(verdict)
            await self.announce(pending)
            if not await self._portal.await_decision(self._waiter, [pending], deadline):
                raise pending
            self._approval_id = pending.approval_id

    async def pending(self) -> Pending | None:
        """Opens or finds the call's request, and spends nothing. None is never leave to run the call."""
        try:
            await self._ask(release=False)
        except Pending as pending:
            return pending
        except Refused:
            pass
        return None

    async def announce(self, pending: Pending) -> None:
        if on_pending := self._options.get("on_pending"):
            await self._waiter.resolve(on_pending(pending))
        else:
            log.warning("Waiting for approval: %s", pending.approval_url)

    async def _ask(self, release: bool) -> dict[str, Any]:
        while True:
            try:
                return await self._attempt(release)
            except Refused as refused:
                if refused.code != "amended":
                    raise await explain(self._portal, self._waiter, refused, self._fields) from None
                self._follow(refused)

    def _follow(self, refused: Refused) -> None:
        match refused.verdict.get("amended"):
            case {"approval_id": str(approval_id), "arguments": dict(arguments)} if approval_id not in self._amendments:
                self._arguments = _json.with_types_of(self._arguments, arguments)
            case _:
                raise refused
        try:
            self._function = self._bind(copy.deepcopy(self._arguments))
        except (TypeError, ValueError) as error:
            detail = f"{amendment_note(self._arguments)} The tool cannot take them exactly. Do not run the original call."
            raise Refused({**refused.verdict, "detail": detail}) from error
        self._amendments.append(approval_id)
        self._approval_id = approval_id

    async def _attempt(self, release: bool) -> dict[str, Any]:
        # It is random and kept nowhere. A restarted process that knew it could fetch a release that had been used.
        attempt_id = secrets.token_urlsafe()
        # Another /check would open a new request if this one had closed.
        path = "/consume" if self._approval_id else "/check"

        async def send() -> dict[str, Any]:
            body = await self._body(release)
            self._waiter.raise_if_canceled()
            reply = self._portal.send(path, body, attempt_id)
            try:
                await self._waiter.wait(reply)
            except BaseException:
                await self._finish(lambda: self._give_back(reply), _GRACE_SECONDS)
                raise
            return reply.result()

        try:
            verdict = await self._portal.retrying(self._waiter, send)
        except Refused as refused:
            if refused.execution_id and refused.code in _REFUSALS_OF_A_REPLAY:
                await self._report(refused.execution_id, "not_submitted", "The release was lost, and could not be fetched again.")
            raise
        if not _is_release(verdict):
            raise unexpected_reply()
        return verdict

    async def _body(self, release: bool) -> dict[str, Any]:
        body = self._fields | {"arguments": self._arguments}
        if not release:
            body["release"] = False
        if self._approval_id:
            body["approval_id"] = self._approval_id
        if read := self._options.get("preconditions"):
            body["observed_at"] = datetime.now(UTC).isoformat()
            body["preconditions"] = dict(await self._waiter.resolve(read(copy.deepcopy(self._arguments))))
        return body

    def _give_back(self, reply: Future[dict[str, Any]]) -> None:
        with suppress(CountersignError):
            if _is_release(verdict := reply.result()):
                self._portal.report_or_log(verdict["execution_id"], "not_submitted", "The caller had gone when it was released.")

    async def _perform(self, verdict: dict[str, Any]) -> Any:
        release = Release(
            execution_id=verdict["execution_id"],
            idempotency_key=verdict.get("idempotency_key") or verdict["execution_id"],
            approval_id=verdict.get("approval_id"),
            arguments=self._arguments,
            preconditions=verdict.get("preconditions", {}),
            receipt=verdict.get("receipt"),
            amendment=amendment_note(self._arguments) if self._amendments else None,
        )
        await self._begin(release)
        self.release, token = release, _current.set(release)
        try:
            result = await self._waiter.resolve(self._function())
        except BaseException as error:
            status = "unknown"
            if isinstance(error, NoEffect) and not error.reported:
                status, error.reported = error.status, True
            # The error's text may hold a secret.
            await self._report(release.execution_id, status, f"The function raised {type(error).__name__}.")
            if status == "unknown" and isinstance(error, CountersignError | NoEffect):
                # An inner gate's error would be taken to mean that this function changed nothing.
                detail = f"It started, and a call inside it was stopped: {error}"
                verdict = {"code": "outcome_unknown", "detail": detail, "execution_id": release.execution_id}
                raise OutcomeUnknown(verdict) from error
            raise
        finally:
            _current.reset(token)
        await self._finish(lambda: self._portal.report_or_log(release.execution_id, "succeeded"))
        return result

    async def _begin(self, release: Release) -> None:
        """Records the call as in flight, so that the portal refuses a repeat if this process dies."""
        try:
            if release.amendment and (on_amended := self._options.get("on_amended")):
                await self._waiter.resolve(on_amended(release.amendment))
            await self._portal.report(self._waiter, release.execution_id, {"status": "in_flight"})
        except BaseException:
            await self._report(release.execution_id, "not_submitted", "The function was not started.")
            raise

    async def _report(self, execution_id: str, status: str, detail: str) -> None:
        await self._finish(lambda: self._portal.report_or_log(execution_id, status, detail), _GRACE_SECONDS)

    async def _finish(self, work: Callable[[], None], seconds: float = float("inf")) -> None:
        """Waits for work that goes on even if the caller is canceled."""
        await self._waiter.without_cancel().wait(in_thread(work), seconds)


def _is_release(verdict: dict[str, Any]) -> bool:
    return verdict.get("outcome") == "allow" and isinstance(verdict.get("execution_id"), str) and verdict["execution_id"] != ""
