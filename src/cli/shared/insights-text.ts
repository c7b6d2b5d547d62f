import type { Insights } from '../../core/insights/insights';
import { formatCount, formatLocation, formatPlural } from '../../core/text/format';
import { listFindingsByPriority } from '../../presentation/finding-order';
import * as messages from '../../presentation/insights-messages';
import { formatHeatBar } from '../../presentation/insights-messages';
import { computeColumnWidths } from '../../presentation/table';
import { applyStyle, print } from './terminal';

const MAX_ROW_COUNT = 5;
const MAX_PERIOD_COUNT = 12;
const MAX_WEEK_COUNT = 4;
const MAX_CLUSTER_MEMBER_COUNT = 4;

type TableRow = string[];

export function printInsights(insights: Insights): void {
  printHealth(insights);
  printFixes(insights);
  printDirectives(insights);
  printDocs(insights);
  printClients(insights);
  printTrend(insights);
  printPatterns(insights);
}

function printHealth({ project, client, health, maturity, totals }: Insights): void {
  const { name, description } = messages.MATURITY_LABELS[maturity];
  print(
    applyStyle(
      'bold',
      `${project.name}${client ? ` (${client.title})` : ''}: ${health ? `grade ${health.grade}, ${health.score} of 100` : 'no grade yet'}`,
    ),
  );
  print(`${name}. ${description}`);
  print(messages.describeTotals(totals).join(' · '));
  if (totals.sessions === 0)
    print(`${messages.describeMissingSessions(client)} If there was one, run "dogear doctor".`);
  printSection(
    'Health',
    health?.parts.map(({ name, points, outOf, detail }) => [`${points}/${outOf}`, `${name}: ${detail}`]) ?? [],
  );
}

function printFixes({ suggestions, findings }: Insights): void {
  printSection(
    'What to fix',
    listFindingsByPriority({ suggestions, findings }).map(({ message }, index) => [`${index + 1}.`, message]),
    { note: '"dogear suggestions" shows the fixes.' },
  );
}

function printDirectives({ directives, uncheckedLineCount }: Insights): void {
  if (directives.length + uncheckedLineCount === 0) return;
  print('\n', applyStyle('bold', 'Directives (sessions that followed)'));
  const rows = directives.slice(0, MAX_ROW_COUNT).flatMap((directive) => {
    const { description, source, clients, weeks, unknownCount } = directive;
    const details = [
      clients.map((counts) => `${counts.title} ${messages.formatFollowedShare(counts)}`).join(', ') +
        (unknownCount > 0 ? `; ${formatCount(unknownCount)} unknown` : ''),
      weeks.length > 1 &&
        `by week: ${weeks
          .slice(-MAX_WEEK_COUNT)
          .map((counts) => `${counts.week.slice(5)} ${messages.formatFollowedShare(counts)}`)
          .join(', ')}`,
    ];
    return [
      [messages.formatFollowedShare(directive), description + (source ? ` (${formatLocation(source)})` : '')],
      ...details.flatMap((text) => (text ? [['', text]] : [])),
    ];
  });
  printRows(rows);
  const uncheckedText = uncheckedLineCount > 0 ? `${messages.describeUncheckedLines(uncheckedLineCount)} ` : '';
  print(applyStyle('dim', `  ${uncheckedText}"dogear directives" lists all verdicts.`));
}

function printDocs({ hottest, docs }: Insights): void {
  printSection(
    'Hottest docs',
    hottest.map(({ path, heat, reads }) => [
      formatHeatBar(heat),
      messages.formatHeat(heat),
      formatPlural(reads, 'read'),
      path,
    ]),
    { maxRowCount: hottest.length },
  );
  printSection(
    'To review',
    docs.filter(({ standing }) => standing === 'review').map(({ path, reason }) => [`${path}: ${reason}`]),
    { note: messages.UNREAD_DOCS_DISCLAIMER },
  );
}

function printClients({ clients }: Insights): void {
  if (clients.length < 2) return;
  printSection(
    'Clients',
    clients.map(({ title, sessions, reads, searches, docsRead }) => [
      formatPlural(sessions, 'session'),
      formatPlural(reads, 'read'),
      formatPlural(searches, 'search', 'searches'),
      formatPlural(docsRead, 'doc'),
      title,
    ]),
    { maxRowCount: clients.length },
  );
  for (const { title, missedDocs } of clients)
    printSection(
      `Never read by ${title}`,
      missedDocs.map((doc) => [`${doc.path}: ${messages.describeReaders(doc)}`]),
    );
}

function printTrend({ trend, notes }: Insights): void {
  printSection(
    'Hunting ratio (searches ÷ reads)',
    trend
      .slice(-MAX_PERIOD_COUNT)
      .map((period) => [period.period, messages.describeSample(period) + (period.small ? ', too few to judge' : '')]),
    { maxRowCount: MAX_PERIOD_COUNT },
  );
  const rows = notes.toReversed().flatMap((note) => {
    const reason = messages.getInconclusiveReason(note);
    const formatPeriod = reason ? messages.describeCounts : messages.describeSample;
    return [
      [note.at.slice(0, 10), note.text],
      ['', `${reason ? `${reason} ` : ''}Before: ${formatPeriod(note.before)}. After: ${formatPeriod(note.after)}.`],
    ];
  });
  printSection('Notes', rows, { maxRowCount: rows.length, note: messages.COMPARISON_DISCLAIMER });
}

function printPatterns({ hunting, clusters, pairs, skills, subagents, context, outcomes }: Insights): void {
  printSection(
    'Where agents hunt',
    hunting.map(({ path, searches, sessions }) => [
      formatPlural(searches, 'search', 'searches'),
      formatPlural(sessions, 'session'),
      messages.formatDirectoryLabel(path),
    ]),
  );
  printSection(
    'Task clusters',
    clusters
      .filter(({ tasks }) => tasks > 1)
      .map(({ tasks, docs, skills }) => {
        const members = [...skills.map((name) => `the ${name} skill`), ...docs];
        const overflowText =
          members.length > MAX_CLUSTER_MEMBER_COUNT ? ` and ${members.length - MAX_CLUSTER_MEMBER_COUNT} more` : '';
        return [formatPlural(tasks, 'task'), members.slice(0, MAX_CLUSTER_MEMBER_COUNT).join(', ') + overflowText];
      }),
  );
  printSection(
    'Read together',
    pairs.map(({ tasks, docs }) => [formatPlural(tasks, 'task'), docs.join(' + ')]),
  );
  printSection(
    'Skills',
    skills.map(({ name, uses }) => [formatPlural(uses, 'use'), name]),
  );
  printSection(
    'Subagents',
    subagents.map((subagent) => [messages.describeSubagent(subagent), subagent.name]),
  );
  printSection(
    'Launch context',
    context.map(({ title, tokens }) => [`about ${formatPlural(tokens, 'token')}`, title]),
    { note: '"dogear context" lists the files.' },
  );
  if (!outcomes) return;
  for (const [title, outcome] of [
    ['Committed', outcomes.committed],
    ['Abandoned', outcomes.abandoned],
  ] as const) {
    print('\n', applyStyle('bold', `${title}: ${messages.describeOutcome(outcome)}`));
    printRows(
      outcome.docs.slice(0, MAX_ROW_COUNT).map(({ path, sessions }) => [formatPlural(sessions, 'session'), path]),
    );
  }
  print(applyStyle('dim', `  ${messages.OUTCOME_DISCLAIMER}`));
}

/** Prints `title` and at most `maxRowCount` of `rows`. Prints nothing if `rows` is empty. */
function printSection(title: string, rows: TableRow[], { maxRowCount = MAX_ROW_COUNT, note = '' } = {}): void {
  if (rows.length === 0) return;
  print('\n', applyStyle('bold', title));
  printRows(rows.slice(0, maxRowCount));
  if (rows.length > maxRowCount)
    print(applyStyle('dim', `  and ${formatCount(rows.length - maxRowCount)} more; --json lists them`));
  if (note) print(applyStyle('dim', `  ${note}`));
}

/** Right-aligns every column except the last, which is free text whose display width is unknown. */
function printRows(rows: TableRow[]): void {
  const widths = computeColumnWidths(rows).slice(0, -1);
  for (const row of rows) print(`  ${row.map((cell, column) => cell.padStart(widths[column] ?? 0)).join('  ')}`);
}
