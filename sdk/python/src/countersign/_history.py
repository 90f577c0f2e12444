"""Says what became of a call that the portal refuses because of its past."""

from collections.abc import Mapping
from typing import Any

from . import _json
from ._errors import AlreadyRan, Expired, OutcomeUnknown, Refused
from ._portal import Portal
from ._waiting import Waiter


def amendment_note(arguments: dict[str, Any]) -> str:
    changed = f"An approver changed this call's arguments to {_json.encode(arguments)}."
    return f"{changed} Do not make another call to cover the difference."


async def explain(portal: Portal, waiter: Waiter, refused: Refused, call: Mapping[str, Any]) -> Refused:
    """The portal says `already_consumed` whatever the outcome was, and `denied` even if an amendment of the call has run."""
    if refused.code == "already_consumed" and refused.execution_id:
        return _after(refused, await portal.read(waiter, "executions", refused.execution_id), "")
    if refused.code not in ("already_consumed", "denied") or not refused.approval_id:
        return refused
    approval, note = await portal.read(waiter, "approvals", refused.approval_id), ""
    while approval.get("amended_to"):
        approval = await portal.read(waiter, "approvals", approval["amended_to"])
        note = " " + amendment_note(approval.get("arguments_summary", {}))
    # A denial that still stands may be that of another operation with the same arguments.
    if any(approval.get(field) != call[field] for field in ("run_id", "operation_key")):
        return refused
    if approval.get("executions"):
        return _after(refused, approval["executions"][-1], note)
    if approval.get("status") == "expired":
        return Expired({**refused.verdict, "code": "expired", "detail": f"Its amendment expired.{note}"})
    return refused


def _after(refused: Refused, execution: dict[str, Any], note: str) -> Refused:
    verdict = {**refused.verdict, "code": "already_consumed", "execution_id": execution["execution_id"]}
    match execution["status"]:
        case "succeeded":
            return AlreadyRan(verdict | {"detail": f"This call already ran and succeeded. Do not repeat it.{note}"})
        case "failed" | "not_submitted":
            return Refused(verdict | {"detail": f"Its release was used by an attempt that had no effect.{note}"})
    detail = f"Someone must look at the target, and settle execution {execution['execution_id']}.{note}"
    return OutcomeUnknown(verdict | {"code": "outcome_unknown", "detail": detail})
