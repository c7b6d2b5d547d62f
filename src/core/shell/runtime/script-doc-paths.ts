import { DOC_EXTENSION_SOURCE } from '../../fs/paths';
import type { Shell } from './shell';

const INTERPRETER_PATTERN = /^(python[\d.]*|py|node|deno|bun|ruby|perl|php)$/;
const MARKDOWN_PATH_SOURCE = String.raw`[^"'\n]{1,300}\.${DOC_EXTENSION_SOURCE}`;
/** Matches a quoted path, which may contain spaces, or a path that is a whole argument. */
const MARKDOWN_PATH_PATTERN = new RegExp(`["'](${MARKDOWN_PATH_SOURCE})["']|^(${MARKDOWN_PATH_SOURCE})$`, 'gim');
/** A launcher such as `uv run` may precede the interpreter. */
const MAX_LAUNCHER_WORD_COUNT = 2;

/**
 * Adds the Markdown paths in an inline script (`python -c`, `node -e`, a heredoc) to `replay.scriptDocPaths`. The
 * script is not simulated; `listScriptReadEvents` later compares each file with the logged output to determine which
 * were read.
 */
export function recordScriptDocPaths(name: string, args: string[], shell: Shell): void {
  const { replay } = shell;
  const isInterpreter = [name, ...args.slice(0, MAX_LAUNCHER_WORD_COUNT)].some((word) =>
    INTERPRETER_PATTERN.test(word),
  );
  if (!isInterpreter || shell.stdout !== replay.visibleOutput) return;
  const script = [...args, ...shell.stdin.flatMap((chunk) => (chunk.kind === 'text' ? chunk.lines : []))].join('\n');
  for (const [, quotedPath, unquotedPath] of script.matchAll(MARKDOWN_PATH_PATTERN)) {
    replay.consumeSteps(1);
    const path = shell.resolvePath(quotedPath ?? unquotedPath ?? '');
    if (path !== undefined) replay.scriptDocPaths.add(path);
  }
}
