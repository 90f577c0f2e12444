export { Countersign, type Gated } from './countersign.js';
export {
  AlreadyRan,
  CountersignError,
  Denied,
  Expired,
  Failed,
  InvalidCall,
  NotSubmitted,
  OutcomeUnknown,
  OverLimit,
  Paused,
  Pending,
  Refused,
  Unavailable,
} from './errors.js';
export { type Json, type JsonObject, parseJson, stringifyJson } from './json.js';
export { Decimal } from './number.js';
export type { CallOptions, Effect, GateOptions, Operation, PendingRequest, Release, Report, WaitOptions } from './options.js';
