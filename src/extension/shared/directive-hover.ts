import type { DirectiveResult, LiveViolation, VerdictCounts, Violation } from '../../core/engine/directives';
import type { StatusReport } from '../../core/engine/status';
import { formatCount, formatPlural } from '../../core/text/format';
import { CAUSE_LABELS, formatFollowRate } from '../../presentation/directive-messages';
import { formatActor, formatLocalDateTime } from './formatters';
import { escapeMarkdown, escapeMarkdownOutsideCode, formatCommandLink } from './markdown';

const MAX_LISTED_VIOLATION_COUNT = 5;

/** The only commands that a link in a directive's hover may run. */
export const DIRECTIVE_COMMANDS = {
  disable: 'dogear.directives.disable',
  edit: 'dogear.directives.edit',
  showViolation: 'dogear.directives.showViolation',
};

const UNKNOWN_REASON_TEXTS: Record<keyof DirectiveResult['unknownReasons'], string> = {
  'unclear-command': 'a command could not be interpreted',
  script: 'a script may have run the command',
  hook: 'a hook may have run the command',
  requested: 'the prompt asked for it',
  running: 'the session is still running',
  reverted: 'the text may have been removed again',
  'missing-doc': 'the doc does not exist',
};

/** The argument of `DIRECTIVE_COMMANDS.showViolation`. */
export interface ViolationRef extends Pick<Violation, 'session' | 'step'> {
  root: string;
  /** The lines that precede the call. */
  header: string[];
}

export interface HoverContext {
  root: string;
  clients: StatusReport['agents'];
}

const countDecidedSessions = ({ followedCount, violatedCount }: VerdictCounts) => followedCount + violatedCount;

/** Returns the inline mark of a line with `directives`. Its glyph shows the state without colour. */
export function formatMark(directives: VerdictCounts[]): { text: string; isViolated: boolean } {
  const isViolated = directives.some(({ violatedCount }) => violatedCount > 0);
  const decidedDirectives = directives.filter((directive) => countDecidedSessions(directive) > 0);
  if (decidedDirectives.length === 0) {
    const isUnknown = directives.some(({ unknownCount }) => unknownCount > 0);
    return { text: isUnknown ? '○ no certain verdict yet' : '○ has not applied yet', isViolated };
  }
  return {
    text: `${isViolated ? '✗' : '✓'} ${[...new Set(decidedDirectives.map(formatFollowRate))].join(' · ')}`,
    isViolated,
  };
}

export function formatViolation(violation: Violation, clients: HoverContext['clients']): string {
  return `${formatActor(violation, clients)}, ${formatLocalDateTime(violation.timestamp)}`;
}

export function createViolationRef(violation: LiveViolation, { root, clients }: HoverContext): ViolationRef {
  const { session, step, cause, directive } = violation;
  const { description, source } = directive;
  const header = [
    `Check:   ${description}${source ? ` (${source.file}:${source.line})` : ''}`,
    `Session: ${formatViolation(violation, clients)} (${session})`,
    `Cause:   ${CAUSE_LABELS[cause]}`,
  ];
  return { root, session, step, header };
}

/** Returns the Markdown of a link that opens the offending call of `violation`. */
export function formatViolationLink(violation: LiveViolation, context: HoverContext): string {
  const label = formatViolation(violation, context.clients);
  return formatCommandLink(label, DIRECTIVE_COMMANDS.showViolation, createViolationRef(violation, context));
}

/** Returns the Markdown of the hover of `directive`. */
export function formatHover(directive: DirectiveResult, context: HoverContext): string {
  const { id, description, baseline, violations, unknownReasons } = directive;
  const facts = [
    countDecidedSessions(directive) > 0 && `Since the line was written: ${formatFollowRate(directive)}.`,
    countDecidedSessions(baseline) > 0 && `Before it: ${formatFollowRate(baseline)}.`,
    ...Object.entries(UNKNOWN_REASON_TEXTS).map(([reason, text]) => {
      const count = unknownReasons[reason as keyof typeof unknownReasons];
      return count && `Unknown in ${formatPlural(count, 'session')}: ${text}.`;
    }),
    directive.isScopingCandidate &&
      `It applied to none of ${formatPlural(directive.sessionCount, 'session')}, and costs about ${formatPlural(directive.tokenCount, 'token')} in each. Consider a scoped rule.`,
  ].filter((fact) => typeof fact === 'string');
  const violationItems = violations
    .slice(0, MAX_LISTED_VIOLATION_COUNT)
    .map(
      (violation) => `- ${formatViolationLink({ ...violation, directive }, context)}: ${CAUSE_LABELS[violation.cause]}`,
    );
  if (violations.length > MAX_LISTED_VIOLATION_COUNT)
    violationItems.push(`- and ${formatCount(violations.length - MAX_LISTED_VIOLATION_COUNT)} earlier`);
  const actions = [
    formatCommandLink('Not a rule', DIRECTIVE_COMMANDS.disable, context.root, id),
    formatCommandLink('Edit check', DIRECTIVE_COMMANDS.edit, context.root, id),
  ];
  return [
    `**Understood as:** ${escapeMarkdownOutsideCode(description)}`,
    facts.map(escapeMarkdown).join('  \n'),
    violations.length > 0 && `**Violations**\n${violationItems.join('\n')}`,
    actions.join(' · '),
  ]
    .filter(Boolean)
    .join('\n\n');
}
