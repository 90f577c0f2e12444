import { Call, checkOperation } from './call.js';
import { Pending, type Refused } from './errors.js';
import type { CallOptions, Effect, GateOptions, Operation, Report, WaitOptions } from './options.js';
import { Portal } from './portal.js';
import { Turns } from './turns.js';
import { Waiter } from './wait.js';

/** A function that runs only when the portal releases its call. */
export interface Gated<Args, Result> {
  (args: Args, call: CallOptions<Args, Result>): Promise<Result>;
  /**
   * Opens a request if the call needs one, and neither waits nor spends anything. It returns the refusal that the call
   * would get now, if any. That is never leave to run the call: only the gated function itself may do that.
   */
  ask(args: Args, call: CallOptions<Args, Result>): Promise<Refused | undefined>;
}

/** A client of one portal. */
export class Countersign {
  readonly #portal: Portal;
  readonly #turns: Turns;

  /** retryForMs is how long to keep trying a portal that is unavailable: 30 seconds by default, and 50 at most. */
  constructor(
    url: string | undefined = process.env.PORTAL_URL,
    key: string | undefined = process.env.PORTAL_CLIENT_KEY,
    options: { retryForMs?: number } = {},
  ) {
    this.#portal = new Portal(url, key, options.retryForMs);
    this.#turns = new Turns(this.#portal.retryForMs);
  }

  /** Wraps a function so that each call asks the portal, waits for a decision, runs once and reports its outcome. */
  gate<Args extends object, Result>(
    tool: string,
    effect: Effect<Args, Result>,
    options: GateOptions<Args, Result> = {},
  ): Gated<Args, Result> {
    const start = (args: Args, call: CallOptions<Args, Result>): Call<Args, Result> => {
      // An undefined onBehalfOf must not erase the gate's.
      const given = Object.fromEntries(Object.entries(call ?? {}).filter(([, value]) => value !== undefined));
      return new Call(this.#portal, this.#turns, tool, args, { ...options, ...given, operationKey: call?.operationKey });
    };
    const gated = async (args: Args, call: CallOptions<Args, Result>): Promise<Result> => start(args, call).run(effect);
    return Object.assign(gated, { ask: async (args: Args, call: CallOptions<Args, Result>) => start(args, call).ask() });
  }

  /** Returns once none of the operations has a pending request, whatever was decided. */
  async awaitDecisions(operations: Operation[], options: WaitOptions = {}): Promise<void> {
    const done = new AbortController();
    const signal = AbortSignal.any(options.signal ? [options.signal, done.signal] : [done.signal]);
    const waiter = new Waiter(this.#portal, { ...options, signal });
    const waits = operations.map(checkOperation).map(operation => waiter.forOperation(operation));
    try {
      // Running out of time must not keep a sibling's link from being shown.
      await Promise.all(waits.map(wait => wait.catch(error => (error instanceof Pending ? undefined : Promise.reject(error)))));
      await Promise.all(waits);
    } finally {
      done.abort();
    }
  }

  /** Records an outcome, such as one that was unknown until someone looked at the target. */
  report(executionId: string, report: Report): Promise<void> {
    return this.#portal.report(executionId, report);
  }
}
