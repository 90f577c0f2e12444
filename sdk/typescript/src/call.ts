import { randomUUID } from 'node:crypto';
import { abortable, withGrace } from './abort.js';
import { describeAmendment, withTypesOf } from './amendment.js';
import { explain } from './earlier.js';
import { InvalidCall, Pending, type Refusal, Refused } from './errors.js';
import { canonical, copyObject, isObject, type JsonObject } from './json.js';
import type { CallOptions, Effect, Operation, Release } from './options.js';
import { type Portal, type Reply, refusalIn } from './portal.js';
import { abandon, graceMs, run } from './run.js';
import type { Turns } from './turns.js';
import { Waiter } from './wait.js';

/** With these codes, the execution that a refusal names is this attempt's own, whose reply was lost. */
const refusalsOfAReplay = new Set([
  'precondition_changed',
  'policy_changed',
  'authority_revoked',
  'key_revoked',
  'database_restored',
  'expired',
  'canceled',
  'paused',
]);

export function checkOperation({ operationKey, runId = operationKey }: Operation): Required<Operation> {
  if (![operationKey, runId].every(name => typeof name === 'string' && name.trim() !== '')) {
    throw new InvalidCall('A gated call needs an operationKey that is the same after a restart, and its runId cannot be empty.');
  }
  return { operationKey, runId };
}

/** One call of a gated function, from the first question to the report. */
export class Call<Args, Result> {
  readonly #portal: Portal;
  readonly #turns: Turns;
  readonly #options: CallOptions<Args, Result>;
  readonly #operation: Required<Operation>;
  readonly #fields: JsonObject;
  readonly #original: JsonObject;
  /** The original arguments, or those of the amendment that is being followed. */
  #arguments: JsonObject;
  readonly #amendmentIds: string[] = [];

  constructor(portal: Portal, turns: Turns, tool: string, args: Args, options: CallOptions<Args, Result>) {
    this.#portal = portal;
    this.#turns = turns;
    this.#options = options;
    this.#operation = checkOperation(options);
    this.#original = this.#arguments = copyObject(args, 'arguments');
    const derive = (option?: string | ((args: Args) => string)): string | undefined =>
      typeof option === 'function' ? option(this.#copy()) : option;
    const fields = {
      tool,
      tool_version: options.toolVersion,
      client_profile: options.clientProfile,
      on_behalf_of: options.onBehalfOf,
      run_id: this.#operation.runId,
      operation_key: this.#operation.operationKey,
      idempotency_key: derive(options.idempotencyKey),
      prompt: derive(options.prompt),
      ttl_seconds: options.ttlSeconds,
      renew: options.renew,
    };
    this.#fields = copyObject(fields, 'call');
  }

  async run(effect: Effect<Args, Result>): Promise<Result> {
    const waiter = new Waiter(this.#portal, this.#options);
    for (;;) {
      const answer = await this.#inTurn(async () => {
        const reply = await this.#attempt(true);
        const release = this.#releaseIn(reply);
        return release ? { result: await run(this.#portal, effect, this.#copy(), release, this.#options) } : { reply };
      });
      if (!answer.reply) return answer.result;
      if (await this.#follow(answer.reply)) continue;
      const refusal = await this.#explain(refusalIn(answer.reply));
      if (!(refusal instanceof Pending)) throw refusal;
      await waiter.forRequest(refusal);
      // Renewing again would replace each request that expires, without end.
      delete this.#fields.renew;
    }
  }

  /** Asks without spending, and returns the refusal that a release would get. */
  async ask(): Promise<Refused | undefined> {
    for (;;) {
      const reply = await this.#inTurn(() => this.#attempt(false));
      if (await this.#follow(reply)) continue;
      const refusal = refusalIn(reply);
      return refusal.code === 'ready' ? undefined : this.#explain(refusal);
    }
  }

  /** The portal refuses a call while an identical one is in flight, so identical calls in this process queue up. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.#turns.take(canonical([this.#fields.tool ?? '', this.#arguments]), this.#options.signal, work);
  }

  async #attempt(release: boolean): Promise<Reply> {
    const { signal } = this.#options;
    const approvalId = this.#amendmentIds.at(-1);
    const path = approvalId && release ? '/consume' : '/check';
    const call = {
      ...this.#fields,
      arguments: this.#arguments,
      ...(approvalId && { approval_id: approvalId }),
      ...(!release && { release }),
    };
    // Every try has this ID, so a release whose reply was lost is fetched. No other process may ever have it.
    const headers = { 'Attempt-Id': randomUUID() };
    const reply = await this.#portal.persist(async () => {
      const body = { ...call, ...(await this.#observe()) };
      return withGrace(signal, release ? graceMs : 0, late => this.#portal.send(path, { body, headers, signal: late }));
    }, signal);
    const { code, execution_id: executionId } = refusalIn(reply);
    if (executionId && refusalsOfAReplay.has(code)) await abandon(this.#portal, executionId, this.#options);
    return reply;
  }

  async #observe(): Promise<JsonObject> {
    const { preconditions, signal } = this.#options;
    if (!preconditions) return {};
    const observedAt = new Date().toISOString();
    return { observed_at: observedAt, preconditions: copyObject(await abortable(preconditions(this.#copy()), signal), 'preconditions') };
  }

  #releaseIn({ status, body }: Reply): Release | undefined {
    const { outcome, execution_id: executionId, idempotency_key: key, preconditions, receipt } = body;
    if (status !== 200 || outcome !== 'allow' || typeof executionId !== 'string' || executionId === '') return undefined;
    return {
      executionId,
      idempotencyKey: typeof key === 'string' ? key : executionId,
      preconditions: isObject(preconditions) ? preconditions : {},
      receipt: typeof receipt === 'string' ? receipt : undefined,
      amendment: this.#amendmentIds.length > 0 ? describeAmendment(this.#original, this.#arguments) : undefined,
      signal: this.#options.signal,
    };
  }

  /** Takes up the amendment that a reply names, if it names a new one. */
  async #follow({ status, body: { code, amended } }: Reply): Promise<boolean> {
    if (status !== 403 || code !== 'amended' || !isObject(amended)) return false;
    const { approval_id: id, arguments: args } = amended;
    if (typeof id !== 'string' || !isObject(args) || this.#amendmentIds.includes(id)) return false;
    this.#amendmentIds.push(id);
    this.#arguments = withTypesOf(this.#original, args) as JsonObject;
    const { acceptsAmendment } = this.#options;
    if (acceptsAmendment && !(await acceptsAmendment(this.#copy() as JsonObject, this.#copy(this.#original)))) {
      const detail = 'An approver amended this call into one that the tool does not accept, so nothing was run. Tell the user.';
      throw new Refused({ code, detail, approval_id: id });
    }
    return true;
  }

  #explain(refusal: Refusal): Promise<Refused> {
    this.#options.signal?.throwIfAborted();
    return explain(this.#portal, refusal, this.#operation, this.#options.signal);
  }

  /** Each callback gets its own copy, so none can change what is sent or run. */
  #copy(args = this.#arguments): Args {
    return copyObject(args, 'arguments') as Args;
  }
}
