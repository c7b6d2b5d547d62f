import type { Command } from 'commander';
import { summarizeNestedRepositories, type RepositorySummary } from '../../core/engine/repository-summaries';
import { getStatus, type StatusReport } from '../../core/engine/status';
import { formatPlural, joinParts } from '../../core/text/format';
import { NO_SESSIONS_MESSAGE } from '../../core/usage/messages';
import { describeEvents } from '../../presentation/insights-messages';
import { computeColumnWidths } from '../../presentation/table';
import { createEngineAction, formatExamples } from '../shared/command-action';
import { printHeatTree } from '../shared/heat-tree';
import { applyStyle, print, printJson, printSkippedInputs } from '../shared/terminal';

export function defineCommand(command: Command): void {
  command
    .option('--all', 'list unread docs in a large tree too')
    .option('--json', 'print JSON')
    .addHelpText('after', formatExamples('dogear status', 'dogear status --json --project ~/code/shop'))
    .action(
      createEngineAction<{ all?: boolean; json?: boolean }>(async ({ engine, directory, options }) => {
        const report = await getStatus(engine, directory, { includesCoverage: options.json === true });
        const repositories = await summarizeNestedRepositories(engine, directory);
        if (options.json) return printJson({ ...report, repositories });
        const isOnlyContainer = repositories.length > 0 && report.docs.length === 0;
        if (!isOnlyContainer) printStatusReport(report, options.all ?? false, repositories.length > 0);
        if (repositories.length > 0) printRepositories(report.project.name, repositories);
        printSkippedInputs(report.skipped);
      }),
    );
}

function printStatusReport(report: StatusReport, listAll: boolean, hasRepositories: boolean): void {
  const { totals, project, docs, maturity } = report;
  const eventCountTexts = describeEvents(totals);
  print(
    applyStyle('bold', project.name),
    `  ${formatPlural(docs.length, 'doc')} · ${eventCountTexts.join(' · ')} · ${maturity}`,
  );
  printHeatTree(report, listAll);
  if (totals.sessions > 0) {
    print(
      applyStyle('dim', '\nHeat halves every 30 days; × is lifetime reads. '),
      `${formatPlural(report.consulted.length, 'doc')} consulted in the latest session.`,
    );
  } else if (!hasRepositories) {
    print(`\n${NO_SESSIONS_MESSAGE} It looked for the logs of`);
    for (const { title, folders: directories } of report.agents) print(`  ${title} in ${directories.join(', ')}`);
  }
  if (hasRepositories) print();
}

function printRepositories(directoryName: string, repositories: RepositorySummary[]): void {
  print(applyStyle('bold', directoryName), ` holds ${formatPlural(repositories.length, 'repository', 'repositories')}`);
  const rows = repositories.flatMap(({ path, totals, error }): [string, string][] => {
    const text = totals ? joinParts(formatPlural(totals.docs, 'doc'), ...describeEvents(totals)) : error;
    return text ? [[path, text]] : [];
  });
  const [pathWidth = 0] = computeColumnWidths(rows);
  for (const [path, text] of rows) print(`  ${path.padEnd(pathWidth)}  ${text}`);
  if (repositories.length > rows.length) print(`  and ${repositories.length - rows.length} more`);
  print(applyStyle('dim', '\nFor the docs of one, run "dogear status" in it, or add --project DIR.'));
}
