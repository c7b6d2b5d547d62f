import { basename, join } from 'node:path';
import { findClientLocation, listClientDirectories } from '../../config/client-paths';
import { normalizePath } from '../../fs/paths';
import { asString } from '../../util/json';
import { parseTime } from '../../util/time';
import type { ClientAdapter } from '../shared/client-adapter';
import { createJsonLinesStorage } from '../shared/json-lines-storage';
import { matchesProjectSlug, qwenDefinition } from './definition';

export const qwenAdapter: ClientAdapter = {
  id: qwenDefinition.id,
  displayName: qwenDefinition.displayName,
  resumeCommand: 'qwen --resume',
  parserVersion: 2,

  getLogDirectories(settings) {
    const runtimeDirectory = findClientLocation(settings, qwenDefinition, 'runtime');
    const directories = new Set(listClientDirectories(settings, qwenDefinition).concat(runtimeDirectory ?? []));
    return Array.from(directories, (directory) => join(directory, 'projects'));
  },

  shouldScanDirectory: (directory, depth) => depth !== 2 || /^(chats|subagents)$/.test(basename(directory)),
  matchesProjectDirectory: matchesProjectSlug,

  ...createJsonLinesStorage({
    isLogFileName: (fileName) => /^(agent-.*|[^.]+)\.jsonl$/.test(fileName),
    readOrigin({ cwd, sessionId, uuid, gitBranch, isSidechain }, origin) {
      if (typeof cwd !== 'string') return;
      origin.cwd ??= normalizePath(cwd);
      origin.session ??= asString(sessionId);
      origin.branch ??= asString(gitBranch) || undefined;
      // Records that a fork copied retain their `uuid`.
      if (isSidechain !== true) origin.lineage ??= asString(uuid);
    },
    getTimestamp: (record) => parseTime(record.timestamp),
    isClientGeneratedRecord: ({ type }) => type === 'user' || type === 'system',
    loadParser: () => import('./parser'),
  }),
};
