/** An invalid invocation or invalid input. Its one-line message states the cause and is shown to the user unchanged. */
export class UserError extends Error {
  override name = 'UserError';
}

/** A file or line that was skipped. `reason` never quotes the content. */
export interface SkippedInput {
  file: string;
  /** 1-based; null if the whole file was skipped. */
  line: number | null;
  reason: string;
}

export const EXTERNAL_SYMLINK_REASON = 'a symbolic link resolves outside the project';

export const formatSizeLimitReason = (maxBytes: number): string =>
  `the file exceeds the ${maxBytes / 2 ** 20} MiB limit`;

const SYSTEM_ERROR_MESSAGES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is exceeded',
  EFBIG: 'the file size limit was reached',
  EROFS: 'the disk is read-only',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  ENOENT: 'it does not exist',
  EISDIR: 'it is a directory',
  ENOTDIR: 'a path component is not a directory',
  EEXIST: 'a file already exists at the path',
  ELOOP: 'it is a symbolic link',
};

export function getErrorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Returns the cause of `error` as a phrase that can follow a colon. */
export function formatErrorMessage(error: unknown): string {
  return SYSTEM_ERROR_MESSAGES[getErrorCode(error) ?? ''] ?? (error instanceof Error ? error.message : String(error));
}

/** Runs a file `operation`, and rethrows a failure as a `UserError` with the message "Cannot <action>: <cause>". */
export function wrapFileError<T>(action: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    throw error instanceof UserError
      ? error
      : new UserError(`Cannot ${action}: ${formatErrorMessage(error)}.`, { cause: error });
  }
}

/** Returns whether `error`, or the error that `wrapFileError` wrapped in it, means that a path is not writable. */
export function isReadOnlyError(error: unknown): boolean {
  return ['EACCES', 'EPERM', 'EROFS'].includes(getErrorCode(error instanceof UserError ? error.cause : error) ?? '');
}
