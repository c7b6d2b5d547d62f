/**
 * `metadata`: a file's content or a path's existence. `entries`: the listing of a directory. `hardLink`: like
 * `metadata`, for a file that can also be written through another directory.
 */
export type AccessKind = 'metadata' | 'entries' | 'hardLink';
export type AccessListener = (path: string, kind: AccessKind) => void;

const listeners = new Set<AccessListener>();

/** Announces that `path` is about to be read. */
export function reportAccess(path: string, kind: AccessKind = 'metadata'): void {
  if (listeners.size > 0) for (const listener of listeners) listener(path, kind);
}

/** Calls `listener` before each read while `operation` runs, including the reads of concurrent operations. */
export async function recordAccesses<T>(listener: AccessListener, operation: () => Promise<T>): Promise<T> {
  listeners.add(listener);
  try {
    return await operation();
  } finally {
    listeners.delete(listener);
  }
}
