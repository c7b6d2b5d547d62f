import { basename, join } from 'node:path';
import { listClientDirectories } from '../../config/client-paths';
import { searchFile } from '../../log-formats/json-snapshot';
import type { ClientAdapter } from '../shared/client-adapter';
import { createSnapshotStorage } from '../shared/snapshot-storage';
import { cursorDefinition } from './definition';
import { matchesProjectSlug, parseTranscriptPath, readTranscriptOrigin } from './transcript-origin';

export const cursorAdapter: ClientAdapter = {
  id: cursorDefinition.id,
  displayName: cursorDefinition.displayName,
  resumeCommand: 'cursor-agent --resume',
  parserVersion: 2,
  getLogDirectories: (settings) =>
    listClientDirectories(settings, cursorDefinition).map((directory) => join(directory, 'projects')),

  getStorePath: (path) => (parseTranscriptPath(path) ? path : undefined),
  shouldScanDirectory: (directory, depth) => depth !== 2 || basename(directory) === 'agent-transcripts',
  matchesProjectDirectory: matchesProjectSlug,
  ...createSnapshotStorage({
    readOrigin: readTranscriptOrigin,
    hasActivity: (file) => searchFile(file, /"role":\s*"assistant"|^assistant:/m) !== undefined,
    loadParser: () => import('./parser'),
  }),
};
