import type { AgentEvent, EventKind } from '../model/events';
import type { StringInterner } from '../util/string-interner';
import {
  decodePromptHash,
  encodePromptHash,
  parseReadExtent,
  RowFlag,
  RowKind,
  type EventColumns,
  type EventTableData,
} from './table-schema';

/** Writes the fields of `event` to `row`. `readEventColumns` must restore every field. */
export function writeEventColumns(
  { subject, detail, bytes, flags }: EventColumns,
  row: number,
  event: AgentEvent,
  paths: StringInterner,
  texts: StringInterner,
): void {
  switch (event.kind) {
    case 'prompt':
      detail[row] = encodePromptHash(event.hash);
      return;
    case 'test':
      subject[row] = texts.intern(event.passed ? 'pass' : 'fail');
      return;
    case 'skill':
    case 'subagent':
      subject[row] = texts.intern(event.name);
      return;
    case 'commit':
    case 'compaction':
    case 'session':
      return;
  }
  subject[row] = paths.intern(event.path);
  if (event.kind === 'search' && event.forDocs) flags[row]! |= RowFlag.forDocs;
  if (event.kind !== 'read') return;
  bytes[row] = event.bytes ?? 0;
  if (event.isUnconfirmed) flags[row]! |= RowFlag.unconfirmed;
  if (event.lines || event.lineCount !== undefined) {
    detail[row] = texts.intern(`[${JSON.stringify(event.lines ?? null)},${event.lineCount ?? null}]`);
  }
}

/** Returns the event in `row`; undefined for a placeholder. */
export function readEventColumns({ columns, paths, texts }: EventTableData, row: number): AgentEvent | undefined {
  const [subject, detail, flags] = [columns.subject[row]!, columns.detail[row]!, columns.flags[row]!];
  const kind = RowKind[columns.kind[row]!] as EventKind | 'placeholder';
  switch (kind) {
    case 'placeholder':
      return undefined;
    case 'prompt':
      return { kind, hash: decodePromptHash(detail) || undefined };
    case 'test':
      return { kind, passed: texts[subject] === 'pass' };
    case 'skill':
    case 'subagent':
      return { kind, name: texts[subject]! };
    case 'commit':
    case 'compaction':
    case 'session':
      return { kind };
    case 'search':
      return { kind, path: paths[subject]!, forDocs: flags & RowFlag.forDocs ? true : undefined };
    case 'read':
      return {
        kind,
        path: paths[subject]!,
        ...(detail > 0 && parseReadExtent(texts[detail]!)),
        bytes: columns.bytes[row] || undefined,
        isUnconfirmed: flags & RowFlag.unconfirmed ? true : undefined,
      };
    default:
      return { kind, path: paths[subject]! };
  }
}
