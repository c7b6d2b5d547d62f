import { useMemo, useState } from 'preact/hooks';
import { formatDefaultEntryPoints } from '../../core/clients/definitions';
import type { Insights } from '../../core/insights/insights';
import { formatCount } from '../../core/text/format';
import { UNREAD_DOCS_DISCLAIMER } from '../../presentation/insights-messages';
import { EmptyState, Section } from './components';
import {
  HEAT_COLUMN,
  INBOUND_LINKS_COLUMN,
  PATH_COLUMN,
  READS_COLUMN,
  REASON_COLUMN,
  USAGE_COLUMNS,
  type DocColumn,
  type DocTableTab,
} from './doc-columns';

const INITIAL_ROW_COUNT = 12;
const ROW_COUNT_INCREMENT = 200;

const TABS: DocTableTab[] = [
  {
    title: 'All',
    emptyMessage: 'There are no docs.',
    includesDoc: () => true,
    columns: [PATH_COLUMN, ...USAGE_COLUMNS],
    defaultSortColumn: HEAT_COLUMN,
  },
  {
    title: 'To review',
    hint: UNREAD_DOCS_DISCLAIMER,
    emptyMessage: 'Nothing to review. A doc is listed here when agents read others and never that one.',
    includesDoc: (doc) => doc.standing === 'review',
    columns: [PATH_COLUMN, REASON_COLUMN, INBOUND_LINKS_COLUMN],
    defaultSortColumn: PATH_COLUMN,
  },
  {
    title: 'Protected',
    hint: 'These are likely worth keeping however rarely they are read.',
    emptyMessage: 'No doc is protected. Add a line “critical: true” to one that is rarely needed but matters.',
    includesDoc: (doc) => doc.standing === 'protected',
    columns: [PATH_COLUMN, REASON_COLUMN, HEAT_COLUMN, READS_COLUMN],
    defaultSortColumn: PATH_COLUMN,
  },
  {
    title: 'Loaded by the client',
    hint: 'These reach the agent without a read, so few reads say nothing about them.',
    emptyMessage: `No doc loads by itself. Add a ${formatDefaultEntryPoints()} that points to the others.`,
    includesDoc: (doc) => doc.standing === 'loaded',
    columns: [PATH_COLUMN, REASON_COLUMN, HEAT_COLUMN, READS_COLUMN],
    defaultSortColumn: REASON_COLUMN,
  },
];

const getDefaultSortOrder = (column: DocColumn) => ({ column, descending: column.isNumeric === true });

export function DocTable({ insights }: { insights: Insights }) {
  const [activeTab, setActiveTab] = useState(TABS[0]!);
  const [sortOrder, setSortOrder] = useState(getDefaultSortOrder(activeTab.defaultSortColumn));
  const [filter, setFilter] = useState('');
  const [rowLimit, setRowLimit] = useState(INITIAL_ROW_COUNT);
  const [showsAllColumns, setShowsAllColumns] = useState(false);
  const columns = activeTab.columns.filter(
    (column) => showsAllColumns || !column.isOptional || column === sortOrder.column,
  );

  const matchingDocs = useMemo(() => {
    const words = filter.normalize().toLowerCase().replaceAll('\\', '/').split(/\s+/);
    return insights.docs.filter(({ path }) => words.every((word) => path.toLowerCase().includes(word)));
  }, [insights, filter]);
  const rows = useMemo(() => {
    const { getSortValue } = sortOrder.column;
    const sign = sortOrder.descending ? -1 : 1;
    return matchingDocs
      .filter(activeTab.includesDoc)
      .sort((a, b) => (getSortValue(a) < getSortValue(b) ? -sign : getSortValue(a) > getSortValue(b) ? sign : 0));
  }, [matchingDocs, activeTab, sortOrder]);

  const selectTab = (tab: DocTableTab) => {
    setActiveTab(tab);
    setSortOrder(getDefaultSortOrder(tab.defaultSortColumn));
    setRowLimit(INITIAL_ROW_COUNT);
  };
  const sortByColumn = (column: DocColumn) =>
    setSortOrder(
      column === sortOrder.column ? { column, descending: !sortOrder.descending } : getDefaultSortOrder(column),
    );

  const columnToggle = activeTab.columns.some(({ isOptional }) => isOptional) && (
    <button class="link" onClick={() => setShowsAllColumns(!showsAllColumns)}>
      {showsAllColumns ? 'Fewer columns' : 'More columns'}
    </button>
  );

  return (
    <Section title="Docs" actions={columnToggle}>
      <div class="toolbar">
        <div class="tabs" role="group" aria-label="Which docs">
          {TABS.map((tab) => (
            <button key={tab.title} aria-pressed={tab === activeTab} onClick={() => selectTab(tab)}>
              {tab.title} <span class="muted">{formatCount(matchingDocs.filter(tab.includesDoc).length)}</span>
            </button>
          ))}
        </div>
        <input
          type="search"
          placeholder="Filter by path"
          aria-label="Filter by path"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      </div>
      {rows.length === 0 ? (
        <EmptyState>{filter.trim() ? 'No doc here matches the filter.' : activeTab.emptyMessage}</EmptyState>
      ) : (
        <div class="scroll-container" tabIndex={0} role="group" aria-label={activeTab.title}>
          <table class="docs">
            {activeTab.hint && <caption>{activeTab.hint}</caption>}
            <thead>
              <tr>
                {columns.map((column) => (
                  <th
                    key={column.title}
                    class={column.isNumeric && 'number'}
                    aria-sort={
                      column === sortOrder.column ? (sortOrder.descending ? 'descending' : 'ascending') : undefined
                    }
                  >
                    <button title={column.hint} onClick={() => sortByColumn(column)}>
                      {column.title}
                    </button>
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.slice(0, rowLimit).map((doc) => (
                <tr key={doc.path}>
                  {columns.map((column) => (
                    <td key={column.title} class={column.isNumeric && 'number'}>
                      {column.renderCell(doc, insights)}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {rows.length > INITIAL_ROW_COUNT && (
        <p class="footnote">
          {formatCount(Math.min(rowLimit, rows.length))} of {formatCount(rows.length)}{' '}
          <button
            class="link"
            onClick={() => setRowLimit(rowLimit < rows.length ? rowLimit + ROW_COUNT_INCREMENT : INITIAL_ROW_COUNT)}
          >
            {rowLimit < rows.length ? 'Show more' : 'Show fewer'}
          </button>
        </p>
      )}
    </Section>
  );
}
