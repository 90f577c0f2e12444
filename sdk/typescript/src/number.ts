import { InvalidCall } from './errors.js';

const jsonNumber = /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;
const maxPlainDigits = 21;
const maxLeadingZeros = 5;
// A few bytes such as 1e999999999 must not become a huge bigint.
const maxBigintDigits = 1000;

/** A JSON number that is kept as text, so that it loses no digit. */
export class Decimal {
  readonly text: string;

  constructor(text: string) {
    split(text);
    this.text = text;
    Object.freeze(this);
  }

  toString(): string {
    return this.text;
  }

  toJSON(): unknown {
    return (JSON as JSON & { rawJSON(text: string): unknown }).rawJSON(this.text);
  }
}

/** The number's value is 0.digits × 10^point. Zero has no digits. */
function split(text: string): { sign: string; digits: string; point: number } {
  const [, sign = '', whole, fraction = '', written = '0'] = (typeof text === 'string' && jsonNumber.exec(text)) || [];
  const exponent = Number(written);
  if (whole === undefined || exponent !== (exponent | 0)) {
    throw new InvalidCall('A decimal must be the text of a JSON number, with an exponent of at most 32 bits.');
  }
  const padded = (whole + fraction).replace(/^0+/, '');
  let end = padded.length;
  while (padded[end - 1] === '0') end--;
  return { sign, digits: padded.slice(0, end), point: exponent + padded.length - fraction.length };
}

/** Writes a number as RFC 8785 does, but never rounds it. */
export function canonicalNumber(text: string): string {
  const { sign, digits, point } = split(text);
  if (digits === '') return '0';
  const zeros = point - digits.length;
  const scientific = `${digits[0]}${digits.length > 1 ? '.' : ''}${digits.slice(1)}e${point > 0 ? '+' : ''}${point - 1}`;
  if (point < -maxLeadingZeros || zeros > maxPlainDigits || (point > maxPlainDigits && String(Number(scientific)) === scientific)) {
    return sign + scientific;
  }
  if (zeros >= 0) return sign + digits + '0'.repeat(zeros);
  return point > 0 ? `${sign}${digits.slice(0, point)}.${digits.slice(point)}` : `${sign}0.${'0'.repeat(-point)}${digits}`;
}

/** Past 2^53, a JavaScript number may already have been rounded. */
export function isSafe(value: number): boolean {
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
}

/** Reads a number as the first of number, bigint and Decimal that holds it exactly. */
export function readNumber(text: string): number | bigint | Decimal {
  const value = Number(text);
  if (isSafe(value) && String(value) === canonicalNumber(text)) return value;
  const { sign, digits, point } = split(text);
  return point >= digits.length && point <= maxBigintDigits ? BigInt(sign + digits.padEnd(point, '0')) : new Decimal(text);
}
