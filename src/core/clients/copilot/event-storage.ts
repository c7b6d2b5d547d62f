import { basename, dirname, join } from 'node:path';
import { normalizePath } from '../../fs/paths';
import { searchFile } from '../../log-formats/json-snapshot';
import { asObject, asString, parseJson } from '../../util/json';
import { parseTime } from '../../util/time';
import { createJsonLinesStorage, type JsonLinesFormat } from '../shared/json-lines-storage';

// The event log of Copilot CLI, which VS Code's default agent also writes.

/** A rotated log is `events.<n>.jsonl`. Early versions wrote `<id>.jsonl` without a session directory. */
export const isEventFile = (path: string): boolean =>
  /[/\\]session-state[/\\](?:[^/\\]+[/\\]events(?:\.\d+)?|[^/\\]+)\.jsonl$/.test(path);

/** Returns the origin of a log that does not start with `session.start`, from the files around it. */
export function readFallbackOrigin(file: string): { session: string; cwd: string | undefined } {
  const directory = dirname(file);
  if (basename(directory) === 'session-state') return { session: basename(file, '.jsonl'), cwd: undefined };
  let value: string | undefined;
  try {
    value = searchFile(join(directory, 'workspace.yaml'), /^cwd: *(.+)/m)?.[1];
  } catch {
    // A later `session.resume` also has the directory.
  }
  const cwd = value?.startsWith('"') ? asString(parseJson(value)) : value?.replace(/^'(.*)'$/, '$1');
  return { session: basename(directory), cwd: cwd && normalizePath(cwd) };
}

export const eventFormat: JsonLinesFormat = {
  isLogFileName: (fileName) => fileName.endsWith('.jsonl'),

  readOrigin(record, origin, file) {
    const data = asObject(record.data);
    const context = asObject(data.context);
    const cwd = asString(context.cwd);
    if (cwd) origin.cwd ??= normalizePath(cwd);
    origin.branch ??= asString(context.branch);
    origin.commit ??= asString(context.headCommit);
    if (record.type === 'session.start') {
      origin.session ??= asString(data.sessionId);
      // A fork retains the ids of the events that it copies.
      origin.lineage ??= asString(record.id);
    }
    if (origin.session !== undefined && (origin.cwd !== undefined || record.type !== 'session.start')) return;
    const fallback = readFallbackOrigin(file);
    origin.session ??= fallback.session;
    origin.cwd ??= fallback.cwd;
  },

  getTimestamp: (record) => parseTime(record.timestamp),
  isClientGeneratedRecord: ({ type }) => /^(session|system|user|hook)\./.test(asString(type) ?? ''),
  loadParser: () => import('./parser'),
};

export const eventStorage = createJsonLinesStorage(eventFormat);
