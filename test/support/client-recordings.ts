import { hash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { readExpectedResults, readRecordingFile, RECORDINGS_DIRECTORY, rewriteHomePaths } from './recordings';
import type { Sandbox } from './sandbox';

/** In these sets, each recording is an overlay of the home directory. They share one project. */
export type HomeRecordingSet = 'clients' | 'clients-upgraded';

/** The functions by which clients derive a file name or an id from a launch directory. */
const DIRECTORY_ENCODERS: ((directory: string) => string)[] = [
  (directory) => `--${directory.replace(/^[/\\]/, '').replace(/[/\\:]/g, '-')}--`,
  (directory) => directory.replace(/[^A-Za-z0-9]/g, '-'),
  (directory) => hash('sha256', directory),
  (directory) => hash('sha256', directory).slice(0, 16),
];

/** Creates the project that the recordings worked on, and returns its root. */
export function createHomeRecordingProject(sandbox: Sandbox): string {
  const root = rewriteHomePaths(sandbox, readExpectedResults('clients').projectRoot);
  return sandbox.createRepository(JSON.parse(readRecordingFile('clients/project.json')), root);
}

/** Copies the recording `name`, such as `pi-1.12.0`, into the home directory. `NAME.db.sql` becomes `NAME.db`. */
export function installHomeRecording(sandbox: Sandbox, name: string, recordingSet: HomeRecordingSet = 'clients'): void {
  const relocate = createRelocator(sandbox, readExpectedResults(recordingSet).clients[name].sessions);
  const sourceDirectory = join(RECORDINGS_DIRECTORY, recordingSet, name);
  for (const entry of readdirSync(sourceDirectory, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const source = join(entry.parentPath, entry.name);
    const target = join(sandbox.home, relocate(relative(sourceDirectory, source)));
    const text = relocate(readFileSync(source, 'utf8'));
    if (target.endsWith('.db.sql')) restoreDatabase(target.replace(/\.sql$/, ''), text);
    else sandbox.writeFiles(sandbox.home, { [target]: text });
  }
}

/** Creates the project and installs one recording. Returns the project's root. */
export function loadHomeRecording(sandbox: Sandbox, name: string, recordingSet?: HomeRecordingSet): string {
  installHomeRecording(sandbox, name, recordingSet);
  return createHomeRecordingProject(sandbox);
}

function createRelocator(sandbox: Sandbox, sessions: { cwd: string }[]): (text: string) => string {
  const replacements = new Map(
    sessions.flatMap(({ cwd }) =>
      DIRECTORY_ENCODERS.map((encode) => [encode(cwd), encode(rewriteHomePaths(sandbox, cwd))] as const),
    ),
  );
  const longestFirst = [...replacements.keys()].toSorted((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.join('|'), 'g');
  return (text) => rewriteHomePaths(sandbox, text).replace(pattern, (match) => replacements.get(match)!);
}

function restoreDatabase(file: string, dump: string): void {
  mkdirSync(dirname(file), { recursive: true });
  const database = new DatabaseSync(file, { enableForeignKeyConstraints: false });
  database.exec(dump);
  database.close();
}
