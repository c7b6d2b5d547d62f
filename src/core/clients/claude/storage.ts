import { basename, dirname, join } from 'node:path';
import { listDirectory, tryStat } from '../../fs/files';
import { normalizePath } from '../../fs/paths';
import { BIRTH_TIME_TOLERANCE_MS } from '../../model/step-precedence';
import { asObject, asString } from '../../util/json';
import { parseTime } from '../../util/time';
import { createJsonLinesStorage, type JsonLinesFormat } from '../shared/json-lines-storage';
import type { SessionStorage } from '../shared/session-storage';
import { matchesProjectSlug } from './project-slug';

const CLIENT_GENERATED_RECORD_TYPES = new Set<unknown>([
  ...['user', 'system', 'attachment', 'progress', 'summary', 'file-history-snapshot', 'queue-operation'],
  ...['last-prompt', 'custom-title', 'ai-title', 'agent-name', 'permission-mode', 'mode', 'worktree-state'],
  ...['cost-state', 'atis-latch'],
]);

export const transcriptFormat: JsonLinesFormat = {
  // A workflow's journal is beside the logs of its subagents.
  isLogFileName: (fileName) => fileName.endsWith('.jsonl') && fileName !== 'journal.jsonl',

  readOrigin(record, origin) {
    const originalCwd = asString(asObject(record.worktreeSession).originalCwd);
    if (originalCwd) origin.mainCheckout ??= normalizePath(originalCwd);
    const cwd = asString(record.cwd);
    if (!cwd) return;
    origin.cwd ??= normalizePath(cwd);
    origin.session ??= asString(record.sessionId);
    // Records that a fork copied retain their `uuid`.
    if (record.isSidechain !== true) origin.lineage ??= asString(record.uuid);
    origin.branch ??= asString(record.gitBranch) || undefined;
  },

  getTimestamp: (record) => parseTime(record.timestamp),
  // Sidechain (subagent) records are included, because the client starts cache warm-up subagents without a user
  // request.
  isClientGeneratedRecord: (record) => CLIENT_GENERATED_RECORD_TYPES.has(record.type) || record.isSidechain === true,
  loadParser: () => import('./parser'),
};

export const claudeStorage: SessionStorage = {
  ...createJsonLinesStorage(transcriptFormat),
  matchesProjectDirectory: matchesProjectSlug,
  listSubagentStores,
};

function listSubagentStores(transcriptPath: string, session: string): string[] {
  const directory = dirname(transcriptPath);
  const minModifiedTime = (tryStat(transcriptPath)?.birthtimeMs ?? 0) - BIRTH_TIME_TOLERANCE_MS;
  // Claude Code 2.0 writes the subagent logs of all sessions to the directory of the transcripts.
  const siblingLogs = listDirectory(directory)
    .flatMap(({ name }) => (name.startsWith('agent-') ? join(directory, name) : []))
    .filter((file) => (tryStat(file)?.mtimeMs ?? 0) >= minModifiedTime);
  return [...listFilesRecursively(join(directory, session, 'subagents')), ...siblingLogs].filter((file) =>
    transcriptFormat.isLogFileName(basename(file)),
  );
}

const listFilesRecursively = (directory: string): string[] =>
  listDirectory(directory).flatMap((entry) =>
    entry.isDirectory() ? listFilesRecursively(join(directory, entry.name)) : join(directory, entry.name),
  );
