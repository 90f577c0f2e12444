"""The errors of a gated call. Their text is written for a model."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any


class CountersignError(Exception):
    """The base of the gate's errors."""


class InvalidArguments(CountersignError, ValueError):
    """The call cannot be sent exactly, so the portal was not asked."""


class Canceled(CountersignError):
    """The gate's `cancel` event was set."""


class Unavailable(CountersignError):
    """The portal gave no verdict within `retry_for`."""

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after

    def __str__(self) -> str:
        return f"The approval portal is unavailable ({self.args[0]}), so this attempt ran nothing. Do not work around it."


class Refused(CountersignError):
    """The portal did not release the call. `verdict` is its whole answer."""

    def __init__(self, verdict: Mapping[str, Any]) -> None:
        super().__init__(verdict)
        self.verdict = verdict
        self.code: str = verdict["code"]
        self.detail: str = verdict.get("detail", "")
        self.retryable: bool = verdict.get("retryable") is True
        self.approval_id: str | None = verdict.get("approval_id")
        self.approval_url: str | None = verdict.get("approval_url")
        self.execution_id: str | None = verdict.get("execution_id")

    def __str__(self) -> str:
        return f"This attempt did not run the call ({self.code}). {self.detail}"


class Pending(Refused):
    """Nobody has decided yet. The request stays open, and the same call finds it again."""

    def __init__(self, verdict: Mapping[str, Any]) -> None:
        super().__init__(verdict)
        self.approval_id: str = verdict["approval_id"]
        self.approval_url: str = verdict["approval_url"]
        self.expires_at = datetime.fromisoformat(verdict["expires_at"])

    def __str__(self) -> str:
        return f"{super().__str__()} The request is at {self.approval_url}"


class Denied(Refused):
    """A person or the policy denied the call."""


class Expired(Refused):
    """The request was not decided, or its grant not used, in time."""


class Paused(Refused):
    """Someone has paused such calls."""


class OverLimit(Refused):
    """The call would pass a limit."""

    @property
    def retry_after_seconds(self) -> int | None:
        """How long it is until the call fits, if waiting can help."""
        return self.verdict.get("retry_after_seconds")


class AlreadyRan(Refused):
    """An earlier attempt ran the call, and it succeeded."""

    def __str__(self) -> str:
        return self.detail


class OutcomeUnknown(Refused):
    """The call may have taken effect. `execution_id` is the release to settle."""

    def __str__(self) -> str:
        return f"This call may already have taken effect. Do not run it again. {self.detail}"


class NoEffect(Exception):
    """What a gated function raises to say that the target is unchanged."""

    status: str
    # The first gate that sees the error takes it. It says nothing about a gated function further out.
    reported = False


class NotSubmitted(NoEffect):
    """Raise this from a gated function if the target certainly saw nothing."""

    status = "not_submitted"


class Failed(NoEffect):
    """Raise this from a gated function if the target answered that it changed nothing."""

    status = "failed"


_BY_CODE: dict[str, type[Refused]] = {
    "pending": Pending,
    "denied": Denied,
    "policy_denied": Denied,
    "expired": Expired,
    "paused": Paused,
    "over_limit": OverLimit,
    "outcome_unknown": OutcomeUnknown,
}


def refusal(verdict: Mapping[str, Any]) -> Refused:
    try:
        return _BY_CODE.get(verdict["code"], Refused)(verdict)
    except (KeyError, TypeError, ValueError):
        return unexpected_reply()


def unexpected_reply() -> Refused:
    return Refused({"code": "unexpected_reply", "detail": "The answer was not a portal's. Check the portal's URL."})
