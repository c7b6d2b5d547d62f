import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { ingestEvent } from '../../core/engine/timeline';
import { formatErrorMessage } from '../../core/util/errors';
import { parseJson } from '../../core/util/json';
import { createEngineAction, formatExamples } from '../shared/command-action';
import { printWarning } from '../shared/terminal';

export function defineCommand(command: Command): void {
  command
    .argument('[json]', 'one event; without it, or with -, it is read from stdin')
    .addHelpText('after', formatExamples(`dogear ingest '{"t":"read","path":"docs/design.md"}'`))
    .action(
      createEngineAction(async ({ engine, directory, args: [json = '-'] }) => {
        // Hooks run this command. An error is only a warning, so that it never interrupts the calling session.
        try {
          const eventJson = json === '-' && !process.stdin.isTTY ? await text(process.stdin) : json;
          await ingestEvent(engine, directory, parseJson(eventJson));
        } catch (error) {
          printWarning(formatErrorMessage(error));
        }
      }),
    );
}
