"""Gates LangGraph tools. A call that needs a person interrupts the graph."""

import functools
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Annotated, Any, Unpack, cast

from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, StructuredTool
from langchain_core.utils.pydantic import get_fields
from langgraph.config import get_config
from langgraph.graph import END
from langgraph.prebuilt import InjectedState
from langgraph.pregel import Pregel
from langgraph.types import Command, Send, interrupt
from pydantic import BaseModel

from ._call import Call
from ._client import Countersign, check_gateable
from ._errors import AlreadyRan, InvalidArguments, Pending, Refused
from ._models import arguments_of
from ._options import CommonOptions, Options, Text, check_names
from ._waiting import Async, Blocking, Waiter, deadline_after, run_blocking

__all__ = ["ToolOptions", "ainvoke", "gate", "invoke", "pending", "route_tools"]

# The hidden argument in which ToolNode hands the graph's state to a gated tool.
_STATE = "countersign_state"


class ToolOptions(CommonOptions, total=False):
    on_behalf_of: Text


def gate(countersign: Countersign, /, **options: Unpack[ToolOptions]) -> Callable[[BaseTool], BaseTool]:
    """Returns a decorator that gates a tool made with `@tool`."""
    check_names(options, ToolOptions)

    def decorate(tool: BaseTool) -> BaseTool:
        if type(tool) is not StructuredTool:
            raise TypeError("gate takes a StructuredTool. Put it above @tool.")
        common = cast(Options, {"tool": tool.name, **options, "wait": 0})
        schema = tool.tool_call_schema
        parameters = set(tool.args if isinstance(schema, dict) else get_fields(schema))

        async def run(waiter: Waiter, function: Callable[..., Any], values: dict[str, Any]) -> Any:
            step = _step.get()
            keys: Options = {**common, "run_id": step.run_id, "operation_key": step.key}
            sent = {name: value for name, value in values.items() if name in parameters or name in step.model_arguments}
            arguments, bind = arguments_of(
                sent,
                lambda amended: _validate(tool, values | amended),
                lambda released: functools.partial(function, **values | released),
            )
            step.call = Call(countersign._portal, waiter, keys, arguments, bind)
            return await step.call.run()

        # The gate goes inside the tool, where an exception has not yet been turned into a message.
        fields = dict(tool)
        if func := tool.func:
            fields["func"] = _in_place_of(func, lambda **values: run_blocking(run(Blocking(), func, values)))
        if coroutine := tool.coroutine:
            fields["coroutine"] = _in_place_of(coroutine, lambda **values: run(Async(), coroutine, values))
        return _GatedTool(**fields)

    return decorate


def route_tools(
    node: str = "tools", *, otherwise: str = END, messages_key: str = "messages"
) -> Callable[[Any], list[Send] | str]:
    """Returns an edge to use in place of `tools_condition`.

    It makes each tool call a task of its own, so that LangGraph keeps the results of finished calls while another waits.
    """

    def route(state: Any) -> list[Send] | str:
        messages = state if isinstance(state, list) else _values_of(state)[messages_key]
        calls = getattr(messages[-1], "tool_calls", [])
        return [
            Send(node, {"__type": "tool_call_with_context", "tool_call": call, "state": state}) for call in calls
        ] or otherwise

    return route


def pending(result: Any) -> list[Pending]:
    """Returns the requests that interrupted a graph, given what its `invoke` returned."""
    values = [item.value for item in result.get("__interrupt__", ())] if isinstance(result, dict) else []
    return [Pending(value["countersign"]) for value in values if isinstance(value, dict) and "countersign" in value]


def invoke(
    countersign: Countersign,
    graph: Pregel[Any, Any, Any, Any],
    input: Any,
    config: RunnableConfig,
    *,
    wait: float | None = None,
    context: Any = None,
) -> Any:
    """Runs a graph, and resumes it after each decision, for up to `wait` seconds. An input of None carries on a saved thread."""
    run = functools.partial(graph.invoke, context=context, durability="sync")
    return run_blocking(_drive(countersign, Blocking(), run, input, config, wait))


async def ainvoke(
    countersign: Countersign,
    graph: Pregel[Any, Any, Any, Any],
    input: Any,
    config: RunnableConfig,
    *,
    wait: float | None = None,
    context: Any = None,
) -> Any:
    """The async form of `invoke`."""
    run = functools.partial(graph.ainvoke, context=context, durability="sync")
    return await _drive(countersign, Async(), run, input, config, wait)


async def _drive(
    countersign: Countersign,
    waiter: Waiter,
    run: Callable[[Any, RunnableConfig], Any | Awaitable[Any]],
    input: Any,
    config: RunnableConfig,
    wait: float | None,
) -> Any:
    deadline = deadline_after(wait)
    result = await waiter.resolve(run(input, config))
    latest = config.copy()
    latest["configurable"] = {name: value for name, value in config.get("configurable", {}).items() if name != "checkpoint_id"}
    while (requests := pending(result)) and await countersign._portal.await_decision(waiter, requests, deadline):
        # With no resume value, this cannot answer an interrupt of the graph's own.
        result = await waiter.resolve(run(None, latest))
    return result


@dataclass
class _Step:
    """One tool call of one model message."""

    tool: str
    call_id: str
    run_id: str
    key: str
    model_arguments: Mapping[str, Any]
    call: Call | None = None
    output: Any = None


_step: ContextVar[_Step] = ContextVar("countersign.step")


class _GatedTool(StructuredTool):
    def run(self, tool_input: str | dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        arguments, step = _find_step(self.name, tool_input, kwargs.get("tool_call_id"))
        with _answering(step):
            step.output = super().run(arguments, *args, **kwargs)
        return step.output

    async def arun(self, tool_input: str | dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        arguments, step = _find_step(self.name, tool_input, kwargs.get("tool_call_id"))
        with _answering(step):
            step.output = await super().arun(arguments, *args, **kwargs)
        return step.output


def _find_step(tool: str, tool_input: str | dict[str, Any], call_id: str | None) -> tuple[dict[str, Any], _Step]:
    if isinstance(tool_input, str) or _STATE not in tool_input or not call_id:
        raise RuntimeError("A gated tool must be run by a ToolNode, for a tool call that has an ID.")
    configurable = get_config()["configurable"]
    # Otherwise a restart could lose the model's message, and the model would make the call again under a new ID.
    if "thread_id" not in configurable or configurable.get("__pregel_durability") != "sync":
        raise RuntimeError('A graph with gated tools needs a checkpointer, a thread_id and durability="sync".')
    arguments = dict(tool_input)
    histories = [value for value in _values_of(arguments.pop(_STATE)).values() if isinstance(value, list)]
    for message in (message for history in histories for message in reversed(history) if isinstance(message, AIMessage)):
        for call in message.tool_calls:
            if call["id"] == call_id and call["name"] == tool:
                # Some models use the same call IDs in every message.
                key = f"{message.id or configurable['checkpoint_ns']}/{call_id}"
                return arguments, _Step(tool, call_id, str(configurable["thread_id"]), key, call["args"])
    raise RuntimeError("A gated tool needs the model's message to be in the graph's state.")


@contextmanager
def _answering(step: _Step) -> Iterator[None]:
    """Turns the gate's verdict into an interrupt, or into the tool's message."""
    token = _step.set(step)
    try:
        yield
    except (Refused, InvalidArguments) as refused:
        if step.call and step.call.release:
            raise
        # A resume value approves nothing, so each is passed over until LangGraph raises.
        while isinstance(refused, Pending):
            interrupt({"countersign": dict(refused.verdict), "tool": step.tool, "tool_call_id": step.call_id})
        ran = isinstance(refused, AlreadyRan)
        step.output = ToolMessage(str(refused), tool_call_id=step.call_id, name=step.tool, status="success" if ran else "error")
    finally:
        _step.reset(token)
    if step.call and step.call.release and (note := step.call.release.amendment):
        for message in _messages_in(step.output):
            if message.tool_call_id == step.call_id:
                content = message.content
                message.content = f"{note}\n{content}" if isinstance(content, str) else [{"type": "text", "text": note}, *content]


def _messages_in(output: Any) -> list[ToolMessage]:
    lists = _values_of(output.update or {}).values() if isinstance(output, Command) else [[output]]
    return [item for items in lists if isinstance(items, list) for item in items if isinstance(item, ToolMessage)]


def _values_of(state: Any) -> Mapping[str, Any]:
    if isinstance(state, list):
        return {"messages": state}
    return state if isinstance(state, Mapping) else vars(state)


def _validate(tool: StructuredTool, values: dict[str, Any]) -> Mapping[str, Any]:
    if isinstance(tool.args_schema, dict):
        return values
    if not issubclass(tool.args_schema, BaseModel):
        raise TypeError("Only a pydantic 2 model can validate an amendment.")
    return dict(tool.args_schema.model_validate(values, by_alias=False, by_name=True))


def _in_place_of(function: Callable[..., Any], gated: Callable[..., Any]) -> Callable[..., Any]:
    """LangChain and ToolNode read a function's signature and annotations to learn what to inject."""
    check_gateable(function)
    functools.update_wrapper(gated, function)
    gated.__annotations__ = {**gated.__annotations__, _STATE: Annotated[Any, InjectedState]}
    return gated
