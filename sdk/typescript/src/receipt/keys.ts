import { createPublicKey, type KeyObject } from 'node:crypto';
import { portalAddress } from '../address.js';
import { CountersignError } from '../errors.js';

/** How long a key that the portal has dropped can still be accepted. */
const maxAgeMs = 5 * 60_000;
/** This keeps receipts with made-up key IDs from flooding the portal. */
const fetchIntervalMs = 5000;
const fetchTimeoutMs = 10_000;

/** A source of a portal's public keys. */
export interface Keys {
  find(id: string): KeyObject | undefined | Promise<KeyObject | undefined>;
}

interface Jwks {
  keys: { kid: string; kty: string; crv: string; x: string }[];
}

/** A copy of a portal's /.well-known/jwks.json. */
export class KeySet implements Keys {
  readonly #keys: Map<string, KeyObject>;

  constructor({ keys }: Jwks) {
    const usable = keys.filter(key => key.kty === 'OKP' && key.crv === 'Ed25519');
    this.#keys = new Map(usable.map(({ kid, kty, crv, x }) => [kid, createPublicKey({ format: 'jwk', key: { kty, crv, x } })]));
  }

  find(id: string): KeyObject | undefined {
    return this.#keys.get(id);
  }
}

/** Fetches a portal's keys when they are first needed, and again when they are five minutes old or a receipt names an unknown one. */
export class PortalKeys implements Keys {
  readonly #url: string;
  #known?: { keys: KeySet; at: number };
  #latest?: { keys: Promise<KeySet>; at: number };

  constructor(url: string) {
    this.#url = `${portalAddress(url)}/.well-known/jwks.json`;
  }

  async find(id: string): Promise<KeyObject | undefined> {
    const now = performance.now();
    const key = this.#known && now - this.#known.at < maxAgeMs ? this.#known.keys.find(id) : undefined;
    if (key) return key;
    if (!this.#latest || now - this.#latest.at >= fetchIntervalMs) this.#latest = { keys: this.#fetch(), at: now };
    return (await this.#latest.keys).find(id);
  }

  async #fetch(): Promise<KeySet> {
    try {
      const response = await fetch(this.#url, { redirect: 'error', signal: AbortSignal.timeout(fetchTimeoutMs) });
      const text = await response.text();
      if (response.status !== 200) throw new Error(`The portal answered with status ${response.status}.`);
      this.#known = { keys: new KeySet(JSON.parse(text)), at: performance.now() };
      return this.#known.keys;
    } catch (cause) {
      throw new CountersignError("The portal's keys could not be fetched, so the receipt was not checked.", { cause });
    }
  }
}
