import { filterConfirmedPaths, isDirectory, walkTree } from '../runtime/glob';
import { parseOptions } from '../runtime/options';
import { defineAliases, type Program, type ProgramTable, type Shell } from '../runtime/shell';
import {
  applyLazily,
  createListingChunk,
  createTextChunk,
  discardLineRanges,
  isFileSpan,
  OPAQUE_CHUNK,
  type Stream,
} from '../runtime/stream';
import { toValues } from '../runtime/values';
import { listMatchingFiles } from './file-listing';
import { printFiltered, reformatLines } from './filters';
import { recordSearch, recordStreamSearch } from './search';

const COMMON_VALUE_OPTIONS = 'e f m A B C regexp file max-count after-context before-context context';
const GREP_VALUE_OPTIONS = `${COMMON_VALUE_OPTIONS} d D include exclude exclude-dir exclude-from label max-depth`;
const RIPGREP_VALUE_OPTIONS =
  `${COMMON_VALUE_OPTIONS} g t T r M j E d glob iglob type type-not type-add replace max-columns threads encoding max-depth ` +
  'max-filesize sort sortr color colors engine pre ignore-file context-separator path-separator';
const EVERY_LINE_PATTERN = /^(\^|\$|\^?\.\*\$?)?$/;
const BLANK_LINE_PATTERN = /^\^(\\s\*| \*|\[\[:space:\]\]\*)?\$$/;

export const runGrep: Program = (args, shell, name) => {
  const options = parseOptions(args, name === 'rg' ? RIPGREP_VALUE_OPTIONS : GREP_VALUE_OPTIONS);
  const targets = options.operands;
  const patterns = options.hasOption('e regexp f file files') ? options.getValues('e regexp') : targets.splice(0, 1);
  const types = name === 'rg' ? options.getValues('t type').map((type) => `*.${type.replace('markdown', 'md')}`) : [];
  const globs = [...options.getValues('g glob iglob include'), ...types];

  const printsLines = !options.hasOption('c l L o q m count files-with-matches quiet only-matching max-count');
  if (printsLines && patterns.length > 0 && !targets.some((target) => isDirectory(target, shell))) {
    const isInverted = options.hasOption('v invert-match');
    if (!isInverted && patterns.some((pattern) => EVERY_LINE_PATTERN.test(pattern)))
      return printFiltered(targets, shell, reformatLines);
    const removesOnlyBlankLines = isInverted
      ? patterns.every((pattern) => BLANK_LINE_PATTERN.test(pattern))
      : patterns.includes('.');
    const hasFileInput = targets.length > 0 || shell.stdin.some(isFileSpan);
    if (removesOnlyBlankLines && hasFileInput)
      return printFiltered(targets, shell, (input) => discardLineRanges(input, false));
  }

  const isRecursive = name === 'rg' || name === 'git' || options.hasOption('r R recursive');
  if (targets.length === 0 && (shell.stdin.length > 0 || !isRecursive)) {
    shell.print(filterInput(shell.stdin.splice(0), shell));
    return shell.assumeSuccess(name, args);
  }
  recordSearch(targets, globs, shell);
  if (options.hasOption('files')) shell.print([createListingChunk(() => listMatchingFiles(targets, globs, shell))]);
  else if (options.hasOption('l files-with-matches'))
    shell.print([createListingChunk(() => listConfirmedFiles(targets, shell))]);
  else if (!options.hasOption('q quiet')) shell.print([OPAQUE_CHUNK]);
  return shell.assumeSuccess(name, args);
};

function filterInput(input: Stream, shell: Shell): Stream {
  if (input.some(isFileSpan)) return recordStreamSearch(input, shell);
  return applyLazily(input, (names) =>
    names === input
      ? [OPAQUE_CHUNK]
      : [createTextChunk(filterConfirmedPaths(toValues(names, shell.replay), shell, true))],
  );
}

/**
 * Lists the files that `grep -l` matched, without evaluating its pattern: every file under `targets` is a candidate,
 * and the logged output determines which ones matched.
 */
function listConfirmedFiles(targets: string[], shell: Shell): string[] {
  const files = (targets.length > 0 ? targets : ['']).flatMap((target) => walkTree(target, shell));
  return filterConfirmedPaths(
    files.filter((word) => !isDirectory(word, shell)),
    shell,
    true,
  );
}

export const GREP_PROGRAMS: ProgramTable = defineAliases('grep egrep fgrep ggrep rg ag ack', runGrep);
