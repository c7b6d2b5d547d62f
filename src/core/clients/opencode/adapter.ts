import { basename, dirname, join } from 'node:path';
import { findClientLocation, listClientDirectories } from '../../config/client-paths';
import { tryStat } from '../../fs/files';
import { getWriteAheadLogPath, withDatabase } from '../../log-formats/sqlite';
import { formatErrorMessage, UserError } from '../../util/errors';
import type { ClientAdapter } from '../shared/client-adapter';
import { opencodeDefinition } from './definition';
import { hasModelMessages, listSessions } from './sessions';

/** A build that is not a release appends its channel to the name. */
const DATABASE_NAME_PATTERN = /^opencode(-[\w.-]+)?\.db$/;

let parserPromise: Promise<typeof import('./parser')> | undefined;

export const opencodeAdapter: ClientAdapter = {
  id: opencodeDefinition.id,
  displayName: opencodeDefinition.displayName,
  resumeCommand: 'opencode --session',
  parserVersion: 2,

  getLogDirectories(settings) {
    // The first client directory is the one of the configuration, which contains no database.
    const [, ...configuredDirectories] = listClientDirectories(settings, opencodeDefinition);
    const dataDirectory = findClientLocation(settings, opencodeDefinition, 'data')!;
    const databaseFile = findClientLocation(settings, opencodeDefinition, 'database');
    return [...new Set([dataDirectory, ...(databaseFile ? [dirname(databaseFile)] : []), ...configuredDirectories])];
  },

  describeUnreachableLogs(settings) {
    // Version 1.2 imports these files into the database that it creates.
    const directory = this.getLogDirectories(settings).find(
      (path) => tryStat(join(path, 'storage', 'session')) && !tryStat(join(path, 'opencode.db')),
    );
    return (
      directory &&
      `The sessions in ${join(directory, 'storage')} are in the JSON format of OpenCode before 1.2, which is not read. ` +
        'Update to the latest OpenCode 1 and start it once: it imports them into its database.'
    );
  },

  shouldScanDirectory: () => false,

  getStorePath(path, settings) {
    const file = path.replace(/-wal$/, '');
    const isConfiguredFile = settings && file === findClientLocation(settings, opencodeDefinition, 'database');
    return isConfiguredFile || DATABASE_NAME_PATTERN.test(basename(file)) ? file : undefined;
  },

  listCompanionFiles: (file) => [getWriteAheadLogPath(file)],

  listSessions(file) {
    try {
      return { sessions: withDatabase(file, listSessions) };
    } catch (error) {
      return { sessions: [], problem: `cannot be read: ${formatErrorMessage(error)}` };
    }
  },

  async readSession({ file, key }, request) {
    const { readSession } = await (parserPromise ??= import('./parser'));
    try {
      return withDatabase(file, (database) => readSession(database, key, request));
    } catch (error) {
      if (error instanceof UserError) throw error;
      const skipped = [{ line: null, reason: `cannot be read: ${formatErrorMessage(error)}` }];
      return { cursor: undefined, skipped, hasFailed: true };
    }
  },

  isIdle(file, key) {
    try {
      return !withDatabase(file, (database) => hasModelMessages(database, key));
    } catch {
      return false;
    }
  },
};
