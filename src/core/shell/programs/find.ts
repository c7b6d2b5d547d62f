import { getBaseName } from '../../fs/paths';
import { createWildcardMatcher } from '../../util/wildcard';
import { filterConfirmedPaths, isDirectory, walkTree } from '../runtime/glob';
import { parseOptions } from '../runtime/options';
import type { Program, ProgramTable, Shell } from '../runtime/shell';
import { createListingChunk, OPAQUE_CHUNK } from '../runtime/stream';
import { toValues } from '../runtime/values';
import { recordSearch } from './search';

type PathPredicate = (word: string) => boolean;

/**
 * Whether the command is a program whose file arguments affect no event. For such a command, `find -exec` and `xargs`
 * skip the file tree traversal.
 */
const isScanOnlyCommand = ([program = '']: string[]) => /^([ef]?grep|rg|wc|ls|stat|du|file|rm)$/.test(program);

const runFind: Program = (args, shell, name) => {
  const expressionArgs = args.filter((arg) => !/^-[HLPE]$/.test(arg));
  const firstOptionIndex = expressionArgs.findIndex((arg) => /^[-(!]/.test(arg));
  const targets = expressionArgs.splice(0, firstOptionIndex < 0 ? expressionArgs.length : firstOptionIndex);
  const expression = new FindExpression(expressionArgs, shell);
  recordSearch(targets, expression.namePatterns, shell);
  const listMatches = () => {
    const words = (targets.length > 0 ? targets : ['.']).flatMap((target) =>
      walkTree(target, shell, expression.maxDepth),
    );
    return filterConfirmedPaths(words.filter(expression.matchesPath), shell, expression.hasUnsupportedTerms);
  };
  const commands = expression.commands.filter(({ words }) => !isScanOnlyCommand(words));
  if (commands.length === 0) {
    shell.print([expression.commands.length > 0 ? OPAQUE_CHUNK : createListingChunk(listMatches)]);
    return shell.assumeSuccess(name, args);
  }
  const matches = listMatches();
  for (const { words, isBatch } of commands) {
    if (isBatch && matches.length > 0) shell.runCommand(words.flatMap((word) => (word === '{}' ? matches : word)));
    else for (const file of matches) shell.runCommand(words.map((word) => word.replaceAll('{}', () => file)));
  }
  return shell.assumeSuccess(name, args);
};

/** The expression of a `find` command. */
class FindExpression {
  readonly namePatterns: string[] = [];
  readonly commands: { words: string[]; isBatch: boolean }[] = [];
  readonly matchesPath: PathPredicate;
  maxDepth: number | undefined;
  hasUnsupportedTerms = false;

  constructor(
    private readonly args: string[],
    private readonly shell: Shell,
  ) {
    this.matchesPath = this.parseDisjunction(false);
  }

  private parseDisjunction(isNegated: boolean): PathPredicate {
    const branches: PathPredicate[][] = [[]];
    for (let arg; (arg = this.args.shift()) !== undefined && arg !== ')';) {
      if (arg === '-o' || arg === '-or') branches.push([]);
      else branches.at(-1)?.push(this.parseTerm(arg, isNegated));
    }
    return (word) => branches.some((predicates) => predicates.every((predicate) => predicate(word)));
  }

  private parseTerm(arg: string, isNegated: boolean): PathPredicate {
    if (arg === '(') return this.parseDisjunction(isNegated);
    if (arg === '!' || arg === '-not') {
      const innerPredicate = this.parseTerm(this.args.shift() ?? '', !isNegated);
      return (word) => !innerPredicate(word);
    }
    if (/^-i?(name|path|wholename)$/.test(arg)) {
      const pattern = this.args.shift() ?? '';
      if (!isNegated) this.namePatterns.push(pattern);
      const normalizeCase = (text: string) => (arg.startsWith('-i') ? text.toLowerCase() : text);
      const matchesPattern = createWildcardMatcher(normalizeCase(pattern));
      return (word) => matchesPattern(normalizeCase(/^-i?name/.test(arg) ? getBaseName(word) : word));
    }
    if (arg === '-type') {
      const expectsDirectory = this.args.shift() === 'd';
      return (word) => isDirectory(word, this.shell) === expectsDirectory;
    }
    if (arg === '-maxdepth') this.maxDepth = Number(this.args.shift());
    else if (arg === '-exec') {
      const words = this.args.splice(0, this.args.findIndex((word) => word === ';' || word === '+') + 1);
      this.commands.push({ isBatch: words.pop() === '+', words });
    } else this.hasUnsupportedTerms ||= !/^-(a|and|print0?)$/.test(arg);
    return () => arg !== '-prune';
  }
}

const runXargs: Program = (args, shell, name) => {
  const options = parseOptions(args, 'I n L P d s E a max-args max-procs delimiter', true);
  const command = options.operands.length > 0 ? options.operands : ['echo'];
  if (isScanOnlyCommand(command)) return shell.runOpaque(name, args);
  const lines = toValues(shell.stdin.splice(0), shell.replay).filter(Boolean);
  const placeholder = options.getValue('I');
  const runCommand = (words: string[]) => shell.createSubshell([]).runCommand(words);
  if (placeholder)
    return !lines
      .map((line) => runCommand(command.map((word) => word.replaceAll(placeholder, () => line))))
      .includes(false);
  const items = options.hasOption('0 null d delimiter') ? lines : lines.flatMap((line) => line.trim().split(/\s+/));
  const batchSize = Math.max(1, Number(options.getValue('n L max-args')) || items.length);
  let succeeded = true;
  while (items.length > 0) succeeded = runCommand([...command, ...items.splice(0, batchSize)]) && succeeded;
  return succeeded;
};

export const FIND_PROGRAMS: ProgramTable = { find: runFind, xargs: runXargs };
