import json
import random
import sqlite3
from dataclasses import asdict
from decimal import Decimal

import pytest
from harness import DROP, LARGE, ROOT, run_manual

from countersign import Countersign, Unavailable, current_release
from countersign.receipts import HEADER, ReceiptRefused, Verifier, operation_hash

VECTORS = json.loads((ROOT / "client/receipt/testdata/vectors.json").read_text())
GOOD = VECTORS["receipts"][0]


def store():
    used = set()
    return lambda jti, _: jti not in used and not used.add(jti)


def result_of(verifier, vector):
    try:
        assert asdict(verifier.verify(vector["receipt"], vector["tool"], vector["arguments"])) == VECTORS["claims"]
    except ReceiptRefused as refused:
        return refused.reason
    return "ok"


def verifier_for(vector, **changes):
    settings = {name: VECTORS[name] for name in ("issuer", "audience", "jwks")} | {"use": store(), "now": lambda: vector["now"]}
    return Verifier(**settings | changes)


@pytest.mark.parametrize("vector", VECTORS["hashes"], ids=lambda vector: vector["name"])
def test_hashes(vector):
    text = vector["arguments"]
    for arguments in (text, text.encode(), json.loads(text, parse_float=Decimal)):
        assert operation_hash(vector["client_profile"], vector["tool"], arguments) == vector["operation_hash"]


@pytest.mark.parametrize(
    "arguments", [*VECTORS["refused_arguments"], b'{"a":"\xff"}', "[" * 100_000, '{"a":1e9999999999}'], ids=lambda text: text[:20]
)
def test_arguments_with_no_hash(arguments):
    assert result_of(verifier_for(GOOD), GOOD | {"arguments": arguments}) == "changed"
    with pytest.raises(ValueError):  # noqa: PT011
        operation_hash("agent", "refund", arguments)


@pytest.mark.parametrize("vector", VECTORS["receipts"], ids=lambda vector: vector["name"])
def test_receipts(vector):
    verifier = verifier_for(vector)
    assert [result_of(verifier, vector) for _ in vector["results"]] == vector["results"]


def test_a_refused_receipt_is_not_used_up_and_a_store_must_say_true():
    verifier = verifier_for(GOOD)
    assert [result_of(verifier, GOOD | {"tool": "other"}), result_of(verifier, GOOD)] == ["changed", "ok"]
    assert result_of(verifier_for(GOOD, use=lambda *_: "a cursor"), GOOD) == "repeated"


def test_a_list_of_pairs_is_not_the_object_that_was_released():
    pairs = [list(member) for member in json.loads(GOOD["arguments"]).items()]
    assert result_of(verifier_for(GOOD), GOOD | {"arguments": pairs}) == "changed"


def test_keys_are_fetched_again_when_unknown_or_old_but_not_too_often(relay):
    now = 0
    verifier = Verifier(issuer=relay.url, audience="payments", use=store(), now=lambda: now)
    none, published = (200, b'{"keys":[]}'), (200, json.dumps(VECTORS["jwks"]).encode())
    relay.on("keys", lambda _: none, lambda _: published, lambda _: DROP, lambda _: none)
    # The vector names another issuer, which is looked at only once its signature is known to be good.
    for now, result in [(0, "invalid"), (4, "invalid"), (5, "issuer"), (304, "issuer")]:  # noqa: B007
        assert result_of(verifier, GOOD) == result
    for now in (305, 309):  # noqa: B007
        with pytest.raises(Unavailable):
            result_of(verifier, GOOD)
    now = 310
    assert result_of(verifier, GOOD) == "invalid"


def test_the_manuals_target_accepts_a_real_receipt_once(portal, relay, capsys):
    seeded = random.Random(17)
    numbers = [Decimal(f"{seeded.randrange(10 ** seeded.randrange(1, 25))}e{seeded.randrange(-30, 30)}") for _ in range(300)]
    body = {"order": relay.order, "amount": LARGE, "details": [*numbers, *map(float, numbers)]}
    relay.on("waiting", portal.approve)
    receipt = Countersign().gate(lambda **_: current_release().receipt, tool="refund", operation_key=relay.order)(**body)
    db = sqlite3.connect(":memory:")
    db.execute("CREATE TABLE used_receipts (jti TEXT PRIMARY KEY, exp INTEGER)")
    target = {"db": db, "portal_url": portal.url, "headers": {HEADER: receipt}, "body": body}
    run_manual("Check a receipt", "docs/receipts.md", **target)
    assert "approver@" in capsys.readouterr().out
    with pytest.raises(ReceiptRefused, match="already been used"):
        run_manual("Check a receipt", "docs/receipts.md", **target)
