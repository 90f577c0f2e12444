"""The client, and its gate for plain functions."""

import functools
import inspect
import os
from collections.abc import Callable, Collection
from typing import Any, Literal, TypeVar, Unpack, cast, overload

from ._call import Bind, Call
from ._options import Arguments, Options, check_names
from ._portal import Portal
from ._waiting import Async, Blocking, Waiter, run_blocking

F = TypeVar("F", bound=Callable[..., Any])


class Countersign:
    """A client of one portal. Threads and event loops can share it.

    `url` and `key` default to PORTAL_URL and PORTAL_CLIENT_KEY. A request is sent again for `retry_for` seconds, 50 at
    most, while the portal is unavailable.
    """

    def __init__(self, url: str | None = None, key: str | None = None, *, retry_for: float = 30) -> None:
        self._portal = Portal(_setting(url, "url", "PORTAL_URL"), _setting(key, "key", "PORTAL_CLIENT_KEY"), retry_for)

    @overload
    def gate(self, function: F, /, *, omit: Collection[str] = (), **options: Unpack[Options]) -> F: ...

    @overload
    def gate(self, /, *, omit: Collection[str] = (), **options: Unpack[Options]) -> Callable[[F], F]: ...

    def gate(
        self, function: F | None = None, /, *, omit: Collection[str] = (), **options: Unpack[Options]
    ) -> F | Callable[[F], F]:
        """Makes a function, sync or async, run only when the portal releases its call.

        Its parameters are the call's arguments, except those that `omit` names. `operation_key` names one payment or
        deployment, and must be the same after a restart.
        """
        check_names(options, Options)
        if "operation_key" not in options:
            raise TypeError(
                "A gate needs an operation_key that is the same after a restart, so that a restart does not repeat the call. "
                "For example: operation_key=lambda call: f\"refund-{call['order']}\""
            )
        if function is None:
            return lambda function: self.gate(function, omit=omit, **options)
        check_gateable(function)
        signature = inspect.signature(function)
        if unknown := set(omit) - signature.parameters.keys():
            raise TypeError(f"omit must be a list of the function's parameters, which these are not: {sorted(unknown)}.")
        if "tool" not in options:
            options["tool"] = function.__name__

        def call(waiter: Waiter, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call:
            return Call(self._portal, waiter, options, *_arguments_of(function, signature.bind(*args, **kwargs), omit))

        def gated(*args: Any, **kwargs: Any) -> Any:
            return run_blocking(call(Blocking(options.get("cancel")), args, kwargs).run())

        async def gated_async(*args: Any, **kwargs: Any) -> Any:
            return await call(Async(options.get("cancel")), args, kwargs).run()

        is_async = any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))
        return cast(F, functools.wraps(function)(gated_async if is_async else gated))

    def report(self, execution_id: str, status: Literal["succeeded", "failed", "not_submitted"], detail: str = "") -> None:
        """Settles an unknown outcome, once the target has shown what happened."""
        run_blocking(self._portal.report(Blocking(), execution_id, {"status": status, "detail": detail}))


def check_gateable(function: Callable[..., Any]) -> None:
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise TypeError("A generator cannot be gated, because it does its work after it has returned.")


def _setting(given: str | None, name: str, variable: str) -> str:
    value = os.environ.get(variable, "") if given is None else given
    if not value.strip():
        raise ValueError(f"Countersign needs a {name}. Pass it, or set {variable}.")
    return value


def _arguments_of(function: Callable[..., Any], bound: inspect.BoundArguments, omit: Collection[str]) -> tuple[Arguments, Bind]:
    """Names every argument of a call. What `**kwargs` collects goes beside the rest."""
    bound.apply_defaults()
    parameters = bound.signature.parameters
    rest = next((name for name, p in parameters.items() if p.kind is p.VAR_KEYWORD and name not in omit), None)
    named = [name for name in parameters if name not in omit and name != rest]
    extra = bound.arguments[rest] if rest else {}

    def bind(arguments: Arguments) -> Callable[[], Any]:
        others = {name: value for name, value in arguments.items() if name not in named}
        if set(named) - arguments.keys() or (others and not rest) or extra.keys() & set(named):
            raise TypeError("The arguments do not fit the function's parameters.")
        bound.arguments.update({name: arguments[name] for name in named} | ({rest: others} if rest else {}))
        return functools.partial(function, *bound.args, **bound.kwargs)

    return {name: bound.arguments[name] for name in named} | extra, bind
