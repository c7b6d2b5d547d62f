import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { CLIENTS_WITH_DATA } from '../../core/clients/definitions';
import { getInsights, renderInsightsReport } from '../../core/engine/insights';
import { createEngineAction, formatExamples } from '../shared/command-action';
import { printInsights } from '../shared/insights-text';
import { printRepositoryHint } from '../shared/repository-hint';
import { print, printJson, printSkippedInputs } from '../shared/terminal';

// `__dirname` is `dist/chunks`, where each command is bundled.
const WEBVIEW_DIRECTORY = resolve(__dirname, '../webview');

export function defineCommand(command: Command): void {
  command
    .option(
      '--client <id>',
      `count only the sessions of one client: ${CLIENTS_WITH_DATA.map(({ id }) => id).join(', ')}`,
    )
    .option('--json', 'print everything as JSON')
    .addOption(new Option('--html <file>', 'write one self-contained page to share').conflicts('json'))
    .addHelpText(
      'after',
      formatExamples('dogear insights', 'dogear insights --html insights.html', 'dogear insights --json'),
    )
    .action(
      createEngineAction<{ json?: boolean; html?: string; client?: string }>(async ({ engine, directory, options }) => {
        await printRepositoryHint(engine, directory);
        if (options.html !== undefined) {
          const { html, skipped } = await renderInsightsReport(engine, directory, WEBVIEW_DIRECTORY, options.client);
          const { writeHtmlReport } = await import('../../core/insights/html-report');
          writeHtmlReport(resolve(options.html), html);
          print(`Wrote ${options.html}.`);
          return printSkippedInputs(skipped);
        }
        const insightsResult = await getInsights(engine, directory, options.client);
        if (options.json) return printJson(insightsResult);
        printInsights(insightsResult);
        printSkippedInputs(insightsResult.skipped);
      }),
    );
}
