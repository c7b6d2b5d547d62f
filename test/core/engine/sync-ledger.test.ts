import { globSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { forgetProject } from '../../../src/core/engine/forget';
import { ProjectState } from '../../../src/core/engine/services/project-state';
import { syncAllProjects } from '../../../src/core/engine/sync';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

afterEach(() => vi.restoreAllMocks());

async function createSyncedProjects() {
  const sandbox = new Sandbox();
  const files = { 'docs/a.md': '# A\n', 'AGENTS.md': '- Never run `npm install`.\n' };
  const [shop, blog] = [sandbox.createRepository(files), sandbox.createRepository(files, 'code/blog')];
  const shopLog = new TranscriptBuilder(sandbox, shop).addPrompt('Go').addRead('docs/a.md').appendRaw('{\n');
  shopLog.addBashCall('cat docs/later.md', 'Later');
  const blogLog = new TranscriptBuilder(sandbox, blog).addPrompt('Go').addRead('docs/a.md');
  const storeEvents = vi.spyOn(ProjectState.prototype, 'storeEvents');
  const syncAll = async () => {
    // A project whose files changed just before its sync is not recorded.
    await setTimeout(40);
    storeEvents.mockClear();
    const engine = sandbox.createEngine();
    const report = await syncAllProjects(engine);
    await engine.close();
    // Stored projects are listed by id, which derives from the temporary path.
    report.projects.sort((a, b) => a.name.localeCompare(b.name));
    const names = storeEvents.mock.contexts.map((projectState) => (projectState as ProjectState).project.name);
    return { report, syncedNames: [...new Set(names)].sort() };
  };
  return { sandbox, shop, blog, shopLog, blogLog, syncAll, firstRun: await syncAll() };
}

type Fixture = Awaited<ReturnType<typeof createSyncedProjects>>;

test('sync --all skips unchanged projects, and reports the same for them', async () => {
  const { syncAll, firstRun } = await createSyncedProjects();
  expect(firstRun.syncedNames).toEqual(['blog', 'shop']);
  expect(firstRun.report.skipped).toHaveLength(1);
  expect(await syncAll()).toEqual({ report: firstRun.report, syncedNames: [] });
});

function removeShopSegments({ sandbox }: Fixture): void {
  for (const file of globSync(join(sandbox.dogearDirectory, 'projects/*/events/*.jsonl')))
    if (readFileSync(file, 'utf8').split('\n').length > 4) rmSync(file);
}

test('sync --all syncs exactly the projects whose inputs changed', async () => {
  const fixture = await createSyncedProjects();
  const { sandbox, shop, shopLog, blogLog, syncAll } = fixture;
  const writeShopFile = (path: string, text: string) => () => sandbox.writeFiles(shop, { [path]: text });
  const changes: [description: string, change: () => unknown, expectedNames: string[]][] = [
    ['a deleted segment', () => removeShopSegments(fixture), ['shop']],
    ['an appended log', () => shopLog.addRead('docs/a.md'), ['shop']],
    ['a new log', () => new TranscriptBuilder(sandbox, join(shop, 'docs')).addPrompt('Go'), ['shop']],
    ['a read from another project', () => blogLog.addRead(join(shop, 'docs/a.md')), ['blog', 'shop']],
    ['a doc that was missing', writeShopFile('docs/later.md', 'Later\n'), ['shop']],
    ['an edited instruction file', writeShopFile('AGENTS.md', '- Never run `yarn`.\n'), ['shop']],
    ['a new instruction file', writeShopFile('CLAUDE.md', '- Never run `bun`.\n'), ['shop']],
    ['a new history', writeShopFile('.trigger-tree/history.jsonl', '\n'), ['shop']],
    ['an appended history', writeShopFile('.trigger-tree/history.jsonl', '\n\n'), ['shop']],
    ['a new config', writeShopFile('.trigger-tree/config.sh', 'TT_LOG_PROMPTS=off\n'), ['shop']],
    ['a commit', () => sandbox.commitAll(shop, 'Change'), ['shop']],
    ['a deleted log', () => rmSync(shopLog.file), ['shop']],
    ['the settings', () => sandbox.writeFiles('.dogear', { 'settings.json': '{"exclude":["/x"]}' }), ['blog', 'shop']],
  ];
  for (const [description, change, expectedNames] of changes) {
    change();
    expect((await syncAll()).syncedNames, description).toEqual(expectedNames);
    expect((await syncAll()).syncedNames, `after ${description}`).toEqual([]);
  }
});

test('the ledger retains no path of an erased project', async () => {
  const { sandbox, blog, syncAll } = await createSyncedProjects();
  await forgetProject(sandbox.createEngine(), blog, {});
  await syncAll();
  expect(sandbox.findStoredFilesContaining('code/blog')).toEqual([]);
});
