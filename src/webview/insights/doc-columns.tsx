import type { ComponentChildren } from 'preact';
import { getClientDisplayName } from '../../core/clients/definitions';
import type { InsightDoc } from '../../core/insights/doc-classification';
import type { Insights } from '../../core/insights/insights';
import { formatCount, formatTimeAgo } from '../../core/text/format';
import { HeatIndicator } from './components';
import { CoverageDetails } from './coverage-details';
import { DocLink } from './editor-context';

export interface DocColumn {
  title: string;
  hint?: string;
  /** Returns the sort key. A numeric column sorts in descending order by default, and is right-aligned. */
  getSortValue: (doc: InsightDoc) => string | number;
  isNumeric?: true;
  /** Whether the column is hidden until the user asks for more columns. */
  isOptional?: true;
  renderCell: (doc: InsightDoc, insights: Insights) => ComponentChildren;
}

/** A subset of the docs with its relevant columns. It is initially sorted by `defaultSortColumn`. */
export interface DocTableTab {
  title: string;
  hint?: string;
  emptyMessage: string;
  includesDoc: (doc: InsightDoc) => boolean;
  columns: DocColumn[];
  defaultSortColumn: DocColumn;
}

const EMPTY_CELL = <span class="faint">–</span>;

function createCountColumn(title: string, hint: string, getSortValue: (doc: InsightDoc) => number): DocColumn {
  return {
    title,
    hint,
    getSortValue,
    isNumeric: true,
    renderCell: (doc) => (getSortValue(doc) > 0 ? formatCount(getSortValue(doc)) : EMPTY_CELL),
  };
}

const listClientReadCounts = ({ readsByClient }: InsightDoc) =>
  Object.entries(readsByClient).sort((a, b) => b[1] - a[1]);

export const PATH_COLUMN: DocColumn = {
  title: 'Doc',
  getSortValue: (doc) => doc.path,
  renderCell: (doc) => <DocLink path={doc.path} />,
};
export const HEAT_COLUMN: DocColumn = {
  title: 'Heat',
  hint: 'Reads, each counting half as much every 30 days',
  getSortValue: (doc) => doc.heat,
  isNumeric: true,
  renderCell: (doc) =>
    doc.reads > 0 ? (
      <HeatIndicator heat={doc.heat} />
    ) : (
      <span class="muted">{doc.state === 'unknown' ? EMPTY_CELL : doc.state}</span>
    ),
};
export const READS_COLUMN = createCountColumn('Reads', 'All reads ever', (doc) => doc.reads);
export const INBOUND_LINKS_COLUMN = createCountColumn('Links in', 'Docs that refer to it', (doc) => doc.linksIn);
export const REASON_COLUMN: DocColumn = {
  title: 'Why',
  getSortValue: (doc) => doc.reason,
  renderCell: (doc) => <span class="muted reason">{doc.reason}</span>,
};

export const USAGE_COLUMNS: DocColumn[] = [
  HEAT_COLUMN,
  READS_COLUMN,
  {
    title: 'Seen',
    hint: 'The share of its lines that agents have seen since it last changed',
    getSortValue: ({ coverage }) => (coverage ? coverage.linesSeen / coverage.lineCount : -1),
    isNumeric: true,
    renderCell: ({ coverage }) => (coverage ? <CoverageDetails coverage={coverage} /> : EMPTY_CELL),
  },
  createCountColumn('Tokens', 'Estimated tokens that its reads returned', (doc) => doc.tokensRead),
  ...[
    createCountColumn(
      'Repeats',
      'Reads that returned only text that the agent already had',
      (doc) => doc.repeatedReads,
    ),
    createCountColumn('7d', 'Reads in the last 7 days', (doc) => doc.reads7d),
    createCountColumn('30d', 'Reads in the last 30 days', (doc) => doc.reads30d),
    createCountColumn('90d', 'Reads in the last 90 days', (doc) => doc.reads90d),
    createCountColumn('Main', 'Reads by the main agent', (doc) => doc.reads - doc.subagentReads),
    createCountColumn('Subagents', 'Reads by subagents', (doc) => doc.subagentReads),
  ].map((column): DocColumn => ({ ...column, isOptional: true })),
  {
    title: 'Last read',
    getSortValue: (doc) => (doc.lastRead ? Date.parse(doc.lastRead) : -Infinity),
    isNumeric: true,
    renderCell: ({ lastRead }, { now }) =>
      lastRead ? (
        <time dateTime={lastRead} title={lastRead}>
          {formatTimeAgo(Date.parse(lastRead), Date.parse(now))}
        </time>
      ) : (
        EMPTY_CELL
      ),
  },
  {
    title: 'Client',
    hint: 'Reads by each client',
    getSortValue: (doc) => listClientReadCounts(doc)[0]?.[0] ?? '\uffff',
    renderCell: (doc) => (
      <span class="muted">
        {listClientReadCounts(doc)
          .map(([client, reads]) => `${getClientDisplayName(client)} ${formatCount(reads)}`)
          .join(' · ')}
      </span>
    ),
  },
];
