import type * as Ast from 'unbash';
import type { ReplayContext } from '../runtime/replay';

const BASH_ERROR_PATTERN = /^\S*sh: (?:-c|eval): line (\d+): (?:unexpected EOF|syntax error)/m;
const ZSH_ERROR_PATTERN = /^(?:zsh|\(eval\)):\d+: (?:parse error|unmatched)/m;
const NESTED_SHELL_PATTERN = /sh -\w*c |(^|[\s;&|(])(ssh|eval) /;

/** If the shell reported a syntax error in `source`, returns the statements that it ran before. */
export function listStatementsBeforeSyntaxError(
  source: string,
  script: Ast.ParsedScript,
  { call, output: { text } }: ReplayContext,
): Ast.Statement[] | undefined {
  if (!call.exitCode) return undefined;
  const match = BASH_ERROR_PATTERN.exec(text) ?? ZSH_ERROR_PATTERN.exec(text);
  if (!match) return undefined;
  // If `source` is valid, the error is in a nested shell, or in the client's quoting of the whole command.
  if (!script.errors?.length) return match.index === 0 && !NESTED_SHELL_PATTERN.test(source) ? [] : undefined;
  // zsh parses the whole script first; bash runs it line by line.
  const errorLine = Number(match[1] ?? 0);
  const getLine = ({ pos }: Ast.Statement) => source.slice(0, pos).split('\n').length;
  const invalidStatement = script.commands.findLast((statement) => getLine(statement) <= errorLine);
  return invalidStatement ? script.commands.filter((statement) => getLine(statement) < getLine(invalidStatement)) : [];
}
