import { parseOptions } from '../runtime/options';
import type { Program, Shell } from '../runtime/shell';
import { createListingChunk, createTextChunk, isFileSpan, OPAQUE_CHUNK } from '../runtime/stream';
import { listMatchingFiles } from './file-listing';
import { runGrep } from './grep';
import { recordSearch } from './search';

const COMMIT_SUCCESS_PATTERN = /^\[[^\]\n]{1,200} [0-9a-f]{7,40}\] /m;
const COMMIT_FAILURE_PATTERN =
  /^(nothing (added )?to commit|no changes added to commit|fatal: |error: |Aborting commit|Author identity unknown|husky - .* failed)/m;

export const runGit: Program = (args, parentShell, name) => {
  const options = parseOptions(args, 'C c git-dir work-tree', true);
  const shell = parentShell.createSubshell();
  if (!options.getValues('C').every((directory) => shell.changeDirectory(directory))) return false;
  const [subcommand, ...subcommandArgs] = options.operands;
  if (subcommand === 'grep') return runGrep(subcommandArgs, shell, name);
  if (subcommand === 'commit' && !subcommandArgs.includes('--dry-run')) return runCommit(subcommandArgs, shell);
  if (subcommand === 'rev-parse' && subcommandArgs[0] === '--show-toplevel')
    return shell.print([createTextChunk([shell.findRepositoryRoot()])]);
  if (subcommand === 'ls-files') {
    const pathspecs = parseOptions(subcommandArgs, 'x X exclude').operands;
    recordSearch(pathspecs, [], shell);
    const globs = pathspecs.flatMap((pathspec) => [pathspec, `${pathspec.replace(/\/$/, '')}/*`]);
    return shell.print([createListingChunk(() => listMatchingFiles([], globs, shell))]);
  }
  const printsBlobs =
    subcommand === 'show' || (subcommand === 'cat-file' && /^(-p|blob)$/.test(subcommandArgs[0] ?? ''));
  const blobs = printsBlobs ? subcommandArgs.filter((word) => /^(?!-|:[/(!])[^:]*:./.test(word)) : [];
  return blobs.length > 0 ? blobs.every((blob) => printBlob(blob, shell)) : shell.runOpaque(name, args);
};

/** Prints `blob`, which has the form `REV:path`. */
function printBlob(blob: string, shell: Shell): boolean {
  const [, revision = '', word = ''] = /^([^:]*):(?:\d:)?(.*)$/s.exec(blob) ?? [];
  if (shell.replay.context.output.text.includes(`fatal: invalid object name '${revision}'`)) return false;
  const { cwd } = shell;
  if (!/^\.\.?\//.test(word)) shell.cwd = shell.findRepositoryRoot();
  const content = shell.openFile(word);
  shell.cwd = cwd;
  // A revision other than HEAD is assumed to have the file's current lines only if the output confirms them.
  const matchesRevision = (lines: string[]) =>
    /^(HEAD|@|)$/.test(revision) || shell.replay.context.output.matchLines(lines) === 'all';
  const revisionContent = content?.map((chunk) =>
    isFileSpan(chunk) && chunk.lines && !matchesRevision(chunk.lines)
      ? { ...chunk, lines: undefined, last: Infinity }
      : chunk,
  );
  return revisionContent !== undefined && shell.print(revisionContent);
}

function runCommit(args: string[], shell: Shell): boolean {
  const { replay } = shell;
  const { text: output, isLogged } = replay.context.output;
  const hasSuccessMessage = COMMIT_SUCCESS_PATTERN.test(output);
  if (hasSuccessMessage) replay.evidencedKinds.add('commit');
  const assumptionKey = `git commit ${args.join(' ')} succeeded`;
  const succeeded = replay.assume(
    assumptionKey,
    hasSuccessMessage || !COMMIT_FAILURE_PATTERN.test(output),
    hasSuccessMessage ? 8 : Number(isLogged),
  );
  replay.commitDirectory = shell.cwd;
  if (succeeded) replay.recordEffect({ kind: 'commit' }, assumptionKey);
  shell.print([OPAQUE_CHUNK]);
  return succeeded;
}
