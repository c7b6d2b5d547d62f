import { execFileSync } from 'node:child_process';
import { existsSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { openPromise } from 'yauzl';
import { findRepository, listTargets, rewritePage } from '../../.ci/package-page.mjs';
import { version } from '../../package.json';
import { Sandbox } from '../support/sandbox';
import { expectWorkingInstall, listDeadLinks, listUnexpectedFiles, runCommand } from './support';

const REPOSITORY_URL = 'https://git.example.com/acme/dogear';
const ACTIONS_VARIABLES = {
  GITHUB_SERVER_URL: 'https://git.example.com',
  GITHUB_REPOSITORY: 'acme/dogear',
  GITHUB_SHA: 'abc123',
};
const isRelativeTarget = (target: string) => !/^(#|https?:)/.test(target);

/** Packages the current build with `variables`, and returns the directories of the unpacked .vsix and tarball. */
async function unpackPackages(sandbox: Sandbox, variables: Record<string, string>) {
  const env = { ...sandbox.env, ...variables };
  execFileSync(process.execPath, ['.ci/package.mjs', sandbox.home], { env, stdio: 'pipe' });
  const archive = await openPromise(join(sandbox.home, `dogear-${version}.vsix`));
  for await (const entry of archive.eachEntry())
    sandbox.writeFiles('.', { [entry.fileName]: await buffer(await archive.openReadStreamPromise(entry)) });
  runCommand(sandbox, sandbox.home, 'tar', '-xzf', `dogear-${version}.tgz`);
  const directories = ['extension', 'package'].map((name) => join(sandbox.home, name));
  for (const directory of directories) {
    expect(listUnexpectedFiles(directory)).toEqual([]);
    expect(listDeadLinks(directory)).toEqual([]);
  }
  return directories;
}

const readPage = (directory: string) => readFileSync(globSync(join(directory, '{README,readme}.md'))[0], 'utf8');
const readManifest = (directory: string) => JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
const sourceTargets: string[] = listTargets(readFileSync('README.md', 'utf8'));

describe('the page of each package', () => {
  test('without a repository URL, names packaged files instead of linking to them', async () => {
    const sandbox = new Sandbox();
    const directories = await unpackPackages(sandbox, {});
    for (const directory of directories) {
      expect(readManifest(directory).repository).toBeUndefined();
      expect(listTargets(readPage(directory))).toEqual(sourceTargets.filter((target) => !isRelativeTarget(target)));
      expect(readPage(directory)).toContain('`docs/cli.md`');
      expect(existsSync(join(directory, 'docs/cli.md'))).toBe(true);
    }
    expectWorkingInstall(sandbox, process.execPath, join(directories[1], 'dist/cli.js'));
  });

  test("with a repository URL, has every link and image, at the repository's files", async () => {
    const expectedTargets = sourceTargets.map((target) =>
      isRelativeTarget(target)
        ? `${REPOSITORY_URL}/${/\.(png|gif)$/.test(target) ? 'raw' : 'blob'}/abc123/${target}`
        : target,
    );
    expect(expectedTargets).toContainEqual(expect.stringContaining('/raw/'));
    for (const directory of await unpackPackages(new Sandbox(), ACTIONS_VARIABLES)) {
      expect(readManifest(directory).repository.url).toBe(`${REPOSITORY_URL}.git`);
      expect(listTargets(readPage(directory))).toEqual(expectedTargets);
    }
  });
});

test.each([
  ['https://github.com/acme/dogear.git', '[A](https://github.com/acme/dogear/blob/HEAD/docs/a.md#b)'],
  ['https://gitlab.com/acme/tools/dogear/', '[A](https://gitlab.com/acme/tools/dogear/-/blob/HEAD/docs/a.md#b)'],
  ['https://code.example.com/acme/dogear', 'A (`docs/a.md`)'],
])('with DOGEAR_REPOSITORY_URL=%s, a link becomes %s', (url, expectedPage) => {
  const repository = findRepository({ ...ACTIONS_VARIABLES, DOGEAR_REPOSITORY_URL: url });
  expect(rewritePage('[A](docs/a.md#b)', repository)).toBe(expectedPage);
});

test.each(['git@github.com:acme/dogear.git', 'http://github.com/acme/dogear', 'https://token@github.com/acme/dogear'])(
  'DOGEAR_REPOSITORY_URL=%s is rejected',
  (url) => expect(() => findRepository({ DOGEAR_REPOSITORY_URL: url })).toThrow('DOGEAR_REPOSITORY_URL must'),
);

test('code, anchors and absolute links are not rewritten, and an unsupported relative link is an error', () => {
  const markdown =
    '`[A](a.md)`\n\n```\n![B](b.png)\n```\n\n[C](#c) [![D](https://example.com/d.png)](https://example.com)';
  expect(rewritePage(markdown, undefined)).toBe(markdown);
  expect(() => rewritePage('<img src="a.png">', undefined)).toThrow('"a.png"');
  expect(() => rewritePage('[A][1]\n\n[1]: a.md', undefined)).toThrow('"a.md"');
});
