import type * as Ast from 'unbash';
import { parse } from 'unbash';
import { MAX_ITERATION_COUNT, ReplayLimitError } from '../runtime/limits';

/**
 * Expands `docs/{a,b}.md` and `{01..03}` to several words. As in bash, this is the first expansion and operates on the
 * source text.
 */
export function expandBraces(word: Ast.Word): Ast.Word[] {
  const words = [word];
  for (let index = 0; index < words.length;) {
    const parts = words[index]?.parts ?? [];
    const brace = parts.find((part) => part.type === 'BraceExpansion' && listAlternatives(part.text).length > 0);
    if (!brace) {
      index++;
      continue;
    }
    const substituteAlternative = (alternative: string) =>
      parts.map((part) => (part === brace ? alternative : part.text)).join('');
    const command = parse(`: ${listAlternatives(brace.text).map(substituteAlternative).join(' ')}`).commands[0]
      ?.command;
    words.splice(index, 1, ...(command?.type === 'Command' ? command.args.filter((arg) => arg.type === 'Word') : []));
    if (words.length > MAX_ITERATION_COUNT)
      throw new ReplayLimitError(`has a brace expansion of more than ${MAX_ITERATION_COUNT} words`);
  }
  return words;
}

function listAlternatives(brace: string): string[] {
  const [, from, to] = /^\{(\d+)\.\.(\d+)\}$/.exec(brace) ?? [];
  if (from && to)
    return generateSequence(Number(from), Number(to)).map((n) => n.padStart(/^0/.test(from) ? from.length : 0, '0'));
  const alternatives = [''];
  let depth = 0;
  for (const token of brace.slice(1, -1).match(/'[^']*'|"[^"]*"|\\.|./gs) ?? []) {
    depth += token === '{' ? 1 : token === '}' ? -1 : 0;
    alternatives.push(token === ',' && depth === 0 ? '' : `${alternatives.pop()}${token}`);
  }
  return alternatives.length > 1 ? alternatives : [];
}

/** Returns the numbers from `from` to `to` inclusive, at most `MAX_ITERATION_COUNT` of them. */
export function generateSequence(from: number, to: number, step = to < from ? -1 : 1): string[] {
  const length = Math.min(Math.floor((to - from) / step) + 1, MAX_ITERATION_COUNT);
  return Array.from({ length }, (_, index) => String(from + index * step));
}
