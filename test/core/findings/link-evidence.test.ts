import { describe, expect, it } from 'vitest';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { createDocProject } from '../docs/support';

const SOURCE_FILES = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`lib/module${index}.ts`, '']));
const formatGuide = (introduction = '', paths = ['lib/module1.ts', 'module2.ts', 'module3.ts']) =>
  `# Title\n\n${introduction}\n\n## Parts\n\nSee ${paths.map((path) => `\`${path}\``).join(', ')}.\n\n${'More text. '.repeat(150)}\n`;
const GUIDE = formatGuide();
const formatIndex = (names: string[]) => names.map((name) => `- [${name}](${name}.md)\n`).join('');
const createGuides = (directory: string, names: string[]) =>
  Object.fromEntries(names.map((name) => [`${directory}/${name}.md`, GUIDE]));

const createCodebase = (files: Record<string, string>) =>
  createDocProject({ ...SOURCE_FILES, 'AGENTS.md': '# Shop\n', ...files });
async function listFixTitles(fixture: ReturnType<typeof createCodebase>) {
  const { findings } = await fixture.analyzeFindings();
  expect(findings).not.toEqual([]);
  return findings.flatMap(({ rule, fixTitle }) => (rule !== 'broken-link' && fixTitle) || []);
}

describe('a codebase without usage', () => {
  const PARTS = ['cache', 'queue', 'router', 'store'];

  it.each<[string, Record<string, string>, string]>([
    ['a current guide on a recurring topic', { 'docs/testing.md': GUIDE }, 'docs/testing.md from AGENTS.md'],
    [
      'a topic with filler words',
      { 'docs/dev/Coding-Guidelines.md': GUIDE },
      'docs/dev/Coding-Guidelines.md from AGENTS.md',
    ],
    [
      'an index of guides',
      { 'docs/README.md': formatIndex(PARTS) + GUIDE, ...createGuides('docs', PARTS) },
      'docs/README.md from AGENTS.md',
    ],
    [
      'the one doc that an index omits',
      {
        'AGENTS.md': 'docs/README.md',
        'docs/README.md': formatIndex(PARTS.slice(1)),
        ...createGuides('docs', PARTS),
      },
      'docs/cache.md from docs/README.md',
    ],
    [
      'a nested guide, from the file that every client there loads',
      {
        'lib/AGENTS.md': '# Lib\n',
        'lib/CLAUDE.md': '@AGENTS.md\n',
        'CLAUDE.md': '@AGENTS.md\n',
        'lib/TESTING.md': GUIDE,
      },
      'lib/TESTING.md from lib/AGENTS.md',
    ],
  ])('gets a link to %s', async (_, files, expected) => {
    expect(await listFixTitles(createCodebase(files))).toEqual([`Link ${expected}`]);
  });

  it.each<[string, Record<string, string>]>([
    ['a doc on one feature', { 'docs/cache.md': GUIDE }],
    ['a topic that is only part of the name', { 'docs/mobile-testing.md': GUIDE }],
    ['a guide to one package', { 'tools/cli/TESTING.md': GUIDE }],
    ['a release procedure', { 'RELEASING.md': GUIDE }],
    [
      'instructions on conduct alone',
      { 'AGENTS.md': 'Be polite in the issues. '.repeat(20), 'docs/testing.md': GUIDE },
    ],
    ['a short guide', { 'docs/testing.md': GUIDE.slice(0, 900) }],
    ['a guide that names no code', { 'docs/testing.md': formatGuide('', []) }],
    ['a guide that names missing files', { 'docs/testing.md': formatGuide('Start at `lib/gone.ts`.') }],
    ['a guide with a broken link', { 'docs/testing.md': formatGuide('[Fixtures](gone.md)') }],
    ['a second guide on a linked topic', { 'AGENTS.md': 'TESTING.md', 'TESTING.md': GUIDE, 'docs/testing.md': GUIDE }],
    ['build steps that the instructions have', { 'AGENTS.md': 'Run `make test`.', 'docs/development.md': GUIDE }],
    ['instructions in another language', { 'AGENTS.md': 'Gunakan pnpm saja. '.repeat(30), 'docs/testing.md': GUIDE }],
    ['a directory without an index', createGuides('docs/architecture', PARTS)],
    [
      'a doc that an index with categories omits',
      {
        'AGENTS.md': 'docs/README.md',
        'docs/README.md': `## Data\n${formatIndex(['queue', 'store'])}\n## Web\n${formatIndex(['router'])}`,
        ...createGuides('docs', PARTS),
      },
    ],
  ])('gets a finding but no edit for %s', async (_, files) => {
    expect(await listFixTitles(createCodebase(files))).toEqual([]);
  });

  it('gets advice, not an empty entry point', async () => {
    const { suggestions } = await createDocProject({ ...SOURCE_FILES, 'README.md': GUIDE }).analyzeFindings();
    expect(suggestions).toMatchObject([{ rule: 'no-entry-point', advice: expect.stringContaining('AGENTS.md') }]);
    expect(suggestions[0]).not.toHaveProperty('fixTitle');
  });
});

it('links from the file that another imports, however many links that one has', async () => {
  const files = { 'CLAUDE.md': '@AGENTS.md a.md b.md', 'a.md': '', 'b.md': '', 'docs/testing.md': GUIDE };
  expect(await listFixTitles(createCodebase(files))).toEqual(['Link docs/testing.md from AGENTS.md']);
});

it('requires evidence of the long docs of a small application, and links no plan', async () => {
  const files = { 'AGENTS.md': '# Shop', 'a.js': '', 'b.js': '', 'c.js': '', 'todo/search.md': '# Search' };
  const guides = Object.fromEntries(['cache', 'queue', 'store'].map((name) => [`doc/${name}.md`, formatGuide('', [])]));
  expect(await listFixTitles(createDocProject({ ...files, ...guides }))).toEqual([]);
});

it('creates an index, with every doc of the directory, once agents read there', async () => {
  const fixture = createCodebase({
    ...createGuides('docs', ['cache', 'queue', 'store']),
    'docs/rollout-plan.md': GUIDE,
  });
  new TranscriptBuilder(fixture.sandbox, fixture.root).addPrompt('Go').addRead('docs/cache.md');
  expect(await listFixTitles(fixture)).toEqual(['Create docs/README.md and link it from AGENTS.md']);
  fixture.sandbox.runCli(fixture.root, ['suggestions', '--apply']);
  expect((await fixture.loadDocSet()).docs.get('docs/README.md')!.refersTo).toHaveLength(4);
});
