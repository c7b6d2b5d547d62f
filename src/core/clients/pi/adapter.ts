import { join } from 'node:path';
import { findClientLocation, listClientDirectories } from '../../config/client-paths';
import { normalizePath } from '../../fs/paths';
import { asObject, asString } from '../../util/json';
import { parseTime } from '../../util/time';
import type { ClientAdapter } from '../shared/client-adapter';
import { createJsonLinesStorage } from '../shared/json-lines-storage';
import { piDefinition } from './definition';

export const piAdapter: ClientAdapter = {
  id: piDefinition.id,
  displayName: piDefinition.displayName,
  resumeCommand: 'pi --session',
  parserVersion: 2,

  getLogDirectories(settings) {
    const directories = listClientDirectories(settings, piDefinition).map((directory) => join(directory, 'sessions'));
    return [...new Set(directories.concat(findClientLocation(settings, piDefinition, 'sessions') ?? []))];
  },

  matchesProjectDirectory: (directoryName, cwd) =>
    directoryName === `--${cwd.replace(/^[/\\]/, '').replace(/[/\\:]/g, '-')}--`,

  ...createJsonLinesStorage({
    isLogFileName: (fileName) => fileName.endsWith('.jsonl'),
    readOrigin({ type, id, cwd, parentSession }, origin) {
      if (type !== 'session' || typeof cwd !== 'string') return;
      origin.cwd = normalizePath(cwd);
      origin.session = asString(id);
      origin.lineage = /_([^_/\\]+)\.jsonl$/.exec(asString(parentSession) ?? '')?.[1] ?? origin.session;
    },
    getTimestamp: (record) => parseTime(record.timestamp),
    isClientGeneratedRecord: ({ type, message }) =>
      type === 'message' ? asObject(message).role !== 'assistant' : typeof type === 'string',
    loadParser: () => import('./parser'),
  }),
};
