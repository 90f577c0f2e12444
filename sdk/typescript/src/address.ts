import { CountersignError } from './errors.js';

/** Checks a portal's URL, and returns it with no slash at the end. */
export function portalAddress(url: string | undefined): string {
  const address = (url ?? '').trim().replace(/\/+$/, '');
  if (!/^https?:\/\/[^/?#@]+(\/[^?#]*)?$/i.test(address) || !URL.canParse(address)) {
    throw new CountersignError("The portal's URL (PORTAL_URL) must look like https://approvals.example.com.");
  }
  return address;
}
