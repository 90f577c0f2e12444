import asyncio
import signal
import threading

import pytest
from harness import ALLOWED_KILLS, DROP, KILLS, LARGE, PATIENCE, SMALL, impatient, new_key, pay

from countersign import Canceled, Countersign, OutcomeUnknown, Paused, Refused, Unavailable


def refund(order, amount, countersign=None, **options):
    return (countersign or Countersign()).gate(pay, tool="refund", **{"operation_key": new_key} | options)(order, amount)


def durable_refund(order, amount):
    try:
        return refund(order, amount, operation_key=order)
    except Refused as refused:
        return str(refused)


@pytest.mark.parametrize(
    ("amount", "step", "payments", "answer"), [(LARGE, *kill) for kill in KILLS] + [(SMALL, *kill) for kill in ALLOWED_KILLS]
)
def test_a_keyed_call_that_is_killed_never_pays_twice(portal, relay, amount, step, payments, answer):
    relay.on("waiting", portal.approve)
    relay.kill_at(step, durable_refund, relay.order, amount)
    assert answer in durable_refund(relay.order, amount)
    assert relay.amounts() == [amount] * payments
    assert len(relay.requests) == (amount == LARGE)


@pytest.mark.parametrize("step", ["acted", "reporting"])
def test_a_call_that_is_killed_after_paying_is_refused_under_another_key_too(relay, step):
    relay.kill_at(step, refund, relay.order, SMALL)
    with pytest.raises(OutcomeUnknown):
        refund(relay.order, SMALL)
    assert relay.amounts() == [SMALL]


def test_a_reply_can_be_lost_at_every_step(portal, relay):
    relay.on("asking", lambda _: (503, b""), lambda _: (429, b'{"code":"rate_limited"}'))
    relay.on("waiting", lambda _: DROP, portal.approve)
    for step in ("asked", "released", "in_flight", "reported"):
        relay.on(step, lambda _: DROP)
    assert refund(relay.order, LARGE) == "paid 4500"
    assert (relay.amounts(), relay.outcomes()) == ([LARGE], ["succeeded"])
    first, *_, lost, fetched = [attempt_id for attempt_id, _ in relay.attempts]
    assert first != lost == fetched


def test_a_lost_release_that_no_longer_holds_is_given_back(relay):
    facts = {"refunded": 0}
    relay.on("released", lambda _: facts.update(refunded=1) or DROP)
    with pytest.raises(Refused, match="precondition_changed"):
        refund(relay.order, SMALL, preconditions=lambda _: facts)
    assert (relay.paid, relay.outcomes()) == ([], ["not_submitted"])


def test_a_pause_does_not_give_back_another_attempts_release(portal, relay):
    gate = Countersign().gate(tool="echo", run_id=relay.order, operation_key="echo")

    @gate
    def echo():
        pause = portal.api("POST", "/pauses", {"tool": "echo", "reason": "An incident"}, portal.admin_key)
        with pytest.raises(Paused):
            impatient().gate(lambda: None, tool="echo", run_id=relay.order, operation_key="echo")()
        portal.api("DELETE", f"/pauses/{pause['id']}", key=portal.admin_key)

    echo()
    assert relay.outcomes() == ["succeeded"]


def test_nothing_runs_unless_it_is_recorded_as_in_flight(relay):
    relay.on("starting", lambda _: DROP)
    with pytest.raises(Unavailable):
        refund(relay.order, SMALL, impatient())
    assert (relay.paid, relay.outcomes()) == ([], ["not_submitted"])


def test_a_failed_report_leaves_a_success_a_success(relay, caplog):
    relay.on("reporting", lambda _: DROP)
    assert refund(relay.order, SMALL, impatient()) == "paid 45"
    assert f"Could not report execution {relay.releases[0]} as succeeded" in caplog.text
    assert relay.outcomes() == ["in_flight"]


RELEASE = b'{"outcome":"allow","execution_id":"e"}'


@pytest.mark.parametrize(
    ("status", "body", "code"),
    [
        (200, b"<html>", "unexpected_reply"),
        (200, b'{"outcome":"allow"}', "unexpected_reply"),
        (200, b'{"outcome":"deny","execution_id":"e"}', "unexpected_reply"),
        (202, RELEASE, "unexpected_reply"),
        (302, RELEASE, "unexpected_reply"),
        (307, RELEASE, "unexpected_reply"),
        (403, RELEASE, "unexpected_reply"),
        (403, b'{"code":"pending"}', "unexpected_reply"),
        (403, b'{"code":"amended"}', "amended"),
        (403, b'{"code":"from_the_future"}', "from_the_future"),
        (429, b'{"code":"too_many_pending"}', "too_many_pending"),
    ],
)
def test_any_other_answer_is_a_refusal(relay, status, body, code):
    relay.on("asking", lambda _: (status, body))
    relay.on("starting", lambda _: (200, b'{"status":"in_flight"}'))
    with pytest.raises(Refused) as refused:
        refund(relay.order, SMALL)
    assert (refused.value.code, relay.paid) == (code, [])


def test_settings_are_checked_and_no_error_quotes_the_key(portal, relay, monkeypatch):
    assert refund(relay.order, SMALL, Countersign(f" {relay.url}/\r\n", f"{portal.key}\n")) == "paid 45"
    with pytest.raises(Refused, match="unauthenticated") as wrong:
        refund(relay.order, SMALL, Countersign(key="hunter2"))
    with pytest.raises(ValueError, match="line break") as broken:
        Countersign(key="hunter2\nhunter2")
    with pytest.raises(ValueError, match="must look like") as in_url:
        Countersign("http://agent:hunter2@127.0.0.1")
    assert "hunter2" not in repr([wrong.value, broken.value, in_url.value])
    monkeypatch.delenv("PORTAL_URL")
    with pytest.raises(ValueError, match="PORTAL_URL"):
        Countersign()


def by_event(relay, step, amount):
    cancel = threading.Event()
    relay.on(step, lambda _: cancel.set())
    with pytest.raises(Canceled):
        refund(relay.order, amount, cancel=cancel)


def by_ctrl_c(relay, step, amount):
    interrupted = threading.Event()

    def handle(*_):
        interrupted.set()
        raise KeyboardInterrupt

    def press(_):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        interrupted.wait(PATIENCE)

    relay.on(step, press)
    previous = signal.signal(signal.SIGINT, handle)
    with pytest.raises(KeyboardInterrupt):
        refund(relay.order, amount)
    signal.signal(signal.SIGINT, previous)


def by_task(relay, step, amount):
    @Countersign().gate(operation_key=new_key)
    async def refund(order, amount):
        return await asyncio.to_thread(pay, order, amount)

    async def main():
        task, loop = asyncio.current_task(), asyncio.get_running_loop()
        relay.on(step, lambda _: loop.call_soon_threadsafe(task.cancel) and None)
        await refund(relay.order, amount)

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(main())


@pytest.mark.parametrize("cancel", [by_event, by_ctrl_c, by_task])
class TestCanceling:
    def test_while_waiting_leaves_the_request_unspent(self, portal, relay, cancel):
        cancel(relay, "waiting", LARGE)
        portal.approve(relay.requests[0])
        assert (relay.paid, portal.status(relay.requests[0])) == ([], "granted")

    @pytest.mark.parametrize("step", ["released", "in_flight"])
    def test_gives_back_a_release_that_was_on_its_way(self, relay, cancel, step):
        cancel(relay, step, SMALL)
        assert (relay.paid, relay.outcomes()) == ([], ["not_submitted"])


@pytest.mark.parametrize("cancel", [by_ctrl_c, by_task])
def test_an_interrupted_function_has_an_unknown_outcome(relay, cancel):
    cancel(relay, "acted", SMALL)
    assert relay.outcomes() == ["unknown"]


def test_an_event_does_not_hide_the_result_of_a_function_that_has_started(relay):
    cancel = threading.Event()
    relay.on("acted", lambda _: cancel.set())
    assert refund(relay.order, SMALL, cancel=cancel) == "paid 45"
    assert relay.outcomes() == ["succeeded"]
