import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLIENT_ADAPTERS } from '../../../src/core/clients/registry';
import type { ClientAdapter } from '../../../src/core/clients/shared/client-adapter';
import { normalizePath } from '../../../src/core/fs/paths';
import { LogCatalog } from '../../../src/core/ingestion/log-catalog';
import { ProjectHistory } from '../../../src/core/ingestion/project-history';
import { Sandbox } from '../../support/sandbox';
import { DEFAULT_PROJECT_FILES, loadReadCounts } from '../../support/status';

type StoredSessions = Record<string, { cwd: string; reads: string[] }>;

/** Creates a client with one store for all sessions, whose changes are written to a companion file. */
function createClient(sandbox: Sandbox) {
  const directory = sandbox.writeFiles('client', { 'sessions.db': '', 'snapshots/sessions.db': '' });
  const readKeys: string[] = [];
  const readStore = (file: string): StoredSessions => JSON.parse(readFileSync(`${file}-wal`, 'utf8'));
  const adapter: ClientAdapter = {
    ...CLIENT_ADAPTERS[0],
    getLogDirectories: () => [directory],
    shouldScanDirectory: (path) => basename(path) !== 'snapshots',
    getStorePath: (path) => /^(.*\.db)(-wal)?$/.exec(path)?.[1],
    listCompanionFiles: (file) => [`${file}-wal`],
    listSessions: (file) => ({
      sessions: Object.entries(readStore(file)).map(([key, { cwd, reads }]) => ({
        key,
        changeToken: String(reads.length),
        origin: { cwd: normalizePath(cwd), session: key },
      })),
    }),
    async readSession({ file, key }, { cursor = 0, steps }) {
      const { cwd, reads } = readStore(file)[key];
      readKeys.push(`${key} from ${cursor}`);
      for (const [index, path] of reads.entries().drop(cursor as number)) {
        const events = [{ kind: 'read' as const, path: normalizePath(join(cwd, path)) }];
        steps?.emit({ id: `${key} ${index}`, at: Date.now(), session: key, client: 'database', events });
      }
      return { cursor: reads.length, skipped: [], hasFailed: false };
    },
  };
  const writeStore = (sessions: StoredSessions) =>
    sandbox.writeFiles(directory, { 'sessions.db-wal': JSON.stringify(sessions) });
  return { adapter, readKeys, writeStore, companionFile: join(directory, 'sessions.db-wal') };
}

test('reads only the changed sessions of a shared store, and stores nothing of an excluded one', async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
  const excludedRoot = sandbox.writeFiles('code/confidential', {});
  sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': JSON.stringify({ exclude: [excludedRoot] }) });
  const { adapter, readKeys, writeStore, companionFile } = createClient(sandbox);
  const engine = sandbox.createEngine();
  const { project, settings } = engine.openProject(root);
  const catalog = new LogCatalog(engine.appPaths, () => engine.settings, [adapter]);
  const history = new ProjectHistory(engine.appPaths, project.id);
  const sessions = {
    first: { cwd: root, reads: ['docs/a.md'] },
    second: { cwd: root, reads: ['docs/a.md'] },
    excluded: { cwd: excludedRoot, reads: ['plan.md'] },
  };

  writeStore(sessions);
  await Promise.all([1, 2].map(() => history.sync(project, settings, catalog.listLogs())));
  sessions.second.reads.push('docs/b.md');
  writeStore(sessions);
  expect(catalog.refreshFile(companionFile).map(({ key }) => key)).toEqual(['first', 'second']);
  await history.sync(project, settings, catalog.listLogs());
  catalog.saveCaches();

  expect(readKeys).toEqual(['first from 0', 'second from 0', 'second from 1']);
  expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 2, 'docs/b.md': 1 });
  expect(sandbox.findStoredFilesContaining('confidential').map((file) => basename(file))).toEqual(['settings.json']);
});
