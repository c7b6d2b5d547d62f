import * as fs from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { getPromptText } from '../../../src/core/engine/activity';
import { Sandbox } from '../../support/sandbox';
import { DEFAULT_PROJECT_FILES, loadReadCounts, loadStatus } from '../../support/status';
import { TranscriptBuilder } from '../../support/transcript-builder';

let sandbox: Sandbox;
let root: string;
beforeEach(() => {
  sandbox = new Sandbox();
  root = sandbox.createRepository({
    ...DEFAULT_PROJECT_FILES,
    'docs/guide.txt': 'Guide\n',
    'src/more.js': '',
    'src/notes.md': '# Notes\n',
  });
});
const writeConfig = (content: string | Buffer) => sandbox.writeFiles(root, { '.trigger-tree/config.sh': content });
const listDocPaths = async () => (await loadStatus(sandbox, root)).docs.map(({ path }) => path);

describe('config.sh', () => {
  const validContent = "TT_WATCH_REGEX='^docs/(?!b).*\\.md$'\n";
  test.each([
    ['single quotes', validContent],
    ['export, double quotes and comments', '# Scope\n  export TT_WATCH_REGEX="^docs/(?!b).*\\.md$" # not b\nOTHER=1\n'],
    ['a byte order mark and CRLF', `\ufeff${validContent.replace('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\ufeff${validContent}`, 'utf16le')],
    ['typographic quotes and spaces', 'TT_WATCH_REGEX = ‘^docs/(?!b).*\\.md$’'],
    ["Python's own syntax", "TT_WATCH_REGEX='(?i)\\ADOCS/(?P<name>a)\\.md\\Z'"],
  ])('parses a file with %s', async (_, content) => {
    writeConfig(content);
    expect(await listDocPaths()).toEqual(['docs/a.md']);
  });

  test('a glob matches a name regardless of Unicode normalisation form', async () => {
    sandbox.writeFiles(root, { 'guía.md': '' });
    writeConfig(`TT_SCOPE_IGNORE='${'guía.md'.normalize('NFD')}, src/, docs/[!a].md'`);
    expect(await listDocPaths()).toEqual(['README.md', 'docs/a.md']);
  });

  test('is never executed', async () => {
    writeConfig('touch ran\nTT_SCOPE_IGNORE="$(touch ran)"\n');
    await loadStatus(sandbox, root);
    expect(fs.existsSync(join(root, 'ran'))).toBe(false);
  });

  test("project settings override user settings, and trigger-tree's default values count as unset", async () => {
    sandbox.writeFiles(sandbox.home, {
      '.trigger-tree/config.sh': "TT_SCOPE_IGNORE='src/*'\nTT_WATCH_REGEX='a\\.md|notes'",
    });
    expect(await listDocPaths()).toEqual(['docs/a.md']);
    writeConfig("TT_WATCH_REGEX='b\\.md|notes'");
    expect(await listDocPaths()).toEqual(['docs/b.md']);
    fs.rmSync(join(sandbox.home, '.trigger-tree'), { recursive: true });
    writeConfig(
      String.raw`TT_WATCH_REGEX='^(docs|agents|skills|agent-briefs)/.*\.md$|^\.claude/(rules|skills)/.*\.md$|^(CLAUDE|AGENTS|GEMINI)\.md$'`,
    );
    expect(await listDocPaths()).toContain('README.md');
  });

  test('an invalid line is reported', async () => {
    writeConfig("TT_SCOPE_IGNORE='docs\nTT_ROTATE_BYTES=5MB\n");
    expect((await loadStatus(sandbox, root)).skipped).toMatchObject([
      { line: 1 },
      { line: 2, reason: expect.stringMatching(/TT_ROTATE_BYTES/) },
    ]);
  });

  test.each([
    ['(docs', /TT_WATCH_REGEX \(.*line 1\) is not a valid pattern/],
    ['^(a+)+$', /TT_WATCH_REGEX .* takes over/],
  ])('the pattern %s is rejected with the reason', (pattern, expectedMessage) => {
    sandbox.writeFiles(root, { [`${'a'.repeat(60)}.md`]: '' });
    writeConfig(`TT_WATCH_REGEX='${pattern}'`);
    expect(sandbox.runCli(root, ['status'])).toMatchObject({ code: 2, stderr: expect.stringMatching(expectedMessage) });
  });
});

test('widening TT_WATCH_REGEX is retroactive, even after the logs are deleted', async () => {
  new TranscriptBuilder(sandbox, root).addRead('docs/guide.txt');
  expect(await loadReadCounts(sandbox, root)).toEqual({});
  fs.rmSync(sandbox.claudeDirectory, { recursive: true });
  writeConfig("TT_WATCH_REGEX='^docs/'");
  expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/guide.txt': 1 });
});

test('a search for docs is counted once per directory, unless TT_SCAN_REGEX overrides the selection', async () => {
  const getSearchCounts = async () =>
    Object.fromEntries(
      (await sandbox.createEngine().openProject(root).getSnapshot()).usageSummary.searchCountsByDirectory,
    );
  const log = new TranscriptBuilder(sandbox, root)
    .addGrep('x', 'docs')
    .addGrep('x', 'src')
    .addGrep('x', '.')
    .addGrep('x', 'src/app.js');
  log.addBashCall('rg x docs/a.md docs/b.md', '').addToolCall('Glob', { pattern: '**/*.md' }, { content: 'README.md' });
  expect(await getSearchCounts()).toEqual({ docs: 2, '': 1 });
  writeConfig("TT_SCAN_REGEX='^src/?$'");
  expect(await getSearchCounts()).toEqual({ src: 1 });
});

describe('TT_LOG_PROMPTS', () => {
  const prompt = `Explain\nthe ${'long '.repeat(60)}story`;
  const ingestPrompt = () => {
    sandbox.runCli(root, ['ingest', JSON.stringify({ t: 'prompt', prompt })]);
    return JSON.parse(fs.readFileSync(join(root, '.trigger-tree/history.jsonl'), 'utf8'));
  };

  test.each([
    ['hash', true, { prompt_hash: expect.stringMatching(/^[\da-f]{10}$/) }],
    ['truncate', true, { prompt: prompt.replace('\n', ' ').slice(0, 200) }],
    ['off', false, {}],
  ])('%s determines the task label and the fields that ingest stores', async (mode, hasLabel, expectedFields) => {
    writeConfig(`TT_LOG_PROMPTS=${mode}`);
    new TranscriptBuilder(sandbox, root).addPrompt(prompt).addRead('docs/a.md');
    const engine = sandbox.createEngine();
    const [task] = (await engine.openProject(root).getSnapshot()).usageSummary.iterateTasks();
    expect(task.hash !== undefined).toBe(hasLabel);
    expect(await getPromptText(engine, root, task)).toBe(hasLabel ? prompt : undefined);
    const { prompt: text, prompt_hash } = ingestPrompt();
    expect({ prompt: text, prompt_hash }).toEqual(expectedFields);
    await engine.close();
    expect(sandbox.findStoredFilesContaining('Explain')).toEqual([]);
  });

  test('with truncate, an ingested prompt is redacted, and labels its task', async () => {
    writeConfig('TT_LOG_PROMPTS=truncate');
    sandbox.runCli(root, [
      'ingest',
      JSON.stringify({ t: 'prompt', prompt: 'Use postgres://app:' + 'hunter22@db now' }),
    ]);
    const engine = sandbox.createEngine();
    const [task] = (await engine.openProject(root).getSnapshot()).usageSummary.iterateTasks();
    expect(await getPromptText(engine, root, task)).toBe('Use postgres://app:[redacted]@db now');
  });

  test.each([
    ['.trigger-tree/config.sh', 'TT_LOG_PROMPTS=hash'],
    ['.dogear/settings.json', '{"logPrompts":"hash"}'],
  ])("a project cannot weaken the user's setting in %s", (file, content) => {
    sandbox.writeFiles(sandbox.home, { [file]: content });
    writeConfig('TT_LOG_PROMPTS=truncate');
    expect(ingestPrompt()).not.toHaveProperty('prompt');
  });
});

test("a repository's git configuration cannot start a program", async () => {
  const markerFile = join(sandbox.home, 'ran').replaceAll('\\', '/');
  sandbox.writeFiles(root, { '.gitattributes': '*.md filter=x diff=x\n' });
  sandbox.runGit(root, ['mv', 'docs/a.md', 'docs/c.md']);
  for (const key of ['core.fsmonitor', 'core.pager', 'diff.external', 'diff.x.textconv', 'filter.x.clean']) {
    sandbox.runGit(root, ['config', key, `touch ${markerFile};`]);
  }
  new TranscriptBuilder(sandbox, root).addRead('docs/a.md');
  expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/c.md': 1 });
  expect(fs.existsSync(markerFile)).toBe(false);
});
