import type { Command } from 'commander';
import { getDocDetail, type DocDetail } from '../../core/engine/doc-detail';
import { formatSectionName, formatUnseenReason } from '../../core/findings/analysis/coverage-messages';
import { formatCount, formatPlural, formatTimeAgo } from '../../core/text/format';
import { formatCoverageSummary } from '../../presentation/coverage-messages';
import { formatHeat } from '../../presentation/insights-messages';
import { createEngineAction, formatExamples } from '../shared/command-action';
import { applyStyle, print, printJson, printSkippedInputs } from '../shared/terminal';

const BAR_WIDTH = 10;
const LOADING_LABELS = { launch: 'loaded whole at launch', conditional: 'loaded when it applies', read: '' };

export function defineCommand(command: Command): void {
  command
    .argument('<path>', 'the doc, relative to the current folder or the project')
    .option('--json', 'print JSON')
    .addHelpText('after', formatExamples('dogear doc docs/architecture.md', 'dogear doc README.md --json'))
    .action(
      createEngineAction(async ({ engine, directory, args: [path = ''], options }) => {
        const detail = await getDocDetail(engine, directory, path, process.cwd());
        if (options.json) return printJson(detail);
        printDocUsage(detail, engine.now());
        printSections(detail);
        printSkippedInputs(detail.skipped);
      }),
    );
}

function printDocUsage(
  { path, reads, heat, lastRead, mentions, loading, linkedFrom, coverage }: DocDetail,
  now: number,
) {
  const summaryParts = [
    formatPlural(reads, 'read'),
    lastRead && `heat ${formatHeat(heat)} · last read ${formatTimeAgo(Date.parse(lastRead), now)}`,
    mentions > 0 && formatPlural(mentions, 'mention'),
    LOADING_LABELS[loading],
    `linked from ${formatPlural(linkedFrom.length, 'doc')}`,
  ];
  print(applyStyle('bold', path), `  ${summaryParts.filter(Boolean).join(' · ')}`);
  if (coverage.reads > 0 && loading !== 'launch') print(`${formatCoverageSummary(coverage)}.`);
  const unattributedReadCount = reads - coverage.reads;
  if (unattributedReadCount > 0)
    print(
      applyStyle(
        'dim',
        `Left out: ${formatPlural(unattributedReadCount, 'read')} of an earlier text or of unknown lines.`,
      ),
    );
}

function printSections({ sections, coverage, loading }: DocDetail): void {
  if (sections.length === 0) return;
  const { reads, firstUnseen } = coverage;
  const lineRanges = sections.map(({ startLine, endLine }) => `${startLine}–${endLine}`);
  const rangeColumnWidth = Math.max('Lines'.length, lineRanges.at(-1)!.length);
  const topLevel = sections.reduce((minLevel, { level }) => Math.min(minLevel, level || minLevel), 6);
  print(applyStyle('dim', `\n${'Lines'.padStart(rangeColumnWidth)}   Reads  ${' '.repeat(BAR_WIDTH)}  Section`));
  sections.forEach((section, index) => {
    const readCountText =
      reads === 0 ? '–' : section.reads > 0 || loading === 'launch' ? formatCount(section.reads) : 'unseen';
    const bar = '█'.repeat(reads && Math.ceil((BAR_WIDTH * section.reads) / reads)).padEnd(BAR_WIDTH);
    const name = '  '.repeat(Math.max(0, section.level - topLevel)) + formatSectionName(section);
    const line = `${lineRanges[index]!.padStart(rangeColumnWidth)}  ${readCountText.padStart(6)}  ${bar}  ${name}`;
    print(readCountText === 'unseen' ? applyStyle('yellow', line) : line);
  });
  if (firstUnseen)
    print(`\n“${formatSectionName(firstUnseen)}” goes unseen: ${formatUnseenReason(firstUnseen, coverage)}.`);
}
