import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { getLiveActivity } from '../../src/core/engine/activity';
import { listCheckedLines } from '../../src/core/engine/directive-marks';
import { formatHover, formatMark } from '../../src/extension/shared/directive-hover';
import { Sandbox, type FileContents } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';

const INSTRUCTIONS = '# Shop\n\n- Never run `npm`.\n- Do not edit `dist/`.\n- Be concise.\n';

function createProject(files: FileContents = {}) {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ 'AGENTS.md': INSTRUCTIONS, 'docs/guide.md': '# Guide\n', ...files });
  symlinkSync('AGENTS.md', join(root, 'CLAUDE.md'));
  const runSession = (command: string, ageMs: number) =>
    new TranscriptBuilder(sandbox, root, Date.now() - ageMs).addPrompt('Go').addBashCall(command, '');
  return { sandbox, root, runSession };
}

test('marks the checked lines of a file and of a symbolic link to it', async () => {
  const { sandbox, root, runSession } = createProject();
  for (const command of ['pnpm install', 'ls', 'npm install']) runSession(command, 7_200_000);
  const engine = sandbox.createEngine();
  const listMarks = async (path: string) =>
    (await listCheckedLines(engine, root, path)).map(({ line, directives }) => [line, formatMark(directives).text]);

  const expectedMarks = [
    [3, '✗ followed in 2 of 3 sessions'],
    [4, '○ has not applied yet'],
  ];
  expect(await listMarks('AGENTS.md')).toEqual(expectedMarks);
  expect(await listMarks('CLAUDE.md')).toEqual(expectedMarks);
  expect(await listMarks('docs/guide.md')).toEqual([]);
});

test('a mark does not count unknown verdicts, and gives the rate of each directive of its line', () => {
  const createCounts = (followedCount: number, violatedCount: number, unknownCount: number) => ({
    followedCount,
    violatedCount,
    unknownCount,
  });
  expect(formatMark([createCounts(0, 0, 2)]).text).toBe('○ no certain verdict yet');
  expect(formatMark([createCounts(1, 0, 2)])).toEqual({ text: '✓ followed in 1 of 1 session', isViolated: false });
  expect(formatMark([createCounts(3, 0, 0), createCounts(0, 0, 0), createCounts(1, 1, 0)])).toEqual({
    text: '✗ followed in 3 of 3 sessions · followed in 1 of 2 sessions',
    isViolated: true,
  });
});

test('the live overview has the violations of running sessions only', async () => {
  const { sandbox, root, runSession } = createProject();
  runSession('npm install', 7_200_000);
  const { session } = runSession('npm test', 60_000);
  expect((await getLiveActivity(sandbox.createEngine(), root, 'recent')).violations).toMatchObject([{ session }]);
});

test('markup in a check or its id creates no link, image or HTML in the hover', async () => {
  const id = 'odd) [x](command:other) 100%25';
  const globs = ['`', '` [a](command:other) `', '\n\n![b](c) <img src=x>', '`` https://example.com'];
  const { sandbox, root } = createProject();
  const [{ directives }] = await listCheckedLines(sandbox.createEngine(), root, 'AGENTS.md');

  for (const glob of globs) {
    const hover = formatHover({ ...directives[0], id, description: `Do not edit \`${glob}\`.` }, { root, clients: [] });
    const tokens = new MarkdownIt({ html: true })
      .parse(hover, {})
      .flatMap((token) => [token, ...(token.children ?? [])]);
    expect(tokens.filter(({ type }) => /image|html/.test(type))).toEqual([]);
    const links = tokens
      .filter(({ type }) => type === 'link_open')
      .map((link) => String(link.attrGet('href')).split('?'));
    expect(
      links.map(([command, query]) => [command, JSON.parse(decodeURIComponent(decodeURIComponent(query)))]),
    ).toEqual([
      ['command:dogear.directives.disable', [root, id]],
      ['command:dogear.directives.edit', [root, id]],
    ]);
  }
});
