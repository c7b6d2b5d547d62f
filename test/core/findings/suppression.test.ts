import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import schema from '../../../media/dogear.schema.json';
import { suppressRule } from '../../../src/core/config/team-config';
import { applyFix, dismissFinding, getFindings } from '../../../src/core/engine/findings';
import { getInsights } from '../../../src/core/engine/insights';
import { addNote } from '../../../src/core/engine/timeline';
import { RULE_IDS } from '../../../src/core/model/rule-ids';
import { Sandbox, type FileContents } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

const INDEX_TEXT = '# Docs\n\n- [Guide](guide.md)\n- [Style](style.md)\n- [Design](design.md)\n';

/** Creates a project with a broken link and two guides that the index omits. */
function createProject(extraFiles: FileContents = {}) {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({
    'CLAUDE.md': 'Start at [the docs](docs/README.md).\n',
    'docs/README.md': INDEX_TEXT,
    'docs/guide.md': '# Guide\n\nSee [the plan](plan.md).\n',
    'docs/style.md': '# Style\n',
    'docs/design.md': '# Design\n',
    'docs/testing.md': '# Testing\n\nHow to run the tests.\n',
    'docs/releasing.md': '# Releasing\n\nHow to publish a version.\n',
    ...extraFiles,
  });
  const log = new TranscriptBuilder(sandbox, root).addPrompt('Go').addRead('docs/guide.md');
  const analyze = () => getFindings(sandbox.createEngine(), root);
  const listIds = async () => (await analyze()).findings.map(({ id }) => id).sort();
  const readIndex = () => readFileSync(join(root, 'docs/README.md'), 'utf8');
  return { sandbox, root, log, analyze, listIds, readIndex };
}

describe('.dogear.json', () => {
  it('turns a rule off, also for check', () => {
    const { sandbox, root } = createProject();
    expect(sandbox.runCli(root, ['check']).code).toBe(1);
    sandbox.writeFiles(root, {
      '.dogear.json': '\ufeff// Team settings\r\n{ "rules": { "router-gap": "off", "broken-link": "off", } }',
    });
    expect(sandbox.runCliJson(root, ['check'])).toMatchObject({ findings: [], skipped: [] });
  });

  it.each(['docs/testing.md', '/docs/test*', './docs/{testing,other}.md', '*testing.md', '**/testing.md'])(
    'ignores the paths that match %s, for that rule only',
    async (glob) => {
      const rules = { 'router-gap': { ignore: [glob] }, 'broken-link': { ignore: [glob] } };
      const { listIds } = createProject({ '.dogear.json': JSON.stringify({ rules }) });
      expect(await listIds()).toEqual([expect.stringContaining('broken-link:'), 'router-gap:docs/releasing.md']);
    },
  );

  it.each([
    ['{ "rules": ', 'not valid JSON'],
    ['[]', 'must contain a JSON object'],
    ['{ "rule": {} }', '"rule" is not a setting'],
    ['{ "rules": { "router_gap": "off" } }', '"router_gap" in "rules" is not a rule id'],
    ['{ "rules": { "router-gap": false } }', '"rules.router-gap" must be "off"'],
  ])('reports %s, and suppresses nothing', async (text, reason) => {
    const { findings, skipped } = await createProject({ '.dogear.json': text }).analyze();
    expect(skipped).toEqual([{ file: '.dogear.json', line: null, reason: expect.stringContaining(reason) }]);
    expect(findings).toHaveLength(3);
  });

  it('is edited without losing comments or earlier entries', async () => {
    const text = suppressRule('// Ours\n{}\n', 'router-gap', 'docs/testing.md');
    const editedText = suppressRule(suppressRule(text, 'router-gap', 'docs/[id].md'), 'broken-link');
    expect(editedText).toContain('// Ours');
    const { listIds } = createProject({ '.dogear.json': editedText, 'docs/[id].md': '# Testing by id\n' });
    expect(await listIds()).toEqual(['router-gap:docs/releasing.md']);
  });

  it('has a schema that lists every rule', () => {
    expect(Object.keys(schema.properties.rules.properties).sort()).toEqual(RULE_IDS.toSorted());
  });
});

it('does not offer a dismissed link again under another rule', async () => {
  const { sandbox, root, log, analyze } = createProject();
  for (const id of ['router-gap:docs/testing.md', 'router-gap:docs/releasing.md'])
    await dismissFinding(sandbox.createEngine(), root, id);
  for (let index = 0; index < 6; index++) log.addPrompt('Find it').addGrep('release', 'docs');
  expect((await analyze()).findings.filter(({ fixTitle }) => fixTitle)).toEqual([]);

  sandbox.runGit(root, ['mv', 'docs/README.md', 'docs/contents.md']);
  sandbox.writeFiles(root, { 'CLAUDE.md': 'Start at [the guide](docs/guide.md).\n', 'docs/contents.md': '# Empty\n' });
  const paths = (await analyze()).findings.map(({ path }) => path);
  expect(paths).not.toContain('docs/testing.md');
});

it('applies only the named findings, and none if an id is wrong', () => {
  const { sandbox, root, readIndex } = createProject();
  const applyIds = (...ids: string[]) => sandbox.runCli(root, ['suggestions', '--apply', ...ids]);
  expect(applyIds('router-gap:docs/testing.md', 'router-gap:docs/typo.md')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('There is no finding "router-gap:docs/typo.md"'),
  });
  expect(readIndex()).toBe(INDEX_TEXT);
  expect(applyIds('router-gap:docs/testing.md').code).toBe(0);
  expect(readIndex()).toContain('(testing.md)');
  expect(readIndex()).not.toContain('releasing.md');
});

describe("a fix's timeline note", () => {
  const listNoteTexts = async (sandbox: Sandbox, root: string) =>
    (await getInsights(sandbox.createEngine(), root)).notes.map(({ text }) => text);

  it('is shown once, and only while the edit is in the file', async () => {
    const { sandbox, root } = createProject();
    const applyAt = (now: string) => applyFix(sandbox.createEngine(now), root, 'router-gap:docs/testing.md');
    const { note } = (await applyAt('2026-03-01T00:00:00Z'))!;
    expect(await listNoteTexts(sandbox, root)).toEqual([note]);
    sandbox.runGit(root, ['checkout', 'docs/README.md']);
    expect(await listNoteTexts(sandbox, root)).toEqual([]);
    await applyAt('2026-03-02T00:00:00Z');
    expect(await listNoteTexts(sandbox, root)).toEqual([note]);
  });

  it('is cancelled by a stored undo note', async () => {
    const { sandbox, root } = createProject();
    for (const [day, text] of ['Applied a fix (no-index): A', 'Mine', 'Undid a fix (no-index): A'].entries())
      addNote(sandbox.createEngine(`2026-03-0${day + 1}T00:00:00Z`), root, text);
    expect(await listNoteTexts(sandbox, root)).toEqual(['Mine']);
  });
});
