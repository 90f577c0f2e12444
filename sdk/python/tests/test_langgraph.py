import asyncio
import pickle
import threading
import uuid
from datetime import date
from decimal import Decimal
from ipaddress import IPv4Network
from typing import Annotated

import pytest
from harness import ALLOWED_KILLS, DROP, KILLS, LARGE, SMALL, impatient, pay, run_manual
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import InjectedToolCallId, StructuredTool, ToolException, tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, ToolRuntime, tools_condition
from langgraph.types import Command, interrupt
from pydantic import BaseModel, Field

from countersign import Countersign, Unavailable
from countersign.langgraph import ainvoke, gate, invoke, pending, route_tools

PROMPT = {"messages": ["Refund it"]}


class FileSaver(InMemorySaver):
    """Writes every checkpoint through to a file."""

    def __init__(self, path):
        super().__init__()
        self.path, self.lock, self.log = path, threading.Lock(), []
        for method, arguments in pickle.loads(path.read_bytes()) if path.exists() else []:
            self.record(method, *arguments)

    def record(self, method, config, *rest):
        keys = {name: config["configurable"].get(name) for name in ("thread_id", "checkpoint_ns", "checkpoint_id")}
        with self.lock:
            self.log.append((method, pickle.loads(pickle.dumps(({"configurable": keys}, *rest)))))
            draft = self.path.with_suffix(".draft")
            draft.write_bytes(pickle.dumps(self.log))
            draft.replace(self.path)
            return getattr(super(), method)(config, *rest)

    def put(self, config, checkpoint, metadata, new_versions):
        return self.record("put", config, checkpoint, metadata, new_versions)

    def put_writes(self, config, writes, task_id, task_path=""):
        return self.record("put_writes", config, list(writes), task_id, task_path)


def scripted(*turns, call_id=None):
    """A model that makes each turn's calls under new IDs, and then repeats what the tools said."""

    def model(state):
        turn = sum(isinstance(message, AIMessage) for message in state["messages"])
        if turn == len(turns):
            return {"messages": [AIMessage(" | ".join(answers(state)))]}
        calls = [{"name": name, "args": args, "id": call_id or uuid.uuid4().hex} for name, args in turns[turn]]
        return {"messages": [AIMessage("", tool_calls=calls)]}

    return model


def answers(result):
    return [message.content for message in result["messages"] if isinstance(message, ToolMessage)]


def refunds(order, *amounts):
    return [("refund", {"order": order, "amount": amount}) for amount in amounts]


def refund(order: str, amount: int) -> str:
    """Refunds an order."""
    return pay(order, amount)


async def async_refund(order: str, amount: int) -> str:
    """Refunds an order."""
    return await asyncio.to_thread(pay, order, amount)


def gated(function=refund, countersign=None, **options):
    return gate(countersign or Countersign(), **options)(tool("refund")(function))


def graph_of(model, tools, saver=None, route=None):
    builder = StateGraph(MessagesState)
    builder.add_node("model", model)
    builder.add_node("tools", ToolNode(tools))
    builder.add_edge(START, "model")
    builder.add_conditional_edges("model", route or route_tools(), ["tools", END])
    builder.add_edge("tools", "model")
    return builder.compile(checkpointer=saver or InMemorySaver())


def thread(name):
    return {"configurable": {"thread_id": name}}


@pytest.fixture(params=["sync", "async", "sync tool in an async graph"])
def converse(request, relay):
    def converse(model, *other_tools):
        graph = graph_of(model, [gated(async_refund if request.param == "async" else refund), *other_tools])
        arguments = (Countersign(), graph, PROMPT, thread(relay.order))
        return answers(invoke(*arguments) if request.param == "sync" else asyncio.run(ainvoke(*arguments)))

    return converse


def test_the_manuals_example_pays_once_however_often_it_runs(portal, relay, capsys):
    def call_model(state):
        """Pays for each prompt, as a real model would."""
        asked = state["messages"][-1].type == "human"
        return scripted(refunds(relay.order, LARGE))(PROMPT) if asked else scripted()({"messages": state["messages"][-1:]})

    relay.on("waiting", portal.approve, portal.approve)
    checkpointer = InMemorySaver()
    for _ in range(2):
        run_manual("LangGraph", call_model=call_model, checkpointer=checkpointer)
    assert (capsys.readouterr().out, relay.amounts()) == ("paid 4500\n" * 2, [LARGE])


@pytest.mark.parametrize(
    ("decision", "paid", "texts"),
    [
        ("approve", [LARGE], ["paid 4500"]),
        ("deny", [], ["not run the call (denied)", "Not this customer"]),
        ("amend", [4000], ["An approver changed", '"amount":4000', "paid 4000"]),
        ("expire", [], ["not run the call (expired)"]),
    ],
)
def test_the_model_hears_each_decision(converse, portal, relay, decision, paid, texts):
    relay.on("waiting", getattr(portal, decision))
    (answer,) = converse(scripted(refunds(relay.order, LARGE)))
    assert all(text in answer for text in texts), answer
    assert (relay.amounts(), relay.outcomes()) == (paid, ["succeeded"] * len(paid))


def test_siblings_run_once_and_keep_their_results(converse, portal, relay):
    @tool
    def ungated() -> str:
        """Acts without asking."""
        return pay(relay.order, 1)

    relay.on("waiting", lambda _: portal.approve(relay.requests[0]), lambda _: portal.approve(relay.requests[1]))
    got = converse(scripted([*refunds(relay.order, SMALL, LARGE, LARGE + 1), ("ungated", {})]), ungated)
    assert got == ["paid 45", "paid 4500", "paid 4501", "paid 1"]
    assert sorted(relay.amounts()) == [1, SMALL, LARGE, LARGE + 1]


def test_a_gated_sibling_runs_once_even_if_the_whole_node_runs_again(portal, relay):
    relay.on("waiting", portal.approve)
    graph = graph_of(scripted(refunds(relay.order, SMALL, LARGE)), [gated()], route=tools_condition)
    result = invoke(Countersign(), graph, PROMPT, thread(relay.order))
    assert answers(result) == ["This call already ran and succeeded. Do not repeat it.", "paid 4500"]
    assert relay.amounts() == [SMALL, LARGE]


def test_a_model_may_reuse_call_ids(converse, relay):
    turns = [refunds(relay.order, amount) for amount in (1, 1, 2)]
    assert converse(scripted(*turns, call_id="call_0")) == ["paid 1", "paid 1", "paid 2"]


def test_resuming_approves_nothing(portal, relay):
    links = []
    graph, config = graph_of(scripted(refunds(relay.order, LARGE)), [gated(on_pending=links.append)]), thread(relay.order)
    (request,) = pending(invoke(Countersign(), graph, PROMPT, config, wait=0))
    assert links[0].approval_url == request.approval_url
    for _ in range(2):
        assert pending(graph.invoke(Command(resume=True), config, durability="sync"))[0].approval_id == request.approval_id
    assert relay.paid == []
    portal.approve(request.approval_id)
    assert answers(graph.invoke(Command(resume=True), config, durability="sync")) == ["paid 4500"]


def test_the_graphs_own_interrupt_is_left_to_its_caller(portal, relay):
    @tool
    def ask() -> str:
        """Asks the user."""
        return interrupt("Which card?")

    relay.on("waiting", portal.approve)
    graph = graph_of(scripted([*refunds(relay.order, LARGE), ("ask", {})]), [gated(), ask])
    result = invoke(Countersign(), graph, PROMPT, thread(relay.order))
    assert ([item.value for item in result["__interrupt__"]], relay.amounts()) == (["Which card?"], [LARGE])


def test_a_fork_of_the_thread_does_not_pay_again(relay):
    graph, config = graph_of(scripted(refunds(relay.order, SMALL)), [gated()]), thread(relay.order)
    invoke(Countersign(), graph, PROMPT, config)
    before = next(state for state in graph.get_state_history(config) if state.next == ("tools",))
    fork = graph.update_state(before.config, {"messages": []}, as_node="model")
    assert "already ran" in answers(invoke(Countersign(), graph, None, fork))[0]
    assert relay.amounts() == [SMALL]


def durable_run(order, amount, path):
    graph = graph_of(scripted(refunds(order, amount)), [gated()], FileSaver(path))
    return answers(invoke(Countersign(), graph, None if path.exists() else PROMPT, thread(order)))


@pytest.mark.parametrize(
    ("amount", "step", "payments", "answer"), [(LARGE, *kill) for kill in KILLS] + [(SMALL, *kill) for kill in ALLOWED_KILLS]
)
def test_a_killed_graph_never_pays_twice(portal, relay, tmp_path, amount, step, payments, answer):
    arguments = (relay.order, amount, tmp_path / "checkpoints")
    relay.on("waiting", portal.approve)
    relay.kill_at(step, durable_run, *arguments)
    assert answer in durable_run(*arguments)[0]
    assert relay.amounts() == [amount] * payments
    assert len(relay.requests) == (amount == LARGE)


def test_an_exception_that_becomes_a_message_is_not_a_success(relay):
    def failing(order: str, amount: int) -> str:
        raise ToolException("The bank timed out")

    forgiving = StructuredTool.from_function(failing, name="refund", description="Refunds.", handle_tool_error=True)
    graph = graph_of(scripted(*[refunds(relay.order, SMALL)] * 2), [gate(Countersign())(forgiving)])
    failed, retried = answers(invoke(Countersign(), graph, PROMPT, thread(relay.order)))
    assert (failed, relay.outcomes()) == ("The bank timed out", ["unknown"])
    assert "may already have taken effect" in retried


def test_an_unavailable_portal_stops_the_graph_until_it_is_resumed(relay):
    relay.on("asking", lambda _: DROP)
    graph = graph_of(scripted(refunds(relay.order, SMALL)), [gated(countersign=impatient())])
    with pytest.raises(Unavailable):
        invoke(Countersign(), graph, PROMPT, thread(relay.order))
    assert answers(invoke(Countersign(), graph, None, thread(relay.order))) == ["paid 45"]


def test_a_gated_tool_runs_only_where_its_key_is_durable(relay):
    with pytest.raises(RuntimeError, match='durability="sync"'):
        graph_of(scripted(refunds(relay.order, SMALL)), [gated()]).invoke(PROMPT, thread(relay.order))
    with pytest.raises(RuntimeError, match="ToolNode"):
        gated().invoke({"order": relay.order, "amount": SMALL})
    with pytest.raises(TypeError, match="above @tool"):
        gate(Countersign())(refund)
    assert relay.attempts == []


class Details(BaseModel):
    day: date
    fee: Decimal = Decimal("0.10000000000000000001")


@pytest.mark.parametrize(
    ("edits", "text"),
    [
        ('{"/details/day":"2031-02-03"}', "\nMonday 0.10000000000000000001"),
        ('{"/details/fee":0.30000000000000000007}', "\nSunday 0.30000000000000000007"),
        ('{"/details/day":"soon"}', "cannot take them exactly"),
    ],
)
def test_models_and_injected_arguments(portal, relay, edits, text):
    def rich(
        order: str,
        amount: int,
        details: Details,
        runtime: ToolRuntime,
        config: RunnableConfig,
        call_id: Annotated[str, InjectedToolCallId],
    ) -> Command:
        """Refunds an order."""
        assert runtime.state["messages"]
        assert config["configurable"]["thread_id"] == order
        return Command(update={"messages": [ToolMessage(f"{details.day:%A} {details.fee}", tool_call_id=call_id)]})

    relay.on("waiting", lambda request: portal.amend(request, edits))
    model = scripted([("refund", {"order": relay.order, "amount": "4500", "details": {"day": "2031-02-02"}})])
    assert list(gated(rich).args) == ["order", "amount", "details"]
    assert text in answers(invoke(Countersign(), graph_of(model, [gated(rich)]), PROMPT, thread(relay.order)))[0]
    sent = f'{{"amount":4500,"details":{{"day":"2031-02-02","fee":0.10000000000000000001}},"order":"{relay.order}"}}'
    assert sent.encode() in relay.attempts[0][1]


def test_ordinary_types_and_defaults_are_sent(relay):
    @tool
    def echo(order: "str", network: IPv4Network, counts: dict[int, int], force: bool = True) -> str:
        """Echoes."""
        return f"{network.num_addresses} {counts} {force}"

    model = scripted([("echo", {"order": relay.order, "network": "192.0.2.0/24", "counts": {"7": 2}})])
    graph = graph_of(model, [gate(Countersign())(echo)])
    assert answers(invoke(Countersign(), graph, PROMPT, thread(relay.order))) == ["256 {7: 2} True"]
    assert b'{"counts":{"7":2},"force":true,"network":"192.0.2.0/24"' in relay.attempts[0][1]


def test_a_default_that_a_factory_makes_is_sent(relay):
    class Notice(BaseModel):
        order: str
        to: list[str] = Field(default_factory=lambda: ["everyone"])

    echo = StructuredTool(name="echo", description="Echoes.", args_schema=Notice, func=lambda order, to: to[0])
    graph = graph_of(scripted([("echo", {"order": relay.order})]), [gate(Countersign())(echo)])
    assert answers(invoke(Countersign(), graph, PROMPT, thread(relay.order))) == ["everyone"]
    assert b'"to":["everyone"]' in relay.attempts[0][1]


def test_a_tool_with_a_json_schema_sends_all_that_the_model_gave(relay):
    schema = {"type": "object", "properties": {"order": {"type": "string"}}}
    echo = StructuredTool(name="echo", description="Echoes.", args_schema=schema, func=lambda **given: sorted(given)[0])
    graph = graph_of(scripted([("echo", {"order": relay.order, "force": True})]), [gate(Countersign())(echo)])
    assert answers(invoke(Countersign(), graph, PROMPT, thread(relay.order))) == ["force"]
    assert b'"force":true' in relay.attempts[0][1]


def test_an_argument_with_an_alias_is_sent(relay):
    class Transfer(BaseModel):
        source: str = Field("savings", alias="from")

    echo = StructuredTool(name="echo", description="Echoes.", args_schema=Transfer, func=lambda source: source)
    graph = graph_of(scripted([("echo", {"from": relay.order})]), [gate(Countersign())(echo)])
    assert answers(invoke(Countersign(), graph, PROMPT, thread(relay.order))) == [relay.order]
    assert f'"arguments":{{"source":"{relay.order}"}}'.encode() in relay.attempts[0][1]
