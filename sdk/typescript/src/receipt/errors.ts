import { CountersignError } from '../errors.js';

const messages = {
  missing: 'The call has no receipt.',
  invalid: "The receipt is not signed with one of the portal's keys.",
  issuer: 'The receipt is from another portal.',
  audience: 'The receipt is for another target.',
  expired: 'The receipt has expired.',
  changed: 'The call is not the one that the receipt is for.',
  repeated: 'The receipt has already been used.',
};

export type Reason = keyof typeof messages;

/** A receipt was checked and refused. Any other error means that it could not be checked. */
export class ReceiptRefused extends CountersignError {
  readonly reason: Reason;

  constructor(reason: Reason) {
    super(messages[reason]);
    this.reason = reason;
  }
}
