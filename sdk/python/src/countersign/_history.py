"""Says what became of a call that the portal refuses because of its past."""

from typing import Any

from . import _json
from ._errors import AlreadyRan, Expired, OutcomeUnknown, Refused
from ._portal import Portal
from ._waiting import Waiter


def amendment_note(arguments: dict[str, Any]) -> str:
    return f"An approver changed this call's arguments to {_json.encode(arguments)}."


async def explain(portal: Portal, waiter: Waiter, refused: Refused) -> Refused:
    """The portal says `already_consumed` whatever the outcome was, and `denied` even if an amendment of the call has run."""
    if refused.code == "already_consumed" and refused.execution_id:
        return _after(refused, await portal.read(waiter, "executions", refused.execution_id), "")
    if refused.code not in ("already_consumed", "denied") or not refused.approval_id:
        return refused
    approval, note = await portal.read(waiter, "approvals", refused.approval_id), ""
    while approval.get("amended_to"):
        approval = await portal.read(waiter, "approvals", approval["amended_to"])
        note = " " + amendment_note(approval.get("arguments_summary", {}))
    if approval.get("status") == "consumed":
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
    detail = f"Do not repeat it. Someone must look at the target, and settle execution {execution['execution_id']}.{note}"
    return OutcomeUnknown(verdict | {"code": "outcome_unknown", "detail": detail})
