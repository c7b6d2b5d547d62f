import { Option, type Command } from 'commander';
import {
  applyFix,
  dismissFinding,
  getFindings,
  planFix,
  restoreFindings,
  type FindingsReport,
} from '../../core/engine/findings';
import type { FileEdit } from '../../core/findings/fixes/file-edits';
import type { Finding } from '../../core/findings/rules/finding';
import { computeHunks } from '../../core/text/changed-lines';
import { formatPlural } from '../../core/text/format';
import { UserError } from '../../core/util/errors';
import { createEngineAction, formatExamples, type CommandInvocation } from '../shared/command-action';
import { printRepositoryHint } from '../shared/repository-hint';
import { applyStyle, print, printJson, printSkippedInputs, printWarning } from '../shared/terminal';

const MAX_DIFF_LINE_COUNT = 8;

interface SuggestionsOptions {
  all?: boolean;
  /** `true` for the suggestions that are shown, else the ids of the findings to fix. */
  apply?: true | string[];
  dismiss?: string;
  restore?: boolean;
  json?: boolean;
}

interface Suggestion extends Finding {
  edits: {
    path: string;
    isNew: boolean;
    movedFrom?: string | undefined;
    line: number;
    removed: string[];
    added: string[];
  }[];
}

export function defineCommand(command: Command): void {
  command
    .addOption(new Option('--all', 'list every finding, without edits').conflicts('apply'))
    .addOption(
      new Option('--apply [id...]', 'fix these findings, else the five shown, and note each on the timeline').conflicts(
        ['dismiss', 'restore'],
      ),
    )
    .addOption(new Option('--dismiss <id>', 'never show this finding again').conflicts('restore'))
    .option('--restore', 'show all dismissed findings again')
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      formatExamples(
        'dogear suggestions',
        'dogear suggestions --apply router-gap:docs/api.md',
        'dogear suggestions --dismiss router-gap:docs/old.md',
      ),
    )
    .action(createEngineAction(runSuggestionsCommand));
}

async function runSuggestionsCommand({
  engine,
  directory,
  options,
}: CommandInvocation<SuggestionsOptions>): Promise<void> {
  await printRepositoryHint(engine, directory);
  if (options.dismiss !== undefined) await dismissFinding(engine, directory, options.dismiss);
  if (options.restore) restoreFindings(engine, directory);
  const report = await getFindings(engine, directory);
  if (options.all) return printAllFindings(report, options);
  const suggestions: Suggestion[] = [];
  for (const finding of Array.isArray(options.apply) ? selectFixes(report, options.apply) : report.suggestions) {
    if (finding.advice) {
      suggestions.push({ ...finding, edits: [] });
      continue;
    }
    try {
      const fix = await (options.apply ? applyFix : planFix)(engine, directory, finding.id);
      if (fix) suggestions.push({ ...finding, fixTitle: fix.title, edits: fix.edits.flatMap(summarizeEdit) });
    } catch (error) {
      // A file that cannot be edited does not block the remaining fixes.
      if (!(error instanceof UserError)) throw error;
      printWarning(error.message);
      if (options.apply) process.exitCode = 2;
    }
  }

  const { dismissed, skipped } = report;
  const total = report.findings.length;
  if (options.json) return printJson({ findings: suggestions, applied: !!options.apply, total, dismissed, skipped });
  printSkippedInputs(skipped);
  suggestions.forEach(printSuggestion);
  const findingCountText = `${formatPlural(total, 'finding')}${dismissed > 0 ? `, ${dismissed} more dismissed` : ''}`;
  const fixCount = suggestions.filter(({ advice }) => !advice).length;
  if (suggestions.length === 0)
    print(`Nothing to suggest (${findingCountText}).`, total > 0 ? ' "dogear suggestions --all" lists them.' : '');
  else if (fixCount === 0)
    print(`${formatPlural(suggestions.length, 'suggestion')} from ${findingCountText}, with no edit to apply.`);
  else if (options.apply) print(`Applied ${formatPlural(fixCount, 'fix', 'fixes')}.`);
  else
    print(
      `${formatPlural(suggestions.length, 'suggestion')} from ${findingCountText}. "dogear suggestions --apply" makes the edits.`,
    );
}

/** Throws unless each of `ids` is a finding with a fix, so that a mistyped id changes no file. */
function selectFixes({ findings }: FindingsReport, ids: string[]): Finding[] {
  return [...new Set(ids)].map((id) => {
    const finding = findings.find((candidate) => candidate.id === id.normalize('NFC'));
    if (!finding) throw new UserError(`There is no finding "${id}". "dogear suggestions --all" lists the ids.`);
    if (!finding.fixTitle) throw new UserError(`Finding "${id}" has no automatic fix: ${finding.message}`);
    return finding;
  });
}

function printAllFindings({ findings, dismissed, skipped }: FindingsReport, { json }: SuggestionsOptions): void {
  if (json) return printJson({ findings, total: findings.length, dismissed, skipped });
  printSkippedInputs(skipped);
  for (const { id, message } of findings) print(message, applyStyle('dim', `  ${id}`));
  if (findings.length === 0) print('No findings.');
}

function summarizeEdit({ path, before, after, movedFrom }: FileEdit): Suggestion['edits'] {
  const trimLineEnds = (lines: string[]) => lines.map((line) => line.trimEnd());
  return computeHunks(before ?? '', after).map(({ firstLineIndex, removed, added }) => ({
    path,
    isNew: before === undefined,
    movedFrom,
    line: movedFrom ? 1 : firstLineIndex + 1,
    removed: trimLineEnds(removed),
    added: trimLineEnds(added),
  }));
}

function printSuggestion({ id, message, fixTitle, advice, edits }: Suggestion, index: number): void {
  print(applyStyle('bold', `${index + 1}. ${fixTitle ?? `${advice} (by hand)`}`), applyStyle('dim', `  ${id}`));
  print(`   ${message}`);
  for (const { path, isNew, movedFrom, line, removed, added } of edits) {
    const diffLines = [
      ...removed.filter((text) => !added.includes(text)).map((text) => applyStyle('red', `     - ${text}`)),
      ...added.filter((text) => !removed.includes(text)).map((text) => applyStyle('green', `     + ${text}`)),
    ];
    const suffix = movedFrom ? ` (moved from ${movedFrom})` : isNew ? ' (new)' : `:${line}`;
    print(applyStyle('dim', `   ${path}${suffix}`));
    const omittedLineCount =
      diffLines.length > MAX_DIFF_LINE_COUNT + 1 ? diffLines.splice(MAX_DIFF_LINE_COUNT).length : 0;
    for (const diffLine of diffLines) print(diffLine);
    if (omittedLineCount > 0) print(applyStyle('dim', `     and ${formatPlural(omittedLineCount, 'more line')}`));
  }
  print();
}
