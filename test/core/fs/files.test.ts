import * as fs from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeEdits } from '../../../src/core/findings/fixes/write-edits';
import { findExecutable } from '../../../src/core/fs/executables';
import { writeFileAtomically, writePrivateFile } from '../../../src/core/fs/files';
import { retryOnErrorCodes } from '../../../src/core/util/retry';
import { Sandbox } from '../../support/sandbox';

const isWindows = process.platform === 'win32';

function createFile() {
  const directory = new Sandbox().writeFiles('data', { 'a.md': 'original text' });
  return { directory, file: join(directory, 'a.md') };
}

describe('writeFileAtomically', () => {
  test.each(['short', 'text that is longer than the original'])('preserves a hard link: %s', (text) => {
    const { directory, file } = createFile();
    fs.linkSync(file, join(directory, 'b.md'));
    writeFileAtomically(file, text);
    expect(fs.readFileSync(join(directory, 'b.md'), 'utf8')).toBe(text);
  });

  test('rejects a read-only file, and a fix then changes no other file', () => {
    const { directory, file } = createFile();
    fs.chmodSync(file, 0o444);
    expect(() => writeFileAtomically(file, 'new')).toThrow('read-only');
    const edits = [
      { path: 'a.md', before: 'original text', after: 'new' },
      { path: 'index.md', before: undefined, after: 'new' },
    ];
    expect(() => writeEdits(directory, edits)).toThrow('read-only');
    expect(fs.readdirSync(directory)).toEqual(['a.md']);
    expect(fs.readFileSync(file, 'utf8')).toBe('original text');
  });

  test.skipIf(process.geteuid?.() !== 0)('run by root, preserves the owner and mode', () => {
    const { directory, file } = createFile();
    fs.chownSync(file, 4001, 4002);
    fs.chmodSync(file, 0o640);
    writeFileAtomically(file, 'new');
    expect(fs.statSync(file)).toMatchObject({ uid: 4001, gid: 4002, mode: 0o100640 });

    fs.chownSync(directory, 4003, 4003);
    writePrivateFile(join(directory, 'x/y/z'), 'new');
    expect(['x', 'x/y', 'x/y/z'].map((path) => fs.statSync(join(directory, path)).uid)).toEqual([4003, 4003, 4003]);
  });

  test("removes the temporary file of a killed process, but not a running one's", () => {
    const { directory, file } = createFile();
    const activeName = `.dogear-${process.pid}-1.tmp`;
    for (const name of ['.dogear-99999999-1.tmp', activeName]) fs.writeFileSync(join(directory, name), '');
    writeFileAtomically(file, 'new');
    expect(fs.readdirSync(directory).sort()).toEqual([activeName, 'a.md']);
  });
});

test('retryOnErrorCodes retries only the listed codes, until the timeout', () => {
  const createOperation = (codes: string[]) => () => {
    if (codes.length > 0) throw Object.assign(new Error(codes[0]), { code: codes.shift() });
    return 'done';
  };
  expect(retryOnErrorCodes(['EPERM'], 60_000, createOperation(['EPERM', 'EPERM']))).toBe('done');
  expect(() => retryOnErrorCodes(['EPERM'], 60_000, createOperation(['ENOSPC']))).toThrow('ENOSPC');
  expect(() => retryOnErrorCodes(['EPERM'], -1, createOperation(['EPERM']))).toThrow('EPERM');
});

test('findExecutable ignores relative entries of the search path', () => {
  const name = isWindows ? 'tool.exe' : 'tool';
  const sandbox = new Sandbox();
  const directories = ['repository', 'bin'].map((directory) => sandbox.writeFiles(directory, { [name]: '' }));
  for (const directory of directories) fs.chmodSync(join(directory, name), 0o755);
  const searchPath = ['', relative('.', directories[0]!), directories[1]].join(delimiter);
  expect(findExecutable('tool', searchPath)).toBe(join(directories[1]!, name));
});
