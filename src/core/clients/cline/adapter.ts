import { join } from 'node:path';
import { findClientLocation, listClientDirectories } from '../../config/client-paths';
import type { ClientAdapter } from '../shared/client-adapter';
import { selectReaderByFile } from '../shared/snapshot-storage';
import { clineDefinition } from './definition';
import { getSessionStorePath, isSessionFile, listSessionCompanions, sessionStorage } from './session-storage';
import { getTaskStorePath, listTaskCompanions, taskStorage } from './task-storage';

const EXTENSION_ID = 'saoudrizwan.claude-dev';

export const clineAdapter: ClientAdapter = {
  id: clineDefinition.id,
  displayName: clineDefinition.displayName,
  resumeCommand: 'cline --id',
  // The id of a task of the extension is a timestamp.
  isResumable: (session) => !/^\d+$/.test(session),
  parserVersion: 2,
  getLogDirectories(settings) {
    const dataDirectories = [
      findClientLocation(settings, clineDefinition, 'data') ?? [],
      listClientDirectories(settings, clineDefinition).map((directory) => join(directory, 'data')),
    ].flat();
    const directories = [
      findClientLocation(settings, clineDefinition, 'sessions') ?? [],
      dataDirectories.flatMap((directory) => [join(directory, 'sessions'), join(directory, 'tasks')]),
      settings.editorDirectories.map((directory) => join(directory, 'globalStorage', EXTENSION_ID, 'tasks')),
    ];
    return [...new Set(directories.flat())];
  },

  getStorePath: (path) => getTaskStorePath(path) ?? getSessionStorePath(path),
  listCompanionFiles: (file) => (isSessionFile(file) ? listSessionCompanions(file) : listTaskCompanions(file)),
  shouldScanDirectory: (_, depth) => depth === 1,
  shouldWatchInactiveDirectory: () => false,
  ...selectReaderByFile((file) => (isSessionFile(file) ? sessionStorage : taskStorage)),
};
