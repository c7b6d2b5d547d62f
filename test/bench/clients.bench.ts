import { globSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { afterEach, expect, test } from 'vitest';
import { listTableNames } from '../../src/core/log-formats/sqlite';
import { loadHomeRecording } from '../support/client-recordings';
import { Sandbox } from '../support/sandbox';
import { reportMetric, timeCli, timeNode } from './measure';

const WORKLOAD_BYTES = Number(process.env.BENCH_MEGABYTES ?? 200) * 2 ** 20;
const LOG_GLOB = '.{copilot,gemini,qwen,pi}/**/*.jsonl';
const SNAPSHOT_GLOB = '.cline/data/sessions/*/*.json';
const DATABASE_PATH = '.local/share/opencode/opencode.db';
/** The first four hex digits of a UUID, also where a file name has only its first group. */
const UUID_START_PATTERN = /(?<![\da-f])[\da-f]{4}(?=[\da-f]{4}(-[\da-f]{4}-[\da-f]{4}-|\.jsonl))/g;

/** The references list files with `readdirSync`, because `globSync` is slower and would flatter the ratio. */
const createParseScript = (extension: string, statement: string) => `
  const fs = require('fs');
  for (const directory of ['.copilot', '.gemini', '.qwen', '.pi', '.cline/data/sessions'].filter(fs.existsSync))
    for (const entry of fs.readdirSync(directory, { recursive: true, withFileTypes: true }))
      if (entry.name.endsWith('${extension}')) {
        const text = fs.readFileSync(entry.parentPath + '/' + entry.name, 'utf8');
        ${statement}
      }`;
const PARSE_LINES_SCRIPT = createParseScript(
  '.jsonl',
  "for (const line of text.split('\\n')) if (line) JSON.parse(line);",
);
const PARSE_SNAPSHOTS_SCRIPT = createParseScript('.json', 'JSON.parse(text);');
const PARSE_ROWS_SCRIPT = `
  const database = new (require('node:sqlite').DatabaseSync)('${DATABASE_PATH}', { readOnly: true });
  const tables = "SELECT name FROM sqlite_schema WHERE name IN ('message', 'part', 'session_message')";
  for (const { name } of database.prepare(tables).all())
    for (const { data } of database.prepare('SELECT data FROM ' + name).iterate()) JSON.parse(data);`;

afterEach(() => Sandbox.removeAll());

function copyLogs(sandbox: Sandbox): void {
  const logs = globSync([LOG_GLOB, SNAPSHOT_GLOB], { cwd: sandbox.home }).map((path) => [
    path,
    readFileSync(join(sandbox.home, path), 'utf8'),
  ]);
  const bytesPerCopy = logs.reduce((sum, [, text]) => sum + text.length, 0);
  for (let copyIndex = 1; copyIndex * bytesPerCopy < WORKLOAD_BYTES; copyIndex++) {
    const copyId = copyIndex.toString(16).padStart(4, '0');
    const rewriteIds = (text: string) =>
      text
        .replace(UUID_START_PATTERN, copyId)
        .replace(/(?<=\d{13}_)(?=\w{5})/g, copyId)
        .replaceAll('"call_', `"call_${copyId}`);
    sandbox.writeFiles(sandbox.home, Object.fromEntries(logs.map((log) => log.map(rewriteIds))));
  }
}

/** Step ids derive from `time_created`, so each copy is shifted in time. */
function copyRows(sandbox: Sandbox): void {
  const file = join(sandbox.home, DATABASE_PATH);
  using database = new DatabaseSync(file, { enableForeignKeyConstraints: false });
  const sizeQuery = database.prepare('SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size');
  const tables = ['session', 'message', 'part', 'session_v2', 'session_message'].filter((table) =>
    listTableNames(database).has(table),
  );
  const statements = tables.map((table) => {
    database.exec(`CREATE TEMP TABLE recorded_${table} AS SELECT * FROM ${table}`);
    const columns = database
      .prepare(`SELECT name FROM pragma_table_info('${table}')`)
      .all()
      .map(({ name }) => {
        if (/^((session|message|parent)_)?id$/.test(String(name))) return `${name} || '_' || :copy`;
        return name === 'time_created' ? 'time_created - :copy * 10000000' : name;
      });
    return database.prepare(`INSERT INTO ${table} SELECT ${columns.join()} FROM recorded_${table}`);
  });
  database.exec('BEGIN');
  for (let copy = 1n; Number(sizeQuery.get()!.bytes) < WORKLOAD_BYTES; copy++)
    for (const statement of statements) statement.run({ copy });
  database.exec('COMMIT');
}

test.each([
  ['copilot-1.0.102', copyLogs, PARSE_LINES_SCRIPT],
  ['cline-3.0.76', copyLogs, PARSE_SNAPSHOTS_SCRIPT],
  ['gemini-0.72.0', copyLogs, PARSE_LINES_SCRIPT],
  ['qwen-0.35.1', copyLogs, PARSE_LINES_SCRIPT],
  ['pi-1.12.0', copyLogs, PARSE_LINES_SCRIPT],
  ['opencode-1.19.6', copyRows, PARSE_ROWS_SCRIPT],
  ['opencode-2.2.5', copyRows, PARSE_ROWS_SCRIPT],
])('first status over copies of the sessions recorded from %s', (name, copySessions, parseScript) => {
  const sandbox = new Sandbox();
  const root = loadHomeRecording(sandbox, name);
  copySessions(sandbox);
  const parseOnlyRun = timeNode(sandbox, sandbox.home, ['-e', parseScript]);
  const beforeRun = () => rmSync(sandbox.dogearDirectory, { recursive: true, force: true });
  const coldRun = timeCli(sandbox, root, ['status', '--json'], { beforeRun });
  expect(JSON.parse(coldRun.stdout).totals.reads).toBeGreaterThan(WORKLOAD_BYTES / 100_000);
  reportMetric(`first status, sessions recorded from ${name}`, coldRun.ms, 'ms');
  reportMetric(
    `  against a loop that parses every record (${parseOnlyRun.ms.toFixed(0)} ms)`,
    coldRun.ms / parseOnlyRun.ms,
    '×',
    { max: 3 },
  );
});
