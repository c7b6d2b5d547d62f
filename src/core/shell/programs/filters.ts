import type { LineRange } from '../../model/line-ranges';
import { mergeRanges } from '../../model/line-ranges';
import { parseOptions } from '../runtime/options';
import { defineAliases, type Program, type ProgramTable, type Shell } from '../runtime/shell';
import {
  applyLazily,
  countLines,
  createTextChunk,
  discardLineRanges,
  isFileSpan,
  OPAQUE_CHUNK,
  selectLines,
  splitIntoLines,
  type Stream,
} from '../runtime/stream';

/** Concatenates `files` into one stream, applies `filter` and prints the result. */
export function printFiltered(files: string[], shell: Shell, filter: (input: Stream) => Stream): boolean {
  const input: Stream = [];
  const allOpened = shell.forEachInput(files, (content) => input.push(...content));
  shell.print(filter(input));
  return allOpened;
}

/** Models a filter that reformats lines: file spans are preserved, and all other chunks become opaque. */
export const reformatLines = (input: Stream): Stream =>
  input.map((chunk) => (isFileSpan(chunk) ? chunk : OPAQUE_CHUNK));

/** Creates a program that prints every line of its input. */
function createPassThroughProgram(
  valueOptionNames: string,
  filter: (input: Stream) => Stream = (input) => input,
): Program {
  return (args, shell) => {
    const files = parseOptions(args, valueOptionNames).operands.filter((word) => !word.startsWith('+'));
    return printFiltered(files, shell, filter);
  };
}

function reverseLines(input: Stream): Stream {
  const lines = splitIntoLines(input).reverse();
  return lines.flatMap((chunk) => (countLines([chunk]) === 1 ? chunk : discardLineRanges([chunk], false)));
}

const runSort: Program = (args, shell) => {
  const options = parseOptions(args, 'k t o S T');
  const sortLines = (input: Stream): Stream => {
    if (!input.every((chunk) => chunk.kind === 'text')) return discardLineRanges(input, false);
    const lines = input.flatMap((chunk) => chunk.lines).sort();
    return [createTextChunk(options.hasOption('r') ? lines.reverse() : lines)];
  };
  return printFiltered(options.operands, shell, (input) =>
    options.hasOption('o') ? [] : applyLazily(input, sortLines),
  );
};

const runBat: Program = (args, shell) => {
  const valueOptionNames =
    'r line-range l language H highlight-line m style theme paging color wrap tabs decorations pager';
  const options = parseOptions(args, valueOptionNames);
  const ranges = options.getValues('r line-range').map((range): LineRange => {
    const [from = '', to = from] = range.split(':');
    const first = Number(from) || 1;
    return [first, to.startsWith('+') ? first + Number(to) : Number(to) || Infinity];
  });
  return shell.forEachInput(options.operands, (content) => {
    shell.print(ranges.length > 0 ? selectLines(content, () => mergeRanges(ranges)) : content);
  });
};

const runCut: Program = (args, shell) => {
  const options = parseOptions(args, 'b c d f bytes characters delimiter fields');
  // Truncating long lines leaves readable text; selecting fields may not.
  const retainsLineStart = /^1?-/.test(options.getValue('b c bytes characters') ?? '');
  return printFiltered(options.operands, shell, (input) =>
    retainsLineStart ? reformatLines(input) : discardLineRanges(input, true),
  );
};

const runTee: Program = (args, shell) => {
  const input = shell.stdin.splice(0);
  for (const word of parseOptions(args).operands) {
    if (word === '/dev/stderr') shell.stderr.push(...input);
    else shell.writeFile(word, input);
  }
  return shell.print(input);
};

export const FILTER_PROGRAMS: ProgramTable = {
  ...defineAliases('cat gcat uniq', createPassThroughProgram('')),
  ...defineAliases('less more', createPassThroughProgram('b h j p P x y z')),
  ...defineAliases('bat batcat', runBat),
  ...defineAliases('fold fmt', createPassThroughProgram('w width', reformatLines)),
  ...defineAliases('expand unexpand strings', createPassThroughProgram('t n', reformatLines)),
  ...defineAliases('glow mdcat', createPassThroughProgram('w width s style', reformatLines)),
  column: createPassThroughProgram('c s o', reformatLines),
  nl: createPassThroughProgram(
    'b d f h i l n s v w body-numbering number-width number-separator number-format',
    reformatLines,
  ),
  pr: createPassThroughProgram('h l o w W N', reformatLines),
  paste: createPassThroughProgram('d', reformatLines),
  iconv: createPassThroughProgram('f t', reformatLines),
  tac: createPassThroughProgram('s', reverseLines),
  tr: (args, shell) =>
    printFiltered([], shell, (input) => (/^-\w*c/.test(args[0] ?? '') ? [OPAQUE_CHUNK] : reformatLines(input))),
  sort: runSort,
  cut: runCut,
  tee: runTee,
};
