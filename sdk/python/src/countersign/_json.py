"""JSON that rounds no number, written in the portal's canonical form."""

import json
import re
from decimal import Decimal
from typing import Any, NoReturn

from ._errors import InvalidArguments

MAX_DEPTH = 64
# Python will not print a longer integer.
_MAX_INT_DIGITS = 4300
_MAX_EXPONENT = 2**31 - 1
_MAX_PLAIN_DIGITS = 21
_MAX_LEADING_ZEROS = 5
_SURROGATE = re.compile("[\ud800-\udfff]")


def encode(value: object, path: str = "", depth: int = 0) -> str:
    """Writes a value in canonical form. An error names the value's path, but not the value, which may be a secret."""
    match value:
        case None | bool():
            return json.dumps(value)
        case str() if _SURROGATE.search(value):
            _refuse(path, "is not valid Unicode")
        case str():
            return json.dumps(value, ensure_ascii=False)
        case int() | float() | Decimal():
            number = _decimal(value)
            return _canonical_number(number) if number.is_finite() else _refuse(path, "is not a finite number")
        case list() | tuple() | dict() if depth == MAX_DEPTH:
            _refuse(path, f"is nested more than {MAX_DEPTH} levels deep")
        case list() | tuple():
            return "[" + ",".join(encode(item, f"{path}/{i}", depth + 1) for i, item in enumerate(value)) + "]"
        case dict() if not all(isinstance(key, str) for key in value):
            _refuse(path, "has a key that is not a string")
        case dict():
            keys = sorted(value, key=lambda key: key.encode("utf-16-be", "surrogatepass"))
            return "{" + ",".join(f"{encode(key, path)}:{encode(value[key], f'{path}/{key}', depth + 1)}" for key in keys) + "}"
    return _refuse(path, f"is of type {type(value).__name__}, which JSON does not have")


def decode(text: str | bytes) -> Any:
    """Reads JSON, or raises ValueError. A number is a Decimal if neither an int nor a float holds it."""
    try:
        return json.loads(
            text.decode() if isinstance(text, bytes) else text,
            parse_int=_read_number,
            parse_float=_read_number,
            parse_constant=lambda _: _refuse("", "holds a number that is not finite"),
            object_pairs_hook=_read_object,
        )
    except (RecursionError, ArithmeticError):
        _refuse("", "is nested too deeply, or holds a number that is out of range")


def with_types_of(original: Any, value: Any) -> Any:
    """Gives a decoded value the Python types of the one that it replaces, wherever that loses no digit."""
    match original, value:
        case _ if encode(original) == encode(value):
            return original
        case dict(), dict():
            return {key: with_types_of(original.get(key), item) for key, item in value.items()}
        case list() | tuple(), list():
            # Items that were added are taken to be like the last.
            models = [*original, *list(original[-1:] or [None]) * len(value)]
            items = [with_types_of(model, item) for model, item in zip(models, value, strict=False)]
            return tuple(items) if isinstance(original, tuple) else items
        case _, bool():
            return value
        case Decimal(), int() | float():
            return _decimal(value)
        case float(), int() if _is_double(Decimal(value)):
            return float(value)
    return value


def _refuse(path: str, fault: str) -> NoReturn:
    raise InvalidArguments(f"The value{f' at {path}' if path else ''} {fault}.")


def _decimal(number: int | float | Decimal) -> Decimal:
    return Decimal(float.__repr__(number) if isinstance(number, float) else number)


def _is_double(number: Decimal) -> bool:
    """Whether the number is the shortest spelling of a double."""
    return _decimal(float(number)) == number


def _read_number(text: str) -> int | float | Decimal:
    number = Decimal(text)
    if abs(number.adjusted()) > _MAX_EXPONENT:
        raise OverflowError
    if number == number.to_integral_value() and number.adjusted() < _MAX_INT_DIGITS:
        return int(number)
    return float(number) if _is_double(number) else number


def _read_object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    read = dict(members)
    return read if len(read) == len(members) else _refuse("", "has an object with the same key twice")


def _canonical_number(number: Decimal) -> str:
    if not number:
        return "0"
    sign = "-" if number.is_signed() else ""
    digits = "".join(map(str, number.as_tuple().digits)).rstrip("0")
    # The value is 0.digits times ten to the power of point.
    point = number.adjusted() + 1
    zeros = point - len(digits)
    if point < -_MAX_LEADING_ZEROS or zeros > _MAX_PLAIN_DIGITS or (point > _MAX_PLAIN_DIGITS and _is_double(number)):
        return f"{sign}{digits[0]}.{digits[1:]}".rstrip(".") + f"e{point - 1:+}"
    if zeros >= 0:
        return sign + digits + "0" * zeros
    if point > 0:
        return f"{sign}{digits[:point]}.{digits[point:]}"
    return f"{sign}0.{'0' * -point}{digits}"
