import { abortable } from './abort.js';

/** Runs work with the same key one after another. Work that has waited maxWaitMs for its turn starts anyway. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>();
  readonly #maxWaitMs: number;

  constructor(maxWaitMs: number) {
    this.#maxWaitMs = maxWaitMs;
  }

  take<T>(key: string, signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    const earlier = this.#last.get(key);
    const result = this.#waitFor(earlier, signal).then(work);
    const done = Promise.allSettled([earlier, result]).then(() => {
      if (this.#last.get(key) === done) this.#last.delete(key);
    });
    this.#last.set(key, done);
    return result;
  }

  #waitFor(earlier: Promise<unknown> | undefined, signal: AbortSignal | undefined): Promise<unknown> {
    const late = Promise.withResolvers<void>();
    const timer = setTimeout(late.resolve, this.#maxWaitMs);
    return abortable(Promise.race([earlier, late.promise]), signal).finally(() => clearTimeout(timer));
  }
}
