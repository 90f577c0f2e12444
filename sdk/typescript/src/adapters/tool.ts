import type { Countersign, Gated } from '../countersign.js';
import { CountersignError, InvalidCall, Pending } from '../errors.js';
import type { JsonObject } from '../json.js';
import type { CallOptions, GateOptions, Operation, Release, WaitOptions } from '../options.js';
import { requestOf } from '../wait.js';
import { withSiblings } from './siblings.js';

/** A value, or how to find it in the framework's context. */
export type FromContext<Context, Value = string> = Value | ((context: Context) => Value);

export interface ToolOptions<Args, Result, Context> extends Omit<GateOptions<Args, Result>, 'onBehalfOf'> {
  /** The tool's name in the policy. The default is its name in the framework. */
  tool?: string;
  onBehalfOf?: FromContext<Context, string | undefined>;
}

/** What the model gets from a call that an approver amended. */
export interface Amended<Result> {
  amendment: string;
  result: Result;
}

/** A tool call as a framework makes it. */
export interface ToolCall<Args, Context> {
  args: Args;
  context: Context;
  operation: Operation;
  signal?: AbortSignal;
  /** Set where the tool should wait by itself. A call that was ready can still need a person, as when a sibling fills a limit. */
  waiting?: WaitOptions;
  /** The same for calls that the framework would stop together. */
  step?: unknown;
}

/** The part of a gated tool that is the same in every framework. */
export class ToolGate<Args, Result, Context> {
  readonly #portal: Countersign;
  readonly #name: string;
  readonly #options: ToolOptions<Args, Result, Context>;

  constructor(portal: Countersign, name: string, schema: unknown, options: ToolOptions<Args, Result, Context>) {
    this.#portal = portal;
    this.#name = options.tool ?? name;
    this.#options = { acceptsAmendment: (amended, original) => fitsSchema(schema, amended, original), ...options };
  }

  /**
   * Answers a framework's "needs approval" predicate, and spends nothing. A refused call does not pause: it goes on to
   * run, which asks again and gives the model the reason.
   */
  async ask(call: ToolCall<Args, Context>): Promise<Pending | undefined> {
    const refusal = await this.#gate(() => Promise.reject())
      .ask(call.args as Args & object, this.#optionsOf(call))
      .catch(error => (error instanceof CountersignError ? error : Promise.reject(error)));
    if (!(refusal instanceof Pending)) return undefined;
    await this.#options.onPending?.(requestOf(refusal));
    return refusal;
  }

  async run(
    call: ToolCall<Args, Context>,
    execute: (args: Args, release: Release) => Result | PromiseLike<Result>,
  ): Promise<{ result: Result; amendment?: string }> {
    let amendment: string | undefined;
    const gated = this.#gate((args, release) => {
      amendment = release.amendment;
      return execute(args, release);
    });
    return { result: await withSiblings(call.step, gated(call.args as Args & object, this.#optionsOf(call))), amendment };
  }

  #gate(effect: (args: Args, release: Release) => Result | PromiseLike<Result>): Gated<Args & object, Result> {
    return this.#portal.gate<Args & object, Result>(this.#name, effect);
  }

  #optionsOf({ context, operation, signal, waiting }: ToolCall<Args, Context>): CallOptions<Args, Result> {
    const own = this.#options;
    return {
      ...own,
      ...operation,
      onBehalfOf: fromContext(own.onBehalfOf, context),
      maxWaitMs: waiting ? waiting.maxWaitMs : (own.maxWaitMs ?? 0),
      onPending: waiting?.onPending ?? own.onPending,
      signal,
    };
  }
}

export function fromContext<Context, Value extends string | undefined>(option: FromContext<Context, Value>, context: Context): Value {
  return typeof option === 'function' ? option(context) : option;
}

export function forModel<Result>({ result, amendment }: { result: Result; amendment?: string }): Result | Amended<Result> {
  return amendment ? { amendment, result } : result;
}

/** Some models use an ID again in a later turn, so the key also counts the earlier results with that ID. */
export function operationOf(runId: string | undefined, callId: string | undefined, earlierResults = 0): Operation {
  if (!runId || !callId) throw new InvalidCall('A gated tool needs the ID of its run or thread, and the ID of its tool call.');
  return { runId, operationKey: earlierResults > 0 ? `${callId}#${earlierResults + 1}` : callId };
}

/** Waits for calls that may belong to different portals. */
export async function awaitAll(calls: { portal: Countersign; operation: Operation }[], options: WaitOptions): Promise<void> {
  for (const [portal, own] of Map.groupBy(calls, call => call.portal)) {
    await portal.awaitDecisions(
      own.map(call => call.operation),
      options,
    );
  }
}

interface StandardSchema {
  '~standard'?: { validate(value: unknown): { issues?: unknown } | Promise<{ issues?: unknown }> };
}

/** A schema that transforms its input may refuse its own output, and then says nothing about an amendment. */
async function fitsSchema(schema: unknown, amended: JsonObject, original: unknown): Promise<boolean> {
  const standard = (schema as StandardSchema | undefined)?.['~standard'];
  return !standard || !(await standard.validate(amended)).issues || Boolean((await standard.validate(original)).issues);
}
