import { getBaseName } from '../../fs/paths';
import { createWildcardMatcher } from '../../util/wildcard';
import { filterConfirmedPaths, isDirectory, joinPathWords, listEntryNames, walkTree } from '../runtime/glob';
import { parseOptions } from '../runtime/options';
import { defineAliases, type Program, type ProgramTable, type Shell } from '../runtime/shell';
import { createListingChunk, OPAQUE_CHUNK } from '../runtime/stream';
import { recordSearch } from './search';

/** Lists the files under `targets` that match `globs`, such as `*.md` and `!old/*`. */
export function listMatchingFiles(targets: string[], globs: string[], shell: Shell, maxDepth?: number): string[] {
  const createMatcher = (isExclusion: boolean) => {
    const selectedGlobs = globs.filter((glob) => glob.startsWith('!') === isExclusion);
    const matchers = selectedGlobs.map((glob) => createWildcardMatcher(glob.replace(/^!/, '').replaceAll('**/', '*')));
    return (word: string) =>
      matchers.length
        ? matchers.some((matchesGlob) => matchesGlob(word) || matchesGlob(getBaseName(word)))
        : !isExclusion;
  };
  const [isIncluded, isExcluded] = [createMatcher(false), createMatcher(true)];
  const words = (targets.length > 0 ? targets : ['']).flatMap((target) => walkTree(target, shell, maxDepth));
  return filterConfirmedPaths(
    words.filter((word) => isIncluded(word) && !isExcluded(word) && !isDirectory(word, shell)),
    shell,
  );
}

const runLs: Program = (args, shell, name) => {
  const options = parseOptions(args, 'I w ignore');
  const targets = options.operands;
  recordSearch(targets, [], shell);
  const listTargetNames = (target: string) => {
    if (options.hasOption('d') || !isDirectory(target, shell)) return [target];
    const names = listEntryNames(target, shell).filter((entry) => !entry.startsWith('.'));
    filterConfirmedPaths(
      names.map((entry) => joinPathWords(target, entry)),
      shell,
    );
    return names;
  };
  const listNames = () => {
    const sortedNames = (targets.length > 0 ? targets.toSorted() : ['']).flatMap(listTargetNames);
    const getModifiedTime = (word: string) =>
      shell.replay.context.tree.getEntry(shell.resolvePath(word) ?? '')?.modifiedAt ?? 0;
    if (options.hasOption('t')) sortedNames.sort((a, b) => getModifiedTime(b) - getModifiedTime(a));
    return options.hasOption('r') ? sortedNames.reverse() : sortedNames;
  };
  shell.print([options.hasOption('l R') ? OPAQUE_CHUNK : createListingChunk(listNames)]);
  return targets.every((word) => {
    const path = shell.resolvePath(word);
    return path === undefined ? shell.assumeSuccess(name, args) : shell.replay.files.exists(path, word);
  });
};

const runTree: Program = (args, shell, name) => {
  const options = parseOptions(args, 'L P I o filelimit');
  recordSearch(options.operands, options.getValues('P'), shell);
  return shell.runOpaque(name, args);
};

const runFd: Program = (args, shell, name) => {
  const execIndex = args.findIndex((arg) => /^(-[xX]|--exec(-batch)?)$/.test(arg));
  const valueOptionNames = 'e t d E S extension type max-depth exclude size changed-within color';
  const options = parseOptions(execIndex < 0 ? args : args.slice(0, execIndex), valueOptionNames);
  const [pattern = '', ...targets] = options.operands;
  const globs = options.getValues('e extension').map((extension) => `*.${extension.replace(/^\./, '')}`);
  recordSearch(targets, [...globs, pattern.replace(/\$$/, '')], shell);
  const listNames = () => filterConfirmedPaths(listMatchingFiles(targets, globs, shell), shell, !/^\.?$/.test(pattern));
  if (execIndex < 0) return shell.print([createListingChunk(listNames)]) && shell.assumeSuccess(name, args);
  const command = args.slice(execIndex + 1).filter((arg) => arg !== '{}' && arg !== ';');
  return shell.runCommand([...command, ...listNames()]);
};

export const FILE_LISTING_PROGRAMS: ProgramTable = {
  ...defineAliases('ls eza exa', runLs),
  ...defineAliases('fd fdfind', runFd),
  tree: runTree,
};
