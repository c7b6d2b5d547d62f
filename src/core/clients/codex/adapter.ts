import { join } from 'node:path';
import { listClientDirectories } from '../../config/client-paths';
import type { ClientAdapter } from '../shared/client-adapter';
import { codexDefinition } from './definition';
import { codexStorage } from './storage';

export const codexAdapter: ClientAdapter = {
  id: codexDefinition.id,
  displayName: codexDefinition.displayName,
  resumeCommand: 'codex resume',
  parserVersion: 4,
  getLogDirectories: (settings) =>
    listClientDirectories(settings, codexDefinition).flatMap((directory) => [
      join(directory, 'sessions'),
      join(directory, 'archived_sessions'),
    ]),
  ...codexStorage,
};
