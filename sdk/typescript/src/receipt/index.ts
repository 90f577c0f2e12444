export { type Reason, ReceiptRefused } from './errors.js';
export { operationHash } from './hash.js';
export { KeySet, type Keys, PortalKeys } from './keys.js';
export { type Claims, receiptHeader, type Store, Verifier, type VerifierOptions } from './verifier.js';
