import { formatDefaultEntryPoints } from '../../core/clients/definitions';
import type { InsightDoc } from '../../core/insights/doc-classification';
import type { Insights } from '../../core/insights/insights';
import { formatPlural, summarizeSkippedInputs } from '../../core/text/format';
import type { SkippedInput } from '../../core/util/errors';
import { ClientComparison } from './clients';
import { EmptyState, HeatIndicator, Section } from './components';
import { DirectiveTable } from './directives';
import { DocTable } from './doc-table';
import { ActionButton, DocLink } from './editor-context';
import { FixList } from './fixes';
import { HeatMap } from './heat-map';
import { LaunchContext } from './launch-context';
import { HealthSummary, PageHeader } from './overview';
import { UsagePatterns } from './patterns';
import { ReadCost } from './read-cost';
import { TabView } from './tab-view';
import { Trend } from './trend';

const MAX_HOTTEST_DOC_COUNT = 5;

export function InsightsPage({ insights, skipped = [] }: { insights: Insights; skipped?: SkippedInput[] }) {
  const { docs, totals, notes, clients } = insights;
  const tabs = [
    { title: 'Overview', content: <OverviewTab insights={insights} /> },
    docs.length > 0 && { title: 'Docs', content: <DocsTab insights={insights} /> },
    totals.sessions + notes.length > 0 && { title: 'Trend', content: <Trend insights={insights} /> },
    clients.length > 1 && { title: 'Clients', content: <ClientComparison clients={clients} /> },
    totals.sessions > 0 && { title: 'Patterns', content: <UsagePatterns insights={insights} /> },
    { title: 'Cost', content: <CostTab insights={insights} /> },
  ];
  return (
    <>
      <PageHeader insights={insights} />
      <TabView tabs={tabs.filter((tab) => tab !== false)} />
      <SkippedNotice skipped={skipped} />
    </>
  );
}

function OverviewTab({ insights }: { insights: Insights }) {
  const { docs, hottest, suggestions, findings, dismissed, directives, uncheckedLineCount } = insights;
  return (
    <>
      <HealthSummary insights={insights} />
      {docs.length === 0 ? (
        <EmptyState>
          This project has no docs. Add a {formatDefaultEntryPoints()}, and the Markdown files that it points to.
        </EmptyState>
      ) : (
        <div class="overview-columns">
          <FixList suggestions={suggestions} findings={findings} dismissed={dismissed} />
          <div class="stack">
            <DirectiveTable directives={directives} uncheckedLineCount={uncheckedLineCount} />
            {hottest.length > 0 && <HottestDocs docs={hottest} />}
          </div>
        </div>
      )}
    </>
  );
}

function DocsTab({ insights }: { insights: Insights }) {
  return (
    <>
      {insights.totals.reads > 0 ? (
        <HeatMap docs={insights.docs} />
      ) : (
        <Section title="Heat map">
          <EmptyState>The map appears when an agent first reads a doc.</EmptyState>
        </Section>
      )}
      <DocTable insights={insights} />
    </>
  );
}

function CostTab({ insights: { context, totals, docs } }: { insights: Insights }) {
  return (
    <>
      <LaunchContext clients={context} />
      {totals.reads > 0 && <ReadCost docs={docs} />}
    </>
  );
}

function HottestDocs({ docs }: { docs: InsightDoc[] }) {
  return (
    <Section title="Hottest docs" hint="A read counts half as much every 30 days">
      <ol class="ranking">
        {docs.slice(0, MAX_HOTTEST_DOC_COUNT).map(({ path, reads, heat }) => (
          <li key={path}>
            <DocLink path={path} />
            <span class="muted number">{formatPlural(reads, 'read')}</span>
            <span class="number">
              <HeatIndicator heat={heat} />
            </span>
          </li>
        ))}
      </ol>
    </Section>
  );
}

function SkippedNotice({ skipped }: { skipped: SkippedInput[] }) {
  if (skipped.length === 0) return null;
  return (
    <p class="footnote warning">
      {summarizeSkippedInputs(skipped)}
      <ActionButton isLinkStyle message={{ kind: 'doctor' }}>
        Check the logs
      </ActionButton>
    </p>
  );
}
