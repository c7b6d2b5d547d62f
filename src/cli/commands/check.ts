import { relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { checkDocs, type CheckOptions, type CheckReport } from '../../core/engine/check';
import { formatPlural } from '../../core/text/format';
import { createEngineAction, formatExamples } from '../shared/command-action';
import { printRepositoryHint } from '../shared/repository-hint';
import { applyStyle, print, printJson, printSkippedInputs } from '../shared/terminal';

export function defineCommand(command: Command): void {
  const toAbsolutePath = (baselinePath: string) => resolve(baselinePath);
  command
    .option('--update-baseline', 'accept every present finding, in a file to commit')
    .option('--baseline <file>', 'the baseline (default: .dogear-baseline.json in the project)', toAbsolutePath)
    .option('--sarif <file>', 'write the findings as SARIF, for code scanning', toAbsolutePath)
    .option('--badge <file>', 'write the share of docs that are routed as a shields.io endpoint', toAbsolutePath)
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      formatExamples(
        'dogear check',
        'dogear check --update-baseline',
        'dogear check --sarif docs.sarif --badge badge.json',
      ),
    )
    .action(
      createEngineAction<CheckOptions & { json?: boolean }>(async ({ engine, directory, options }) => {
        const report = await checkDocs(engine, directory, options);
        if (options.json) printJson(report);
        else printCheckReport(report, options.updateBaseline === true);
        await printRepositoryHint(engine, directory);
        if (!report.passed) process.exitCode = 1;
      }),
    );
}

function printCheckReport({ docs, findings, baseline, skipped }: CheckReport, isBaselineUpdated: boolean): void {
  printSkippedInputs(skipped);
  const baselinePath = relative('.', baseline.file);
  if (isBaselineUpdated)
    return print(`Accepted ${formatPlural(findings.length, 'finding')} in ${baselinePath}. Commit that file.`);

  const newFindings = findings.filter(({ isNew }) => isNew);
  for (const { path, line, rule, message } of newFindings)
    print(`${path}:${line} `, applyStyle('yellow', rule), ` ${message}`);
  const baselineSuffix = baseline.exists ? `, ${findings.length - newFindings.length} in the baseline` : '';
  const findingCountText = formatPlural(newFindings.length, baseline.exists ? 'new finding' : 'finding');
  print(
    newFindings.length > 0 ? '\n' : '',
    applyStyle('bold', `${findingCountText} in ${formatPlural(docs, 'doc')}${baselineSuffix}.`),
  );
  const unenforcedCount = newFindings.filter(({ isEnforced }) => !isEnforced).length;
  if (unenforcedCount > 0)
    print(
      `${formatPlural(unenforcedCount, 'finding')} of rules that are newer than the baseline cannot fail the check until it is updated.`,
    );
  if (newFindings.length > 0)
    print('"dogear suggestions" offers fixes; "dogear check --update-baseline" accepts what is left.');
  else if (baseline.resolved > 0) {
    print(
      `${formatPlural(baseline.resolved, 'entry', 'entries')} of ${baselinePath} can go: run "dogear check --update-baseline".`,
    );
  }
}
