import { basename, dirname, join } from 'node:path';
import { findClientLocation, listClientDirectories } from '../../config/client-paths';
import type { ClientAdapter } from '../shared/client-adapter';
import { createJsonLinesStorage } from '../shared/json-lines-storage';
import { geminiDefinition, matchesProjectSlug } from './definition';
import { chatFormat, legacyChatStorage } from './storage';

const chatStorage = createJsonLinesStorage(chatFormat);
const selectStorage = (file: string) => (file.endsWith('.json') ? legacyChatStorage : chatStorage);

export const geminiAdapter: ClientAdapter = {
  id: geminiDefinition.id,
  displayName: geminiDefinition.displayName,
  resumeCommand: 'gemini --resume',
  parserVersion: 2,

  getLogDirectories: (settings) =>
    listClientDirectories(settings, geminiDefinition)
      .concat(findClientLocation(settings, geminiDefinition, 'sandbox') ?? [])
      .map((directory) => join(directory, 'tmp')),

  shouldScanDirectory: (directory, depth) => (depth === 2 ? basename(directory) === 'chats' : depth <= 3),
  matchesProjectDirectory: matchesProjectSlug,

  getStorePath(path) {
    const isInChats = basename(dirname(path)) === 'chats' || basename(dirname(dirname(path))) === 'chats';
    return isInChats ? selectStorage(path).getStorePath(path) : undefined;
  },
  listSessions: (file) => selectStorage(file).listSessions(file),
  readSession: (session, request) => selectStorage(session.file).readSession(session, request),
  isIdle: (file) => selectStorage(file).isIdle(file),
};
