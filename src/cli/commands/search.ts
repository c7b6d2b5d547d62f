import { Option, type Command } from 'commander';
import { searchMemory, type SearchHit, type SearchOptions, type SearchResult } from '../../core/engine/search';
import { toSummaryLine } from '../../core/search/entries/summary-line';
import type { SearchSummary } from '../../core/search/query/summary';
import { formatCount, formatPlural, truncateText } from '../../core/text/format';
import { UserError } from '../../core/util/errors';
import { groupByProject, listSummarySections } from '../../presentation/search-groups';
import { formatMissingFiles, formatUnmatchedTerms, omitRepeatedSummaryLines } from '../../presentation/search-messages';
import { createEngineAction, formatExamples, parseNonNegativeInteger } from '../shared/command-action';
import { applyStyle, print, printJson, printSkippedInputs, printWarning } from '../shared/terminal';

const MAX_DETAIL_LINE_COUNT = 8;
const MAX_DETAIL_LINE_LENGTH = 400;

const FILTERS_HELP = `
Filters:
  type:decision      decision, bugfix, feature, discovery, problem, or any other in your memory
  project:my-app     one project instead of all
  file:auth.ts       entries about a file
  date:2026-02       a year, a month, a day, or a range such as 2026-01..2026-03
  status:open        open or resolved
  source:docs        where it is written, such as observations, docs or conversations
  uses:redis         projects that use a library
  "exact phrase"     these words in this order
  -word              without this word; also -"a phrase" and -type:feature`;

type SearchCommandOptions = Pick<SearchOptions, 'limit' | 'sort' | 'explain'> & { json?: boolean };

export function defineCommand(command: Command): void {
  // `-word` is a negated query term, so this command does not parse single-dash arguments as options.
  command
    .allowUnknownOption()
    .argument('<query...>', 'words, phrases and filters')
    .option('--limit <count>', 'how many results to show (default: 20)', parseNonNegativeInteger)
    .addOption(new Option('--sort <order>', 'what comes first').choices(['relevance', 'date']))
    .option('--explain', "show each result's terms and their scores")
    .option('--json', 'print JSON')
    .addHelpText('after', FILTERS_HELP)
    .addHelpText(
      'after',
      formatExamples(
        'dogear search what do we know about redis',
        'dogear search type:problem status:open',
        'dogear search project:my-app type:decision date:2026-02',
        `dogear search '"connection pool"' -postgres --sort date`,
      ),
    )
    .action(
      createEngineAction<SearchCommandOptions>(
        async ({ engine, directory, args, options: { json, limit, sort, explain } }) => {
          assertNoUnknownOptions(args);
          const result = await searchMemory(engine, args.join(' '), { directory, limit, sort, explain });
          if (json) return printJson(result);
          printResult(result);
          result.notices.forEach(printWarning);
          printSkippedInputs(result.skipped);
        },
      ),
    );
}

function assertNoUnknownOptions(args: string[]): void {
  const unknownOption = process.argv.includes('--') ? undefined : args.find((arg) => /^--[\w-]+(=|$)/.test(arg));
  if (unknownOption)
    throw new UserError(`unknown option '${unknownOption}'; to search for it, put -- before the query.`);
}

function printResult(result: SearchResult): void {
  const { query, total, projects, results } = result;
  print(applyStyle('bold', `## Search results: "${query}"`));
  print(
    total === 0
      ? 'Nothing found.'
      : `Found: ${formatPlural(total, 'observation')} in ${formatPlural(projects.length, 'project')}`,
  );
  const [unmatchedMessage, summary] = [formatUnmatchedTerms(result), omitRepeatedSummaryLines(result)];
  if (unmatchedMessage) print(unmatchedMessage);
  if (summary) printSummary(summary);
  for (const { title, matches, hits } of groupByProject(result)) {
    print('\n', applyStyle('bold', `### ${title} (${formatPlural(matches, 'match', 'matches')})`));
    print('| # | Date | Type | Summary |\n|---|------|------|---------|');
    for (const hit of hits) {
      const text = `${hit.status === 'resolved' ? '[R] ' : ''}${hit.summary}`;
      const cells = [formatHitLabel(hit, hits), hit.date ?? '-', hit.type, text];
      print(`| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`);
    }
    for (const hit of hits) printDetails(hit, formatHitLabel(hit, hits));
  }
  const remainingCount = total - results.length;
  if (remainingCount > 0) {
    print(
      `\n${formatCount(remainingCount)} more ${remainingCount === 1 ? 'remains' : 'remain'}. Narrow the query, or raise --limit.`,
    );
  }
}

function printSummary(summary: SearchSummary): void {
  print(`\n${summary.overview}`);
  for (const { title, lines } of listSummarySections(summary)) {
    print(applyStyle('bold', `**${title}:**`));
    for (const { text, source } of lines)
      print(`- ${text}`, applyStyle('dim', source ? ` (${source.file}:${source.line})` : ''));
  }
}

/**
 * Returns an observation's number. For any other entry, returns the initial of its source and its 1-based index among
 * the unnumbered `hits`, such as `d2`.
 */
function formatHitLabel(hit: SearchHit, hits: SearchHit[]): string {
  const unnumberedHits = hits.filter(({ number }) => number === null);
  return hit.number === null ? `${hit.source.charAt(0)}${unnumberedHits.indexOf(hit) + 1}` : String(hit.number);
}

function printDetails(hit: SearchHit, label: string): void {
  print('\n', applyStyle('bold', `**[${label}] Details:**`));
  if (hit.session !== undefined) printPassage(hit, hit.session);
  else printEntry(hit);
  if (!hit.explanation) return;
  print(`Score: ${hit.score.toFixed(2)}`);
  for (const { word, terms, match, score } of hit.explanation) {
    print(`  ${score.toFixed(2).padStart(6)}  ${word} → ${terms.join(' + ')} (${match})`);
  }
}

function printPassage({ context, snippet, details, line, resume }: SearchHit, session: string): void {
  print(`${context}: ${snippet || toSummaryLine(details)}`);
  if (!resume) return print(applyStyle('dim', `Session: ${session}, line ${line}`));
  print(applyStyle('dim', `Read: dogear conversations show ${session} (line ${line})\nResume: ${resume}`));
}

function printEntry(hit: SearchHit): void {
  const lines = hit.details.split('\n').filter((line) => line.trim());
  const visibleLines = hit.source === 'observations' ? lines : lines.slice(0, MAX_DETAIL_LINE_COUNT);
  for (const line of visibleLines) {
    const plainLine = line.replace(/^\*\*([^*]+)\*\*/, '$1');
    print(truncateText(plainLine, MAX_DETAIL_LINE_LENGTH));
  }
  if (visibleLines.length < lines.length) {
    print(visibleLines.some((line) => line.replaceAll('**', '').includes(hit.snippet)) ? '…' : `… ${hit.snippet}`);
  }
  const shouldOmitFileList = hit.source !== 'observations' || /^\W*files?\W*:/im.test(hit.details);
  if (!shouldOmitFileList && hit.files.length > 0) print(`Files: ${hit.files.join(', ')}`);
  if (hit.missingFiles) print(formatMissingFiles(hit.missingFiles));
  print(applyStyle('dim', `Source: ${hit.file}:${hit.line}`));
}
