"""Runs a function only once a Countersign portal releases its call."""

from ._call import Release, current_release
from ._client import Countersign
from ._errors import (
    AlreadyRan,
    Canceled,
    CountersignError,
    Denied,
    Expired,
    Failed,
    InvalidArguments,
    NotSubmitted,
    OutcomeUnknown,
    OverLimit,
    Paused,
    Pending,
    Refused,
    Unavailable,
)

__all__ = [
    "AlreadyRan",
    "Canceled",
    "Countersign",
    "CountersignError",
    "Denied",
    "Expired",
    "Failed",
    "InvalidArguments",
    "NotSubmitted",
    "OutcomeUnknown",
    "OverLimit",
    "Paused",
    "Pending",
    "Refused",
    "Release",
    "Unavailable",
    "current_release",
]
