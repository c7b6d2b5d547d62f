import { resolve } from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import { Engine } from '../../core/engine/engine';
import { UserError } from '../../core/util/errors';
import { parseTime } from '../../core/util/time';
import { limitYoungGeneration } from '../../core/util/v8-flags';
import { printSkippedInputs, printWarning, showProgress } from './terminal';

export interface CommandInvocation<Options> {
  engine: Engine;
  /** The absolute path of `--project`, or else of the current directory. */
  directory: string;
  args: string[];
  options: Options;
}

/**
 * Wraps `action` as a commander action, passing it an engine whose clock follows `--now`. `action` sets
 * `process.exitCode` to report a failed check.
 */
export function createEngineAction<Options = { json?: boolean }>(
  action: (invocation: CommandInvocation<Options>) => void | Promise<void>,
) {
  return async function (this: Command): Promise<void> {
    const options = this.optsWithGlobals<Options & { project?: string; now?: string }>();
    const now = parseTime(options.now);
    if (options.now !== undefined && now === undefined) {
      throw new UserError(`--now takes an ISO time such as 2027-01-31T12:00:00Z, not "${options.now}".`);
    }
    const engine = new Engine({
      env: process.env,
      now: () => now ?? Date.now(),
      onEvent(event) {
        if (event.kind === 'failure') printWarning(event.message);
        if (event.kind !== 'progress') return;
        showProgress(event.task, event.done, event.total);
        if (event.root) limitYoungGeneration();
      },
    });
    try {
      printSettingsWarnings(engine);
      await action({ engine, directory: resolve(options.project ?? '.'), args: this.args, options });
    } finally {
      await engine.close();
    }
  };
}

function printSettingsWarnings(engine: Engine): void {
  try {
    printSkippedInputs(engine.settings.skipped);
  } catch (error) {
    // A command that needs the settings throws this error again. `doctor` and `setup --undo` must still run.
    if (!(error instanceof UserError)) throw error;
  }
}

/**
 * Formats the examples at the end of a command's help: `command.addHelpText('after', formatExamples('dogear status'))`.
 */
export function formatExamples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

/** Returns a function that adds a subcommand with `--json` to `parent`. An example omits the prefix `dogear <parent>`. */
export function createSubcommandBuilder(parent: Command) {
  return (usage: string, description: string, ...examples: string[]): Command =>
    parent
      .command(usage)
      .description(description)
      .option('--json', 'print JSON')
      .addHelpText('after', formatExamples(...examples.map((example) => `dogear ${parent.name()} ${example}`)));
}

/** Parses the value of an option such as `--limit`. */
export function parseNonNegativeInteger(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}
