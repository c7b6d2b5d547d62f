import type { StatusReport } from '../../core/engine/status';
import { getBaseName, getParentDirectory } from '../../core/fs/paths';
import { getHeatLevel, type DocState } from '../../core/insights/heat';
import type { DirectoryStatus, DocStatus } from '../../core/insights/status';
import { formatCount, formatPlural } from '../../core/text/format';
import { compareText } from '../../core/util/collections';
import { formatHeat, formatHeatBar, formatLoadedLabel } from '../../presentation/insights-messages';
import { applyStyle, print } from './terminal';

/** In a tree with more docs than this, docs without usage are counted but not listed. */
const MAX_LISTED_DOC_COUNT = 100;
const MAX_NAME_WIDTH = 56;
export const HEAT_COLOURS = ['gray', 'blue', 'cyan', 'green', 'yellow', 'red'] as const;
const STATE_LABELS: Record<Exclude<DocState, 'loaded'>, string> = {
  warm: '',
  cold: 'cold',
  mentioned: 'only mentioned',
  untouched: 'untouched',
  unknown: '',
};

interface TreeLine {
  name: string;
  row?: DocStatus | DirectoryStatus;
}

export function printHeatTree(report: StatusReport, listAll: boolean): void {
  const lines = buildTreeLines(report, listAll || report.docs.length <= MAX_LISTED_DOC_COUNT);
  const nameWidth = Math.min(
    MAX_NAME_WIDTH,
    lines.reduce((maxWidth, { name }) => Math.max(maxWidth, name.length), 0),
  );
  for (const { name, row } of lines) {
    if (!row) print(applyStyle('dim', name));
    else {
      const statsText = row.reads > 0 ? `${formatHeat(row.heat)}  ${`${formatCount(row.reads)}×`.padStart(5)}` : '';
      const annotations = listAnnotations(row).filter(Boolean).join(' · ');
      print(
        'docs' in row ? applyStyle('bold', name.padEnd(nameWidth)) : name.padEnd(nameWidth),
        applyStyle(HEAT_COLOURS[getHeatLevel(row.heat)] ?? 'red', `  ${formatHeatBar(row.heat)}`),
        statsText || annotations ? statsText.padStart(14) : '',
        applyStyle('dim', annotations && `  ${annotations}`),
      );
    }
  }
}

function listAnnotations(row: DocStatus | DirectoryStatus): (string | false)[] {
  if (!('docs' in row))
    return [
      row.state === 'loaded' ? formatLoadedLabel(row.reads).toLowerCase() : STATE_LABELS[row.state],
      row.tokensRead > 0 && `~${formatPlural(row.tokensRead, 'token')}`,
      row.repeatedReads > 0 && `${formatCount(row.repeatedReads)} repeated`,
    ];
  return [
    row.searches > 0 && formatPlural(row.searches, 'search', 'searches'),
    row.untouched > 0 && `${row.untouched} untouched`,
  ];
}

function buildTreeLines({ docs, folders: directories }: StatusReport, listAll: boolean): TreeLine[] {
  const compareByPath = (a: { path: string }, b: { path: string }) => compareText(a.path, b.path);
  const rows = [...directories.filter(({ path }) => path !== '').sort(compareByPath), ...docs];
  const childrenByDirectory = Map.groupBy(rows, ({ path }) => getParentDirectory(path));
  const hasUsage = (row: DocStatus | DirectoryStatus) => row.reads + ('docs' in row ? row.searches : row.mentions) > 0;

  const buildSubtreeLines = (directory: string, indent: string): TreeLine[] => {
    const childRows = childrenByDirectory.get(directory) ?? [];
    const visibleRows = childRows.filter((row) => listAll || hasUsage(row) || (directory === '' && 'docs' in row));
    const hiddenDocCount = childRows.reduce(
      (sum, row) => sum + (visibleRows.includes(row) ? 0 : 'docs' in row ? row.docs : 1),
      0,
    );
    const lines = visibleRows.flatMap((row, index) => {
      const isLast = index === visibleRows.length - 1 && hiddenDocCount === 0;
      const name = `${indent}${isLast ? '└─' : '├─'} ${getBaseName(row.path).replace(/\s/g, ' ')}`;
      if (!('docs' in row)) return [{ name, row }];
      const subtreeLines =
        listAll || hasUsage(row) ? buildSubtreeLines(row.path, `${indent}${isLast ? '   ' : '│  '}`) : [];
      return [{ name: `${name}/`, row }, ...subtreeLines];
    });
    return hiddenDocCount > 0
      ? [...lines, { name: `${indent}└─ ${formatPlural(hiddenDocCount, 'unread doc')} (--all lists them)` }]
      : lines;
  };
  return buildSubtreeLines('', '');
}
