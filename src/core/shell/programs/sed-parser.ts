import { convertPosixRegex } from './line-program';

export type SedAddress =
  | { kind: 'line' | 'relative'; number: number }
  | { kind: 'step'; number: number; step: number }
  | { kind: 'last' }
  | { kind: 'regex'; regex: string };

export interface SedCommand {
  from?: SedAddress;
  to?: SedAddress;
  isNegated: boolean;
  /** The command letter. `s///p` is represented as a nested `p` command with the regex as its address. */
  name: string;
  block: SedCommand[];
}

const ADDRESS_PATTERN = /(\d+)~(\d+)|(\+?)(\d+)|(\$)|\/((?:\\.|[^\\/])*)\/(I?)|\\(.)((?:\\.|(?!\8)[^\\])*)\8/y;
const SUBSTITUTION_PATTERN = /(.)((?:\\.|(?!\1)[^\\])*)\1(?:\\.|(?!\1)[^\\])*\1(\w*)/sy;

/** Returns undefined if `source` is invalid, or uses the hold space or branches. */
export function parseSed(source: string, isExtended: boolean): SedCommand[] | undefined {
  let offset = 0;
  let lastRegex = '';
  const consumePattern = (pattern: RegExp) => {
    pattern.lastIndex = offset;
    const match = pattern.exec(source);
    if (match) offset = pattern.lastIndex;
    return match;
  };
  const createRegexAddress = (posixRegex: string, ignoresCase: boolean): SedAddress => {
    if (posixRegex) lastRegex = convertPosixRegex(posixRegex, isExtended, ignoresCase);
    return { kind: 'regex', regex: lastRegex };
  };
  const parseAddress = (): SedAddress | undefined => {
    const [matchedText, start, step, plus, number, last, regex, flag, , customDelimitedRegex] =
      consumePattern(ADDRESS_PATTERN) ?? [];
    if (!matchedText) return undefined;
    if (step) return { kind: 'step', number: Number(start), step: Number(step) };
    if (number) return { kind: plus ? 'relative' : 'line', number: Number(number) };
    return last ? { kind: 'last' } : createRegexAddress(regex ?? customDelimitedRegex ?? '', !!flag);
  };

  const script: SedCommand[] = [];
  const blockStack = [script];
  while (consumePattern(/[\s;]*/y) && offset < source.length) {
    const from = parseAddress();
    const to = consumePattern(/\s*,\s*/y) ? parseAddress() : undefined;
    const [, negation, name = ''] = consumePattern(/\s*(!?)\s*(.)/y) ?? [];
    const command: SedCommand = { from, to, isNegated: !!negation, name, block: [] };
    blockStack.at(-1)?.push(command);
    if (name === '{') blockStack.push(command.block);
    else if (name === '}') blockStack.pop();
    else if (/[#aiwr]/.test(name)) consumePattern(/(?:\\\n|.)*/y);
    else if (name === 's' || name === 'y') {
      const [matchedText, , regex = '', flags = ''] = consumePattern(SUBSTITUTION_PATTERN) ?? [];
      if (!matchedText) return undefined;
      const printCommand = {
        from: createRegexAddress(regex, /i/i.test(flags)),
        isNegated: false,
        name: 'p',
        block: [],
      };
      if (flags.includes('p')) command.block.push(printCommand);
    } else if (!/[pldqQ=]/.test(name)) return undefined;
  }
  return script;
}
