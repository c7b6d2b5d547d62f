import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox, type FileContents } from '../support/sandbox';

function runReleaseCheck(files: FileContents, args: string[] = [], tag?: string) {
  const sandbox = new Sandbox();
  const manifestJson = '{"version":"1.2.0"}';
  const changelog = '# Changelog\n\n## [1.2.0] - 2027-01-31\n\nNew.\n\n## 1.1.0\n\nOld.\n';
  const cwd = sandbox.createRepository({
    'package.json': manifestJson,
    'package-lock.json': manifestJson,
    'CHANGELOG.md': changelog,
    ...files,
  });
  if (tag) sandbox.runGit(cwd, ['tag', tag]);
  const script = resolve('.ci/check-release.mjs');
  const { status, stderr } = spawnSync(process.execPath, [script, ...args], {
    cwd,
    env: sandbox.env,
    encoding: 'utf8',
  });
  return { status, stderr };
}

test('passes when the tag and all versions match, and with unreleased changes when there is no tag', () => {
  expect(runReleaseCheck({}, ['v1.2.0'])).toEqual({ status: 0, stderr: '' });
  expect(runReleaseCheck({ 'CHANGELOG.md': '## Unreleased\nNext.\n## 1.2.0\nNew.' })).toEqual({
    status: 0,
    stderr: '',
  });
});

test.each<{ expectedError: string; files?: FileContents; args?: string[]; tag?: string }>([
  { expectedError: 'the tag is v1.3.0', args: ['v1.3.0'] },
  { expectedError: 'the tag is v1.1.0', tag: 'v1.1.0' },
  { expectedError: 'package-lock.json says 1.1.0', files: { 'package-lock.json': '{"version":"1.1.0"}' } },
  { expectedError: 'CHANGELOG.md is 1.2.0-rc.1', files: { 'CHANGELOG.md': '## 1.2.0-rc.1\nNew.' } },
  { expectedError: 'says nothing about 1.2.0', files: { 'CHANGELOG.md': '## 1.2.0\n\n## 1.1.0\nOld.' } },
  {
    expectedError: 'unreleased changes',
    files: { 'CHANGELOG.md': '## Unreleased\nNext.\n## 1.2.0\nNew.' },
    args: ['v1.2.0'],
  },
])('fails with $expectedError', ({ expectedError, files = {}, args, tag }) => {
  expect(runReleaseCheck(files, args, tag)).toEqual({ status: 1, stderr: expect.stringContaining(expectedError) });
});
