import { getErrorCode } from './errors';

const RETRY_DELAY_MS = 25;

/** Repeats `operation` for up to `timeoutMs` while it throws an error with one of `errorCodes`. Blocks the thread. */
export function retryOnErrorCodes<T>(errorCodes: string[], timeoutMs: number, operation: () => T): T {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    try {
      return operation();
    } catch (error) {
      if (!errorCodes.includes(getErrorCode(error) ?? '') || performance.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_DELAY_MS);
    }
  }
}
