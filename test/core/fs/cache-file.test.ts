import { existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BUILD_HASH } from '../../../src/core/util/build-hash';
import { DAY_MS } from '../../../src/core/util/time';
import { Sandbox } from '../../support/sandbox';

function importWithBuildHash(buildHash: string) {
  vi.resetModules();
  vi.stubGlobal('__BUILD_HASH__', buildHash);
  onTestFinished(() => void vi.unstubAllGlobals());
  return import('../../../src/core/fs/cache-file');
}

test('a cached value loads only in the build that saved it, and a marker loads in every build', async () => {
  const { home } = new Sandbox();
  const [cachePath, markerPath] = [join(home, 'cache'), join(home, 'marker')];
  const firstBuild = await importWithBuildHash('first');
  firstBuild.createCacheFile(cachePath, 'key').save(1);
  firstBuild.createMarkerFile(markerPath).save(2);
  expect(firstBuild.createCacheFile(cachePath, 'key').load()).toBe(1);
  expect(firstBuild.createCacheFile(cachePath, 'other key').load()).toBeUndefined();

  const secondBuild = await importWithBuildHash('second');
  expect(secondBuild.createCacheFile(cachePath, 'key').load()).toBeUndefined();
  expect(secondBuild.createMarkerFile(markerPath).load()).toBe(2);
});

test("the CLI has the tests' build hash, and prunes the compile caches of old builds", () => {
  const sandbox = new Sandbox();
  const codeDirectory = join(sandbox.home, '.dogear/cache/code');
  sandbox.writeFiles('.dogear/cache/code', { 'old/entry': '', 'recent/entry': '' });
  const oldDate = new Date(Date.now() - 2 * DAY_MS);
  utimesSync(join(codeDirectory, 'old'), oldDate, oldDate);
  expect(sandbox.runCli(sandbox.home, ['--version']).code).toBe(0);
  expect(readdirSync(codeDirectory).sort()).toEqual([BUILD_HASH, 'recent'].sort());
  expect(existsSync(join(codeDirectory, 'recent/entry'))).toBe(true);
});

test('the CLI reuses its compiled code, and replaces a damaged code cache', () => {
  const sandbox = new Sandbox();
  sandbox.writeFiles('.dogear/cache', {});
  const file = join(sandbox.dogearDirectory, 'cache/code', BUILD_HASH, `help-${process.version}`);
  const expected = sandbox.runCli(sandbox.home, ['--help']);
  const { ino, size } = statSync(file);
  expect(sandbox.runCli(sandbox.home, ['--help'])).toEqual(expected);
  expect(statSync(file).ino).toBe(ino);

  const damagedBytes = readFileSync(file).fill(0xff, size >> 2, size >> 1);
  writeFileSync(file, damagedBytes);
  expect(sandbox.runCli(sandbox.home, ['--help'])).toEqual(expected);
  expect(readFileSync(file).equals(damagedBytes)).toBe(false);
});
