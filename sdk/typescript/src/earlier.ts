import { AlreadyRan, Expired, OutcomeUnknown, type Refusal, Refused, refused } from './errors.js';
import type { Operation } from './options.js';
import type { Approval, Execution, Portal } from './portal.js';

/**
 * Turns a refusal into an error that says what became of the operation. The portal's code alone does not:
 * already_consumed is silent on the outcome, and an amended call is denied even after its amendment has run.
 */
export async function explain(portal: Portal, refusal: Refusal, operation: Required<Operation>, signal?: AbortSignal): Promise<Refused> {
  const { code, approval_id: approvalId, execution_id: executionId } = refusal;
  if (code === 'already_consumed' && executionId) return spent(refusal, await portal.execution(executionId, signal), 'This call');
  if (!approvalId || (code !== 'already_consumed' && code !== 'denied')) return refused(refusal);

  let approval: Approval = await portal.approval(approvalId, signal);
  while (approval.amended_to) approval = await portal.approval(approval.amended_to, signal);
  // A denial that still stands may be that of another operation with the same arguments.
  if (approval.run_id !== operation.runId || approval.operation_key !== operation.operationKey) return refused(refusal);

  const amended = approval.approval_id !== approvalId;
  const latest = { ...refusal, approval_id: approval.approval_id, approval_url: approval.approval_url };
  const [execution] = approval.executions;
  if (execution) return spent(latest, execution, amended ? 'An approver amended this call, and the amended call' : 'This call');
  if (amended && approval.status === 'expired') {
    return new Expired({ ...latest, code: 'expired', detail: 'An approver amended this call, and the amendment expired before it ran.' });
  }
  return refused(refusal);
}

function spent(refusal: Refusal, { execution_id, status, reference }: Execution, subject: string): Refused {
  const earlier = { ...refusal, code: 'already_consumed', execution_id };
  switch (status) {
    case 'succeeded': {
      const known = reference ? `, with the reference ${reference}` : '';
      return new AlreadyRan({
        ...earlier,
        detail: `${subject} already ran and succeeded${known}. Its output was not kept. Do not run it again.`,
      });
    }
    case 'failed':
    case 'not_submitted':
      return new Refused({
        ...earlier,
        detail: `${subject} was released earlier and changed nothing (${status}). It needs a new request.`,
      });
    default:
      return new OutcomeUnknown({
        ...earlier,
        code: 'outcome_unknown',
        detail: `${subject} was released earlier, and may have taken effect. Do not run it again. A person must check at the target.`,
      });
  }
}
