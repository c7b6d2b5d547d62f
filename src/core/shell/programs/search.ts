import { isDocPath, isMarkdownPattern } from '../../fs/paths';
import { hasWildcard } from '../../util/wildcard';
import { getGlobBaseDirectory } from '../runtime/glob';
import type { Shell } from '../runtime/shell';
import { isFileSpan, OPAQUE_CHUNK, type Stream } from '../runtime/stream';

/**
 * Records a search event for each of `targets`. `namePatterns` restrict the search; if `targets` is empty, they apply
 * to the working directory.
 */
export function recordSearch(targets: string[], namePatterns: string[], shell: Shell): void {
  const { files, context } = shell.replay;
  const docPatterns = namePatterns.filter(isMarkdownPattern);
  const impliedTargets = docPatterns.map((pattern) =>
    /^[\w.]+\//.test(pattern) ? getGlobBaseDirectory(pattern) : '.',
  );
  for (const target of targets.length > 0 ? targets : impliedTargets) {
    const targetEntry = context.tree.getEntry(shell.resolvePath(target) ?? '');
    const pattern = files.patternByWord.get(target) ?? (!targetEntry && hasWildcard(target) ? target : undefined);
    const word = pattern === undefined ? target : getGlobBaseDirectory(pattern);
    const path = shell.resolvePath(word);
    if (
      path === undefined ||
      (pattern === undefined && files.discoveredPaths.has(path)) ||
      context.output.findFileError(path, word)
    )
      continue;
    const entry = context.tree.getEntry(path);
    // An unrecognised option may have caused the search pattern to be parsed as a target, so only paths on disk are
    // trusted.
    if (!entry && !(isDocPath(path) && word.includes('/') && files.isPlausiblePath(path))) continue;
    const forDocs = entry?.isDirectory && (docPatterns.length > 0 || isMarkdownPattern(pattern ?? ''));
    shell.replay.recordEffect(forDocs ? { kind: 'search', path, forDocs } : { kind: 'search', path });
  }
}

/** Records a search event for each file in `input`, and returns the output of the search. */
export function recordStreamSearch(input: Stream, shell: Shell): Stream {
  for (const { path } of input.filter(isFileSpan)) shell.replay.recordEffect({ kind: 'search', path });
  return [OPAQUE_CHUNK];
}
