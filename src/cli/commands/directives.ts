import { InvalidArgumentError, type Command } from 'commander';
import { findClient } from '../../core/clients/definitions';
import { listDirectivesBelowRate } from '../../core/directives/report';
import { getDirectives, type DirectiveReport, type DirectiveResult } from '../../core/engine/directives';
import { formatCount, formatPlural } from '../../core/text/format';
import { UserError } from '../../core/util/errors';
import { formatIsoMinute } from '../../core/util/time';
import { CAUSE_LABELS, formatFollowRate } from '../../presentation/directive-messages';
import { createEngineAction, formatExamples } from '../shared/command-action';
import { applyStyle, print, printJson, printSkippedInputs } from '../shared/terminal';

interface DirectivesOptions {
  session?: string;
  check?: boolean;
  minRate?: number;
  json?: boolean;
}

const MAX_LISTED_VIOLATION_COUNT = 3;

export function defineCommand(command: Command): void {
  command
    .option('--session <id>', 'only the session whose id starts with this')
    .option('--check', 'fail if a directive was followed in less than --min-rate of its sessions')
    .option('--min-rate <rate>', 'a number from 0 to 1 (default: 1)', parseRate)
    .option('--json', 'print JSON')
    .addHelpText('after', formatExamples('dogear directives', 'dogear directives --check --min-rate 0.8'))
    .action(
      createEngineAction<DirectivesOptions>(async ({ engine, directory, options }) => {
        const { session, check, minRate = 1, json } = options;
        if (options.minRate !== undefined && !check) throw new UserError('--min-rate needs --check.');
        const report = await getDirectives(engine, directory, session);
        const failedIds = check ? listDirectivesBelowRate(report, minRate).map(({ id }) => id) : undefined;
        if (failedIds?.length) process.exitCode = 1;
        if (json) return printJson({ ...report, ...(failedIds && { passed: failedIds.length === 0, failedIds }) });
        printReport(report);
        if (failedIds)
          print(applyStyle('bold', `${formatPlural(failedIds.length, 'directive')} below the rate ${minRate}.`));
      }),
    );
}

function parseRate(text: string): number {
  const rate = text.trim() === '' ? NaN : Number(text);
  if (!(rate >= 0 && rate <= 1)) throw new InvalidArgumentError('Expected a number from 0 to 1.');
  return rate;
}

function printReport({ directives, uncheckedLines, sessionIds, skipped }: DirectiveReport): void {
  printSkippedInputs(skipped);
  directives.forEach(printDirective);
  print(
    directives.length > 0
      ? `${formatPlural(directives.length, 'directive')} checked in ${formatPlural(sessionIds.length, 'session')}.`
      : 'No checkable instruction was found. "directives" in .dogear.json can add one.',
    uncheckedLines.length > 0 ? ` ${formatPlural(uncheckedLines.length, 'instruction')} could not be checked.` : '',
  );
}

function printDirective(directive: DirectiveResult): void {
  const { id, source, description, followedCount, violatedCount, unknownCount, baseline, violations } = directive;
  print(source ? `${source.file}:${source.line}  ` : '', applyStyle('bold', description), applyStyle('dim', `  ${id}`));
  const decidedCount = followedCount + violatedCount;
  const baselineCount = baseline.followedCount + baseline.violatedCount;
  const summary =
    decidedCount > 0
      ? formatFollowRate(directive)
      : unknownCount > 0
        ? 'no verdict yet'
        : directive.sessionCount > 0
          ? `did not apply in ${formatPlural(directive.sessionCount, 'session')}`
          : 'no session yet';
  print(
    applyStyle(violatedCount > 0 ? 'yellow' : 'dim', `  ${summary}`),
    unknownCount > 0 ? `, ${unknownCount} unknown` : '',
    baselineCount > 0 ? `; before the line was written: ${baseline.followedCount} of ${baselineCount}` : '',
  );
  if (directive.isScopingCandidate)
    print(`  It costs about ${formatCount(directive.tokenCount)} tokens in every session. Consider a scoped rule.`);
  for (const { timestamp, client, session, cause } of violations.slice(0, MAX_LISTED_VIOLATION_COUNT))
    print(
      `  ${formatIsoMinute(timestamp)} UTC  ${findClient(client)?.displayName ?? client}  ${session}  ${CAUSE_LABELS[cause]}`,
    );
  print();
}
