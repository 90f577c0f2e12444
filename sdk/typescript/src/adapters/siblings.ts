import { Pending, Unavailable } from '../errors.js';

/** The gated calls that each step of an agent is making. */
const running = new Map<unknown, Set<Promise<unknown>>>();

/** Such a call has no answer yet. A model that is told so would make a new call, and this one's decision would be lost. */
export function isUnanswered(error: unknown): error is Pending | Unavailable {
  return error instanceof Pending || error instanceof Unavailable;
}

/** An unanswered call may stop its whole step. It waits for its siblings first, so none is cut off after its release. */
export async function withSiblings<T>(step: unknown, call: Promise<T>): Promise<T> {
  if (step === undefined) return call;
  const calls = running.get(step) ?? new Set();
  running.set(step, calls.add(call));
  try {
    return await call;
  } catch (error) {
    if (isUnanswered(error)) await Promise.allSettled(calls);
    throw error;
  } finally {
    calls.delete(call);
    if (calls.size === 0) running.delete(step);
  }
}
