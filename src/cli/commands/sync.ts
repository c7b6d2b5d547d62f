import type { Command } from 'commander';
import { syncAllProjects, syncProject } from '../../core/engine/sync';
import { formatPlural } from '../../core/text/format';
import { createEngineAction, formatExamples } from '../shared/command-action';
import { print, printJson, printSkippedInputs, printWarning } from '../shared/terminal';

export function defineCommand(command: Command): void {
  command
    .option('--all', 'every project that an agent worked in')
    .option('--json', 'print JSON')
    .addHelpText('after', formatExamples('dogear sync', 'dogear sync --all'))
    .action(
      createEngineAction<{ all?: boolean; json?: boolean }>(async ({ engine, directory, options }) => {
        const report = await (options.all ? syncAllProjects(engine) : syncProject(engine, directory));
        for (const failure of report.failures) printWarning(failure);
        if (report.failures.length > 0) process.exitCode = 2;
        if (options.json) return printJson(report);
        for (const { name, path, logs } of report.projects)
          print(`${name}: kept the evidence of ${formatPlural(logs, 'log')} (${path})`);
        if (report.projects.length + report.failures.length === 0) print('No agent has worked in any project yet.');
        printSkippedInputs(report.skipped);
      }),
    );
}
