import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildRecallIndex, getRecallIndexState } from '../../../src/core/engine/recall';
import { createRecallIndex } from '../../../src/core/recall/build-index';
import { serializeRecallIndex } from '../../../src/core/recall/index-file';
import { createKeyExtractor } from '../../../src/core/recall/keys';
import { CLI_PATH } from '../../support/sandbox';
import { createRecallFixture, createTriggerEntry, INDEX_FILE, NOW, serializeTriggers, TRIGGERS_FILE } from './support';

function buildIndexJson(triggers: object | string) {
  const { engine, root, readJsonFile } = createRecallFixture(triggers);
  buildRecallIndex(engine, root);
  return readJsonFile(INDEX_FILE);
}

test('builds a version 2 index and a report from triggers of both versions', () => {
  const { sandbox, root, readJsonFile } = createRecallFixture({
    'rules/windows.md': {
      ...createTriggerEntry('broken windows ratchet', ['Broken Windows']),
      crossModelTerms: ['ratchets'],
    },
    'docs/old.md': { phrase: 'the invoice rounding', convergence: ['invoice'], confidence: 0.8 },
  });
  const { code, stdout } = sandbox.runCli(root, ['recall', 'build', '--now', NOW]);

  const legacyEntry = { files: ['docs/old.md'], phrase: 'the invoice rounding' };
  const ruleEntry = { files: ['rules/windows.md'], phrase: 'broken windows ratchet' };
  expect(readJsonFile(INDEX_FILE)).toEqual({
    version: 2,
    builtAt: NOW,
    triggerCount: 2,
    models: {
      haiku: { invoice: { ...legacyEntry, weight: 0.95 }, rounding: { ...legacyEntry, weight: 0.75 } },
      sonnet: {
        broken: { ...ruleEntry, weight: 0.95 },
        'broken windows': { ...ruleEntry, weight: 0.95 },
        ratchet: { ...ruleEntry, weight: 0.75 },
        window: { ...ruleEntry, weight: 0.95 },
      },
    },
    crossModel: { ratchet: { files: ['rules/windows.md'], weight: 0.95 } },
  });
  expect(code).toBe(0);
  expect(stdout).toContain('Built recall index: 6 words → 2 files across 2 models\nModels indexed: haiku, sonnet\n');
  expect(stdout).toContain('Top 10 most distinctive terms (haiku):\n  invoice → docs/old.md (0.95)\n');
  expect(stdout).toContain('Cross-model universal terms: ratchet');
});

test.each([
  [
    'redis status class aws kubernetes nodejs https analysis',
    'redis status class aws kubernetes nodejs https analysis',
  ],
  ['Tokens queries APIs statuses classes caches branches IDs', 'token query api status class cache branch id'],
  ['authentication Authenticate auth configurations k8s', 'auth auth auth config kubernetes'],
  ["the user's rate-limit, above all, in C++", 'user rate limit c++'],
  ['Cafe\u0301 очередь 支付系统', 'café очередь 支付 系统'],
])('%s is normalised to %s', (text, expectedKeys) => {
  expect(createKeyExtractor()(text).join(' ')).toBe(expectedKeys);
});

test('`constructor` and `__proto__` are ordinary words, models and files', () => {
  const index = buildIndexJson(
    `{"triggers":{"__proto__":{"models":{"__proto__":{"phrase":"constructor __proto__"}}}}}`,
  );
  const [[model, section]] = Object.entries<any>(index.models);
  expect(model).toBe('__proto__');
  expect(Object.keys(section)).toEqual(['__proto__', 'constructor']);
  expect(section.constructor.files).toEqual(['__proto__']);
});

test("a term's weight decreases with its file count, and a term in all of many files is pruned", () => {
  const createPhrase = (index: number) => `data own${index} ${index < 2 ? 'pair' : ''} ${index < 4 ? 'quartet' : ''}`;
  const { sonnet } = buildIndexJson(
    Object.fromEntries(
      Array.from({ length: 12 }, (_, index) => [`${index}.md`, createTriggerEntry(createPhrase(index))]),
    ),
  ).models;
  expect(sonnet.own0.weight).toBeGreaterThan(sonnet.pair.weight);
  expect(sonnet.pair.weight).toBeGreaterThan(sonnet.quartet.weight);
  expect(sonnet).not.toHaveProperty('data');
});

test("a shared term lists first the file whose `convergence` contains it, and has that file's phrase", () => {
  const { sonnet } = buildIndexJson({
    'a.md': createTriggerEntry('jwt aside'),
    'b.md': createTriggerEntry('jwt guard', ['jwt']),
  }).models;
  expect(sonnet.jwt).toMatchObject({ files: ['b.md', 'a.md'], phrase: 'jwt guard' });
});

test.each([
  ['docs/tracing.md', 'docs/ja/tracing.md'],
  ['docs/en/docs/tracing.md', 'docs/de/docs/tracing.md'],
  ['site/docs/tracing.md', 'site/i18n/zh-CN/docusaurus-plugin-content-docs/current/tracing.md'],
])('%s comes before its translation', (original, translation) => {
  const { sonnet } = buildIndexJson({
    [original]: createTriggerEntry('tracing spans'),
    [translation]: createTriggerEntry('tracing', ['tracing']),
  }).models;
  expect(sonnet.tracing.files).toEqual([original, translation]);
});

test.each(['docs/workspaces.md', 'docs/workspace/README.md'])(
  '%s comes first for the term that is its name',
  (path) => {
    const { sonnet } = buildIndexJson({
      'docs/a-workspace-format.md': createTriggerEntry('workspace metadata', ['workspace']),
      [path]: createTriggerEntry('workspace members', ['workspace']),
    }).models;
    expect(sonnet.workspace).toMatchObject({
      files: [path, 'docs/a-workspace-format.md'],
      phrase: 'workspace members',
    });
  },
);

test('the serialized index does not depend on the order of the triggers, and every weight is in 0.2..1', async () => {
  const wordsArbitrary = fc.subarray(['jwt', 'queues', 'queue', 'retry queue', 'retry queues', 'the', '404'], {
    minLength: 1,
  });
  const entriesArbitrary = fc.array(fc.tuple(fc.constantFrom('opus', 'haiku'), wordsArbitrary, wordsArbitrary), {
    maxLength: 30,
  });
  const property = fc.property(entriesArbitrary, (generatedEntries) => {
    const files = generatedEntries.map(([model, phrase, convergence], index): any => ({
      path: `${index}.md`,
      triggers: [{ model, phrase: phrase.join(' '), convergence }],
      crossModelTerms: convergence,
    }));
    const text = serializeRecallIndex(createRecallIndex(files), 0);
    expect(serializeRecallIndex(createRecallIndex(files.toReversed()), 0)).toBe(text);
    const weights = [...text.matchAll(/"weight": (.*)/g)].map(([, weight]) => Number(weight));
    expect(weights.filter((weight) => !(weight >= 0.2 && weight <= 1))).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test('a file that was edited by hand gives the same index', () => {
  const handWrittenText = `\uFEFF{ // mine\r\n"triggers": {".\\\\docs\\\\a.md": {"phrase": " JWT guard", "convergence": "jwt",},}}`;
  const { haiku } = buildIndexJson(handWrittenText).models;
  expect(haiku).toMatchObject({ jwt: { files: ['docs/a.md'], weight: 0.95 }, guard: { weight: 0.75 } });
});

test('reports an invalid entry and indexes the others', () => {
  const { engine, root } = createRecallFixture({
    'a.md': createTriggerEntry('jwt'),
    'b.md': null,
    '../c.md': createTriggerEntry('outside'),
  });
  const { index, skipped } = buildRecallIndex(engine, root);
  expect(index?.files).toBe(1);
  expect(skipped.map(({ reason }) => reason)).toEqual([
    '"b.md" has no phrase',
    '"../c.md" is not a file in the project',
  ]);
});

test.each([undefined, '', '{"version":2,"triggers":{}}'])('with no triggers (%j) it suggests a scan', (text) => {
  const { sandbox, root } = createRecallFixture(text);
  expect(sandbox.runCli(root, ['recall', 'build']).stdout).toMatch(/^No triggers to index\..*dogear recall scan/);
  expect(existsSync(join(root, INDEX_FILE))).toBe(false);
});

test.each([
  ['{"triggers":{\n"a.md":', /not valid JSON: .* on line 2/],
  ['{"triggers":[{"cron":"0 9 * * *"}]}', /another tool.*is an array/],
  ['{"triggers":{"nightly":{"cron":"0 9 * * *"}}}', /another tool.*no entry has/],
  ['{"jobs":{}}', /another tool.*no "triggers"/],
  ['null', /another tool.*not a JSON object/],
  ['{"version":3,"triggers":{}}', /has version 3/],
])('rejects %s with its cause, and modifies neither file', (text, expectedError) => {
  const { sandbox, root, readProjectFile } = createRecallFixture(text, { [INDEX_FILE]: 'old', 'a.md': '# Ledger' });
  for (const command of ['build', 'scan']) {
    expect(sandbox.runCli(root, ['recall', command])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(expectedError),
    });
  }
  expect([readProjectFile(TRIGGERS_FILE), readProjectFile(INDEX_FILE)]).toEqual([text, 'old']);
});

test.skipIf(process.platform === 'win32')('an interrupted write leaves the previous index intact', () => {
  const manyEntries = Array.from({ length: 200 }, (_, index) => [`${index}.md`, createTriggerEntry(`word${index}`)]);
  const { sandbox, root, readProjectFile } = createRecallFixture(Object.fromEntries(manyEntries), {
    [INDEX_FILE]: 'old',
  });
  const sizeLimitedArguments = ['-c', 'ulimit -f 4; exec "$@"', 'sh', process.execPath, CLI_PATH, 'recall', 'build'];
  const { status } = spawnSync('sh', sizeLimitedArguments, { cwd: root, env: sandbox.env });
  expect(status).not.toBe(0);
  expect(readProjectFile(INDEX_FILE)).toBe('old');
  expect(readdirSync(join(root, '.claude'))).toHaveLength(2);
});

test.skipIf(process.platform === 'win32')('writes nothing through a symbolic link to outside the project', () => {
  const { sandbox, root } = createRecallFixture(undefined, { 'a.md': '# Ledger' });
  const outsideDirectory = sandbox.writeFiles('elsewhere', {});
  symlinkSync(outsideDirectory, join(root, '.claude'));
  expect(sandbox.runCli(root, ['recall', 'scan'])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/resolves outside/),
  });
  expect(readdirSync(outsideDirectory)).toEqual([]);
});

test("the index is stale when the triggers' content changes, but not when only their modification time does", () => {
  const { sandbox, engine, root } = createRecallFixture({ 'a.md': createTriggerEntry('jwt') });
  const writeTriggersAfterIndex = (phrase: string) => {
    const timestamp = Date.now();
    utimesSync(join(root, INDEX_FILE), new Date(timestamp), new Date(timestamp));
    sandbox.writeFiles(
      root,
      { [TRIGGERS_FILE]: serializeTriggers({ 'a.md': createTriggerEntry(phrase) }) },
      new Date(timestamp + 50),
    );
  };
  expect(getRecallIndexState(engine, root)).toBe('unbuilt');
  buildRecallIndex(engine, root);
  expect(getRecallIndexState(engine, root)).toBe('fresh');
  writeTriggersAfterIndex('jwt');
  expect(getRecallIndexState(engine, root)).toBe('fresh');
  writeTriggersAfterIndex('jwt guard');
  expect(getRecallIndexState(engine, root)).toBe('stale');
});
