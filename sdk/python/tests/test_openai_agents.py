import asyncio
import json
import uuid
from decimal import Decimal

import pytest
from agents import Agent, Model, ModelResponse, RunContextWrapper, Runner, RunState, Usage, UserError, function_tool
from agents.tool import ToolOutputText
from harness import ALLOWED_KILLS, DROP, KILLS, LARGE, SMALL, impatient, pay, run_manual
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseOutputText

from countersign import Countersign, NotSubmitted, current_release
from countersign.openai_agents import gated_tool, pending, run


class Scripted(Model):
    """Makes each turn's calls under new IDs, and then repeats what the tools said."""

    def __init__(self, *turns):
        self.turns = turns

    async def get_response(self, system_instructions, input, *_, **__):
        heard = [str(item["output"]) for item in input if item.get("type") == "function_call_output"]
        text = ResponseOutputText(type="output_text", text=" | ".join(heard), annotations=[])
        output = [ResponseOutputMessage(type="message", id="last", role="assistant", status="completed", content=[text])]
        made = 0
        for turn in self.turns:
            if made == len(heard):
                output = [self.call(name, arguments) for name, arguments in turn]
            made += len(turn)
        return ModelResponse(output, Usage(requests=1), None)

    def call(self, name, arguments):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        return ResponseFunctionToolCall(type="function_call", call_id=uuid.uuid4().hex, name=name, arguments=text)

    def stream_response(self, *_, **__):
        raise NotImplementedError


def refunds(order, *amounts):
    return [("refund", {"order": order, "amount": amount}) for amount in amounts]


def refund(order: str, amount: int) -> str:
    """Refunds an order."""
    assert current_release().arguments["amount"] == amount
    return pay(order, amount)


async def async_refund(order: str, amount: int) -> str:
    """Refunds an order."""
    return await asyncio.to_thread(pay, order, amount)


def agent_of(model, function=refund, *other_tools, countersign=None, **options):
    gated = gated_tool(countersign or Countersign(), tool="refund", run_id=lambda context: context["run"], **options)(function)
    return Agent(name="Support", model=model, tools=[gated, *other_tools])


def converse(agent, name, **options):
    return asyncio.run(run(agent, "Refund it", context={"run": name}, **options))


def test_the_manuals_example_pays_once_however_often_it_runs(portal, relay, capsys):
    saved = [None]
    relay.on("waiting", portal.approve, portal.approve)
    for _ in range(2):
        run_manual("OpenAI Agents", model=Scripted(refunds(relay.order, LARGE)), store=saved.append, load=lambda: saved[-1])
    assert relay.amounts() == [LARGE]
    assert capsys.readouterr().out == "paid 4500\nThis call already ran and succeeded. Do not repeat it.\n"


@pytest.mark.parametrize("function", [refund, async_refund])
@pytest.mark.parametrize(
    ("decision", "paid", "texts"),
    [
        ("approve", [LARGE], ["paid 4500"]),
        ("deny", [], ["not run the call (denied)", "Not this customer"]),
        ("amend", [4000], ["An approver changed", '"amount":4000', "paid 4000"]),
        ("expire", [], ["not run the call (expired)"]),
    ],
)
def test_the_model_hears_each_decision(portal, relay, function, decision, paid, texts):
    links = []
    relay.on("waiting", getattr(portal, decision))
    agent = agent_of(Scripted(refunds(relay.order, LARGE)), function, on_pending=links.append)
    answer = converse(agent, relay.order).final_output
    assert all(text in answer for text in texts), answer
    assert (relay.amounts(), relay.outcomes()) == (paid, ["succeeded"] * len(paid))
    assert [link.approval_id for link in links] == relay.requests


def test_siblings_run_once_and_keep_their_results(portal, relay):
    @function_tool
    def ungated() -> str:
        return pay(relay.order, 1)

    relay.on("waiting", lambda _: portal.approve(relay.requests[0]), lambda _: portal.approve(relay.requests[1]))
    model = Scripted([*refunds(relay.order, SMALL, LARGE, LARGE + 1), ("ungated", {})])
    answers = converse(agent_of(model, refund, ungated), relay.order).final_output.split(" | ")
    assert sorted(answers) == ["paid 1", "paid 45", "paid 4500", "paid 4501"]
    assert sorted(relay.amounts()) == [1, SMALL, LARGE, LARGE + 1]


def test_pausing_uses_up_no_turns(relay):
    model = Scripted(*(refunds(relay.order, amount) for amount in (1, 1, 2)))
    assert converse(agent_of(model), relay.order, max_turns=4).final_output == "paid 1 | paid 1 | paid 2"


@pytest.mark.parametrize(("second", "text"), [(1, "already ran"), (2, "action_changed")])
def test_a_reused_call_id_does_not_run(relay, second, text):
    # The framework shows the model one output for each ID, so the turns cannot be counted from those.
    class Reusing(Scripted):
        async def get_response(self, *args, **kwargs):
            if not self.turns:
                return await super().get_response(*args, **kwargs)
            (made,), *self.turns = self.turns
            return ModelResponse([self.call(*made).model_copy(update={"call_id": "call_0"})], Usage(requests=1), None)

    model = Reusing(refunds(relay.order, 1), refunds(relay.order, second))
    assert text in converse(agent_of(model), relay.order).final_output
    assert relay.amounts() == [1]


def test_the_predicate_spends_nothing(portal, relay):
    agent = agent_of(Scripted(refunds(relay.order, LARGE)))
    result = converse(agent, relay.order, wait=0)
    (request,) = asyncio.run(pending(result))
    portal.approve(request.approval_id)
    assert asyncio.run(agent.tools[0].needs_approval(result.context_wrapper, *call_in(result)))
    assert (asyncio.run(pending(result)), portal.status(request.approval_id)) == ([], "granted")
    assert asyncio.run(run(agent, result.to_state())).final_output == "paid 4500"


def call_in(result):
    call = result.interruptions[0].raw_item
    return json.loads(call.arguments), call.call_id


@pytest.mark.parametrize(("denied", "text"), [(False, "not run the call (pending)"), (True, "not run the call (denied)")])
def test_approving_in_the_framework_approves_nothing(portal, relay, denied, text):
    agent = agent_of(Scripted(refunds(relay.order, LARGE)), wait=0)
    result = asyncio.run(Runner.run(agent, "Refund it", context={"run": relay.order}))
    if denied:
        portal.deny(relay.requests[0])
    state = result.to_state()
    state.approve(result.interruptions[0], always_approve=True)
    assert text in asyncio.run(Runner.run(agent, state)).final_output
    assert relay.paid == []


def test_the_agents_own_approval_is_left_to_its_caller(relay):
    @function_tool(needs_approval=True)
    def ask() -> str:
        return pay(relay.order, 1)

    result = converse(agent_of(Scripted([*refunds(relay.order, SMALL), ("ask", {})]), refund, ask), relay.order)
    assert ([item.name for item in result.interruptions], relay.amounts()) == (["ask"], [SMALL])


def test_a_tool_of_a_nested_agent_is_gated(portal, relay):
    relay.on("waiting", portal.approve)
    inner = agent_of(Scripted(refunds(relay.order, LARGE))).as_tool("support", "Handles refunds.")
    outer = Agent(name="Triage", model=Scripted([("support", {"input": "Refund it"})]), tools=[inner])
    assert (converse(outer, relay.order).final_output, relay.amounts()) == ("paid 4500", [LARGE])


def durable_run(order, amounts, path, countersign=None):
    async def main():
        agent = agent_of(Scripted(refunds(order, *amounts)), countersign=countersign)
        if path.exists():
            return await run(agent, await RunState.from_string(agent, path.read_text()), save=save)
        return await run(agent, "Refund it", context={"run": order}, save=save)

    def save(state):
        path.write_text(state.to_string())

    return asyncio.run(main()).final_output


@pytest.mark.parametrize(
    ("amount", "step", "payments", "answer"), [(LARGE, *kill) for kill in KILLS] + [(SMALL, *kill) for kill in ALLOWED_KILLS]
)
def test_a_killed_run_never_pays_twice(portal, relay, tmp_path, amount, step, payments, answer):
    arguments = (relay.order, [amount], tmp_path / "state")
    relay.on("waiting", portal.approve)
    relay.kill_at(step, durable_run, *arguments)
    assert answer in durable_run(*arguments)
    assert relay.amounts() == [amount] * payments


def test_a_siblings_result_survives_a_kill(portal, relay, tmp_path):
    arguments = (relay.order, [SMALL, LARGE], tmp_path / "state")
    relay.on("waiting", portal.approve)
    relay.kill_at("waiting", durable_run, *arguments)
    assert durable_run(*arguments) == "paid 45 | paid 4500"
    assert relay.amounts() == [SMALL, LARGE]


def test_an_unavailable_portal_stops_the_run_until_it_is_resumed(relay, tmp_path):
    arguments = (relay.order, [SMALL], tmp_path / "state", impatient())
    relay.on("starting", lambda _: DROP)
    with pytest.raises(UserError, match="unavailable"):
        durable_run(*arguments)
    assert durable_run(*arguments) == "paid 45"


@pytest.mark.parametrize(
    ("error", "status", "text"),
    [(TimeoutError, "unknown", "may have taken effect"), (NotSubmitted, "not_submitted", "had no effect")],
)
def test_an_exception_that_becomes_text_is_not_a_success(relay, error, status, text):
    def failing(order: str, amount: int) -> str:
        raise error("The bank is away")

    answer = converse(agent_of(Scripted(refunds(relay.order, SMALL)), failing), relay.order).final_output
    assert text in answer
    assert "The bank is away" in answer
    assert relay.outcomes() == [status]


@pytest.mark.parametrize("arguments", ["{", "[]", '{"order":"a","amount":"lots"}', '{"order":"\\ud800","amount":1}'])
def test_bad_arguments_go_back_to_the_model_and_not_to_the_portal(relay, arguments):
    assert "not valid" in converse(agent_of(Scripted([("refund", arguments)])), relay.order).final_output
    assert relay.attempts == []


def test_the_context_defaults_and_exact_numbers_reach_the_function(portal, relay):
    def rich(context: RunContextWrapper, order: str, amount: int, details: Decimal, currency: str = "gbp") -> ToolOutputText:
        return ToolOutputText(text=f"{context.context['run']} {amount} {details} {currency}")

    relay.on("waiting", lambda request: portal.amend(request, '{"/amount":9007199254740993}'))
    model = Scripted([("refund", f'{{"order":"{relay.order}","amount":4500,"details":"0.10000000000000000001"}}')])
    answer = converse(agent_of(model, rich, on_behalf_of=lambda _: "kim@example.com"), relay.order).final_output
    assert f"'text': '{relay.order} 9007199254740993 0.10000000000000000001 gbp'" in answer
    assert "An approver changed" in answer
    assert portal.api("GET", f"/approvals/{relay.requests[0]}")["on_behalf_of"] == "kim@example.com"
