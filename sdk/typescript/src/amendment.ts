import { canonical, isObject, type Json, type JsonObject } from './json.js';
import { Decimal } from './number.js';

/** Makes an amended number a bigint or a Decimal where the original had one, since the function expects that type. */
export function withTypesOf(original: Json | undefined, amended: Json): Json {
  if (Array.isArray(amended) && Array.isArray(original)) return amended.map((item, at) => withTypesOf(original[at] ?? original[0], item));
  if (isObject(amended) && isObject(original)) {
    return Object.fromEntries(Object.entries(amended).map(([key, member]) => [key, withTypesOf(original[key], member)]));
  }
  if (typeof original === 'bigint' && typeof amended === 'number' && Number.isInteger(amended)) return BigInt(amended);
  if (original instanceof Decimal && (typeof amended === 'number' || typeof amended === 'bigint')) return new Decimal(String(amended));
  return amended;
}

/** Tells a model how the call that ran differs from the one that it made. */
export function describeAmendment(original: JsonObject, amended: JsonObject): string {
  const [before, after] = [writtenMembers(original), writtenMembers(amended)];
  const changes = [...new Set([...before.keys(), ...after.keys()])]
    .filter(key => before.get(key) !== after.get(key))
    .map(key => `${key} is ${after.get(key) ?? 'absent'} instead of ${before.get(key) ?? 'absent'}`);
  return `An approver amended this call before it ran: ${changes.join('; ')}. Do not make another call to cover the difference.`;
}

function writtenMembers(object: JsonObject): Map<string, string> {
  return new Map(Object.entries(object).map(([key, member]) => [key, canonical(member)]));
}
