import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { getConversationsStatus, setConversationsEnabled } from '../../../src/core/engine/conversations';
import { forgetProject } from '../../../src/core/engine/forget';
import { addNote, ingestEvent } from '../../../src/core/engine/timeline';
import { CLI_PATH, Sandbox } from '../../support/sandbox';
import { DEFAULT_PROJECT_FILES, formatHistoryLines, loadStatus } from '../../support/status';
import { listStoredFiles, runCliWithPreload } from '../../support/stored-files';
import { TranscriptBuilder } from '../../support/transcript-builder';

const COMMANDS = [
  ['forget', '--yes'],
  ['conversations', 'off'],
];
let sandbox: Sandbox;
let root: string;
beforeEach(async () => {
  sandbox = new Sandbox();
  root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
  new TranscriptBuilder(sandbox, root).addRead('docs/a.md').addReply('PRIVATETEXT');
  await setConversationsEnabled(sandbox.createEngine(), true);
  expect(sandbox.findStoredFilesContaining('PRIVATETEXT')).not.toEqual([]);
});

async function expectErased() {
  const engine = sandbox.createEngine();
  expect((await getConversationsStatus(engine)).sessions).toBe(0);
  await engine.close();
  expect(sandbox.findStoredFilesContaining('PRIVATETEXT')).toEqual([]);
}

test.each(COMMANDS)('the next command finishes "%s %s" if it is killed before it deletes', async (...args) => {
  const script = `const remove = fs.rmSync;
    fs.rmSync = (path, options) => (options?.recursive && /projects/.test(path) ? process.kill(process.pid, 'SIGKILL') : remove(path, options));`;
  runCliWithPreload(sandbox, root, args, script);
  expect(sandbox.findStoredFilesContaining('PRIVATETEXT')).not.toEqual([]);
  await expectErased();
  expect(listStoredFiles(sandbox, /^erasing-/)).toEqual([]);
});

test.skipIf(process.platform === 'win32').each(COMMANDS)(
  '"%s %s" erases if no byte can be written',
  async (...args) => {
    const limitedArgs = ['-c', 'ulimit -f 0; exec "$@"', 'sh', process.execPath, CLI_PATH, ...args];
    spawnSync('sh', limitedArgs, { cwd: root, env: sandbox.env });
    expect(sandbox.findStoredFilesContaining('PRIVATETEXT')).toEqual([]);
    await expectErased();
  },
);

test('forget removes the lines that Dogear wrote into .trigger-tree, and no others', async () => {
  const engine = sandbox.createEngine();
  const historyFile = join(root, '.trigger-tree/history.jsonl');
  const hookLine = formatHistoryLines({ t: 'note', text: 'From a hook' });
  addNote(engine, root, 'Private plan');
  fs.appendFileSync(historyFile, hookLine);
  await ingestEvent(engine, root, { t: 'note', text: 'Private too', client: 'script' });
  await forgetProject(engine, root);
  expect(fs.readFileSync(historyFile, 'utf8').trimStart()).toBe(hookLine);
  expect((await loadStatus(sandbox, root)).skipped).toEqual([]);
});
