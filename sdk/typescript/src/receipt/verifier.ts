import { verify } from 'node:crypto';
import { portalAddress } from '../address.js';
import { CountersignError } from '../errors.js';
import { isObject, type JsonObject, parseJson } from '../json.js';
import { ReceiptRefused } from './errors.js';
import { operationHash } from './hash.js';
import { type Keys, PortalKeys } from './keys.js';

/** The HTTP header that carries a receipt to a target, by convention. */
export const receiptHeader = 'Countersign-Receipt';

const compactJws = /^([\w-]+)\.([\w-]+)\.([\w-]+)$/;

/** What a receipt says. */
export interface Claims {
  iss: string;
  aud: string;
  jti: string;
  /** In seconds since 1970. */
  exp: number;
  basis: 'rule' | 'approval' | 'scope' | 'observed';
  client: string;
  client_profile: string;
  tool: string;
  tool_version: string;
  on_behalf_of: string;
  idempotency_key: string;
  operation_hash: string;
  preconditions: JsonObject;
  policy_version: number;
  approval_id: string;
  approvers: string[];
}

/** Remembers the receipts that a target has accepted. All of its replicas must share it, and it must outlive a restart. */
export interface Store {
  /** Records a jti, and says whether it is new. Of any calls with one jti, only one may get true. */
  use(jti: string, expires: Date): boolean | PromiseLike<boolean>;
}

export interface VerifierOptions {
  /** The portal's URL. */
  issuer: string;
  /** The name that the policy gives this target. */
  audience: string;
  store: Store;
  /** The default fetches the issuer's keys. */
  keys?: Keys;
  now?: () => Date;
}

/** Checks receipts for one target. */
export class Verifier {
  readonly #options: Required<VerifierOptions>;

  constructor({ issuer, audience, store, keys = new PortalKeys(issuer), now = () => new Date() }: VerifierOptions) {
    if (!audience || !store) throw new CountersignError('A Verifier needs an issuer, an audience and a store.');
    this.#options = { issuer: portalAddress(issuer), audience, store, keys, now };
  }

  /** Uses up a receipt for the call that the target is about to run. Run the call only if this does not throw. */
  async verify(receipt: string | null | undefined, tool: string, args: string | Uint8Array | object): Promise<Claims> {
    const { issuer, audience, store, now } = this.#options;
    const claims = await this.#signedClaims(receipt);
    const expires = new Date(claims.exp * 1000);
    if (claims.iss !== issuer) throw new ReceiptRefused('issuer');
    if (claims.aud !== audience) throw new ReceiptRefused('audience');
    if (!(now() < expires)) throw new ReceiptRefused('expired');
    if (!isFor(claims, tool, args)) throw new ReceiptRefused('changed');
    // A store that returns its query's result by mistake must not accept every repeat.
    if ((await store.use(claims.jti, expires)) !== true) throw new ReceiptRefused('repeated');
    return claims;
  }

  async #signedClaims(receipt: string | null | undefined): Promise<Claims> {
    if (!receipt) throw new ReceiptRefused('missing');
    const [, header = '', payload = '', signature = ''] = compactJws.exec(receipt) ?? [];
    const { alg, kid } = decode(header);
    const key = alg === 'EdDSA' && typeof kid === 'string' && (await this.#options.keys.find(kid));
    if (!key || !verify(null, Buffer.from(`${header}.${payload}`), key, Buffer.from(signature, 'base64url'))) {
      throw new ReceiptRefused('invalid');
    }
    const claims = decode(payload);
    if (typeof claims.jti !== 'string' || claims.jti === '' || typeof claims.exp !== 'number') throw new ReceiptRefused('invalid');
    return claims as unknown as Claims;
  }
}

function isFor(claims: Claims, tool: string, args: string | Uint8Array | object): boolean {
  try {
    return operationHash(claims.client_profile, tool, args) === claims.operation_hash;
  } catch {
    return false;
  }
}

function decode(part: string): JsonObject {
  try {
    const value = parseJson(Buffer.from(part, 'base64url').toString());
    if (isObject(value)) return value;
  } catch {
    // The parser's message would quote the receipt.
  }
  throw new ReceiptRefused('invalid');
}
