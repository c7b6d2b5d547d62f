import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Engine } from '../../../src/core/engine/engine';
import { getMemoryEntries, getMemoryOverview, searchMemory, watchMemory } from '../../../src/core/engine/search';
import type { SourceFile } from '../../../src/core/search/entries/source';
import { SegmentedIndex } from '../../../src/core/search/index/segmented-index';
import {
  createSandboxWithFiles,
  formatObservationsFile,
  getAutoMemoryDirectory,
  getObservationsPath,
  getSearchResults,
  getSearchSummaries,
  type ObservationFixture,
} from '../../support/memory';
import { Sandbox } from '../../support/sandbox';

const createMemoryFiles = (project: string, ...texts: string[]) => ({
  [getObservationsPath(project)]: formatObservationsFile(
    project,
    texts.map((text): ObservationFixture => ['2026-05-02', 'feature', text]),
  ),
});

describe('incremental indexing', () => {
  test('parses only changed files again, including in a new process', async () => {
    const sandbox = createSandboxWithFiles({ a: 'one', b: 'two' });
    const parsedTexts: string[] = [];
    const files = ['a', 'b'].map((name): SourceFile => ({
      file: join(sandbox.home, name),
      source: 'notes',
      owner: {},
      parse: (text) => (parsedTexts.push(text), { entries: [{ type: 'note', summary: text, details: '', line: 1 }] }),
    }));
    const updateIndex = () =>
      new SegmentedIndex(sandbox.dogearDirectory).update(files, { cacheKey: '', isExcluded: () => false });
    await updateIndex();
    sandbox.writeFiles('.', { b: 'three' });
    await updateIndex();
    await updateIndex();
    expect(parsedTexts).toEqual(['one', 'two', 'three']);
  });

  test('returns the same results after any edit sequence as a rebuilt index', async () => {
    const wordsArbitrary = fc.array(fc.constantFrom('redis', 'caching', 'cached', 'getUser', '连接池'), {
      minLength: 1,
    });
    const editArbitrary = fc.tuple(
      fc.integer({ min: 0, max: 11 }),
      fc.array(
        wordsArbitrary.map((words) => words.join(' ')),
        { maxLength: 3 },
      ),
    );
    const property = fc.property(fc.array(editArbitrary, { minLength: 10, maxLength: 20 }), async (edits) => {
      const sandbox = new Sandbox();
      const engines = [sandbox.createEngine(), sandbox.createEngine()];
      for (const [index, [project, texts]] of edits.entries()) {
        if (texts.length > 0) sandbox.writeFiles('.', createMemoryFiles(`p${project}`, ...texts));
        else rmSync(join(sandbox.home, getObservationsPath(`p${project}`)), { force: true });
        const engine = engines[index % 3 === 0 ? 1 : 0];
        engine.invalidate();
        await searchMemory(engine, 'redis');
      }
      engines[0].invalidate();
      const incrementalResult = await searchMemory(engines[0], 'user 连接 cachi');
      rmSync(join(sandbox.dogearDirectory, 'cache'), { recursive: true, force: true });
      expect(incrementalResult).toEqual(await searchMemory(sandbox.createEngine(), 'user 连接 cachi'));
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });

  test('deletes text from the cache when it is removed from its file', async () => {
    const sandbox = createSandboxWithFiles({
      ...createMemoryFiles('shop', 'Password hunter2'),
      ...createMemoryFiles('blog', 'Drafts'),
    });
    await getSearchResults(sandbox, 'drafts');
    expect(sandbox.findStoredFilesContaining('hunter2')).not.toEqual([]);
    sandbox.writeFiles('.', createMemoryFiles('shop', 'Password removed'));
    await getSearchResults(sandbox, 'drafts');
    expect(sandbox.findStoredFilesContaining('hunter2')).toEqual([]);
  });

  test('rebuilds a corrupt cache', async () => {
    const sandbox = createSandboxWithFiles(createMemoryFiles('shop', 'Gift cards'));
    await getSearchResults(sandbox, 'gift');
    const cachedPaths = readdirSync(sandbox.dogearDirectory, { recursive: true, encoding: 'utf8' }).map((path) =>
      join(sandbox.dogearDirectory, path),
    );
    for (const file of cachedPaths.filter((path) => statSync(path).isFile())) writeFileSync(file, 'damaged');
    expect(await getSearchSummaries(sandbox, 'gift')).toEqual(['Gift cards']);
  });

  test('detects a file in a newly created directory, and a later change to it, while watching', async () => {
    const sandbox = new Sandbox();
    let latestSummaries: string[] = [];
    const refreshSummaries = async () =>
      void (latestSummaries = (await searchMemory(engine, '')).results.map(({ summary }) => summary));
    const engine: Engine = new Engine({
      env: sandbox.env,
      onEvent: ({ kind }) => kind === 'memory' && void refreshSummaries(),
    });
    await watchMemory(engine);
    await refreshSummaries();
    for (const text of ['Gift cards', 'Vouchers']) {
      sandbox.writeFiles('.', createMemoryFiles('shop', text));
      await expect.poll(() => latestSummaries, { timeout: 20_000 }).toEqual([text]);
    }
    await engine.close();
  });

  test('preserves the id of an entry when entries are inserted before it', async () => {
    const sandbox = createSandboxWithFiles(createMemoryFiles('shop', 'Gift cards'));
    const [{ id }] = await getSearchResults(sandbox, 'gift');
    sandbox.writeFiles('.', createMemoryFiles('shop', 'Vouchers', 'Gift cards'));
    expect(await getMemoryEntries(sandbox.createEngine(), [id, 'unknown'])).toMatchObject([
      { summary: 'Gift cards', number: 2 },
    ]);
  });
});

describe('privacy', () => {
  function createTwoProjects() {
    const sandbox = createSandboxWithFiles({
      ...createMemoryFiles('shop', 'Redis for carts'),
      '.claude/CLAUDE.md': 'Redis is my favourite',
    });
    const [shopRoot, secretRoot] = [
      sandbox.createRepository({}),
      sandbox.createRepository({ 'README.md': '# Redis zebra' }, 'clients/secret'),
    ];
    sandbox.writeFiles('.', {
      [getObservationsPath('secret')]: '| 1 | 2026-05-02 | merger | Redis zebra | - |\n| broken |',
      '.codex/memories/MEMORY.md': `# Group\napplies_to: cwd=${secretRoot}\n- Redis zebra`,
    });
    sandbox.writeFiles(getAutoMemoryDirectory(sandbox, secretRoot), { 'MEMORY.md': '- Redis zebra' });
    return { sandbox, shopRoot, secretRoot };
  }

  test('a project-scoped search exposes no other project in results, notices or errors', async () => {
    const { sandbox, shopRoot } = createTwoProjects();
    const [engine, scope] = [sandbox.createEngine(), { directory: shopRoot, onlyThisProject: true }];
    const otherProjectIds = (await searchMemory(engine, 'zebra')).results.map(({ id }) => id);
    expect(otherProjectIds).toHaveLength(3);
    expect(await getMemoryEntries(engine, otherProjectIds, scope)).toEqual([]);
    expect(await getSearchSummaries(sandbox, 'redis', scope)).toEqual(['Redis for carts']);
    const runScopedSearch = (query: string) =>
      searchMemory(engine, query, { ...scope, explain: true }).catch((error) => error.message);
    const responses = [
      ...(await Promise.all(['redis zeb', 'project:sec', 'type:x'].map(runScopedSearch))),
      await getMemoryOverview(engine, scope),
    ];
    expect(JSON.stringify(responses)).not.toMatch(/secret|zebra|merger/);
  });

  test('distinguishes two projects with the same name', async () => {
    const sandbox = new Sandbox();
    const [firstRoot, secondRoot] = [sandbox.createRepository({}, 'a/api'), sandbox.createRepository({}, 'b/api')];
    sandbox.writeFiles(getAutoMemoryDirectory(sandbox, firstRoot), { 'MEMORY.md': '- Ours' });
    sandbox.writeFiles(getAutoMemoryDirectory(sandbox, secondRoot), { 'MEMORY.md': '- Theirs' });
    expect(await getSearchSummaries(sandbox, '', { directory: firstRoot, onlyThisProject: true })).toEqual(['Ours']);
    expect(sandbox.runCli(firstRoot, ['search', 'project:api']).stdout).toContain('### api (b) (1 match)');
  });

  test('assigns a dossier to the project of its observations file, not to another project with the same name', async () => {
    const sandbox = createSandboxWithFiles({ '.claude/memory/projects/api.md': '- Their plan' });
    const [firstRoot, secondRoot] = [sandbox.createRepository({}, 'a/api'), sandbox.createRepository({}, 'b/api')];
    sandbox.runCli(secondRoot, ['remember', 'Their finding']);
    expect(await getSearchSummaries(sandbox, '', { directory: firstRoot, onlyThisProject: true })).toEqual([]);
    expect(await getSearchSummaries(sandbox, '', { directory: secondRoot, onlyThisProject: true })).toHaveLength(2);
  });

  test('neither returns nor stores an excluded project, even when searching from inside it', async () => {
    const { sandbox, secretRoot } = createTwoProjects();
    await getSearchResults(sandbox, 'redis');
    sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': '{"exclude":["~/clients"]}' });
    expect(await getSearchResults(sandbox, 'zebra', { directory: secretRoot })).toEqual([]);
    expect(await getSearchResults(sandbox, 'redis')).toHaveLength(2);
    expect(sandbox.findStoredFilesContaining('zebra')).toEqual([]);
  });
});
