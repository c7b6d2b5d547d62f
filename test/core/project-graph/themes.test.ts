import { expect, test } from 'vitest';
import { findProjects } from '../../../src/core/engine/projects';
import { extractThemes } from '../../../src/core/project-graph/themes';
import { Sandbox } from '../../support/sandbox';

const extractCommitThemes = (...commits: [subject: string, path: string][]) =>
  extractThemes('shop', {
    paths: [],
    editedPaths: [],
    memories: [],
    commits: commits.map(([subject, path]) => ({ subject, paths: [path] })),
  });

test("a theme is a scope, or a word of both a commit's subject and its files", async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({});
  for (const [subject, path] of [
    ['Really harden the rate limit', 'src/rateLimit.ts'],
    ['Really harden rate limits again', 'src/rateLimit.ts'],
    ['Really log the rate limit', 'test/rate-limit.test.ts'],
    ['fix(billing): really round', 'src/a.ts'],
    ['feat(billing): really refund', 'src/b.ts'],
    ['Really draw the logo', 'logo.svg'],
  ]) {
    sandbox.writeFiles(root, { [path]: subject });
    sandbox.commitAll(root, subject);
  }
  const [project] = await findProjects(sandbox.createEngine(), '', root);
  expect(project.themes).toEqual(['rate limit', 'billing']);
});

test.each([
  ['Bump lodash from 1 to 2', 'vendor/lodash.js'],
  ['chore(legal): sign the agreement', 'agreement.json'],
  ['Polish the shop', 'shop/index.ts'],
  ['Polish the workflows', '.github/workflows/ci.yml'],
  ['Tighten things', 'src/cart.ts'],
])('commits such as "%s" give no theme', (subject, path) => {
  expect(extractCommitThemes([subject, path], [subject, path], [subject, path])).toEqual([]);
});

test('of many paths, only a recurring name or one that memory is about is a theme', () => {
  const names = 'alpha bravo charlie delta echo foxtrot golf hotel india voucher'.split(' ');
  const paths = names.map((name, index) => `src/${index < 4 ? 'checkout/' : ''}${name}.ts`);
  const memories = ['Vouchers expire quickly', 'A voucher is quickly spent'];
  expect(extractThemes('shop', { paths, editedPaths: [], commits: [], memories }).sort()).toEqual([
    'checkout',
    'voucher',
  ]);
});
