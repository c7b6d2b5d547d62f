import type { Command } from 'commander';
import { forgetProject } from '../../core/engine/forget';
import { UserError } from '../../core/util/errors';
import { createEngineAction, formatExamples } from '../shared/command-action';
import { print, printJson, promptForConfirmation } from '../shared/terminal';

export function defineCommand(command: Command): void {
  command
    .option('-y, --yes', 'do not ask')
    .option('--exclude', 'also leave the project out from now on')
    .option('--json', 'print JSON')
    .addHelpText('after', formatExamples('dogear forget', 'dogear forget --yes --exclude --project ~/code/client'))
    .action(
      createEngineAction<{ yes?: boolean; exclude?: boolean; json?: boolean }>(
        async ({ engine, directory, options }) => {
          const { name } = engine.openPossiblyDeletedProject(directory).project;
          const isConfirmed =
            options.yes ??
            (await promptForConfirmation(`Erase all that Dogear holds about ${name}? This cannot be undone.`));
          if (isConfirmed === undefined)
            throw new UserError(`Nothing was erased: add --yes to forget ${name} without being asked.`);
          if (!isConfirmed) return options.json ? printJson({ name, cancelled: true }) : print('Nothing was erased.');
          const report = await forgetProject(engine, directory, options);
          if (options.json) return printJson(report);
          print(`Forgot ${name}: its events, notes, conversations and place in the project graph. Left as they are:`);
          for (const item of report.left) print(`  - ${item}`);
          if (options.exclude)
            print(
              `It is left out from now on, by "exclude" in ${engine.appPaths.settingsFile}, until you run "dogear include".`,
            );
        },
      ),
    );
}
