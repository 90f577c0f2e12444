/** The base of this package's errors. Their messages are written to be shown to a model. */
export class CountersignError extends Error {
  constructor(message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
  }
}

/** The call cannot be sent exactly as it is, or is not one that the function accepts. */
export class InvalidCall extends CountersignError {}

/** The portal gave no answer, even after retries. The function was not started. */
export class Unavailable extends CountersignError {
  readonly retryAfterSeconds: number;

  constructor(why: string, options: ErrorOptions & { retryAfterSeconds?: number } = {}) {
    super(
      `The approval portal is unavailable (${why}), so this attempt did not run the call. An earlier one may have. Do not work around it.`,
      options,
    );
    this.retryAfterSeconds = options.retryAfterSeconds ?? 0;
  }
}

/** A refusal as the portal writes it. */
export interface Refusal {
  code: string;
  detail: string;
  retryable?: boolean;
  approval_id?: string;
  approval_url?: string;
  execution_id?: string;
  expires_at?: string;
  retry_after_seconds?: number;
}

/** The portal did not release the call. */
export class Refused extends CountersignError {
  readonly code: string;
  readonly detail: string;
  /** The same call may be released later. */
  readonly retryable: boolean;
  readonly approvalId?: string;
  readonly approvalUrl?: string;
  readonly expiresAt?: string;
  /** The earlier release that stands in the way. */
  readonly executionId?: string;
  /** How long it is until the call fits under a limit, if waiting can help. */
  readonly retryAfterSeconds?: number;

  constructor(refusal: Refusal) {
    super(refusal.approval_url ? `${refusal.detail} Request: ${refusal.approval_url}` : refusal.detail);
    this.code = refusal.code;
    this.detail = refusal.detail;
    this.retryable = refusal.retryable === true;
    this.approvalId = refusal.approval_id;
    this.approvalUrl = refusal.approval_url;
    this.expiresAt = refusal.expires_at;
    this.executionId = refusal.execution_id;
    this.retryAfterSeconds = refusal.retry_after_seconds;
  }
}

/** Nobody has decided yet. The request stays open, and the same operation finds it again. */
export class Pending extends Refused {}
/** A person or the policy denied the call. */
export class Denied extends Refused {}
/** The request was not decided in time, or its grant was not used in time. */
export class Expired extends Refused {}
/** Someone has paused such calls. */
export class Paused extends Refused {}
/** The call would pass a limit. */
export class OverLimit extends Refused {}
/** The operation ran earlier, and succeeded. */
export class AlreadyRan extends Refused {}
/** The call was released earlier, and may or may not have taken effect. */
export class OutcomeUnknown extends Refused {}

/** Throw this from a gated function if the target certainly saw nothing. */
export class NotSubmitted extends CountersignError {}
/** Throw this from a gated function if the target answered that it changed nothing. */
export class Failed extends CountersignError {}

const byCode = new Map<string, typeof Refused>([
  ['pending', Pending],
  ['denied', Denied],
  ['policy_denied', Denied],
  ['expired', Expired],
  ['paused', Paused],
  ['over_limit', OverLimit],
  ['outcome_unknown', OutcomeUnknown],
]);

export function refused(refusal: Refusal): Refused {
  return new (byCode.get(refusal.code) ?? Refused)(refusal);
}
