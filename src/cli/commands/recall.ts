import type { Command } from 'commander';
import { formatDefaultEntryPoints } from '../../core/clients/definitions';
import {
  buildRecallIndex,
  forgetTriggers,
  listTriggers,
  lookUpRecall,
  scanForTriggers,
  type RecallBuildResult,
  type RecallLookupResult,
} from '../../core/engine/recall';
import type { TriggerRow } from '../../core/recall/trigger-rows';
import { formatPlural } from '../../core/text/format';
import { isOutdated } from '../../core/recall/file-state';
import type { SkippedInput } from '../../core/util/errors';
import { formatRecallReport } from '../../presentation/recall-report';
import { computeColumnWidths } from '../../presentation/table';
import { createEngineAction, createSubcommandBuilder, formatExamples } from '../shared/command-action';
import { applyStyle, print, printJson, printSkippedInputs, printWarning } from '../shared/terminal';

interface RecallOptions {
  json?: boolean;
  model?: string;
}

const SCAN_HINT = 'Run "dogear recall scan" to make some from the docs.';
const WARNINGS_BY_INDEX_STATE = {
  none: 'There is no recall index. Run "dogear recall scan" to make one from the docs.',
  unbuilt: 'There is no recall index yet. Run "dogear recall build".',
  stale: 'The triggers are newer than the index. Run "dogear recall build".',
};
const LOW_CONFIDENCE_THRESHOLD = 0.7;

export function defineCommand(recallCommand: Command): void {
  recallCommand.addHelpText(
    'after',
    formatExamples('dogear recall scan', 'dogear recall lookup jwt', 'dogear recall list docs'),
  );
  const addSubcommand = createSubcommandBuilder(recallCommand);

  addSubcommand('build', 'turn .claude/triggers.json into .claude/recall-index.json', 'build').action(
    createEngineAction(({ engine, directory, options }) =>
      printResult(buildRecallIndex(engine, directory), options, printBuildResult),
    ),
  );

  addSubcommand('scan [path]', 'make triggers from the docs, offline, and rebuild', 'scan', 'scan docs/billing').action(
    createEngineAction(async ({ engine, directory, args, options }) =>
      printResult(await scanForTriggers(engine, directory, args[0]), options, (scanResult) => {
        print(
          `Scanned ${formatPlural(scanResult.scanned, 'doc')}: ${scanResult.updated} updated, ${scanResult.removed} removed`,
        );
        if (scanResult.omitted > 0)
          print(
            `Omitted ${formatPlural(scanResult.omitted, 'doc')} not written for agents, such as site pages, translations and records.`,
          );
        if (!scanResult.index) return;
        printBuildResult(scanResult);
        if (scanResult.agentInstruction)
          print(
            `\nTo tell agents about the index, add this line to ${formatDefaultEntryPoints()}:\n  ${scanResult.agentInstruction}`,
          );
      }),
    ),
  );

  addSubcommand(
    'lookup <term...>',
    'find the files for a term or phrase',
    'lookup jwt',
    'lookup retry queue --model opus',
  )
    .option('--model <name>', "prefer this model's phrases")
    .action(
      createEngineAction<RecallOptions>(({ engine, directory, args, options }) => {
        const lookupResult = lookUpRecall(engine, directory, args.join(' '), options.model);
        if (lookupResult.state !== 'fresh') printWarning(WARNINGS_BY_INDEX_STATE[lookupResult.state]);
        if (options.json) printJson(lookupResult);
        else printMatches(lookupResult, args.join(' '));
      }),
    );

  addSubcommand(
    'list [pattern]',
    'list triggers, marking those whose file changed or is gone',
    'list',
    'list "src/*.ts"',
  )
    .option('--model <name>', "only this model's")
    .action(
      createEngineAction<RecallOptions>(({ engine, directory, args: [pattern], options }) =>
        printResult(listTriggers(engine, directory, { pattern, model: options.model }), options, ({ triggers }) => {
          if (triggers.length > 0) printTriggerTable(triggers);
          else print((pattern ?? options.model) ? 'No triggers match.' : `No triggers yet. ${SCAN_HINT}`);
        }),
      ),
    );

  const forgetExamples = ['forget', 'forget docs/old.md', 'forget "*" --model local'];
  addSubcommand(
    'forget [pattern]',
    'remove triggers; by default, those whose file changed or is gone',
    ...forgetExamples,
  )
    .option('--model <name>', "only this model's")
    .action(
      createEngineAction<RecallOptions>(({ engine, directory, args: [pattern], options }) =>
        printResult(forgetTriggers(engine, directory, { pattern, model: options.model }), options, ({ triggers }) => {
          if (triggers.length === 0) return print(pattern ? 'No triggers match.' : 'No trigger is out of date.');
          print(`Removed ${formatPlural(triggers.length, 'trigger')}:`);
          for (const { path, model, phrase } of triggers) print(`  ${path}  `, applyStyle('dim', `${model}: `), phrase);
        }),
      ),
    );
}

function printResult<T extends { skipped: SkippedInput[] }>(
  result: T,
  { json }: RecallOptions,
  printText: (result: T) => void,
): void {
  printSkippedInputs(result.skipped);
  if (json) printJson(result);
  else printText(result);
}

function printBuildResult({ index }: RecallBuildResult): void {
  print(index ? formatRecallReport(index) : `No triggers to index. ${SCAN_HINT}`);
}

function printMatches({ state, matches, missingFiles }: RecallLookupResult, query: string): void {
  if (matches.length === 0 && (state === 'fresh' || state === 'stale')) print(`Nothing in the index for "${query}".`);
  for (const { term, files, phrase, weight, model } of matches) {
    const originText = ` (${weight.toFixed(2)}, ${model ?? 'cross-model'})`;
    const fileLabels = files.map((path) => (missingFiles.includes(path) ? `${path} (gone)` : path));
    print(applyStyle('bold', term), ` → ${fileLabels.join(', ')}`, applyStyle('dim', originText));
    if (phrase) print(`  ${phrase}`);
  }
}

function printTriggerTable(triggers: TriggerRow[]): void {
  const header = ['File', 'Model', 'Phrase', 'Confidence', 'Scanned', 'State'];
  const rows = triggers.map(({ path, model, legacy, phrase, confidence, scannedAt, state }) => [
    path,
    legacy ? `${model} (legacy)` : model,
    phrase,
    confidence === null ? '' : `${confidence.toFixed(2)}${confidence < LOW_CONFIDENCE_THRESHOLD ? ' weak' : ''}`,
    scannedAt?.slice(0, 10) ?? '',
    state === 'current' ? '' : state,
  ]);
  const widths = computeColumnWidths([header, ...rows]);
  const formatRow = (cells: string[]) =>
    cells
      .map((cell, columnIndex) => cell.padEnd(widths[columnIndex] ?? 0))
      .join('  ')
      .trimEnd();
  print(applyStyle('bold', formatRow(header)));
  print(rows.map(formatRow).join('\n'));

  const fileCount = new Set(triggers.map(({ path }) => path)).size;
  const outdatedCount = triggers.filter(isOutdated).length;
  print(`\n${formatPlural(triggers.length, 'trigger')} for ${formatPlural(fileCount, 'file')}.`);
  if (outdatedCount > 0)
    print(`${outdatedCount} out of date: "dogear recall scan" renews local ones, "dogear recall forget" removes them.`);
}
