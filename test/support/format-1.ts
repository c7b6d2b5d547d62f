import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { createRecordedProject, rewriteHomePaths } from './recordings';
import { DEFAULT_FILE_DATE, type Sandbox } from './sandbox';

const FIXTURE_DIRECTORY = resolve('test/fixtures/format-1');
const PROJECT_DIRECTORIES = ['shop-api', 'shop-old', 'erased', 'deleted'].map((name) => `/home/dev/code/${name}`);

/** The value of `--now` with which the fixture's `expected.json` was recorded. */
export const FORMAT_1_NOW = '2027-01-05T00:00:00Z';

/**
 * Computes a project id as format 1 does. The algorithm is duplicated here so that a change in `src` cannot change the
 * fixture.
 */
const computeProjectId = (root: string) => createHash('sha256').update(root).digest('hex').slice(0, 16);

/** Replaces the fixture's home directory, and the project ids derived from it, with those of `sandbox`. */
function relocateText(sandbox: Sandbox, text: string): string {
  return PROJECT_DIRECTORIES.reduce(
    (result, root) => result.replaceAll(computeProjectId(root), computeProjectId(rewriteHomePaths(sandbox, root))),
    rewriteHomePaths(sandbox, text),
  );
}

/** Creates the project and the home directory that release 0.1.0 wrote, without any client log. Returns the root. */
export function installFormat1Home(sandbox: Sandbox): string {
  const root = createRecordedProject(sandbox, 'basic');
  const source = join(FIXTURE_DIRECTORY, 'home');
  const files = readdirSync(source, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((file) => [relative(source, file), readFileSync(file, 'utf8')].map((text) => relocateText(sandbox, text)));
  sandbox.writeFiles(sandbox.home, Object.fromEntries(files), DEFAULT_FILE_DATE);
  sandbox.writeFiles('code/erased', { 'README.md': '# Erased\n' }, DEFAULT_FILE_DATE);
  return root;
}

/** Returns the CLI outputs that release 0.1.0 produced for the fixture, with paths rewritten for `sandbox`. */
export function readFormat1ExpectedOutputs(sandbox: Sandbox) {
  return JSON.parse(relocateText(sandbox, readFileSync(join(FIXTURE_DIRECTORY, 'expected.json'), 'utf8')));
}
