import asyncio
import functools
import json
import pickle
from decimal import Decimal

import pytest
from harness import LARGE, SMALL, new_key, pay, run_manual

from countersign import (
    AlreadyRan,
    Countersign,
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
    current_release,
)


@pytest.fixture(params=["sync", "async"])
def gate(request, relay):
    """Gates a function as it is, or as a coroutine function that is then run to its end."""
    countersign = Countersign()

    def gate(function=pay, tool="refund", **options):
        options.setdefault("operation_key", new_key)
        if request.param == "sync":
            return countersign.gate(function, tool=tool, **options)

        @countersign.gate(tool=tool, **options)
        @functools.wraps(function)
        async def gated(*args, **kwargs):
            return function(*args, **kwargs)

        return lambda *args, **kwargs: asyncio.run(gated(*args, **kwargs))

    return gate


@pytest.mark.parametrize(("heading", "page"), [("SDKs", "docs/sdks.md"), ("countersign", "sdk/python/README.md")])
def test_the_first_example_pays_once_however_often_it_runs(portal, relay, caplog, heading, page):
    relay.on("waiting", portal.approve, portal.approve)
    run_manual(heading, page, order=relay.order)
    assert f"/approvals/{relay.requests[0]}" in caplog.text
    with pytest.raises(AlreadyRan):
        run_manual(heading, page, order=relay.order)
    assert relay.amounts() == [LARGE]


def test_a_gate_needs_a_key(relay):
    with pytest.raises(TypeError, match="operation_key"):
        Countersign().gate(pay)
    with pytest.raises(TypeError, match="operation_key"):
        Countersign().gate(run_id="refunds")


def test_an_allowed_call_runs_once_for_each_key(gate, relay):
    assert [gate()(relay.order, SMALL), gate()(relay.order, SMALL)] == ["paid 45"] * 2
    assert relay.outcomes() == ["succeeded"] * 2


def test_an_approved_call_gets_its_release(gate, portal, relay):
    def refund(order, amount, currency="gbp"):
        return current_release()

    options = {"tool_version": "2", "client_profile": "support", "on_behalf_of": "kim@example.com", "run_id": relay.order}
    release = gate(
        refund,
        prompt=lambda call: f"Refund {call['amount']}?",
        ttl=600,
        preconditions=lambda _: {"refunded": 0},
        on_pending=lambda pending: portal.approve(pending.approval_id),
        **options,
    )(relay.order, amount=LARGE)

    approval = portal.api("GET", f"/approvals/{release.approval_id}")
    assert approval.items() >= (options | {"prompt": "Refund 4500?", "ttl_seconds": 600}).items()
    assert approval["arguments_summary"] == release.arguments == {"order": relay.order, "amount": LARGE, "currency": "gbp"}
    assert [release.execution_id] == [release.idempotency_key] == relay.releases
    assert release.preconditions == {"refunded": 0}
    assert release.receipt not in repr(release)
    with pytest.raises(RuntimeError):
        current_release()


@pytest.mark.parametrize(("decision", "error", "text"), [("deny", Denied, "Not this customer"), ("expire", Expired, "expired")])
def test_a_closed_request_runs_nothing(gate, portal, relay, decision, error, text):
    relay.on("waiting", getattr(portal, decision))
    with pytest.raises(error, match=text) as refused:
        gate()(relay.order, LARGE)
    assert (relay.paid, len(relay.requests)) == ([], 1)
    assert pickle.loads(pickle.dumps(refused.value)).approval_url.endswith(relay.requests[0])


def test_the_policys_refusals_are_typed(portal, relay):
    gate = functools.partial(Countersign().gate, operation_key=new_key)
    with pytest.raises(Denied):
        gate(pay, tool="forbidden")(relay.order, 1)
    gate(pay, tool="limited")(relay.order, 2)
    with pytest.raises(OverLimit) as over:
        gate(pay, tool="limited")(relay.order, 3)
    assert over.value.retryable
    assert over.value.retry_after_seconds > 0
    portal.api("POST", "/pauses", {"tool": "stopped", "reason": "An incident"}, portal.admin_key)
    with pytest.raises(Paused, match="An incident"):
        gate(pay, tool="stopped")(relay.order, 4)
    assert relay.amounts() == [2]


@pytest.mark.parametrize("wait", [0, 0.05])
def test_a_call_that_stops_waiting_finds_its_request_again(gate, portal, relay, wait):
    with pytest.raises(Pending) as pending:
        gate(wait=wait, operation_key=relay.order)(relay.order, LARGE)
    assert pending.value.approval_url in str(pending.value)
    portal.approve(pending.value.approval_id)
    assert gate(wait=wait, operation_key=relay.order)(relay.order, LARGE) == "paid 4500"


def test_an_expired_step_is_asked_again_only_with_renew(gate, portal, relay):
    keys = {"run_id": relay.order, "operation_key": "refund"}
    relay.on("waiting", portal.expire, portal.approve)
    for _ in range(2):
        with pytest.raises(Expired):
            gate(**keys)(relay.order, LARGE)
    assert gate(renew=True, **keys)(relay.order, LARGE) == "paid 4500"


def test_an_amendment_is_followed_once(gate, portal, relay):
    notes, observed = [], []
    refund = gate(
        run_id=relay.order,
        operation_key="refund",
        on_amended=notes.append,
        preconditions=lambda call: observed.append(call["amount"]) or {},
    )
    relay.on("waiting", portal.amend)
    assert refund(relay.order, LARGE) == "paid 4000"
    assert observed[-1] == 4000
    (note,) = notes
    assert f'arguments to {{"amount":4000,"order":"{relay.order}"}}. Do not make another call to cover the difference.' in note
    with pytest.raises(AlreadyRan, match='"amount":4000'):
        refund(relay.order, LARGE)
    assert relay.amounts() == [4000]


def test_another_operations_amendment_is_not_taken_for_this_ones(gate, portal, relay):
    relay.on("waiting", portal.amend)
    assert gate(run_id=relay.order)(relay.order, LARGE) == "paid 4000"
    with pytest.raises(Denied):
        gate(run_id=relay.order)(relay.order, LARGE)


def test_an_amendment_that_expired_is_not_described_as_a_denial(gate, portal, relay):
    refund = gate(operation_key=relay.order, wait=0)
    with pytest.raises(Pending):
        refund(relay.order, LARGE)
    portal.amend(relay.requests[0])
    portal.expire(None)
    with pytest.raises(Expired, match="amendment"):
        refund(relay.order, LARGE)


def test_numbers_keep_every_digit_both_ways(gate, portal, relay):
    def refund(order, amount, details):
        return amount, details

    details = {"id": 2**64 + 1, "fee": Decimal("0.10000000000000000001"), "rate": 0.5, "tax": Decimal("1.10"), "kept": (1.0,)}
    edits = '{"/amount":9007199254740993,"/details/fee":0.30000000000000000007,"/details/rate":2,"/details/tax":1.2}'
    relay.on("waiting", lambda request: portal.amend(request, edits))
    got = gate(refund)(relay.order, LARGE, details)
    assert b'"fee":0.10000000000000000001,"id":18446744073709551617' in relay.attempts[0][1]
    expected = details | {"fee": Decimal("0.30000000000000000007"), "rate": 2.0, "tax": Decimal("1.2")}
    assert repr(got) == repr((9007199254740993, dict(sorted(expected.items()))))


def test_a_mutation_while_waiting_changes_nothing(gate, portal, relay):
    details = {"to": ["kim"]}
    relay.on("waiting", lambda request: details["to"].append("lee") or portal.approve(request))
    assert gate(lambda order, amount, details: details)(relay.order, LARGE, details) == {"to": ["kim"]}


def test_a_changed_target_is_refused(gate, portal, relay):
    facts = {"refunded": 0}
    relay.on("waiting", lambda request: facts.update(refunded=1) or portal.approve(request))
    with pytest.raises(Refused, match="precondition_changed"):
        gate(preconditions=lambda _: facts)(relay.order, LARGE)
    assert relay.paid == []


def test_every_kind_of_parameter_is_sent_unless_omitted(gate, relay):
    def echo(connection, first, /, *rest, flag=True, **more):
        return connection, first, rest, flag, more

    connection = object()
    assert gate(echo, "echo", omit=["connection"])(connection, 1, 2, 3, extra=4) == (connection, 1, (2, 3), True, {"extra": 4})
    assert json.loads(relay.attempts[0][1])["arguments"] == {"first": 1, "rest": [2, 3], "flag": True, "extra": 4}


CYCLE = []
CYCLE.append(CYCLE)


@pytest.mark.parametrize("value", [float("nan"), Decimal("Infinity"), {1: 2}, {3}, b"x", "\ud800", object(), CYCLE])
def test_what_cannot_be_sent_exactly_is_not_asked(relay, value):
    with pytest.raises(InvalidArguments, match="/amount"):
        Countersign().gate(pay, operation_key=new_key)(relay.order, value)
    assert relay.attempts == []


def test_a_method_a_partial_and_an_async_object_can_be_gated(relay):
    gate = functools.partial(Countersign().gate, tool="refund", operation_key=new_key)

    class Till:
        @gate(omit=["self"])
        def refund(self, order, amount):
            return pay(order, amount)

        async def __call__(self, order, amount):
            return pay(order, amount)

    assert Till().refund(relay.order, 1) == "paid 1"
    assert gate(functools.partial(pay, amount=2))(relay.order) == "paid 2"
    assert asyncio.run(gate(Till())(relay.order, 3)) == "paid 3"
    assert relay.outcomes() == ["succeeded"] * 3


def test_mistakes_in_a_gate_are_named(relay):
    gate = functools.partial(Countersign().gate, operation_key=new_key)
    with pytest.raises(TypeError, match="operationkey"):
        gate(pay, operationkey="a")
    with pytest.raises(TypeError, match="conection"):
        gate(pay, omit=["conection"])
    with pytest.raises(TypeError, match="generator"):
        gate(lambda: (yield))
    with pytest.raises(InvalidArguments, match="operation_key"):
        gate(pay, operation_key=lambda call: call.get("missing"))(relay.order, SMALL)
    with pytest.raises(TypeError, match="async def"):
        gate(lambda order: asyncio.sleep(0), tool="echo")(relay.order)
    assert relay.outcomes() == ["unknown"]


def test_an_exception_holds_the_call_until_it_is_settled(gate, portal, relay):
    def refund(order, amount):
        raise TimeoutError("password=hunter2")

    with pytest.raises(TimeoutError):
        gate(refund)(relay.order, SMALL)
    with pytest.raises(OutcomeUnknown) as held:
        gate()(relay.order, SMALL)
    execution = portal.api("GET", f"/executions/{held.value.execution_id}")
    assert (execution["status"], execution["detail"]) == ("unknown", "The function raised TimeoutError.")
    Countersign().report(held.value.execution_id, "failed")
    assert gate()(relay.order, SMALL) == "paid 45"


@pytest.mark.parametrize(("error", "status"), [(NotSubmitted, "not_submitted"), (Failed, "failed")])
def test_a_function_can_say_that_it_had_no_effect_but_not_for_its_caller(gate, relay, error, status):
    @Countersign().gate(tool="echo", operation_key=new_key)
    def inner(order):
        raise error("The bank is closed")

    with pytest.raises(OutcomeUnknown, match="closed"):
        gate(lambda order, amount: pay(order, amount) + inner(order))(relay.order, SMALL)
    assert relay.outcomes() == ["unknown", status]


def test_an_inner_gates_refusal_is_not_taken_for_the_outer_ones(gate, relay):
    inner = Countersign().gate(pay, tool="forbidden", operation_key=new_key)
    with pytest.raises(OutcomeUnknown) as raised:
        gate(lambda order, amount: pay(order, amount) + inner(order, amount))(relay.order, SMALL)
    assert [raised.value.execution_id] == relay.releases
    assert isinstance(raised.value.__cause__, Denied)


def test_a_spent_approval_that_had_no_effect_is_not_said_to_have_run(portal, relay):
    @Countersign().gate(run_id=relay.order, operation_key="refund")
    def refund(order, amount):
        raise NotSubmitted

    relay.on("waiting", portal.approve)
    with pytest.raises(NotSubmitted):
        refund(relay.order, LARGE)
    with pytest.raises(Refused, match="had no effect") as refused:
        refund(relay.order, LARGE)
    assert type(refused.value) is Refused


def test_parallel_identical_calls_take_turns_and_share_one_approval(portal, relay):
    asked = []

    def approve_once_all_have_asked(pending):
        asked.append(pending.approval_id)
        if len(asked) == 3:
            portal.approve(pending.approval_id)

    async def refund(order, amount):
        return await asyncio.to_thread(pay, order, amount)

    async def thrice(amount, key):
        gated = Countersign().gate(refund, operation_key=key, on_pending=approve_once_all_have_asked)
        return await asyncio.gather(*(gated(relay.order, amount) for _ in range(3)), return_exceptions=True)

    assert asyncio.run(thrice(SMALL, new_key)) == ["paid 45"] * 3
    results = asyncio.run(thrice(LARGE, relay.order))
    assert sorted(type(result).__name__ for result in results) == ["AlreadyRan", "AlreadyRan", "str"]
    assert relay.amounts() == [SMALL] * 3 + [LARGE]
