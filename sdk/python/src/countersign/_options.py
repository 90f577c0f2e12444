"""The options of a gate."""

import copy
import threading
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Required, TypedDict

from ._errors import InvalidArguments, Pending

Arguments = dict[str, Any]
# Fixed, or worked out once from the call's arguments.
Text = str | Callable[[Arguments], str]


class CommonOptions(TypedDict, total=False):
    tool: str
    tool_version: Text
    client_profile: Text
    idempotency_key: Text
    prompt: Text
    ttl: int
    preconditions: Callable[[Arguments], Mapping[str, Any] | Awaitable[Mapping[str, Any]]]
    on_pending: Callable[[Pending], object]


class Options(CommonOptions, total=False):
    on_behalf_of: Text
    operation_key: Required[Text]
    run_id: Text
    renew: bool
    wait: float | None
    cancel: threading.Event
    on_amended: Callable[[str], object]


_TEXT_FIELDS = ("tool", "tool_version", "client_profile", "on_behalf_of", "run_id", "operation_key", "idempotency_key", "prompt")


def check_names(options: Mapping[str, object], known: type) -> None:
    """A misspelled key would otherwise be dropped, and its protection with it."""
    if unknown := options.keys() - known.__annotations__.keys():
        raise TypeError(f"Unknown option: {', '.join(sorted(unknown))}.")


def fields_of(options: Mapping[str, Any], arguments: Arguments) -> dict[str, Any]:
    """Returns the fields of an attempt that stay the same throughout a call."""
    fields = {field: options[name] for name, field in (("ttl", "ttl_seconds"), ("renew", "renew")) if name in options}
    for name in _TEXT_FIELDS:
        if name in options:
            value = options[name](copy.deepcopy(arguments)) if callable(options[name]) else options[name]
            if not isinstance(value, str) or (not value and name != "prompt"):
                raise InvalidArguments(f"The option {name} must be a string that is not empty.")
            fields[name] = value
    return {"run_id": fields["operation_key"]} | fields
