import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  buildRecallIndex,
  forgetTriggers,
  listTriggers,
  lookUpRecall,
  planRecallInstruction,
  scanForTriggers,
  suggestRecallFiles,
} from '../../../src/core/engine/recall';
import { createRecallFixture, createTriggerEntry, INDEX_FILE, NOW, TRIGGERS_FILE } from './support';

const DOCS = {
  'docs/refunds.md': '# Refunds\n\nThe service makes a refund idempotent: the ledger keeps each refund once.',
  'docs/queue.md':
    '# Retry queue\n\nThe service retries a job with backoff and jitter. See [more](https://example.com/zebra).',
  'deploy/README.md': '---\ntitle: Kubernetes rollout\nlayout: wide\n---\nThe service ships as a Helm chart.',
};

test("a scan generates a phrase from each doc's words and rebuilds the index, and the phrase matches that doc first", () => {
  const { sandbox, root, readJsonFile, engine } = createRecallFixture(undefined, DOCS);
  expect(sandbox.runCli(root, ['recall', 'scan']).stdout).toMatch(
    /^Scanned 3 docs: 3 updated, 0 removed\nBuilt recall index/,
  );
  const { triggers } = readJsonFile(TRIGGERS_FILE);
  expect(triggers['docs/refunds.md'].models.local.convergence).toContain('refund');
  expect(triggers['deploy/README.md'].models.local.phrase).toMatch(/^kubernetes rollout deploy /);
  for (const path of Object.keys(DOCS)) {
    const { phrase } = triggers[path].models.local;
    expect(phrase).not.toMatch(/service|zebra|layout/);
    expect(lookUpRecall(engine, root, phrase).matches[0].files[0]).toBe(path);
  }
});

test('a password in a doc appears in neither the triggers nor the index', async () => {
  const { root, engine, readProjectFile } = createRecallFixture(undefined, {
    'db.md': '# Staging\n\nSet DB_PASSWORD=swordfish first.',
  });
  await scanForTriggers(engine, root);
  expect(readProjectFile(TRIGGERS_FILE)).toContain('staging');
  expect(readProjectFile(TRIGGERS_FILE) + readProjectFile(INDEX_FILE)).not.toContain('swordfish');
});

test('copies of a doc are distinguished by their directories', async () => {
  const copies = ['alpha', 'beta', 'gamma'].map((name) => `${name}/guide.md`);
  const text = `# Ledger setup\n\n${'Postgres replica failover quorum. '.repeat(40)}`;
  const { root, engine, readJsonFile } = createRecallFixture(
    undefined,
    Object.fromEntries(copies.map((path) => [path, text])),
  );
  await scanForTriggers(engine, root);
  const lookUpDocPhrase = (path: string) =>
    lookUpRecall(engine, root, readJsonFile(TRIGGERS_FILE).triggers[path].models.local.phrase);
  expect(copies.map((path) => lookUpDocPhrase(path).files[0].path)).toEqual(copies);
});

test("preserves other models' triggers, their timestamps and unknown fields", async () => {
  const legacyEntry = { phrase: 'retry rules', samples: ['a'], convergence: ['retry'], confidence: 0.8 };
  const initialTriggers = {
    'docs/refunds.md': { ...createTriggerEntry('money back'), source: 'seed' },
    'docs/queue.md': { ...legacyEntry, scannedAt: '2026-03-01T09:00:00.000Z' },
    'src/cart.ts': legacyEntry,
  };
  const { root, engine, readJsonFile } = createRecallFixture(
    JSON.stringify({ version: 1, owner: 'me', triggers: initialTriggers }),
    DOCS,
  );
  await scanForTriggers(engine, root);
  const updatedTriggersFile = readJsonFile(TRIGGERS_FILE);
  expect(updatedTriggersFile).toMatchObject({
    version: 2,
    owner: 'me',
    triggers: { 'docs/refunds.md': initialTriggers['docs/refunds.md'] },
  });
  expect(updatedTriggersFile.triggers['src/cart.ts']).toEqual(legacyEntry);
  expect(updatedTriggersFile.triggers['docs/queue.md']).toEqual({
    models: { haiku: legacyEntry, local: expect.objectContaining({ scannedAt: NOW }) },
    scannedAt: '2026-03-01T09:00:00.000Z',
  });
});

test('a second scan changes nothing; a later one removes the triggers of deleted docs', async () => {
  const { sandbox, root, engine, readProjectFile } = createRecallFixture(undefined, DOCS);
  await scanForTriggers(engine, root);
  const firstScanText = readProjectFile(TRIGGERS_FILE);
  await scanForTriggers(sandbox.createEngine('2028-01-01'), root);
  expect(readProjectFile(TRIGGERS_FILE)).toBe(firstScanText);
  rmSync(join(root, 'docs/queue.md'));
  expect(await scanForTriggers(engine, root)).toMatchObject({ scanned: 2, removed: 1 });
  expect(readProjectFile(INDEX_FILE)).not.toContain('queue.md');
});

test('a path limits the scan, and may be relative to the working directory', async () => {
  const { root, engine, readJsonFile } = createRecallFixture(undefined, { ...DOCS, 'src/a.ts': '' });
  await scanForTriggers(engine, join(root, 'docs'), 'queue.md');
  expect(Object.keys(readJsonFile(TRIGGERS_FILE).triggers)).toEqual(['docs/queue.md']);
  await expect(scanForTriggers(engine, root, 'src')).rejects.toThrow('src contains no docs.');
  await expect(scanForTriggers(engine, root, 'dcos')).rejects.toThrow('dcos does not exist.');
  await expect(scanForTriggers(engine, root, '..')).rejects.toThrow('outside the project');
});

test('triggers contain neither an API key in a doc nor words of a git-ignored doc', async () => {
  const { root, engine, readProjectFile } = createRecallFixture(undefined, {
    '.gitignore': 'CLAUDE.local.md',
    'CLAUDE.local.md': '# Salary talks',
    'keys.md': '# Keys\n\nsk_live_4eC39HqLyjWDarjtT1zdp7dc AKIAIOSFODNNSEXAMPLE',
  });
  await scanForTriggers(engine, root);
  expect(readProjectFile(TRIGGERS_FILE)).toContain('keys.md');
  expect(readProjectFile(TRIGGERS_FILE)).not.toMatch(/salary|4ec39|akia/i);
});

test("scans nothing if git's ignore rules cannot be determined", async () => {
  const { sandbox, root, engine } = createRecallFixture(undefined, {
    '.gitignore': 'pay.md',
    'pay.md': '# Salary talks',
  });
  sandbox.writeFiles(root, { '.git/index': 'damaged' });
  await expect(scanForTriggers(engine, root)).rejects.toThrow('Cannot determine which docs git ignores');
});

test('triggers with comments are not rewritten', async () => {
  const { root, engine } = createRecallFixture('{ /* keep */ "triggers": {} }', DOCS);
  await expect(scanForTriggers(engine, root)).rejects.toThrow(/has comments/);
});

test('list marks triggers of changed or deleted files, and forget removes only those', async () => {
  const { sandbox, root, engine, readProjectFile } = createRecallFixture(
    {
      'a.ts': createTriggerEntry('edited'),
      'b.ts': createTriggerEntry('cloned'),
      'c.ts': createTriggerEntry('deleted'),
    },
    { ...DOCS, 'a.ts': 'a', 'b.ts': 'b' },
  );
  await scanForTriggers(engine, root, 'docs');
  sandbox.writeFiles(root, { 'a.ts': 'new', 'b.ts': 'b', 'docs/queue.md': '# New' });
  sandbox.writeFiles(root, { 'docs/refunds.md': DOCS['docs/refunds.md'].replaceAll('\n', '\r\n') });

  const getFileStates = () =>
    Object.fromEntries(listTriggers(engine, root).triggers.map((row) => [row.path, row.state]));
  const currentStates = { 'b.ts': 'current', 'docs/refunds.md': 'current' };
  expect(getFileStates()).toEqual({ ...currentStates, 'a.ts': 'changed', 'c.ts': 'gone', 'docs/queue.md': 'changed' });
  expect(sandbox.runCli(root, ['recall', 'list', 'c.ts']).stdout).toMatch(
    /c\.ts +sonnet +deleted +0\.90 +2026-05-01 +gone/,
  );
  expect(sandbox.runCli(root, ['recall', 'forget']).stdout).toMatch(/^Removed 3 triggers:\n +a\.ts +sonnet: edited/);
  expect(getFileStates()).toEqual(currentStates);
  expect(readProjectFile(INDEX_FILE)).not.toContain('edited');
});

test.each([
  [{ pattern: 'api.md' }, ['api.md']],
  [{ pattern: './docs/' }, ['docs/api.md', 'docs/db.md']],
  [{ pattern: '*/d*.md' }, ['docs/db.md']],
  [{ pattern: 'pi' }, ['api.md', 'docs/api.md']],
  [{ pattern: '*', model: 'opus' }, ['docs/db.md']],
  [{ pattern: 'nothing' }, []],
])('forget %j removes %j', (filter, expectedRemoved) => {
  const allEntries = {
    'api.md': createTriggerEntry('a1'),
    'docs/api.md': createTriggerEntry('a2'),
    'docs/db.md': createTriggerEntry('a3', [], 'opus'),
  };
  const { root, engine, readJsonFile } = createRecallFixture(allEntries);
  forgetTriggers(engine, root, filter);
  expect(Object.keys(allEntries).filter((path) => !(path in readJsonFile(TRIGGERS_FILE).triggers))).toEqual(
    expectedRemoved,
  );
});

test('a generated contributor list adds no words to a trigger', async () => {
  const list =
    '<!-- ALL-CONTRIBUTORS-LIST:START - generated -->\n<b>Zyxwell Zyxwell</b>\n<!-- ALL-CONTRIBUTORS-LIST:END -->';
  const { root, engine, readProjectFile } = createRecallFixture(undefined, {
    'README.md': `# Shop\n\n${list}\n\nSells oolong.`,
  });
  await scanForTriggers(engine, root);
  expect(readProjectFile(TRIGGERS_FILE)).toContain('oolong');
  expect(readProjectFile(TRIGGERS_FILE)).not.toMatch(/zyxwell/i);
});

test('a doc that links into a nested repository is skipped, and the rest are scanned', async () => {
  const { sandbox, root, engine } = createRecallFixture(undefined, { 'tea.md': '# Oolong' });
  sandbox.createRepository({ 'AGENTS.md': '# Shared' }, join(root, 'shared'));
  symlinkSync('shared/AGENTS.md', join(root, 'AGENTS.md'));
  sandbox.commitAll(root, 'Share');
  expect(await scanForTriggers(engine, root)).toMatchObject({ scanned: 1, skipped: [{ file: 'AGENTS.md' }] });
});

test('scans only documentation for agents, and offers the instruction until one names the index', async () => {
  const { sandbox, root, engine, readJsonFile } = createRecallFixture(undefined, {
    'docs/queue.md': DOCS['docs/queue.md'],
    'docs/archive/queue.md': '# Old queue',
    'CODE_OF_CONDUCT.md': '# Conduct',
  });
  const { stdout } = sandbox.runCli(root, ['recall', 'scan']);
  expect(Object.keys(readJsonFile(TRIGGERS_FILE).triggers)).toEqual(['docs/queue.md']);
  expect(stdout).toMatch(/Omitted \d docs? not written for agents/);
  const instruction = stdout.trim().split('\n').at(-1)!;
  expect(instruction).toContain(INDEX_FILE);
  sandbox.writeFiles(root, { 'CLAUDE.md': instruction.trim() });
  expect(await scanForTriggers(engine, root)).toMatchObject({ agentInstruction: null });
});

test.each([
  [{}, []],
  [{ 'CLAUDE.md': '# Shop' }, ['CLAUDE.md']],
  [{ 'AGENTS.md': '# Shop', 'CLAUDE.md': '@AGENTS.md' }, ['AGENTS.md']],
  [{ 'AGENTS.md': '# Shop', 'CLAUDE.md': '# Rules' }, ['AGENTS.md', 'CLAUDE.md']],
  [{ 'AGENTS.md': `See ${INDEX_FILE}`, 'CLAUDE.md': '# Rules' }, ['CLAUDE.md']],
])('adds the line about the index once for each client of %j', async (files, expectedPaths) => {
  const { root, engine } = createRecallFixture(undefined, files);
  const { edits } = await planRecallInstruction(engine, root);
  expect(edits.map(({ path }) => path).sort()).toEqual(expectedPaths);
});

test('finds a doc by words of its file name that are common in other docs', async () => {
  const otherDocs = Array.from({ length: 30 }, (_, index) => [`docs/sdk-${index}.md`, '# SDK\n\nThe new SDK.']);
  const { root, engine } = createRecallFixture(undefined, {
    ...Object.fromEntries(otherDocs),
    'docs/creating-a-new-sdk.md': `# Package scaffolding\n\n${'Rollup transport tarball registry. '.repeat(9)}`,
  });
  await scanForTriggers(engine, root);
  expect(lookUpRecall(engine, root, 'new sdk').files[0].path).toBe('docs/creating-a-new-sdk.md');
});

test('finds a nested instruction file by the name of its directory', async () => {
  const text = `# Rules\n\n${'Prefer tokens, layers, motion, contrast and spacing. '.repeat(9)}`;
  const { root, engine } = createRecallFixture(undefined, { ...DOCS, 'packages/widgets/AGENTS.md': text });
  await scanForTriggers(engine, root);
  expect(lookUpRecall(engine, root, 'widgets').files).toMatchObject([{ path: 'packages/widgets/AGENTS.md' }]);
  expect(lookUpRecall(engine, root, 'agents').files).toEqual([]);
});

test('a lookup marks a deleted file, and emptied triggers empty the index', async () => {
  const { sandbox, root, engine } = createRecallFixture(undefined, DOCS);
  await scanForTriggers(engine, root);
  expect(lookUpRecall(engine, root, 'queue').missingFiles).toEqual([]);
  rmSync(join(root, 'docs/queue.md'));
  expect(sandbox.runCli(root, ['recall', 'lookup', 'queue']).stdout).toContain('docs/queue.md (gone)');
  expect(suggestRecallFiles(engine, root, 'queu')).toMatchObject([{ path: 'docs/queue.md', isMissing: true }]);
  sandbox.writeFiles(root, { [TRIGGERS_FILE]: '{"version":2,"triggers":{}}' });
  expect(lookUpRecall(engine, root, 'queue').state).toBe('stale');
  buildRecallIndex(engine, root);
  expect(lookUpRecall(engine, root, 'queue')).toMatchObject({ state: 'fresh', matches: [] });
});
