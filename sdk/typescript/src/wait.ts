import { sleep } from './abort.js';
import { Pending, Unavailable } from './errors.js';
import type { Operation, PendingRequest, WaitOptions } from './options.js';
import type { Approval, Portal } from './portal.js';

const pollSeconds = 25;
const shortestPollMs = 1000;

/** Waits for people, within one deadline however many requests that takes. */
export class Waiter {
  readonly #portal: Portal;
  readonly #options: WaitOptions;
  readonly #deadline: number;

  constructor(portal: Portal, options: WaitOptions) {
    this.#portal = portal;
    this.#options = options;
    this.#deadline = performance.now() + (options.maxWaitMs ?? Number.POSITIVE_INFINITY);
  }

  /** Returns once the request is no longer pending, or throws pending when time runs out. It outlasts a restart of the portal. */
  async forRequest(pending: Pending): Promise<void> {
    const { signal, onPending } = this.#options;
    const request = requestOf(pending);
    await onPending?.(request);
    for (let left = this.#left(); left > 0; left = this.#left()) {
      const asked = performance.now();
      const timeUp = AbortSignal.timeout(Math.min(left, 3 * pollSeconds * 1000));
      try {
        const approval = await this.#portal.approval(
          request.approvalId,
          AbortSignal.any(signal ? [signal, timeUp] : [timeUp]),
          pollSeconds,
        );
        if (approval.status !== 'pending') return;
      } catch (error) {
        signal?.throwIfAborted();
        const mayStillBeDecided = error instanceof Unavailable && Date.now() < Date.parse(request.expiresAt);
        if (!timeUp.aborted && !mayStillBeDecided) throw error;
      }
      // A portal that is shutting down answers at once.
      await sleep(Math.min(asked + shortestPollMs - performance.now(), this.#left()), signal);
    }
    throw pending;
  }

  /** Returns once the operation has no pending request. An amendment takes over the operation, so it is waited for too. */
  async forOperation(operation: Required<Operation>): Promise<void> {
    for (let found = await this.#pendingOf(operation); found; found = await this.#pendingOf(operation)) {
      await this.forRequest(
        new Pending({ ...found, code: 'pending', retryable: true, detail: 'This call is still waiting for approval.' }),
      );
    }
  }

  async #pendingOf({ runId, operationKey }: Required<Operation>): Promise<Approval | undefined> {
    const query = new URLSearchParams({ status: 'pending', run_id: runId });
    for (;;) {
      const page = await this.#portal.read<{ items: Approval[]; next_cursor: string | null }>(`/approvals?${query}`, 'items', {
        signal: this.#options.signal,
      });
      const found = page.items.find(approval => approval.operation_key === operationKey);
      if (found || !page.next_cursor) return found;
      query.set('cursor', page.next_cursor);
    }
  }

  #left(): number {
    return Math.ceil(this.#deadline - performance.now());
  }
}

export function requestOf({ approvalId = '', approvalUrl = '', expiresAt = '' }: Pending): PendingRequest {
  return { approvalId, approvalUrl, expiresAt };
}
