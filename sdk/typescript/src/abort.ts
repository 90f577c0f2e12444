import { setTimeout } from 'node:timers/promises';

/** Settles as the promise does, or rejects as soon as the signal is aborted. */
export function abortable<T>(promise: T | PromiseLike<T>, signal?: AbortSignal): Promise<T> {
  return new Promise<T>((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    Promise.resolve(promise)
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener('abort', abort));
  });
}

export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  await setTimeout(Math.max(ms, 0), undefined, { signal }).catch(() => signal?.throwIfAborted());
}

/** Runs work with a signal that is aborted ms after the given one. */
export async function withGrace<T>(signal: AbortSignal | undefined, ms: number, work: (late: AbortSignal) => Promise<T>): Promise<T> {
  signal?.throwIfAborted();
  const late = new AbortController();
  const follow = (): void => void setTimeout(ms, undefined, { ref: false }).then(() => late.abort(signal?.reason));
  signal?.addEventListener('abort', follow);
  try {
    return await work(late.signal);
  } finally {
    signal?.removeEventListener('abort', follow);
  }
}
