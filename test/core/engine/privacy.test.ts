import { chownSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkDocs } from '../../../src/core/engine/check';
import { includeProject } from '../../../src/core/engine/exclusions';
import { forgetProject } from '../../../src/core/engine/forget';
import { renderInsightsReport } from '../../../src/core/engine/insights';
import { getMcpAccess, limitToCurrentProject } from '../../../src/core/engine/mcp-access';
import { searchMemory } from '../../../src/core/engine/search';
import { applySetup } from '../../../src/core/engine/setup';
import { getStatus } from '../../../src/core/engine/status';
import { writeHtmlReport } from '../../../src/core/insights/html-report';
import { getHostRuntime } from '../../../src/core/setup/host';
import { createPathRedactor } from '../../../src/core/text/redact-paths';
import { connectToDogear } from '../../support/mcp-client';
import { CLI_PATH, Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

const TOKEN = `ghp_${'x7Yq'.repeat(9)}`;
const WEBVIEW_DIRECTORY = resolve('dist/webview');

const writeSettings = (sandbox: Sandbox, settings: object) =>
  sandbox.writeFiles('.dogear', { 'settings.json': JSON.stringify(settings) });

describe('path redaction', () => {
  const redactPaths = createPathRedactor({
    privateDirectories: ['/data/my work/shop'],
    topLevelDirectories: new Set(['docs']),
  });
  test.each([
    ['</srv/acme/a.md>', '<…/a.md>'],
    ['**/srv/acme/a.md**', '**…/a.md**'],
    ['cc -I/opt/acme/include', 'cc -I…/include'],
    ['in /home/alice', 'in …'],
    ['~/clients/acme/a.md', '…/a.md'],
    ['C:\\Users\\Ann Lee\\a.md', '…/a.md'],
    ['C:\\\\Users\\\\ann\\\\a.md', '…/a.md'],
    ['\\/srv\\/acme\\/a.md', '…/a.md'],
    ['path=%2Fsrv%2Facme%2Fa.md', 'path=…/a.md'],
    ['file:///c%3A/Users/ann/a.md', '…/a.md'],
    ['vscode://file/srv/acme/a.md', '…/a.md'],
    ['/data/my work/shop/docs/a.md', '…/docs/a.md'],
    ['/data/my%20work/shop/docs/a.md', '…/docs/a.md'],
    ['GET /home/alice/a.md', 'GET …/a.md'],
  ])('%s', (text, expected) => expect(redactPaths(text)).toBe(expected));

  test.each(['GET /api/v2/users', 'POST /orders/1/refund', '/users/:id', '/docs/a.md', 'https://a.dev/home/b', '</b>'])(
    'leaves %s unchanged',
    (text) => expect(redactPaths(text)).toBe(text),
  );
});

describe('exports', () => {
  test('the report has no secret and names no ignored file', async () => {
    const sandbox = new Sandbox();
    const root = sandbox.createRepository({ '.gitignore': '*.local.md\nhr/\n.claude', 'a.md': '# A' });
    sandbox.writeFiles(root, { 'CLAUDE.local.md': '[A](a.md)', 'hr/pay.md': '', '.claude/rules/merger.md': '# M' });
    new TranscriptBuilder(sandbox, root)
      .addPrompt('go')
      .addRead('a.md')
      .addRead('CLAUDE.local.md')
      .addRead('hr/pay.md');
    sandbox.runCli(root, ['note', `Rotated ${TOKEN}, see hr/pay.md.`]);
    const { html } = await renderInsightsReport(sandbox.createEngine(), root, WEBVIEW_DIRECTORY);
    const json = /application\/json">(.*)/.exec(html)![1];
    expect(json).toContain('Rotated [redacted], see [ignored file].');
    expect(json).not.toMatch(/CLAUDE\.local|pay\.md|merger/);
  });

  test('the report names no ignored file that was read and then deleted', async () => {
    const sandbox = new Sandbox();
    const root = sandbox.createRepository({ '.gitignore': 'hr/', 'a.md': '# A', 'b.md': '# B' });
    const log = new TranscriptBuilder(sandbox, root);
    for (let index = 0; index < 5; index++) log.addPrompt('go').addRead('a.md').addRead('b.md').addRead('hr/pay.md');
    expect((await renderInsightsReport(sandbox.createEngine(), root, WEBVIEW_DIRECTORY)).html).not.toContain('hr/pay');
  });

  test('an ignored instruction file is omitted even if another one is in a submodule', async () => {
    const sandbox = new Sandbox();
    sandbox.createRepository({ 'rules/style.md': '# Style' }, 'code/shop/.claude');
    const root = sandbox.createRepository({ '.gitignore': '*.local.md', 'CLAUDE.local.md': '[x](missing.md)' });
    expect(JSON.stringify(await checkDocs(sandbox.createEngine(), root))).not.toContain('CLAUDE.local.md');
  });

  test('a report replaces only a report', async () => {
    const sandbox = new Sandbox();
    const root = sandbox.writeFiles('shop', { 'index.html': '<!doctype html>' });
    const { html } = await renderInsightsReport(sandbox.createEngine(), root, WEBVIEW_DIRECTORY);
    expect(() => writeHtmlReport(join(root, 'index.html'), html)).toThrow('not a Dogear report');
    writeHtmlReport(join(root, 'report.html'), html);
    writeHtmlReport(join(root, 'report.html'), 'newer');
    expect(readFileSync(join(root, 'report.html'), 'utf8')).toBe('newer');
  });

  test('SARIF and the baseline are redacted, and an unredacted baseline still passes', async () => {
    const sandbox = new Sandbox();
    const root = sandbox.createRepository({ 'CLAUDE.md': `[a](/home/alice/a.md) [b](docs/${TOKEN}.md)` });
    const [baseline, sarif] = [join(root, '.dogear-baseline.json'), join(sandbox.home, 'out.sarif')];
    const ids = (await checkDocs(sandbox.createEngine(), root)).findings.map(({ id }) => id);
    expect(ids.join()).toContain(TOKEN);
    sandbox.writeFiles(root, { [baseline]: JSON.stringify({ findings: ids }) });
    const expected = { passed: true, baseline: { resolved: 0 } };
    expect(await checkDocs(sandbox.createEngine(), root)).toMatchObject(expected);
    await checkDocs(sandbox.createEngine(), root, { updateBaseline: true, sarif });
    for (const file of [baseline, sarif]) expect(readFileSync(file, 'utf8')).not.toMatch(/alice|ghp_/);
    expect(await checkDocs(sandbox.createEngine(), root)).toMatchObject(expected);
  });

  test.for(['a corrupt index', 'dubious ownership'])(
    'MCP and exports are rejected after %s',
    async (fault, { skip }) => {
      skip(fault === 'dubious ownership' && process.geteuid?.() !== 0);
      const sandbox = new Sandbox();
      const root = sandbox.createRepository({ '.gitignore': 'pay.md', 'pay.md': '# Salary' });
      if (fault === 'dubious ownership') chownSync(root, 4001, 4001);
      else sandbox.writeFiles(root, { '.git/index': 'corrupt' });
      const message = 'Git cannot tell which files of shop are ignored';
      await expect(renderInsightsReport(sandbox.createEngine(), root, WEBVIEW_DIRECTORY)).rejects.toThrow(message);
      await expect(checkDocs(sandbox.createEngine(), root, { updateBaseline: true })).rejects.toThrow(message);
      const { callTool } = await connectToDogear(sandbox, root);
      await expect(callTool('search', { query: 'salary' })).rejects.toThrow(message);
      await expect(callTool('doc_status')).rejects.toThrow(message);
    },
  );
});

describe('a session that accesses an excluded project', () => {
  function createFixture() {
    const sandbox = new Sandbox();
    const root = sandbox.writeFiles('code/shop', { 'a.md': '# A' });
    sandbox.writeFiles('code/client', { 'a.md': '# A', 'b.ts': '1' });
    writeSettings(sandbox, { conversations: true, exclude: ['~/code/cl*'] });
    const countHits = async (query: string) => (await searchMemory(sandbox.createEngine(), query)).total;
    return { sandbox, root, countHits };
  }

  test.each<[string, (log: TranscriptBuilder) => unknown]>([
    ['a read', (log) => log.addRead('client/a.md')],
    ['a shell read', (log) => log.addBashCall('cat client/b.ts', '1')],
    ['a change of directory', (log) => log.addBashCall('cd client && make', 'done')],
    ['a named path', (log) => log.addPrompt('see ~/code/client/a.md')],
  ])('from a parent directory, by %s, has no stored text', async (_, accessProject) => {
    const { sandbox, root, countHits } = createFixture();
    new TranscriptBuilder(sandbox, join(root, '..')).addPrompt('kite');
    const log = new TranscriptBuilder(sandbox, join(root, '..')).addPrompt('zeppelin');
    expect(await countHits('zeppelin')).toBe(1);
    accessProject(log);
    log.addReply('balloon');
    expect([await countHits('zeppelin'), await countHits('kite')]).toEqual([0, 1]);
    expect(['zeppelin', 'balloon'].flatMap((word) => sandbox.findStoredFilesContaining(word))).toEqual([]);
  });

  test('from another project retains only its earlier tasks', async () => {
    const { sandbox, root, countHits } = createFixture();
    const log = new TranscriptBuilder(sandbox, root).addPrompt('kite');
    log.addPrompt('zeppelin').addRead('../client/a.md').addPrompt('balloon');
    expect([await countHits('kite'), await countHits('zeppelin'), await countHits('balloon')]).toEqual([1, 0, 0]);
  });
});

test('include reverses an exclusion, but removes no entry that covers other projects', async () => {
  const sandbox = new Sandbox();
  const root = sandbox.writeFiles('code/shop', { 'a.md': '# A' });
  await forgetProject(sandbox.createEngine(), root, { exclude: true });
  expect(sandbox.runCliJson(root, ['include'])).toEqual({ name: 'shop', removedEntries: [root] });
  expect((await getStatus(sandbox.createEngine(), root)).docs).toHaveLength(1);
  for (const entry of ['~/code', '~/code/*']) {
    writeSettings(sandbox, { exclude: [entry] });
    expect(() => includeProject(sandbox.createEngine(), root)).toThrow(`excluded by "${entry}"`);
  }
});

test('limiting MCP access changes both the setting and the registrations', async () => {
  const sandbox = new Sandbox();
  const [engine, host] = [sandbox.createEngine(), getHostRuntime(CLI_PATH)];
  writeSettings(sandbox, { mcpAllProjects: true });
  await applySetup(engine, undefined, { host, integrationNames: ['mcp-claude', 'mcp-codex'], allProjects: true });
  expect((await getMcpAccess(engine, host)).registrations.map(({ name }) => name)).toEqual(['mcp-claude', 'mcp-codex']);
  await limitToCurrentProject(engine, host);
  expect(await getMcpAccess(engine, host)).toEqual({ isSettingEnabled: false, registrations: [] });
});
