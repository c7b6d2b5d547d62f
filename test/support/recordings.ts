import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { getProjectSlug } from './project-slug';
import type { Sandbox } from './sandbox';

export const RECORDINGS_DIRECTORY = resolve('test/fixtures/recordings');
const RECORDED_HOME = '/home/dev';

export const readRecordingFile = (path: string) => readFileSync(join(RECORDINGS_DIRECTORY, path), 'utf8');
export const readExpectedResults = (recordingSet: string) =>
  JSON.parse(readRecordingFile(`${recordingSet}/expected.json`));

/** Replaces the recorded home directory in `text` with the sandbox's. */
export function rewriteHomePaths(sandbox: Sandbox, text: string): string {
  const home = sandbox.home.replaceAll('\\', '/');
  return text
    .replaceAll(`file://${RECORDED_HOME}`, `file://${home.replace(/^\/?/, '/')}`)
    .replaceAll(RECORDED_HOME, home);
}

/** Creates the project of `recordingSet`, and returns its root. */
export function createRecordedProject(sandbox: Sandbox, recordingSet: 'basic' | 'shell'): string {
  const files = JSON.parse(readRecordingFile(`${recordingSet}/project.json`));
  const root = sandbox.createRepository(
    files,
    rewriteHomePaths(sandbox, readExpectedResults(recordingSet).projectRoot),
  );
  if (recordingSet === 'basic') {
    sandbox.runGit(root, ['worktree', 'add', '-q', '../shop-api-hotfix']);
    sandbox.runGit(root, ['worktree', 'add', '-q', '.claude/worktrees/feat']);
  }
  return root;
}

/** Returns the content of one client's recorded files, keyed by their absolute target paths in the sandbox. */
export function readRecordedLogs(sandbox: Sandbox, recordingSet: string, client: string): Record<string, string> {
  const sourceDirectory = join(RECORDINGS_DIRECTORY, recordingSet, client);
  const targetDirectory = client.startsWith('claude') ? sandbox.claudeDirectory : sandbox.codexDirectory;
  const paths = readdirSync(sourceDirectory, { recursive: true, encoding: 'utf8' });
  return Object.fromEntries(
    paths
      .filter((path) => statSync(join(sourceDirectory, path)).isFile())
      .map((path) => [
        join(targetDirectory, path.replace('-home-dev', getProjectSlug(sandbox.home))),
        rewriteHomePaths(sandbox, readFileSync(join(sourceDirectory, path), 'utf8')),
      ]),
  );
}

/** Creates the project and one client's logs, and returns the project's root. */
export function loadRecording(sandbox: Sandbox, recordingSet: 'basic' | 'shell', client: string): string {
  const root = createRecordedProject(sandbox, recordingSet);
  sandbox.writeFiles(sandbox.home, readRecordedLogs(sandbox, recordingSet, client));
  return root;
}
