import type { JsonObject } from './json.js';

/** What a gated function should pass on to its target. */
export interface Release {
  executionId: string;
  idempotencyKey: string;
  /** The target's facts that the release rests on. Make the write conditional on them. */
  preconditions: JsonObject;
  /** Set where the rule has an audience. It is a credential, so keep it out of logs. */
  receipt?: string;
  /** Set if an approver amended the call. It tells a model what changed. */
  amendment?: string;
  signal?: AbortSignal;
}

/** Performs a released call. It must act on the arguments that it is given, which an approver may have amended. */
export type Effect<Args, Result> = (args: Args, release: Release) => Result | PromiseLike<Result>;

export interface Report {
  status: 'succeeded' | 'failed' | 'not_submitted' | 'in_flight' | 'unknown';
  /** The target's own name for what was done. */
  reference?: string;
  detail?: string;
}

/** One step of a run. The portal releases it once, however many processes ask. */
export interface Operation {
  /** It must be the same after a restart. */
  operationKey: string;
  /** The default is the operation key. */
  runId?: string;
}

export interface PendingRequest {
  approvalId: string;
  approvalUrl: string;
  expiresAt: string;
}

export interface WaitOptions {
  /** How long to wait for a person before throwing Pending. */
  maxWaitMs?: number;
  /** Is given the link, once for each request that the call waits for. */
  onPending?: (request: PendingRequest) => unknown;
  signal?: AbortSignal;
}

export interface GateOptions<Args, Result = unknown> extends Omit<WaitOptions, 'signal'> {
  toolVersion?: string;
  clientProfile?: string;
  /** The email address of the person that the call is for. */
  onBehalfOf?: string;
  /** What the approver is told. */
  prompt?: string | ((args: Args) => string);
  ttlSeconds?: number;
  /** The same call is released once under this key, even by different operations. */
  idempotencyKey?: string | ((args: Args) => string);
  /** Reads the target's facts. It is called again for each attempt. */
  preconditions?: (args: Args) => object | PromiseLike<object>;
  /** Says whether the function can take an approver's amended arguments. If not, the grant stays unspent. */
  acceptsAmendment?: (amended: JsonObject, original: Args) => boolean | PromiseLike<boolean>;
  /** Picks the target's own name for what was done out of the result, for the portal's record. */
  reference?: (result: Result) => string;
  /** Hears of an outcome that the portal has not recorded. The default emits a process warning. */
  onReportError?: (error: unknown, executionId: string, report: Report) => unknown;
}

/** What differs from one call of a gated function to the next. These take the place of the gate's own options. */
export interface CallOptions<Args, Result = unknown> extends Operation, WaitOptions, GateOptions<Args, Result> {
  /** Opens a new request if the operation's last one has expired or gone stale. */
  renew?: boolean;
}
