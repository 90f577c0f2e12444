"""Gates tools of the OpenAI Agents SDK. Each gated call interrupts the run, so that it can be saved before anything acts."""

import asyncio
import functools
import inspect
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Unpack, cast

from agents import Agent, FunctionTool, ItemHelpers, RunContextWrapper, Runner, RunResult, RunState, ToolApprovalItem
from agents.function_schema import FuncSchema, function_schema
from agents.items import TResponseInputItem
from agents.result import RunResultStreaming
from agents.tool import ToolOutputText
from agents.tool_context import ToolContext
from openai.types.responses import ResponseFunctionToolCall

from ._call import Call
from ._client import Countersign, check_gateable
from ._errors import CountersignError, InvalidArguments, NoEffect, Pending, Refused
from ._models import arguments_of
from ._options import CommonOptions, Options, check_names
from ._portal import Portal, log
from ._waiting import Async, deadline_after

__all__ = ["ToolOptions", "gated_tool", "pending", "run"]

# Fixed, or worked out from the context that the run was given.
FromContext = str | Callable[[Any], str]


class ToolOptions(CommonOptions, total=False):
    wait: float | None


def gated_tool(
    countersign: Countersign, /, *, run_id: FromContext, on_behalf_of: FromContext | None = None, **options: Unpack[ToolOptions]
) -> Callable[[Callable[..., Any]], FunctionTool]:
    """Returns a decorator to use in place of `@function_tool`. `run_id` must be the same after a restart."""
    check_names(options, ToolOptions)

    def decorate(function: Callable[..., Any]) -> FunctionTool:
        if not inspect.isroutine(function):
            raise TypeError("gated_tool takes a function. Use it in place of @function_tool.")
        check_gateable(function)
        schema = function_schema(function, name_override=options.get("tool"))
        gate = _Gate(countersign._portal, function, schema, cast(Options, {**options, "tool": schema.name}), run_id, on_behalf_of)
        return FunctionTool(
            schema.name, schema.description or "", schema.params_json_schema, gate, needs_approval=gate.needs_approval
        )

    return decorate


async def run(
    agent: Agent[Any],
    input: str | list[TResponseInputItem] | RunState[Any],
    *,
    save: Callable[[RunState[Any]], object] | None = None,
    wait: float | None = None,
    context: Any = None,
    **runner_options: Any,
) -> RunResult:
    """Runs an agent, and resumes it after each decision, for up to `wait` seconds.

    `save` gets the run's state before any gated call runs. Give that state as the input to carry on after a restart.
    """
    waiter, deadline = Async(), deadline_after(wait)
    announced: set[str] = set()
    result = await Runner.run(agent, input, context=context, **runner_options)
    while interruptions := await _interruptions(result):
        state = result.to_state()
        if save:
            await waiter.resolve(save(state))
        for item in interruptions:
            if item.pending and item.call and item.pending.approval_id not in announced:
                announced.add(item.pending.approval_id)
                await item.call.announce(item.pending)
        while all(item.pending for item in interruptions):
            requests = [item.pending for item in interruptions if item.pending]
            if not await interruptions[0].portal.await_decision(waiter, requests, deadline):
                return result
            interruptions = await _interruptions(result)
        for item in interruptions:
            if not item.pending:
                # This only lets the tool start. The tool asks the portal, and gives the model any refusal.
                state.approve(item.approval)
        result = await Runner.run(agent, state, **runner_options)
    return result


async def pending(result: RunResult | RunResultStreaming) -> list[Pending]:
    """Returns the requests that an interrupted run is waiting for."""
    return [item.pending for item in await _interruptions(result) if item.pending]


@dataclass
class _Gate:
    portal: Portal
    function: Callable[..., Any]
    schema: FuncSchema
    options: Options
    run_id: FromContext
    on_behalf_of: FromContext | None

    async def needs_approval(self, context: RunContextWrapper[Any], arguments: dict[str, Any], call_id: str) -> bool:
        """Opens the request. Even an allowed call pauses: until its ID is saved, a restart would repeat it under another."""
        if context.is_tool_approved(self.schema.name, call_id) is None:
            with suppress(CountersignError):  # The tool meets the same error, and is where it is handled.
                await self.call(context, call_id, json.dumps(arguments)).pending()
        return True

    async def __call__(self, context: ToolContext[Any], arguments: str) -> Any:
        call = None
        try:
            call = self.call(context, context.tool_call_id, arguments)
            output = await call.run()
        except Exception as error:
            if call and call.release:
                log.exception("The tool %s failed in execution %s", self.schema.name, call.release.execution_id)
                effect = "had no effect" if isinstance(error, NoEffect) else "may have taken effect, so do not repeat it"
                output = f"The call failed, and {effect}. Error: {error}"
            elif isinstance(error, Refused | InvalidArguments):
                return str(error)
            else:
                # With no verdict, nobody knows whether an earlier process ran this call. The saved run can ask again.
                raise
        return _with_note(output, call.release.amendment) if call.release and call.release.amendment else output

    def call(self, context: RunContextWrapper[Any], call_id: str, text: str) -> Call:
        model = self.schema.params_pydantic_model
        try:
            values = model.model_validate(json.loads(text or "{}"))
        except ValueError as error:
            raise InvalidArguments(f"The call was not run, because its arguments are not valid: {error}") from error

        def prepare(released: dict[str, Any]) -> Callable[[], Any]:
            args, kwargs = self.schema.to_call_args(values.model_copy(update=released))
            bound = functools.partial(self.function, *([context] if self.schema.takes_context else []), *args, **kwargs)
            return bound if inspect.iscoroutinefunction(self.function) else lambda: _in_thread(bound)

        def read(option: FromContext) -> str:
            return option(context.context) if callable(option) else option

        options: Options = {**self.options, "run_id": read(self.run_id), "operation_key": call_id}
        if self.on_behalf_of is not None:
            options["on_behalf_of"] = read(self.on_behalf_of)
        arguments, bind = arguments_of(
            dict(values), lambda amended: dict(model.model_validate(amended, by_alias=False, by_name=True)), prepare
        )
        return Call(self.portal, Async(), options, arguments, bind)


async def _in_thread(function: Callable[[], Any]) -> Any:
    return await Async().resolve(await asyncio.to_thread(function))


@dataclass
class _Interruption:
    approval: ToolApprovalItem
    portal: Portal
    call: Call | None = None
    pending: Pending | None = None


async def _interruptions(result: RunResult | RunResultStreaming) -> list[_Interruption]:
    """Asks the portal about each interrupted call of a gated tool."""
    found = []
    for approval in result.interruptions:
        tools = [tool for tool in approval.agent.tools if isinstance(tool, FunctionTool) and tool.name == approval.name]
        if tools and isinstance(gate := tools[-1].on_invoke_tool, _Gate):
            raw = ResponseFunctionToolCall.model_validate(approval.raw_item)
            found.append(item := _Interruption(approval, gate.portal))
            with suppress(InvalidArguments):
                item.call = gate.call(result.context_wrapper, raw.call_id, raw.arguments)
                item.pending = await item.call.pending()
    return found


def _with_note(output: Any, note: str) -> Any:
    any_call = ResponseFunctionToolCall(type="function_call", call_id="", name="", arguments="")
    if isinstance(ItemHelpers.tool_call_output_item(any_call, output)["output"], str):
        return f"{note}\n{output}"
    return [ToolOutputText(text=note), *(output if isinstance(output, list | tuple) else [output])]
