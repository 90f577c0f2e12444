"""Converts between a call's JSON and the values that a framework has validated with pydantic."""

import copy
import dataclasses
from collections.abc import Callable, Mapping
from datetime import date, time, timedelta
from enum import Enum
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network
from pathlib import PurePath
from typing import Any
from uuid import UUID

from pydantic import AnyUrl, BaseModel
from pydantic_core import to_jsonable_python

from . import _json
from ._call import Bind
from ._options import Arguments


def arguments_of(
    values: Mapping[str, Any],
    validate: Callable[[dict[str, Any]], Mapping[str, Any]],
    prepare: Callable[[dict[str, Any]], Callable[[], Any]],
) -> tuple[Arguments, Bind]:
    """Returns the JSON of validated values, and the way back. An amendment is validated as the model's arguments were."""
    sent = _plain(dict(values))

    def bind(arguments: Arguments) -> Callable[[], Any]:
        if _json.encode(arguments) == _json.encode(sent):
            return prepare(copy.deepcopy(dict(values)))
        validated = validate(arguments)
        amended = {name: validated[name] for name in arguments if name in validated}
        if _json.encode(_plain(amended)) != _json.encode(arguments) or sent.keys() - amended.keys():
            raise ValueError("Validation would change the amended arguments.")
        return prepare(amended)

    return sent, bind


def _plain(value: Any) -> Any:
    """Reads fields directly, because a model's own serializers could hide from the approver what the function gets."""
    match value:
        case Enum():
            return _plain(value.value)
        case dict() if all(type(key) is int for key in value):
            return {str(key): _plain(item) for key, item in value.items()}
        case BaseModel() | dict():
            return {_plain(key): _plain(item) for key, item in dict(value).items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case set() | frozenset():
            return sorted(map(_plain, value), key=_json.encode)
        case date() | time() | timedelta() | UUID() | PurePath() | AnyUrl():
            return to_jsonable_python(value)
        case IPv4Address() | IPv4Network() | IPv6Address() | IPv6Network():
            return str(value)
        case _ if dataclasses.is_dataclass(value):
            return {field.name: _plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    return value
