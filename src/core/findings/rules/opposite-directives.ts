import { matchAvoidedCommand, parseInvocation } from '../../directives/matching/command-matcher';
import { parseCommandPattern } from '../../directives/matching/command-form';
import type { DocSet } from '../../docs/doc-set';
import type { Directive, DirectiveSource } from '../../model/directive';
import { formatLocation } from '../../text/format';
import { readDocLines } from '../analysis/client-files';
import type { RuleResult } from './rule';

type SourcedDirective = Directive & { source: DirectiveSource };

const ADVICE = 'Remove one of the two opposite instructions';

/** Distinguishes the results of `findOppositeDirectives` from the other findings of their rule. */
export const isOppositeDirectiveFinding = ({ advice }: { advice?: string }): boolean => advice === ADVICE;

/**
 * Finds a command that one launch file forbids and another requires or recommends. A scoped or nested file is not
 * compared, because it may override a general instruction on purpose.
 */
export function findOppositeDirectives(directives: Directive[], { pages }: DocSet): Omit<RuleResult, 'rule'>[] {
  const launchDirectives = directives.filter(
    (directive): directive is SourcedDirective =>
      directive.origin === 'extracted' &&
      !directive.scopeDirectory &&
      !directive.scopeGlobs &&
      pages.get(directive.source!.file)?.loading === 'launch',
  );
  const getSourceText = ({ source: { file, line, endLine = line } }: SourcedDirective) =>
    readDocLines(pages.get(file)!)
      .slice(line - 1, endLine)
      .join(' ');

  /** Whether the text of `directive` says to use `command`, as in "Use pnpm, never npm". */
  const recommendsCommand = (directive: SourcedDirective, command: string) =>
    getSourceText(directive)
      .replaceAll('*', '')
      .matchAll(/(?:^|[.:;,—-] )\s*(?:(?:always|only) )?(?:use|run) (?:`([^`]+)`|([\w-]+))/gi)
      .some(([, code, word]) => (code ?? word!.toLowerCase()) === command);

  const findOpposedCommand = (prohibition: SourcedDirective, other: SourcedDirective) => {
    if (prohibition.type !== 'command_avoided' || other.source.file === prohibition.source.file) return undefined;
    if (prohibition.branches) return undefined;
    return prohibition.commands.find((command) => {
      if (other.type === 'command_avoided')
        return recommendsCommand(other, command) && !other.commands.includes(command);
      if (other.type !== 'command_before_commit' && other.type !== 'command_after_edit') return false;
      const isForbidden = (required: string) =>
        matchAvoidedCommand(parseCommandPattern(command), parseInvocation(required.split(' ')), prohibition.isExact) ===
        'certain';
      return other.commands.length > 0 && other.commands.every(isForbidden);
    });
  };

  const resultsByLinePair = new Map<string, Omit<RuleResult, 'rule'>>();
  for (const prohibition of launchDirectives) {
    for (const other of launchDirectives) {
      const command = findOpposedCommand(prohibition, other);
      if (command === undefined) continue;
      const key = [prohibition, other]
        .map(({ source }) => formatLocation(source))
        .sort()
        .join();
      if (resultsByLinePair.has(key)) continue;
      resultsByLinePair.set(key, {
        path: prohibition.source.file,
        line: prohibition.source.line,
        subject: `${other.source.file}:${command}`,
        message: `${prohibition.source.file} forbids "${command}", but ${formatLocation(other.source)} tells agents to run it.`,
        weight: 60,
        advice: ADVICE,
      });
    }
  }
  return [...resultsByLinePair.values()];
}
