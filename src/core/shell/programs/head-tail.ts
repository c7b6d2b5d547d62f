import { parseOptions } from '../runtime/options';
import { defineAliases, type Program, type ProgramTable } from '../runtime/shell';
import { createTextChunk, getChunkLines, selectLines, type LineSelector } from '../runtime/stream';

const UNIT_MULTIPLIERS: Record<string, number> = { '': 1, k: 1024, kb: 1000, m: 1024 ** 2, mb: 1e6 };

const runHeadOrTail: Program = (args, shell, name) => {
  const isHead = name.endsWith('head');
  // Convert the obsolete forms `head -20` and `tail +20` to `-n`.
  const normalizedArgs = args.map((arg, index) => {
    const isCount = /^[-+]\d+$/.test(arg) && !/^(-\w*[nc]|--lines|--bytes)$/.test(args[index - 1] ?? '');
    return isCount ? `-n${arg.replace('-', '')}` : arg;
  });
  const options = parseOptions(normalizedArgs, 'n c s lines bytes');
  const bytes = options.getValue('c bytes');
  const [, sign = '', digits, unit = ''] =
    /^([-+]?)(\d+)(\w*)$/.exec(bytes ?? options.getValue('n lines') ?? '10') ?? [];
  const amount = Number(digits) * (UNIT_MULTIPLIERS[unit.toLowerCase()] ?? NaN);
  const lineSelector = createRangeSelector(isHead, sign, amount);
  const selector = Number.isNaN(amount)
    ? () => undefined
    : bytes === undefined
      ? lineSelector
      : toByteSelector(lineSelector);
  const hasHeadings = options.hasOption('v verbose') || (options.operands.length > 1 && !options.hasOption('q quiet'));
  let separatorLines: string[] = [];
  return shell.forEachInput(options.operands, (content, word) => {
    if (hasHeadings) shell.print([createTextChunk([...separatorLines, `==> ${word} <==`])]);
    separatorLines = [''];
    shell.print(selectLines(content, selector));
  });
};

function createRangeSelector(isHead: boolean, sign: string, amount: number): LineSelector {
  return (lineCount) => {
    if (isHead && sign !== '-') return [[1, amount]];
    if (!isHead && sign === '+') return [[amount, Infinity]];
    if (lineCount === Infinity) return undefined;
    return [isHead ? [1, lineCount - amount] : [lineCount - amount + 1, lineCount]];
  };
}

/** Applies `selector` to bytes, and selects the lines that contain those bytes. */
function toByteSelector(selector: LineSelector): LineSelector {
  return (lineCount, input) => {
    if (lineCount === Infinity) return undefined;
    let byteCount = 0;
    const lineEndOffsets = input
      .flatMap((chunk) => getChunkLines(chunk) ?? [])
      .map((line) => (byteCount += Buffer.byteLength(line) + 1));
    const toLineNumber = (byte: number) => lineEndOffsets.filter((end) => end < byte).length + 1;
    return selector(byteCount, input)?.flatMap(([first, last]) =>
      last < 1 ? [] : [[toLineNumber(first), toLineNumber(last)]],
    );
  };
}

export const HEAD_TAIL_PROGRAMS: ProgramTable = defineAliases('head tail ghead gtail', runHeadOrTail);
