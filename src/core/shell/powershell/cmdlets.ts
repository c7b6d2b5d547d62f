import { listMatchingFiles } from '../programs/file-listing';
import { recordSearch, recordStreamSearch } from '../programs/search';
import { expandGlob, joinPathWords } from '../runtime/glob';
import type { Shell } from '../runtime/shell';
import {
  createListingChunk,
  createTextChunk,
  discardLineRanges,
  isFileSpan,
  OPAQUE_CHUNK,
  selectLines,
  type Stream,
} from '../runtime/stream';
import { toValues } from '../runtime/values';
import { takeValue, valuesToStream } from './expressions';
import { runForEach, runStatements } from './interpreter';
import { CmdletParameters } from './parameters';
import type { PowerShellToken } from './tokenizer';

type Cmdlet = (parameters: CmdletParameters, shell: Shell) => boolean;

const consumeStdin = (shell: Shell) => shell.stdin.splice(0);

/** Converts a cmdlet's path arguments to forward slashes, and expands `~` and wildcards. */
function expandPaths(words: string[], shell: Shell): string[] {
  return words.flatMap((word) => {
    const path = word.replaceAll('\\', '/').replace(/^~(?=\/|$)/, () => shell.replay.context.call.home);
    const matches = /[*?]/.test(path) ? expandGlob(path, shell) : [];
    return matches.length > 0 ? matches : path;
  });
}

const takePathParameter = (parameters: CmdletParameters, shell: Shell) =>
  expandPaths(parameters.takeNamedOrPositional('path', 'literalpath', 'lp', 'filepath'), shell);

function selectLineRange(content: Stream, skip = 0, first = Infinity, last?: number): Stream {
  return selectLines(content, (lineCount) => {
    if (Number.isNaN(skip + first + (last ?? 0))) return undefined;
    if (last === undefined) return [[skip + 1, skip + first]];
    return lineCount === Infinity ? undefined : [[lineCount - skip - last + 1, lineCount - skip]];
  });
}

const getContent: Cmdlet = (parameters, shell) => {
  const pathArguments = [...takePathParameter(parameters, shell), ...expandPaths(parameters.takeRemaining(), shell)];
  const files = pathArguments.length > 0 ? pathArguments : toValues(consumeStdin(shell), shell.replay);
  if (parameters.getNamed('erroraction', 'ea')) shell.stderr = [];
  const [first, last] = [parameters.getNumber('totalcount', 'head', 'first'), parameters.getNumber('tail', 'last')];
  const allOpened = shell.forEachInput(files, (content) => shell.print(selectLineRange(content, 0, first, last)));
  // PowerShell's error message spans several lines.
  if (!allOpened) shell.stderr.push(OPAQUE_CHUNK);
  return allOpened;
};

const selectObject: Cmdlet = (parameters, shell) => {
  const content = consumeStdin(shell);
  const indexes = parameters.getNamed('index')?.map((indexOrRange) => indexOrRange.split('..').map(Number));
  if (indexes)
    return indexes.every(([from = 0, to = from]) => shell.print(selectLineRange(content, from, to - from + 1)));
  return shell.print(
    selectLineRange(content, parameters.getNumber('skip'), parameters.getNumber('first'), parameters.getNumber('last')),
  );
};

const selectString: Cmdlet = (parameters, shell) => {
  parameters.takeNamedOrPositional('pattern');
  recordSearch(takePathParameter(parameters, shell), parameters.getNamed('include') ?? [], shell);
  return shell.print(recordStreamSearch(consumeStdin(shell), shell));
};

const getChildItem: Cmdlet = (parameters, shell) => {
  const targets = takePathParameter(parameters, shell);
  const globs = parameters.takeNamedOrPositional('filter', 'include');
  recordSearch(targets, globs, shell);
  return shell.print([
    createListingChunk(() =>
      listMatchingFiles(targets, globs, shell, parameters.getNamed('recurse', 'r') ? undefined : 1),
    ),
  ]);
};

const testPath: Cmdlet = (parameters, shell) => {
  const [word = ''] = takePathParameter(parameters, shell);
  const path = shell.resolvePath(word);
  return shell.print([
    path === undefined ? OPAQUE_CHUNK : createTextChunk([shell.replay.files.exists(path, word) ? 'True' : '']),
  ]);
};

const setContent: Cmdlet = (parameters, shell) => {
  const content = consumeStdin(shell);
  for (const word of takePathParameter(parameters, shell)) shell.writeFile(word, content);
  return true;
};

const joinPath: Cmdlet = (parameters, shell) => {
  const parts = [
    ...parameters.takeNamedOrPositional('path'),
    ...parameters.takeNamedOrPositional('childpath'),
    ...parameters.takeRemaining(),
  ];
  return shell.print([createTextChunk([parts.reduce(joinPathWords, '')])]);
};

const filterObjects: Cmdlet = (_, shell) => {
  const content = consumeStdin(shell);
  return shell.print(content.some(isFileSpan) ? discardLineRanges(content, true) : content);
};

const CMDLET_DEFINITIONS: [string, Cmdlet][] = [
  ['get-content gc cat type', getContent],
  ['select-object select', selectObject],
  ['select-string sls', selectString],
  ['get-childitem gci ls dir', getChildItem],
  ['test-path', testPath],
  ['set-content add-content out-file', setContent],
  ['join-path', joinPath],
  ['where-object where ?', filterObjects],
  [
    'resolve-path get-item gi',
    (parameters, shell) => shell.print([createTextChunk(takePathParameter(parameters, shell))]),
  ],
  [
    'set-location cd sl chdir',
    (parameters, shell) => shell.runCommand(['cd', ...takePathParameter(parameters, shell)]),
  ],
  ['push-location pushd', (parameters, shell) => shell.runCommand(['pushd', ...takePathParameter(parameters, shell)])],
  ['pop-location', (_, shell) => shell.runCommand(['popd'])],
  ['get-location', (_, shell) => shell.runCommand(['pwd'])],
  ['out-null', () => true],
  ['out-string out-host sort-object sort', (_, shell) => shell.print(consumeStdin(shell))],
  [
    'write-output write-host write echo',
    (parameters, shell) => shell.print([...consumeStdin(shell), ...valuesToStream(parameters.takeRemaining(), shell)]),
  ],
];
const CMDLETS = new Map(
  CMDLET_DEFINITIONS.flatMap(([names, cmdlet]) => names.split(' ').map((name) => [name, cmdlet] as const)),
);

/** Runs a cmdlet, or falls back to the programs that all dialects share. */
export function runCmdlet(tokens: PowerShellToken[], shell: Shell): boolean {
  const name = takeValue(tokens.splice(0, 1), shell).join('').toLowerCase();
  if (/^(foreach-object|foreach|%)$/.test(name)) {
    const items = toValues(consumeStdin(shell), shell.replay);
    const [body, begin] = tokens
      .filter(({ kind }) => kind === '{')
      .slice(0, 2)
      .reverse();
    runStatements(begin?.children ?? [], shell);
    return runForEach('_', items, body?.children ?? [], shell);
  }
  const cmdlet = CMDLETS.get(name);
  if (cmdlet) return cmdlet(new CmdletParameters(tokens, shell), shell);
  const args = [name];
  while (tokens.length > 0) args.push(...takeValue(tokens, shell));
  return shell.runCommand(args);
}
