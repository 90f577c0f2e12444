import { CountersignError, Failed, NotSubmitted, OutcomeUnknown } from './errors.js';
import type { Effect, GateOptions, Release, Report } from './options.js';
import type { Portal } from './portal.js';

/** How long a request may outlast its caller, so that a release is not left unreported. */
export const graceMs = 5000;
// The portal takes 512 bytes, and a UTF-16 code unit is at most three.
const maxReferenceLength = 170;

// An error that passes up through an outer gated function says nothing about what that one did.
const reportedErrors = new WeakSet<Error>();

/** Runs a released call once, and reports what became of it. */
export async function run<Args, Result>(
  portal: Portal,
  effect: Effect<Args, Result>,
  args: Args,
  release: Release,
  options: GateOptions<Args, Result>,
): Promise<Result> {
  const { executionId, signal } = release;
  try {
    // If the process dies from here on, the portal refuses the same call under any key until someone settles it.
    await portal.report(executionId, { status: 'in_flight' }, signal);
    signal?.throwIfAborted();
  } catch (error) {
    await abandon(portal, executionId, options);
    throw error;
  }

  let result: Result;
  try {
    result = await effect(args, release);
    if (/Generator]$/.test(Object.prototype.toString.call(result))) {
      throw new TypeError('A gated function cannot be a generator, since its work would come after its report.');
    }
  } catch (error) {
    const report = reportOf(error);
    await tell(portal, executionId, report, options);
    if (report.status !== 'unknown' || !(error instanceof CountersignError)) throw error;
    // An inner gate's error would be taken to mean that this function changed nothing.
    const detail = `This call started, and may have taken effect. A call inside it was stopped: ${error.message}`;
    throw new OutcomeUnknown({ code: 'outcome_unknown', detail, execution_id: executionId });
  }
  await tell(portal, executionId, { status: 'succeeded', reference: referenceOf(result, options.reference) }, options);
  return result;
}

type Listener = Pick<GateOptions<never>, 'onReportError'>;

/** Reports a release that will not be used. */
export function abandon(portal: Portal, executionId: string, listener: Listener): Promise<void> {
  const report: Report = { status: 'not_submitted', detail: 'The call was released, but never started.' };
  return tell(portal, executionId, report, listener, AbortSignal.timeout(graceMs));
}

/** It never throws, since an error would invite a retry of a call that has run. */
async function tell(portal: Portal, executionId: string, report: Report, listener: Listener, signal?: AbortSignal): Promise<void> {
  const warn = (): void => warning(`The portal has not recorded that execution ${executionId} is ${report.status}.`);
  await portal
    .report(executionId, report, signal)
    .catch(error => (listener.onReportError ?? warn)(error, executionId, report))
    .catch(warn);
}

/** An error's text is never sent, since it may hold a secret. */
function reportOf(error: unknown): Report {
  if ((error instanceof NotSubmitted || error instanceof Failed) && !reportedErrors.has(error)) {
    reportedErrors.add(error);
    return { status: error instanceof Failed ? 'failed' : 'not_submitted' };
  }
  return { status: 'unknown', detail: 'The call threw an error without saying whether it took effect.' };
}

function referenceOf<Result>(result: Result, pick?: (result: Result) => string): string | undefined {
  try {
    return pick?.(result).slice(0, maxReferenceLength).toWellFormed().replaceAll('\0', '');
  } catch {
    warning('The reference option threw or gave no string, so the call is reported without one.');
    return undefined;
  }
}

function warning(message: string): void {
  process.emitWarning(message, 'CountersignWarning');
}
