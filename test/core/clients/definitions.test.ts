import { globSync, readFileSync } from 'node:fs';
import { basename, dirname, matchesGlob } from 'node:path';
import { build, transform } from 'esbuild';
import { expect, test } from 'vitest';
import { CLIENTS, CLIENTS_WITH_DATA, formatClientNames } from '../../../src/core/clients/definitions';
import { CLIENT_ADAPTERS } from '../../../src/core/clients/registry';

/** The files outside a client's directory whose code may name a client, grouped by reason. */
const ALLOWED_FILES = {
  'the registry': ['core/clients/definitions.ts'],
  'the editors that are forks of VS Code': ['core/config/editor-directories.ts'],
  'the sample data of the demo': ['core/demo/*', 'core/engine/demo.ts'],
  'the protocol of `statusline`': ['core/statusline/*', '**/statusline.ts', 'cli/command-registry.ts'],
  'the released files in `.claude`': ['core/recall/{index,trigger}-file.ts', '**/recall.ts', '**/project-watcher.ts'],
  "trigger-tree's formats": ['core/config/project-settings.ts', 'core/ingestion/trigger-tree/parser.ts'],
  'the released search source `codex`': [
    'core/{search/entries/entry,engine/projects,model/client-definition}.ts',
    'core/memory/{formats/codex,sources/shared-memory}.ts',
  ],
  'example text and stop words': [
    'cli/commands/{note,projects}.ts',
    '**/notes.ts',
    'core/project-graph/generic-words.ts',
    'core/search/query/related-software-groups.ts',
  ],
};

const listSourceFiles = (pattern: string) =>
  globSync(pattern, { cwd: 'src' }).map((path) => path.replaceAll('\\', '/'));
const listClientIds = (fileName: string) =>
  listSourceFiles(`core/clients/*/${fileName}`)
    .map((path) => basename(dirname(path)))
    .sort();
const getSortedIds = (clients: { id: string }[]) => clients.map(({ id }) => id).sort();

test("code outside a client's directory does not name the client", async () => {
  // `cursor` is also a technical term and `pi` a syllable, so only their forms as an id or a path are matched.
  const names = CLIENTS.map(({ id }) => id).filter((id) => id !== 'cursor' && id !== 'pi');
  // `cline` also occurs inside words, such as `findJsoncLine`.
  const pattern = new RegExp(
    `${names.join('|').replace('cline', '(?<![a-z])cline')}|["'\`/]\\.?(cursor(rules)?|pi)["'\`/](?!in\\b)`,
    'i',
  );
  const allowedGlobs = [...Object.values(ALLOWED_FILES).flat(), ...CLIENTS.map(({ id }) => `core/clients/${id}/**`)];
  const violations: string[] = [];
  for (const path of listSourceFiles('**/*.{ts,tsx}')) {
    const source = readFileSync(`src/${path}`, 'utf8');
    if (!pattern.test(source) || allowedGlobs.some((glob) => matchesGlob(path, glob))) continue;
    // Comments may name a client as an example.
    const { code } = await transform(source, { loader: path.endsWith('x') ? 'tsx' : 'ts', minifyWhitespace: true });
    const match = pattern.exec(code);
    if (match) violations.push(`${path}: ${match[0]}`);
  }
  expect(violations).toEqual([]);
});

test('every definition and every adapter is registered', () => {
  expect(getSortedIds(CLIENTS)).toEqual(listClientIds('definition.ts'));
  expect(getSortedIds(CLIENT_ADAPTERS)).toEqual(listClientIds('adapter.ts'));
  expect(getSortedIds(CLIENTS_WITH_DATA)).toEqual(getSortedIds(CLIENT_ADAPTERS));
});

test('the definitions import no parser, library or Node module', async () => {
  const entryPoints = ['src/core/clients/definitions.ts'];
  const { metafile } = await build({ entryPoints, bundle: true, write: false, metafile: true, platform: 'browser' });
  const unexpectedInputs = Object.keys(metafile.inputs).filter(
    (path) => !/^src\/core\/(clients|model|util|text)\//.test(path) || /clients\/shared\/|\/adapter\.ts$/.test(path),
  );
  expect(unexpectedInputs).toEqual([]);
});

test('the walkthrough and the empty views name the clients whose logs are read', () => {
  const { viewsWelcome, walkthroughs } = JSON.parse(readFileSync('package.json', 'utf8')).contributes;
  const texts = [...viewsWelcome, ...walkthroughs[0].steps].map(({ contents, description }) => contents ?? description);
  const textsWithClients = texts.filter((text) => text.includes(CLIENTS[1].displayName));
  expect(textsWithClients).toHaveLength(2);
  for (const text of textsWithClients) expect(text).toContain(formatClientNames());
});

test('messages name the clients whose logs are read', () => {
  expect(formatClientNames().split(/, | or /)).toEqual(CLIENT_ADAPTERS.map(({ displayName }) => displayName));
});
