import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createDocProject, createPageFiles, formatPageList } from '../core/docs/support';
import { Sandbox } from '../support/sandbox';

const ROUTED_FILES = {
  'CLAUDE.md': 'docs/README.md',
  'docs/README.md': formatPageList(200),
  ...createPageFiles('docs', 200),
};

it('passes when all docs are routed, and fails on a new orphan doc, a broken link or a deleted CLAUDE.md', () => {
  const { sandbox, root, writeFiles } = createDocProject(ROUTED_FILES);
  expect(sandbox.runCli(join(root, 'docs'), ['check'])).toMatchObject({ code: 0, stdout: '0 findings in 202 docs.\n' });
  const expectCheckFailure = (expectedLine: string) =>
    expect(sandbox.runCli(root, ['check'])).toMatchObject({ code: 1, stdout: expect.stringContaining(expectedLine) });
  writeFiles({ 'docs/new.md': '' });
  expectCheckFailure('docs/new.md:1 router-gap');
  writeFiles({ 'docs/page-7.md': '\n[a](gone.md)' });
  expectCheckFailure('docs/page-7.md:2 broken-link');
  rmSync(join(root, 'CLAUDE.md'));
  expectCheckFailure('no-entry-point');
});

it('fails only on findings outside the baseline, including one inside a baselined directory', () => {
  const { sandbox, root, writeFiles } = createDocProject({ 'CLAUDE.md': '[a](gone.md)', ...createPageFiles('old', 4) });
  expect(sandbox.runCli(root, ['check', '--update-baseline']).code).toBe(0);
  writeFiles({ 'CLAUDE.md': '# The link moves down\n\n[a](gone.md)' });
  expect(sandbox.runCliJson(root, ['check']).findings.map(({ isNew }: any) => isNew)).toEqual([false, false]);
  writeFiles({ 'old/new.md': '' });
  expect(sandbox.runCli(root, ['check'])).toMatchObject({ code: 1, stdout: expect.stringContaining('1 new finding') });
});

it('gives the same result as a fresh clone, regardless of git-ignored personal files', () => {
  const { sandbox, root, writeFiles } = createDocProject({
    '.gitignore': 'CLAUDE.local.md\nme.md',
    'CLAUDE.md': '@me.md',
    'tax.md': '# Tax',
  });
  writeFiles({ 'CLAUDE.local.md': '[Tax](tax.md) [Mine](salary.md)', 'me.md': '[Mine](salary.md)' });
  sandbox.runCli(root, ['check', '--update-baseline']);
  expect(sandbox.runCliJson(root, ['check']).findings.map(({ id }: any) => id)).toEqual(['router-gap:tax.md']);
  expect(readFileSync(join(root, '.dogear-baseline.json'), 'utf8')).not.toContain('salary');
});

it('rejects a corrupt or missing baseline, and does not overwrite it', () => {
  const { sandbox, root } = createDocProject({ 'CLAUDE.md': '', '.dogear-baseline.json': '<<<<<<< HEAD' });
  expect(sandbox.runCli(root, ['check', '--update-baseline'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('line 1'),
  });
  expect(readFileSync(join(root, '.dogear-baseline.json'), 'utf8')).toBe('<<<<<<< HEAD');
  expect(sandbox.runCli(root, ['check', '--baseline', 'typo.json'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('typo.json'),
  });
});

it('writes SARIF and a badge', () => {
  const { sandbox, root } = createDocProject({ 'CLAUDE.md': 'a.md', 'a.md': '', ...createPageFiles('old notes', 3) });
  expect(sandbox.runCli(root, ['check', '--sarif', 'out/docs.sarif', '--badge', 'out/badge.json']).code).toBe(1);
  const readOutputJson = (name: string) => JSON.parse(readFileSync(join(root, 'out', name), 'utf8'));
  const physicalLocation = { artifactLocation: { uri: 'old%20notes/page-0.md' }, region: { startLine: 1 } };
  expect(readOutputJson('docs.sarif')).toMatchObject({
    version: '2.1.0',
    runs: [{ results: [{ ruleId: 'unreachable', level: 'error', locations: [{ physicalLocation }] }] }],
  });
  expect(readOutputJson('badge.json')).toEqual({
    schemaVersion: 1,
    label: 'docs routed',
    message: '25%',
    color: 'red',
  });
});

it('reports no findings in this repository', () => {
  expect(new Sandbox().runCliJson(process.cwd(), ['check']).findings).toEqual([]);
});
