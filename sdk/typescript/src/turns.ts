import { abortable } from './abort.js';

/** Runs work with the same key one after another. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>();

  take<T>(key: string, signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    const earlier = this.#last.get(key);
    const result = abortable(earlier, signal).then(work);
    const done = Promise.allSettled([earlier, result]).then(() => {
      if (this.#last.get(key) === done) this.#last.delete(key);
    });
    this.#last.set(key, done);
    return result;
  }
}
