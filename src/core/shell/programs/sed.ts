import { parseOptions } from '../runtime/options';
import { defineAliases, type Program, type ProgramTable, type Shell } from '../runtime/shell';
import { discardLineRanges, OPAQUE_CHUNK, type Stream } from '../runtime/stream';
import { isKnown } from '../runtime/values';
import { printFiltered, reformatLines } from './filters';
import { runLineProgram, type LineCursor } from './line-program';
import { recordStreamSearch } from './search';
import { parseSed, type SedAddress, type SedCommand } from './sed-parser';

const runSed: Program = (args, shell) => {
  // BSD's `-i ''` and GNU's `-i.bak` both specify a backup suffix.
  const argsWithoutSuffix = args.filter((arg, index) => args[index - 1] !== '-i' || !/^(\.\w+)?$/.test(arg));
  const options = parseOptions(
    argsWithoutSuffix.map((arg) => arg.replace(/^(-[nEr]*i)\..*/, '$1')),
    'e expression f file l',
  );
  const files = options.operands;
  const source = options.hasOption('e expression f file')
    ? options.getValues('e expression').join('\n')
    : (files.shift() ?? '');
  if (options.hasOption('i in-place'))
    return shell.forEachInput(files, (_, word) => shell.writeFile(word, [OPAQUE_CHUNK]));

  const isSupported = isKnown(source) && !options.hasOption('f file z');
  const script = isSupported ? parseSed(source, options.hasOption('E r regexp-extended')) : undefined;
  const isQuiet = options.hasOption('n quiet silent');
  const applyScript = (input: Stream) =>
    script ? runSedScript(script, source, isQuiet, input, shell) : discardLineRanges(input, false);
  if (options.hasOption('s separate')) return shell.forEachInput(files, (content) => shell.print(applyScript(content)));
  return printFiltered(files, shell, applyScript);
};

function runSedScript(script: SedCommand[], source: string, isQuiet: boolean, input: Stream, shell: Shell): Stream {
  if (isQuiet && script.every(printsOnlyMatches)) return recordStreamSearch(input, shell);
  if (isQuiet && script.every(({ name }) => name === '=')) return [OPAQUE_CHUNK];
  const output = runLineProgram(input, source, shell, () => {
    const rangeStarts = new Map<SedCommand, number>();
    for (const command of script)
      if (command.from?.kind === 'line' && command.from.number === 0) rangeStarts.set(command, 0);
    return (cursor) => {
      if (executeCommands(script, cursor, rangeStarts) !== 'discard' && !isQuiet) cursor.printLine();
    };
  });
  return script.some(({ name }) => name === 's') ? reformatLines(output) : output;
}

/** `sed -n '/x/p'` is equivalent to grep. */
function printsOnlyMatches({ from, to, name, isNegated }: SedCommand): boolean {
  return !to && !isNegated && (from?.kind === 'regex' ? name !== '{' : !from && name === 's');
}

/** Runs `commands` on the current line. A result other than undefined ends the processing of that line. */
function executeCommands(
  commands: SedCommand[],
  cursor: LineCursor,
  rangeStarts: Map<SedCommand, number>,
): 'discard' | 'autoprint' | undefined {
  for (const command of commands) {
    if (matchesAddressRange(command, cursor, rangeStarts) === command.isNegated) continue;
    const { name, block } = command;
    if (name === 'p' || name === 'l') cursor.printLine();
    if (name === 'q' || name === 'Q') cursor.hasQuit = true;
    const result =
      name === 'q'
        ? 'autoprint'
        : name === 'd' || name === 'Q'
          ? 'discard'
          : executeCommands(block, cursor, rangeStarts);
    if (result) return result;
  }
  return undefined;
}

function matchesAddressRange(command: SedCommand, cursor: LineCursor, rangeStarts: Map<SedCommand, number>): boolean {
  const { from, to } = command;
  if (!from || !to) return !from || matchesAddress(from, cursor);
  if (from.kind === 'line' && to.kind === 'line') {
    return cursor.lineNumber === from.number || (cursor.lineNumber > from.number && cursor.lineNumber <= to.number);
  }
  const start = rangeStarts.get(command) ?? (matchesAddress(from, cursor) ? cursor.lineNumber : undefined);
  if (start === undefined) return false;
  const lastLine = to.kind === 'line' ? to.number : to.kind === 'relative' ? start + to.number : Infinity;
  const isRangeEnd =
    cursor.lineNumber >= lastLine ||
    (to.kind === 'regex' && cursor.lineNumber > start && cursor.matchesRegex(to.regex));
  if (isRangeEnd) rangeStarts.delete(command);
  else rangeStarts.set(command, start);
  return true;
}

function matchesAddress(address: SedAddress, cursor: LineCursor): boolean {
  if (address.kind === 'regex') return cursor.matchesRegex(address.regex);
  if (address.kind === 'line' || address.kind === 'relative') return cursor.lineNumber === address.number;
  cursor.isIndeterminate ||= cursor.lineCount === Infinity;
  if (address.kind !== 'step') return cursor.lineNumber === cursor.lineCount;
  return cursor.lineNumber >= address.number && (cursor.lineNumber - address.number) % address.step === 0;
}

export const SED_PROGRAMS: ProgramTable = defineAliases('sed gsed', runSed);
