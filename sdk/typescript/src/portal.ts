import { sleep } from './abort.js';
import { portalAddress } from './address.js';
import { CountersignError, type Refusal, Refused, Unavailable } from './errors.js';
import { canonical, copyObject, isObject, type JsonObject, parseJson } from './json.js';
import type { Report } from './options.js';

const requestTimeoutMs = 20_000;
const firstPauseMs = 100;
const longestPauseMs = 2000;
// A lost release can be fetched for 60 seconds.
const longestRetryMs = 50_000;

export interface Execution {
  execution_id: string;
  status: Report['status'] | 'unreported';
  reference?: string;
}

export interface Approval {
  approval_id: string;
  approval_url: string;
  status: string;
  expires_at: string;
  run_id?: string;
  operation_key?: string;
  amended_to?: string;
  executions: Execution[];
}

export interface Request {
  /** A request with a body is a POST. */
  body?: JsonObject;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** How long the portal has been asked to hold the request. */
  heldMs?: number;
}

export interface Reply {
  status: number;
  /** Empty if the reply is not a JSON object. */
  body: JsonObject;
}

/** The portal's HTTP API. */
export class Portal {
  readonly #url: string;
  readonly #key: string;
  readonly retryForMs: number;

  constructor(url: string | undefined, key: string | undefined, retryForMs = 30_000) {
    this.#url = portalAddress(url);
    this.#key = key?.trim() ?? '';
    // Otherwise fetch would quote the key in its error.
    if (!/^[!-~]+$/.test(this.#key)) {
      throw new CountersignError('The client key (PORTAL_CLIENT_KEY) is missing, or holds a character that no key has.');
    }
    this.retryForMs = Math.min(retryForMs, longestRetryMs);
  }

  /** Makes one request. No reply, a 5xx and a request to slow down are Unavailable. */
  async send(path: string, { body, headers, signal, heldMs = 0 }: Request): Promise<Reply> {
    const timeout = AbortSignal.timeout(requestTimeoutMs + heldMs);
    let response: Response;
    let text: string;
    try {
      response = await fetch(`${this.#url}/api/v1${path}`, {
        method: body ? 'POST' : 'GET',
        headers: { ...headers, Authorization: `Bearer ${this.#key}`, 'Content-Type': 'application/json', 'User-Agent': 'countersign-js' },
        body: body && canonical(body),
        // Whatever a redirect leads to is not the portal, and must neither see the key nor release a call.
        redirect: 'manual',
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      });
      text = await response.text();
    } catch (cause) {
      signal?.throwIfAborted();
      throw new Unavailable(timeout.aborted ? 'timed out' : 'no reply', { cause });
    }
    const reply = { status: response.status, body: objectIn(text) };
    if (reply.status >= 500 || reply.body.code === 'rate_limited') {
      throw new Unavailable(`status ${reply.status}`, { retryAfterSeconds: Number(response.headers.get('Retry-After')) || 0 });
    }
    return reply;
  }

  /** Tries work again while the portal is unavailable. */
  async persist<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const deadline = performance.now() + this.retryForMs;
    for (let longest = firstPauseMs; ; longest = Math.min(2 * longest, longestPauseMs)) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof Unavailable)) throw error;
        const pause = Math.max((longest * (1 + Math.random())) / 2, error.retryAfterSeconds * 1000);
        if (!(performance.now() + pause < deadline)) throw error;
        await sleep(pause, signal);
      }
    }
  }

  /** Returns the body of a 200, which must have the given field. */
  async read<Body>(path: string, field: keyof Body & string, request: Request): Promise<Body> {
    const reply = await this.persist(() => this.send(path, request), request.signal);
    if (reply.status !== 200 || !(field in reply.body)) throw new Refused(refusalIn(reply));
    return reply.body as Body;
  }

  approval(id: string, signal?: AbortSignal, waitSeconds = 0): Promise<Approval> {
    const path = `/approvals/${encodeURIComponent(id)}?wait=${waitSeconds}`;
    return this.read<Approval>(path, 'approval_id', { signal, heldMs: waitSeconds * 1000 });
  }

  execution(id: string, signal?: AbortSignal): Promise<Execution> {
    return this.read<Execution>(`/executions/${encodeURIComponent(id)}`, 'execution_id', { signal });
  }

  async report(id: string, report: Report, signal?: AbortSignal): Promise<void> {
    await this.read<Execution>(`/executions/${encodeURIComponent(id)}/outcome`, 'execution_id', {
      body: copyObject(report, 'report'),
      signal,
    });
  }
}

/** Reads any reply but the one that was hoped for as a refusal. */
export function refusalIn({ status, body }: Reply): Refusal {
  if (status >= 400 && typeof body.code === 'string' && typeof body.detail === 'string') {
    return { ...body, code: body.code, detail: body.detail };
  }
  return {
    code: 'unexpected_reply',
    detail: `The call was not run: the reply (status ${status}) is not a portal's. Check the portal's URL.`,
  };
}

function objectIn(text: string): JsonObject {
  try {
    const value = parseJson(text);
    return isObject(value) ? value : {};
  } catch {
    return {};
  }
}
