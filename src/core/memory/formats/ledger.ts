import { getNodeValue, parseTree, type Node } from 'jsonc-parser';
import type { ParsedEntry } from '../../search/entries/entry';
import { toSummaryLine } from '../../search/entries/summary-line';
import { asString, asStrings, isObject, type JsonObject } from '../../util/json';
import { parseJsonc } from '../../util/jsonc';
import { parseLeadingDate } from './fields';

const IMPROVEMENT_ID_PATTERN = /^IMP-\d+\w*$/i;
const DATE_FIELDS = ['implementedAt', 'date', 'proposedAt', 'createdAt'];
const FIELDS_OMITTED_FROM_DETAILS = new Set(['id', 'title', ...DATE_FIELDS]);

/**
 * Improvements are nested in batches and queues with arbitrary names, so the whole tree is traversed. If an id repeats,
 * the last occurrence is used.
 */
export function parseLedgerEntries(text: string): ParsedEntry[] {
  parseJsonc(text, 'it');
  const entries = new Map<string, ParsedEntry>();
  let [line, countedOffset] = [1, 0];
  const visitNode = (node: Node) => {
    const idNode = node.type === 'object' && node.children?.find(({ children }) => children?.[0]?.value === 'id');
    const id = idNode ? asString(idNode.children?.[1]?.value)?.trim() : undefined;
    if (idNode && id && IMPROVEMENT_ID_PATTERN.test(id)) {
      line += text.slice(countedOffset, node.offset).split('\n').length - 1;
      countedOffset = node.offset;
      const idLine = line + text.slice(node.offset, idNode.offset).split('\n').length - 1;
      entries.set(id, toImprovementEntry(id, getNodeValue(node) as JsonObject, idLine));
    }
    node.children?.forEach(visitNode);
  };
  const tree = parseTree(text, [], { allowTrailingComma: true });
  if (tree) visitNode(tree);
  return [...entries.values()];
}

function toImprovementEntry(id: string, improvement: JsonObject, line: number): ParsedEntry {
  const title = `${id} ${asString(improvement.title) ?? ''}`;
  const summary = toSummaryLine(title);
  const fields = Object.entries(improvement).filter(
    ([name, value]) => !FIELDS_OMITTED_FROM_DETAILS.has(name) && flattenToText(value),
  );
  const details = fields.map(([name, value]) => `${name}: ${flattenToText(value)}`);
  return {
    type: 'improvement',
    summary,
    details: [...(summary.endsWith('…') ? [title] : []), ...details].join('\n'),
    line,
    date: DATE_FIELDS.map((name) => parseLeadingDate(asString(improvement[name]) ?? '')).find(Boolean),
    status: asString(improvement.status),
    files: [...asStrings(improvement.filesCreated), ...asStrings(improvement.filesModified)],
  };
}

function flattenToText(value: unknown): string {
  if (Array.isArray(value) || isObject(value))
    return Object.values(value).map(flattenToText).filter(Boolean).join(', ');
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}
