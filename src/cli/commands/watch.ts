import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Option, type Command } from 'commander';
import { createDemoEnvironment, findDemoHome } from '../../core/demo/paths';
import { createDemo } from '../../core/engine/demo';
import { UserError } from '../../core/util/errors';
import { createEngineAction, formatExamples } from '../shared/command-action';
import { getRepositoryHint } from '../shared/repository-hint';

export function defineCommand(command: Command): void {
  command
    .addOption(new Option('--demo', 'watch a synthetic session in a temporary project').conflicts('replay'))
    .option('--replay [session]', 'replay the latest session, or the one whose id starts with this')
    .addHelpText('after', formatExamples('dogear watch', 'dogear watch --demo', 'dogear watch --replay'))
    .action(
      createEngineAction<{ demo?: boolean; replay?: string | true }>(async ({ engine, directory, options }) => {
        if (!process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === 'dumb')
          throw new UserError(
            'watch needs a terminal: stdin and stdout must be TTYs, and TERM must not be "dumb". In a script, use "dogear status --json".',
          );
        const { Dashboard } = await import('../watch/dashboard');
        if (!options.demo) {
          const hint = await getRepositoryHint(engine, directory);
          if (hint) throw new UserError(hint);
          const replaySessionPrefix = options.replay === true ? '' : options.replay;
          return new Dashboard({ env: process.env, now: engine.now, directory, replaySessionPrefix }).run();
        }
        const parentDirectory = mkdtempSync(join(tmpdir(), 'dogear-'));
        process.once('exit', () => rmSync(parentDirectory, { recursive: true, force: true, maxRetries: 5 }));
        const root = await createDemo(engine, parentDirectory);
        const env = createDemoEnvironment(findDemoHome(root)!);
        await new Dashboard({ env, now: engine.now, directory: root, isDemo: true }).run();
        // The synthetic session cannot be cancelled, and its timers would keep the process alive.
        process.exit();
      }),
    );
}
