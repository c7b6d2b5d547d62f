import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { formatErrorMessage, getErrorCode, UserError } from '../core/util/errors';
import { COMMANDS } from './command-registry';
import { printWarning } from './shared/terminal';

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => {
  if (getErrorCode(error) !== 'EPIPE') throw error;
  process.exit();
});

process.stderr.on('error', () => {});

const program = new Command('dogear')
  .description(
    'See which docs your coding agents read, whether they follow your instructions, and what is wrong with those.',
  )
  .version(version, '--version')
  .option('--project <dir>', 'the project (default: the one around the current folder)')
  .option('--now <iso>', 'the clock, such as 2027-01-31T12:00:00Z')
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: (text) => printWarning(text.replace(/^error: /, '')) })
  .addHelpText('after', '\nExamples:\n  dogear status\n  dogear search "type:decision caching"\n  dogear help status')
  .exitOverride();

export async function main(): Promise<void> {
  try {
    for (const [name, { summary, loadModule }] of Object.entries(COMMANDS)) {
      const command = program.command(name).description(summary);
      // Load only the invoked command's module and its dependencies.
      if (process.argv.includes(name, 2)) (await loadModule()).defineCommand(command);
    }
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else {
      printWarning(error instanceof UserError ? error.message : `Unexpected failure: ${formatErrorMessage(error)}`);
      process.exitCode = 2;
    }
  }
}
