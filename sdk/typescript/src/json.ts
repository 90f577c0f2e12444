import { InvalidCall } from './errors.js';
import { canonicalNumber, Decimal, isSafe, readNumber } from './number.js';

export type Json = null | boolean | string | number | bigint | Decimal | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** The portal's limit on how many objects and arrays may enclose one another. */
const maxDepth = 64;
const token = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[\w.+-]+/g;

export function isObject(value: unknown): value is JsonObject {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** JSON.parse, except that it rounds no number and refuses a repeated key. */
export function parseJson(text: string): Json {
  // This checks the syntax, so commas and colons can be skipped below.
  JSON.parse(text);
  const tokens = text.matchAll(token);
  const next = (): string => tokens.next().value?.[0] ?? '';
  const read = (first: string): Json => {
    if (first === '[') {
      const items: Json[] = [];
      for (let item = next(); item !== ']'; item = next()) items.push(read(item));
      return items;
    }
    if (first === '{') {
      const members = new Map<string, Json>();
      for (let quoted = next(); quoted !== '}'; quoted = next()) {
        const key: string = JSON.parse(quoted);
        if (members.has(key)) throw new SyntaxError('An object has the same key twice.');
        members.set(key, read(next()));
      }
      return Object.fromEntries(members);
    }
    return /^[-\d]/.test(first) ? readNumber(first) : JSON.parse(first);
  };
  return read(next());
}

/** JSON.stringify, except that it writes a bigint, and refuses what it cannot write exactly. */
export function stringifyJson(value: unknown): string {
  return canonical(copyJson(value, 'value'));
}

/** Copies a value, or says what in it is not JSON. A property that is undefined is left out. */
export function copyJson(value: unknown, path: string, depth = 0): Json {
  const invalid = (why: string): InvalidCall => new InvalidCall(`The call was not sent: ${path} ${why}.`);
  if (value === null || typeof value === 'boolean' || typeof value === 'bigint' || value instanceof Decimal) return value;
  if (typeof value === 'string') {
    if (!value.isWellFormed()) throw invalid('is not valid Unicode');
    return value;
  }
  if (typeof value === 'number') {
    if (!Number.isFinite(value)) throw invalid('is not a finite number');
    if (!isSafe(value)) throw invalid('is too large for a JavaScript number to hold exactly. Give it as a string or a bigint');
    return value === 0 ? 0 : value;
  }
  if (depth === maxDepth) throw invalid(`is nested more than ${maxDepth} levels deep`);
  if (Array.isArray(value)) return Array.from(value, (item, index) => copyJson(item, `${path}/${index}`, depth + 1));
  if (!isObject(value)) throw invalid('is not a JSON value');
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  if (members.some(([key]) => !key.isWellFormed())) throw invalid('has a key that is not valid Unicode');
  return Object.fromEntries(members.map(([key, member]) => [key, copyJson(member, `${path}/${key}`, depth + 1)]));
}

export function copyObject(value: unknown, path: string): JsonObject {
  const copy = copyJson(value, path);
  if (!isObject(copy)) throw new InvalidCall(`The call was not sent: ${path} must be an object.`);
  return copy;
}

/** Writes a value in the form that the portal hashes. */
export function canonical(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(',')}]`;
  if (isObject(value)) {
    const members = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
    return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${canonical(member)}`).join(',')}}`;
  }
  return typeof value === 'bigint' || value instanceof Decimal ? canonicalNumber(String(value)) : JSON.stringify(value);
}
