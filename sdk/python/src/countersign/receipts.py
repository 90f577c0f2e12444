"""Lets a target check that a portal released the very call that it has been sent."""

import base64
import dataclasses
import hashlib
import math
import re
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any, Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from . import _json
from ._errors import CountersignError, Unavailable
from ._http import Http

__all__ = ["HEADER", "Claims", "ReceiptRefused", "Verifier", "operation_hash"]

HEADER = "Countersign-Receipt"

Reason = Literal["missing", "invalid", "issuer", "audience", "expired", "changed", "repeated"]
# JSON text as it arrived, or the values that the target is about to act on.
CallArguments = str | bytes | Mapping[str, Any]

_MESSAGES: dict[Reason, str] = {
    "missing": "The call has no receipt.",
    "invalid": "The receipt is not signed with one of the portal's keys.",
    "issuer": "The receipt is from another portal.",
    "audience": "The receipt is for another target.",
    "expired": "The receipt has expired.",
    "changed": "The call is not the one that the receipt is for.",
    "repeated": "The receipt has already been used.",
}
_COMPACT_JWS = re.compile(r"([\w-]+)\.([\w-]+)\.([\w-]+)", re.ASCII)
# How long a key that the portal has dropped can still be accepted.
_KEYS_MAX_AGE_SECONDS = 300
# Keeps receipts with made-up key IDs from flooding the portal.
_FETCH_INTERVAL_SECONDS = 5


class ReceiptRefused(CountersignError):
    """The receipt does not let this call run."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return _MESSAGES[self.reason]


@dataclasses.dataclass(frozen=True)
class Claims:
    """What a receipt says."""

    iss: str
    aud: str
    jti: str
    exp: int
    basis: str
    client: str
    client_profile: str
    tool: str
    tool_version: str
    on_behalf_of: str
    idempotency_key: str
    operation_hash: str
    preconditions: dict[str, Any] = dataclasses.field(repr=False)
    policy_version: int
    approval_id: str
    approvers: list[str]


class Verifier:
    """Checks receipts for one target. Threads can share it.

    `use(jti, exp)` must record the jti where every replica sees it, and return True only the first time. The keys are
    fetched from `issuer`, unless `jwks` is a copy of them.
    """

    def __init__(
        self,
        *,
        issuer: str,
        audience: str,
        use: Callable[[str, int], bool],
        jwks: Mapping[str, Any] | None = None,
        now: Callable[[], float] = time.time,
    ) -> None:
        if not audience:
            raise ValueError("A Verifier needs an audience.")
        self._portal, self._audience, self._use, self._jwks, self._now = Http(issuer), audience, use, jwks, now
        self._lock = threading.Lock()
        self._fetched: Mapping[str, Any] = {"keys": []}
        self._fetched_at = self._tried_at = -math.inf
        self._failure: str | None = None

    def verify(self, receipt: str | None, tool: str, arguments: CallArguments) -> Claims:
        """Uses up a receipt for the call that the target is about to run. Run the call only if this returns."""
        if not receipt:
            raise ReceiptRefused("missing")
        claims = self._signed_claims(receipt)
        if claims.iss != self._portal.url:
            raise ReceiptRefused("issuer")
        if claims.aud != self._audience:
            raise ReceiptRefused("audience")
        if self._now() >= claims.exp:
            raise ReceiptRefused("expired")
        try:
            if operation_hash(claims.client_profile, tool, arguments) != claims.operation_hash:
                raise ReceiptRefused("changed")
        except ValueError as error:
            raise ReceiptRefused("changed") from error
        # Anything else, such as the coroutine of an async store, has recorded nothing.
        if self._use(claims.jti, claims.exp) is not True:
            raise ReceiptRefused("repeated")
        return claims

    def _signed_claims(self, receipt: str) -> Claims:
        parts = _COMPACT_JWS.fullmatch(receipt)
        if not parts:
            raise ReceiptRefused("invalid")
        try:
            header = _json.decode(_unpack(parts[1]))
            if header["alg"] != "EdDSA" or not (key := self._key(header["kid"])):
                raise ReceiptRefused("invalid")
            Ed25519PublicKey.from_public_bytes(_unpack(key)).verify(_unpack(parts[3]), f"{parts[1]}.{parts[2]}".encode())
            payload = _json.decode(_unpack(parts[2]))
            claims = Claims(**{field.name: payload[field.name] for field in dataclasses.fields(Claims)})
        except (InvalidSignature, KeyError, TypeError, ValueError):
            raise ReceiptRefused("invalid") from None
        if not claims.jti or not isinstance(claims.exp, int):
            raise ReceiptRefused("invalid")
        return claims

    def _key(self, key_id: str) -> str | None:
        if self._jwks is not None:
            return _find(self._jwks, key_id)
        with self._lock:
            if (key := _find(self._fetched, key_id)) and 0 <= self._now() - self._fetched_at < _KEYS_MAX_AGE_SECONDS:
                return key
            if not 0 <= self._now() - self._tried_at < _FETCH_INTERVAL_SECONDS:
                self._failure, self._tried_at = self._fetch(), self._now()
            if self._failure:
                raise Unavailable(self._failure)
            return _find(self._fetched, key_id)

    def _fetch(self) -> str | None:
        """Returns why it failed, if it did."""
        try:
            reply = self._portal.send("/.well-known/jwks.json", {})
        except Unavailable as error:
            return str(error.args[0])
        if reply.status != 200 or not isinstance(reply.body.get("keys"), list):
            return f"status {reply.status}, with no keys"
        self._fetched, self._fetched_at = reply.body, self._now()
        return None


def operation_hash(client_profile: str, tool: str, arguments: CallArguments) -> str:
    """Computes a call's hash as the portal does, or raises ValueError."""
    value = _json.decode(arguments or "{}") if isinstance(arguments, str | bytes) else arguments
    if isinstance(value, Mapping):
        value = dict(value)
    call = _json.encode({"arguments": value, "client_profile": client_profile, "tool": tool}, depth=-1)
    return hashlib.sha256(call.encode()).hexdigest()


def _find(jwks: Mapping[str, Any], key_id: str) -> str | None:
    return next((key["x"] for key in jwks["keys"] if key.get("kid") == key_id), None)


def _unpack(text: str) -> bytes:
    return base64.urlsafe_b64decode(text + "=" * (-len(text) % 4))
