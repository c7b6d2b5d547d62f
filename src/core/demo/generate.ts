import { createHash } from 'node:crypto';
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { runGit } from '../git/git';
import { DAY_MS, formatIsoTime } from '../util/time';
import { createClaudeLogWriter, createCodexLogWriter } from './log-writers';
import { buildMemoryFiles } from './memory-files';
import { getDemoProjectRoot } from './paths';
import { BOOKING_PROJECT_FILES, KIOSK_PROJECT_FILES } from './project-files';
import { FIRST_TASK_ACTIONS, generateRandomTask, generateSessionEnding } from './tasks';

const HISTORY_DAY_COUNT = 42;
const PAYMENTS_LINKED_DAYS_AGO = 18;
const NOTES = [
  { daysAgo: PAYMENTS_LINKED_DAYS_AGO, text: 'Linked the payments docs from CLAUDE.md' },
  { daysAgo: 1, text: 'Split the seat hold rules into their own page' },
];
const TRIGGER_TREE_FILES = { '.gitignore': '*\n', 'config.sh': "TT_EXPERIMENTAL_OUTCOMES='on'\n" };

/**
 * Populates the empty directory `home` with two projects and their client logs, notes and memory files. The output is
 * deterministic for a given `seed`.
 */
export function generateDemo(home: string, now: number, seed: number): void {
  const [root, kioskRoot] = [getDemoProjectRoot(home), getDemoProjectRoot(home, 'port-kiosk')];
  const commitTimestamp = now - 3 * HISTORY_DAY_COUNT * DAY_MS;
  writeRepository(root, BOOKING_PROJECT_FILES, commitTimestamp);
  writeRepository(kioskRoot, KIOSK_PROJECT_FILES, commitTimestamp);
  writeFiles(home, buildMemoryFiles(home, { booking: root, kiosk: kioskRoot }, now), now);
  writeFiles(join(root, '.trigger-tree'), { ...TRIGGER_TREE_FILES, 'history.jsonl': formatNoteLines(now) }, now);
  writeSessions(home, root, now, seed);
}

function writeSessions(home: string, root: string, now: number, seed: number): void {
  let generatedValueCount = 0;
  const generateHex = () => createHash('sha256').update(`${seed} ${generatedValueCount++}`).digest('hex');
  const generateRandomNumber = () => parseInt(generateHex().slice(0, 8), 16) / 2 ** 32;
  const generateId = () => generateHex().replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
  let currentTimestamp = now - (HISTORY_DAY_COUNT + 4) * DAY_MS;
  const sessionContext = {
    home,
    root,
    generateId,
    now: () => (currentTimestamp += Math.floor(2000 + generateRandomNumber() * 8000)),
  };

  FIRST_TASK_ACTIONS.forEach(createClaudeLogWriter(sessionContext));
  for (let daysAgo = HISTORY_DAY_COUNT; daysAgo >= 0; daysAgo--) {
    if (daysAgo > 0 && generateRandomNumber() < 0.3) continue;
    currentTimestamp = now - Math.floor((daysAgo + 0.05 + generateRandomNumber() * 0.2) * DAY_MS);
    const writeAction =
      generateRandomNumber() < 0.7 ? createClaudeLogWriter(sessionContext) : createCodexLogWriter(sessionContext);
    for (
      let remainingTaskCount = 2 + Math.floor(generateRandomNumber() * 3);
      remainingTaskCount > 0;
      remainingTaskCount--
    ) {
      generateRandomTask(generateRandomNumber, daysAgo < PAYMENTS_LINKED_DAYS_AGO).forEach(writeAction);
      currentTimestamp += 300_000;
    }
    generateSessionEnding(generateRandomNumber).forEach(writeAction);
  }
}

function formatNoteLines(now: number): string {
  return NOTES.map(({ daysAgo, text }) => {
    const ts = `${formatIsoTime(now - daysAgo * DAY_MS).slice(0, 19)}Z`;
    return `${JSON.stringify({ t: 'note', ts, session: 'external', text, schema_version: 1 })}\n`;
  }).join('');
}

/**
 * Writes `files` and commits them with `fast-import`, which sets the commit date and runs none of the user's hooks or
 * signing. If git is unavailable, `root` remains a plain directory.
 */
function writeRepository(root: string, files: Record<string, string>, timestamp: number): void {
  writeFiles(root, files, timestamp);
  if (runGit(root, ['init', '--quiet', '--template=', '--initial-branch=main']) === undefined) return;
  const formatDataCommand = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commitCommand = `commit refs/heads/main\ncommitter Demo <demo@example.com> ${Math.floor(timestamp / 1000)} +0000\n${formatDataCommand('Start')}`;
  const fileCommands = Object.entries(files).map(([path, text]) => `M 644 inline ${path}\n${formatDataCommand(text)}`);
  runGit(root, ['fast-import', '--quiet'], commitCommand + fileCommands.join(''));
  runGit(root, ['read-tree', 'main']);
}

function writeFiles(directory: string, files: Record<string, string>, timestamp: number): void {
  for (const [path, text] of Object.entries(files)) {
    const file = resolve(directory, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    utimesSync(file, new Date(timestamp), new Date(timestamp));
  }
}
