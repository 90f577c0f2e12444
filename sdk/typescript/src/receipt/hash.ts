import { createHash } from 'node:crypto';
import { canonical, copyJson, parseJson } from '../json.js';

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Computes a call's operation_hash as the portal does. The arguments are JSON text, its bytes, or an object. */
export function operationHash(clientProfile: string, tool: string, args: string | Uint8Array | object): string {
  const given = args instanceof Uint8Array ? utf8.decode(args) : args;
  const value = copyJson(typeof given === 'string' ? parseJson(given || '{}') : given, 'arguments');
  return createHash('sha256')
    .update(canonical({ arguments: value, client_profile: clientProfile, tool }))
    .digest('hex');
}
