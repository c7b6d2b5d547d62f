import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { createObservation } from '../../../src/core/engine/observations';
import { searchMemory } from '../../../src/core/engine/search';
import {
  createSandboxWithFiles,
  getAutoMemoryDirectory,
  getSearchResults,
  getSearchSummaries,
} from '../../support/memory';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

const TOPIC_TEXT = '---\nname: Money\ndescription: Floats drift\n---\nUse cents.\n';

test.each(['memory', 'agent-memory/reviewer', 'agent-memory-local/reviewer'])(
  'finds .claude/%s once, in the open project and in a known one',
  async (directory) => {
    const sandbox = new Sandbox();
    const root = sandbox.createRepository({
      [`.claude/${directory}/money.md`]: TOPIC_TEXT,
      [`.claude/${directory}/MEMORY.md`]: '- [Money](money.md) — no floats\n',
    });
    const expectedHits = [{ project: 'shop', source: 'auto-memory', summary: 'Floats drift' }];
    expect(await getSearchResults(sandbox, 'floats', { directory: root })).toMatchObject(expectedHits);
    new TranscriptBuilder(sandbox, root).addPrompt('Go');
    expect(await getSearchResults(sandbox, 'floats')).toMatchObject(expectedHits);
    expect(await getSearchResults(sandbox, 'floats', { directory: root })).toMatchObject(expectedHits);
    const otherScope = { directory: sandbox.createRepository({}, 'code/blog'), onlyThisProject: true };
    expect(await getSearchResults(sandbox, 'floats', otherScope)).toEqual([]);
    sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': JSON.stringify({ exclude: [root] }) });
    expect(await getSearchResults(sandbox, 'floats')).toEqual([]);
  },
);

test('indexes a linked memory directory once, and follows no link out of the project', async () => {
  const sandbox = createSandboxWithFiles({ 'private.md': 'Floats are private.' });
  const root = sandbox.createRepository({ '.claude/memory/money.md': TOPIC_TEXT });
  symlinkSync(join(sandbox.home, 'private.md'), join(root, '.claude/memory/private.md'));
  expect(await getSearchSummaries(sandbox, 'floats', { directory: root })).toEqual(['Floats drift']);

  const otherRoot = sandbox.createRepository({ '.claude/memory/money.md': TOPIC_TEXT }, 'code/blog');
  const link = getAutoMemoryDirectory(sandbox, otherRoot);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(join(otherRoot, '.claude/memory'), link);
  expect(await getSearchSummaries(sandbox, 'project:blog floats')).toEqual(['Floats drift']);
});

test("reads a project's autoMemoryDirectory outside it only from an untracked settings file", async () => {
  const sandbox = createSandboxWithFiles({ 'notes/money.md': TOPIC_TEXT });
  const settingsText = '{"autoMemoryDirectory":"~/notes"}';
  const directory = sandbox.createRepository({ '.claude/settings.json': settingsText });
  expect(await searchMemory(sandbox.createEngine(), 'floats', { directory })).toMatchObject({
    total: 0,
    skipped: [{ reason: expect.stringContaining('outside the project') }],
  });
  sandbox.writeFiles(directory, { '.claude/settings.local.json': settingsText });
  expect(await getSearchResults(sandbox, 'floats', { directory })).toMatchObject([{ project: 'shop' }]);
});

test.each([
  ['.claude/agent-memory/reviewer/MEMORY.md', 'auto-memory'],
  ['.codex/memories_v2/MEMORY.md', 'codex'],
])('finds ~/%s', async (path, source) => {
  const sandbox = createSandboxWithFiles({ [path]: '- Floats drift\n' });
  expect(await getSearchResults(sandbox, 'floats')).toMatchObject([{ project: 'global', source }]);
});

test('marks the files of a hit that its project does not contain', async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ 'src/shop/cart.ts': '' });
  const files = ['cart.ts', 'shop/cart.ts', 'src/*.ts', 'src/tax.ts'];
  await createObservation(sandbox.createEngine(), root, { summary: 'Floats drift', files });
  expect(await getSearchResults(sandbox, 'floats')).toMatchObject([{ missingFiles: ['src/tax.ts'] }]);
  expect(sandbox.runCli(root, ['search', 'floats']).stdout).toContain('Gone from the project: src/tax.ts\n');
});
