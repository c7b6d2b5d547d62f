import type { Command } from 'commander';
import { includeProject } from '../../core/engine/exclusions';
import { createEngineAction, formatExamples } from '../shared/command-action';
import { print, printJson } from '../shared/terminal';

export function defineCommand(command: Command): void {
  command
    .option('--json', 'print JSON')
    .addHelpText('after', formatExamples('dogear include', 'dogear include --project ~/code/client'))
    .action(
      createEngineAction(({ engine, directory, options }) => {
        const report = includeProject(engine, directory);
        if (options.json) return printJson(report);
        print(
          report.removedEntries.length > 0
            ? `${report.name} is no longer excluded. What was erased stays erased.`
            : `${report.name} is not excluded.`,
        );
      }),
    );
}
