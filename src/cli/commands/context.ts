import type { Command } from 'commander';
import { getLaunchContext } from '../../core/engine/context';
import type { ClientContext } from '../../core/insights/launch-context/launch-context';
import { formatCount } from '../../core/text/format';
import { formatSectionLabel, listDisplayedSections } from '../../presentation/launch-sections';
import { createEngineAction, formatExamples } from '../shared/command-action';
import { applyStyle, print, printJson, printSkippedInputs } from '../shared/terminal';

export function defineCommand(command: Command): void {
  command
    .option('--json', 'print JSON')
    .addHelpText('after', formatExamples('dogear context', 'dogear context --json'))
    .action(
      createEngineAction(async ({ engine, directory, options }) => {
        const report = await getLaunchContext(engine, directory);
        if (options.json) return printJson(report);
        printSkippedInputs(report.skipped);
        report.clients.forEach(printClientContext);
        print(
          report.clients.length > 0
            ? applyStyle('dim', 'Tokens are estimated at four bytes each.')
            : 'No client loads anything here at launch. "dogear suggestions" offers a first instruction file.',
        );
      }),
    );
}

function printClientContext({ title, tokens, files, neverUsed, warnings, savings }: ClientContext): void {
  const formatTokens = (count: number) => formatCount(count).padStart(8);
  print(applyStyle('bold', title), `: about ${formatCount(tokens)} tokens in every session`);
  for (const file of files) {
    print(`${formatTokens(file.tokens)}  ${file.path}  `, applyStyle('dim', file.via));
    for (const section of listDisplayedSections(file))
      print(
        applyStyle(
          section.isTruncated ? 'yellow' : 'dim',
          `${formatTokens(section.tokens)}    ${formatSectionLabel(section)}`,
        ),
      );
  }
  if (savings.length > 0) print('  Tokens to save:');
  for (const saving of savings)
    print(`${formatTokens(saving.tokens)}  ${saving.message}  `, applyStyle('dim', `${saving.path}:${saving.line}`));
  if (neverUsed.length > 0) print(`  Never used: ${neverUsed.map(({ kind, name }) => `${name} (${kind})`).join(', ')}`);
  for (const warning of warnings) print(applyStyle('yellow', `  Warning: ${warning}`));
  print();
}
