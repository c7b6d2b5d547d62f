import { join } from 'node:path';
import { listClientDirectories } from '../../config/client-paths';
import type { ClientAdapter } from '../shared/client-adapter';
import { claudeDefinition } from './definition';
import { claudeStorage } from './storage';

export const claudeAdapter: ClientAdapter = {
  id: claudeDefinition.id,
  displayName: claudeDefinition.displayName,
  resumeCommand: 'claude --resume',
  parserVersion: 4,
  getLogDirectories: (settings) =>
    listClientDirectories(settings, claudeDefinition).map((directory) => join(directory, 'projects')),
  ...claudeStorage,
};
