import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { FORMAT_1_NOW, installFormat1Home, readFormat1ExpectedOutputs } from '../support/format-1';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';

describe('a data directory written by release 0.1.0', () => {
  const sandbox = new Sandbox();
  const recordedOutputs: { args: string[]; expected: object }[] = readFormat1ExpectedOutputs(sandbox);
  let root: string;
  beforeAll(() => {
    root = installFormat1Home(sandbox);
  });

  it.each(recordedOutputs.map((recordedOutput) => [recordedOutput.args.join(' '), recordedOutput] as const))(
    'prints the recorded output for %s',
    (_, { args, expected }) => {
      expect(sandbox.runCliJson(root, [...args, '--now', FORMAT_1_NOW])).toMatchObject(expected);
    },
  );

  it('still hides the dismissed finding', () => {
    const listIds = () => sandbox.runCliJson(root, ['suggestions', '--all']).findings.map(({ id }: any) => id);
    expect(listIds()).not.toContain('unreachable:docs/glossary.md');
    sandbox.runCli(root, ['suggestions', '--restore']);
    expect(listIds()).toContain('unreachable:docs/glossary.md');
  });

  it('counts only the reads after the erasure cutoff of an erased project', () => {
    const erasedRoot = join(sandbox.home, 'code/erased');
    for (const start of ['2026-12-02T10:00:00Z', '2026-12-20T10:00:00Z']) {
      new TranscriptBuilder(sandbox, erasedRoot, start).addRead('README.md');
    }
    expect(sandbox.runCliJson(erasedRoot, ['status']).totals.reads).toBe(1);
  });

  it('undoes the registrations that setup recorded', () => {
    const settingsFile = join(sandbox.claudeDirectory, 'settings.json');
    expect(readFileSync(settingsFile, 'utf8')).toContain('statusLine');
    expect(sandbox.runCli(root, ['setup', '--undo', '--yes']).code).toBe(0);
    expect(JSON.parse(readFileSync(settingsFile, 'utf8'))).toEqual({ theme: 'dark' });
    expect(existsSync(join(sandbox.codexDirectory, 'config.toml'))).toBe(false);
    expect(existsSync(join(sandbox.dogearDirectory, 'setup.json'))).toBe(false);
  });
});
