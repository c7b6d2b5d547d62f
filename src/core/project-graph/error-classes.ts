/** The number of characters read from each end of the output. Tools report errors at its start or end. */
const OUTPUT_SAMPLE_LENGTH = 2000;

/**
 * Only the class names are stored, never the output. The first matching pattern is used, so specific patterns precede
 * general ones.
 */
const ERROR_CLASSES: Record<string, RegExp> = {
  'Missing module': /Cannot find (module|package)|ModuleNotFoundError|ImportError|Module not found|unresolved import|no required module provides|No such module|cannot load such file|ClassNotFoundException/i,
  'Dependency conflict': /ERESOLVE|ResolutionImpossible|failed to select a version|version solving failed|Could not resolve dependenc/i,
  'Null reference': /Cannot read propert(y|ies) |NullPointerException|NullReferenceException|'NoneType' object|nil pointer dereference|for nil\b|Unexpectedly found nil/,
  'Type error': /error TS2\d{3}|TypeError|mismatched types|incompatible types?|is not assignable to|cannot convert value of type/i,
  'Syntax error': /SyntaxError|syntax error|IndentationError|error TS1\d{3}|ParseError|Unexpected token/i,
  'Merge conflict': /CONFLICT \(|Automatic merge failed|unmerged (files|paths)/,
  'Port in use': /EADDRINUSE|address already in use|port is already allocated/i,
  'Out of memory': /out of memory|OutOfMemoryError|MemoryError|OOMKilled/i,
  'Rate limit': /rate.?limit (exceeded|reached)|RateLimitError|Too Many Requests/i,
  'Authentication failure': /401 Unauthorized|403 Forbidden|authentication failed|invalid (api key|credentials)/i,
  'Network error': /ECONNREFUSED|ECONNRESET|ENOTFOUND|EAI_AGAIN|connection (refused|reset)|Could not resolve host/i,
  'Database error': /SQLSTATE|IntegrityError|OperationalError|deadlock detected|database is locked|violates [\w -]{1,20} constraint/i,
  'Test failure': /AssertionError|assertion.{0,20}failed|\b[1-9]\d{0,5} (tests? )?(failed|failing|failures?)\b|^ ?(--- )?FAIL(ED)?\b|test result: FAILED/m,
  'Lint error': /\d problems? \(\d+ errors?|Code style issues|would reformat|offenses? detected|clippy::/,
  'Build failure': /BUILD FAIL|Build failed|could not compile|[Cc]ompilation (failed|error)|Failed to compile|error\[E\d+\]|error CS\d+|undefined reference/,
  Timeout: /timed out|ETIMEDOUT|TimeoutError|deadline exceeded/i,
  'Permission denied': /EACCES|EPERM|Permission denied|PermissionError|Operation not permitted/,
  'Missing command': /command not found|is not recognized as (an internal|the name)|: not found$/m,
  'Missing file': /ENOENT|No such file or directory|File does not exist|FileNotFound/,
  'Failed edit': /String to replace not found|File has not been read yet|modified since read|apply_patch verification failed/,
}; // prettier-ignore

/** Returns the error class of a failed tool call's `output`, or `undefined` if no pattern matches. */
export function classifyError(output: string): string | undefined {
  const isLong = output.length > 2 * OUTPUT_SAMPLE_LENGTH;
  const text = isLong ? `${output.slice(0, OUTPUT_SAMPLE_LENGTH)}\n${output.slice(-OUTPUT_SAMPLE_LENGTH)}` : output;
  return Object.entries(ERROR_CLASSES).find(([, pattern]) => pattern.test(text))?.[0];
}
