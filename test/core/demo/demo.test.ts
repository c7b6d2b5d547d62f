import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createDemoEnvironment, findDemoHome } from '../../../src/core/demo/paths';
import { createDemo, playDemoSession } from '../../../src/core/engine/demo';
import { Engine } from '../../../src/core/engine/engine';
import { getStatus } from '../../../src/core/engine/status';
import { readText } from '../../../src/core/fs/files';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

async function createDemoFixture() {
  const sandbox = new Sandbox();
  const root = await createDemo(sandbox.createEngine(), join(sandbox.home, 'storage'));
  Object.assign(sandbox.env, createDemoEnvironment(findDemoHome(root)!));
  return { sandbox, root, engine: new Engine({ env: sandbox.env }) };
}

describe('the demo', () => {
  test('has docs in every state, reads by both clients and a subagent, and no skipped inputs', async () => {
    const { sandbox, root, engine } = await createDemoFixture();
    const { docs, maturity, skipped } = await getStatus(engine, root);

    expect(new Set(docs.map((doc) => doc.state))).toEqual(
      new Set(['warm', 'cold', 'mentioned', 'loaded', 'untouched']),
    );
    expect(new Set(docs.flatMap((doc) => Object.keys(doc.readsByClient)))).toEqual(new Set(['claude', 'codex']));
    expect(docs.some((doc) => doc.subagentReads > 0)).toBe(true);
    expect({ maturity, skipped }).toEqual({ maturity: 'mature', skipped: [] });
    expect(sandbox.runGit(root, ['status', '--porcelain'])).toBe('');
    expect(existsSync(sandbox.dogearDirectory)).toBe(false);
  });

  test('has committed and abandoned sessions, and findings that depend on logs', async () => {
    const { sandbox, root } = await createDemoFixture();
    const { outcomes, findings } = sandbox.runCliJson(root, ['insights']);
    expect(outcomes.abandoned.testsFailed).toBeGreaterThan(0);
    expect(outcomes.committed.testsPassed).toBeGreaterThan(outcomes.abandoned.sessions);
    expect(findings.map(({ rule }: { rule: string }) => rule)).toEqual(
      expect.arrayContaining(['hunting', 'unread-section', 'missed-doc']),
    );
  });

  test('writes a simulated session to the demo logs, and rejects any other home directory', async () => {
    const { root, engine } = await createDemoFixture();
    await playDemoSession(engine, root, 0);
    expect((await getStatus(engine, root)).consulted).toContain('docs/runbooks/storm-cancellation.md');

    await expect(playDemoSession(new Sandbox().createEngine(), root, 0)).rejects.toThrow('only in the demo');
  });
});

describe.skipIf(process.platform === 'win32')('npm start', () => {
  /** Runs `dist/start.js` with a stub `code` executable that only records its arguments. */
  function runStartScript(sandbox: Sandbox, args: string[]) {
    const binDirectory = sandbox.writeFiles('bin', {
      code: '#!/bin/sh\nprintf "%s\\n" "$@" > "$(dirname "$0")/arguments"\n',
    });
    chmodSync(join(binDirectory, 'code'), 0o755);
    const env = {
      ...sandbox.env,
      INIT_CWD: sandbox.home,
      TMPDIR: sandbox.home,
      PATH: `${binDirectory}:${process.env.PATH}`,
    };
    const result = spawnSync(process.execPath, ['dist/start.js', ...args], { env, encoding: 'utf8' });
    return { ...result, editorArguments: readText(join(binDirectory, 'arguments'))?.trim().split('\n') };
  }

  test('shows the demo, and creates no Dogear data in the home directory', () => {
    const sandbox = new Sandbox();
    const { status, stdout, editorArguments } = runStartScript(sandbox, []);
    expect(status).toBe(0);
    expect(stdout).toContain('refunds.md');
    expect(editorArguments).toEqual([
      `--extensionDevelopmentPath=${process.cwd()}`,
      expect.stringMatching(/ferry-booking$/),
    ]);
    expect(existsSync(sandbox.dogearDirectory)).toBe(false);
  });

  test('resolves a relative directory against INIT_CWD', () => {
    const sandbox = new Sandbox();
    const root = sandbox.createRepository({ 'docs/taxes.md': '# Taxes\n' }, 'my shop');
    new TranscriptBuilder(sandbox, root).addPrompt('Go').addRead('docs/taxes.md');
    const { stdout, editorArguments } = runStartScript(sandbox, ['my shop']);
    expect(stdout).toContain('taxes.md');
    expect(editorArguments?.[1]).toBe(root);
  });

  test('reports a missing directory, and opens no editor', () => {
    const { status, stderr, editorArguments } = runStartScript(new Sandbox(), ['nowhere']);
    expect({ status, editorArguments }).toEqual({ status: 2, editorArguments: undefined });
    expect(stderr).toContain('nowhere is not a directory');
  });
});
