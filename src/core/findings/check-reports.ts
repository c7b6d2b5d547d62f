import { memoize } from '../util/collections';
import { computeLineHashes } from './line-hash';
import { RULE_DESCRIPTIONS } from './rule-descriptions';
import type { Finding } from './rules/finding';

export interface CheckedFinding extends Finding {
  /** Whether the finding is absent from the baseline. */
  isNew: boolean;
  /** False if the baseline is older than the finding's rule, so that the finding cannot fail the check. */
  isEnforced: boolean;
  /** The file to report the finding in, because code scanning cannot annotate a directory. */
  file: string;
}

/** Creates a SARIF 2.1.0 log for code scanning. `readFileText` returns the text of a finding's `file`. */
export function createSarifLog(
  findings: CheckedFinding[],
  version: string,
  readFileText: (path: string) => string,
): object {
  const rules = Object.entries(RULE_DESCRIPTIONS).map(([id, { summary, impact, remedy }]) => ({
    id,
    shortDescription: { text: summary },
    fullDescription: { text: `${summary}. ${impact}` },
    help: { text: `${remedy} "dogear suggestions" shows the automatic fixes.` },
  }));
  const getFile = memoize((path: string) => {
    const text = readFileText(path);
    return { lines: text.split(/\r\n?|\n/), lineHashes: computeLineHashes(text) };
  });
  const results = findings.map(({ id, rule, file, line, target, message, isNew, isEnforced }) => {
    const { lines, lineHashes } = getFile(file);
    const startLine = Math.min(line, lines.length);
    return {
      ruleId: rule,
      level: isNew ? (isEnforced ? 'error' : 'warning') : 'note',
      baselineState: isNew ? 'new' : 'unchanged',
      // Escapes brackets, because SARIF interprets [text](target) in a message as a link.
      message: { text: message.replace(/[[\]]/g, '\\$&') },
      partialFingerprints: { primaryLocationLineHash: lineHashes[startLine - 1], 'dogearFinding/v1': id },
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: file.split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' },
            region: { startLine, endLine: startLine, ...findColumns(lines[startLine - 1]!, target) },
          },
        },
      ],
    };
  });
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'Dogear', version, rules } }, columnKind: 'utf16CodeUnits', results }],
  };
}

/** Returns the 1-based columns of `target` in `lineText`, or else of the whole line. `endColumn` is exclusive. */
function findColumns(lineText: string, target: string | undefined) {
  const text = target && lineText.includes(target) ? target : lineText;
  const startColumn = lineText.indexOf(text) + 1;
  return { startColumn, endColumn: startColumn + text.length };
}

/**
 * Creates a shields.io endpoint response. It shows the routed percentage rather than the grade, because the grade
 * requires logs.
 */
export function createRoutingBadge({ routedCount, totalCount }: { routedCount: number; totalCount: number }): object {
  const percent = totalCount === 0 ? 100 : Math.floor((100 * routedCount) / totalCount);
  const color = percent >= 90 ? 'brightgreen' : percent >= 75 ? 'green' : percent >= 50 ? 'yellow' : 'red';
  return { schemaVersion: 1, label: 'docs routed', message: `${percent}%`, color };
}
