import { chmodSync, lstatSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import type { OriginalFileState } from '../../../src/core/setup/config-integration';
import { addJsonMember, removeJsonMember } from '../../../src/core/setup/json-members';
import { parseJsonc } from '../../../src/core/util/jsonc';
import { CLAUDE_SETTINGS, CLAUDE_STATE, CODEX_CONFIG, createSetupFixture } from './support';

const parseSettingsJson = (text: string): any => parseJsonc(text.replace(/^\uFEFF/, ''), 'file');
const listActions = ({ steps }: { steps: { action: string }[] }) => steps.map(({ action }) => action);

test('appends an entry in the formatting of its file and preserves comments', async () => {
  const { readHomeFile, runSetup } = createSetupFixture({
    [CLAUDE_SETTINGS]: '{\n\t// Mine\n\t"env": {"A":"1"},\n\t"model": "opus" // for now\n}\n',
  });
  await runSetup({ integrationNames: ['statusline'] });
  expect(readHomeFile(CLAUDE_SETTINGS).replace(/"command": .*/, '…')).toBe(
    '{\n\t// Mine\n\t"env": {"A":"1"},\n\t"model": "opus", // for now\n\t"statusLine": {\n\t\t"type": "command",\n\t\t…\n\t}\n}\n',
  );
});

test.each([
  ['missing files', undefined, undefined],
  ['empty files', '', ''],
  ['only a comment', '// later', '# later'],
  ['an empty object', '{ }\n', '\n'],
  ['one line', '{"a":1,"hooks":{},"mcpServers":{"x":{}}}', 'model = "o3"'],
  ['a BOM and CRLF', '\uFEFF{\r\n    "é": 1\r\n}\r\n', '\uFEFF[mcp_servers.x]\r\ncommand = "x" # é\r\n'],
  ['trailing commas', '{\n  "hooks": {\n    "SessionEnd": [\n    ], // none\n  },\n}', 'big = 9007199254740993\n\n\n'],
  ['other hooks', '{"hooks":{"SessionEnd":[{"hooks":[{"command":"x"}]}]}}', '[mcp_servers]\nx.command = "x"\n# end'],
])('%s: setup succeeds, is idempotent, and undo restores every byte', async (_, settings, config) => {
  const files = settings === undefined ? {} : { [CLAUDE_SETTINGS]: settings, [CLAUDE_STATE]: settings };
  const { readHomeFile, runSetup, snapshotFiles } = createSetupFixture({
    ...files,
    ...(config !== undefined && { [CODEX_CONFIG]: config, 'code/shop/.gitignore': config }),
  });
  const initialSnapshot = snapshotFiles();
  expect(listActions(await runSetup())).toEqual(Array(6).fill('add'));
  expect(parseSettingsJson(readHomeFile(CLAUDE_SETTINGS)).statusLine.command).toMatch(/ statusline$/);
  expect(parseSettingsJson(readHomeFile(CLAUDE_SETTINGS)).hooks.SessionEnd.at(-1).hooks[0].command).toContain(' sync ');
  expect(parseSettingsJson(readHomeFile(CLAUDE_STATE)).mcpServers.dogear.args).toContain('mcp');
  expect(parseToml(readHomeFile(CODEX_CONFIG).trim(), { integersAsBigInt: true })).toHaveProperty(
    'mcp_servers.dogear.command',
  );

  const snapshotAfterSetup = snapshotFiles();
  expect(listActions(await runSetup())).toEqual(Array(6).fill('none'));
  expect(snapshotFiles()).toEqual(snapshotAfterSetup);
  await runSetup({ allProjects: true });
  expect(listActions(await runSetup({ undo: true }))).toEqual(Array(6).fill('remove'));
  expect(snapshotFiles()).toEqual(initialSnapshot);
});

test('removing a member undoes adding it, however the JSON is spaced and commented', async () => {
  const separatorArbitrary = fc.constantFrom('', ' ', '\n', '\n  ', '\r\n\t', ' /* a, } */ ', ' // b, ]\n');
  const createObjectArbitrary = (members: fc.Arbitrary<string[]>) =>
    fc
      .tuple(members, separatorArbitrary, separatorArbitrary, separatorArbitrary, fc.boolean())
      .map(([items, leadingSeparator, commaSeparator, trailingSeparator, hasTrailingComma]) => {
        return `{${leadingSeparator}${items.join(`${commaSeparator},${leadingSeparator}`)}${hasTrailingComma && items.length > 0 ? `${commaSeparator},` : ''}${trailingSeparator}}`;
      });
  const innerObjectArbitrary = createObjectArbitrary(fc.subarray(['"x": [1,2]', '"list": []', '"y": "//"']));
  const jsonTextArbitrary = innerObjectArbitrary.chain((hooks) =>
    createObjectArbitrary(fc.shuffledSubarray(['"a": 1', `"hooks": ${hooks}`, '"z": {}'])),
  );
  const roundTripProperty = fc.property(jsonTextArbitrary, (text) => {
    const originalState: OriginalFileState = { empties: {} };
    const updatedText = addJsonMember(text, ['hooks', 'list', -1], { ours: 1 }, originalState, 'file');
    expect(parseSettingsJson(updatedText)).toEqual({
      ...parseSettingsJson(text),
      hooks: { ...parseSettingsJson(text).hooks, list: [{ ours: 1 }] },
    });
    expect(removeJsonMember(updatedText, ['hooks', 'list', 0], originalState)).toBe(text);
  });
  await fc.assert(roundTripProperty, { seed: 1, numRuns: 2000 });
});

test('undo removes only managed entries after external changes to the files', async () => {
  const { sandbox, root, readHomeFile, runSetup } = createSetupFixture();
  await runSetup();
  const settings = parseSettingsJson(readHomeFile(CLAUDE_SETTINGS));
  settings.hooks.SessionEnd[0].hooks.push({ command: 'mine' });
  sandbox.writeFiles(sandbox.home, {
    [CLAUDE_SETTINGS]: JSON.stringify({ ...settings, model: 'opus' }),
    [CLAUDE_STATE]: JSON.stringify({ numStartups: 2, ...parseSettingsJson(readHomeFile(CLAUDE_STATE)) }),
    [CODEX_CONFIG]: `a = 1\n\n${readHomeFile(CODEX_CONFIG)}\n# Mine\n[b]\nc = 2\n\n[mcp_servers.dogear.tools.search]\nok = true\n`,
  });
  sandbox.writeFiles(root, {
    '.gitignore': `${readHomeFile('code/shop/.gitignore')}dist\n`,
    '.trigger-tree/config.sh': "TT_LOG_PROMPTS='off'",
  });

  await runSetup({ undo: true });
  expect(readHomeFile(CLAUDE_SETTINGS)).toBe(
    '{"hooks":{"SessionEnd":[{"hooks":[{"command":"mine"}]}]},"model":"opus"}',
  );
  expect(readHomeFile(CLAUDE_STATE)).toBe('{"numStartups":2}');
  expect(readHomeFile(CODEX_CONFIG)).toBe('a = 1\n\n# Mine\n[b]\nc = 2\n');
  expect(readHomeFile('code/shop/.gitignore')).toBe('dist\n');
  expect(readHomeFile('code/shop/.trigger-tree/config.sh')).toBe("TT_LOG_PROMPTS='off'");
});

test("the user's own status line and servers are neither replaced nor removed", async () => {
  const { runSetup, snapshotFiles } = createSetupFixture({
    [CLAUDE_SETTINGS]: '{"statusLine":{"type":"command","command":"mine.sh"}}',
    [CLAUDE_STATE]: '{"mcpServers":{"dogear":{"command":"dogear"}}}',
    [CODEX_CONFIG]: '[mcp_servers.dogear]\ncommand = "dogear"\n',
  });
  const initialSnapshot = snapshotFiles();
  for (const undo of [false, true]) {
    const { steps } = await runSetup({ integrationNames: ['statusline', 'mcp-claude', 'mcp-codex'], undo });
    expect(steps.map(({ note }) => note)).toEqual(Array(3).fill(expect.stringMatching(/^left alone/)));
    expect(snapshotFiles()).toEqual(initialSnapshot);
  }
});

test.each([
  ['hook', CLAUDE_SETTINGS, '{\n"token": hunter2\n}', /not valid JSON.*line 2/],
  ['hook', CLAUDE_SETTINGS, '[]', /is not a JSON object/],
  ['hook', CLAUDE_SETTINGS, '{"hooks":{"SessionEnd":{}}}', /"hooks.SessionEnd" in .* is not a JSON array/],
  ['hook', CLAUDE_SETTINGS, '{"hooks":{},"hooks":{}}', /a duplicate key/],
  ['hook', CLAUDE_SETTINGS, Buffer.from('\uFEFF{}', 'utf16le'), /not encoded as UTF-8/],
  ['mcp-codex', CODEX_CONFIG, Buffer.from('# café', 'latin1'), /not encoded as UTF-8/],
  ['mcp-codex', CODEX_CONFIG, 'a = 1\ntoken = hunter2', /not valid TOML on line 2/],
  ['mcp-codex', CODEX_CONFIG, 'mcp_servers = { x = { command = "x" } }', /Edit the file manually/],
] as const)('%s: an invalid %s is not modified (%#)', async (integrationName, file, content, expectedError) => {
  const { runSetup, snapshotFiles } = createSetupFixture({ [file]: content });
  const initialSnapshot = snapshotFiles();
  const { steps } = await runSetup({ integrationNames: [integrationName] });
  expect(steps).toMatchObject([{ action: 'failed', note: expect.stringMatching(expectedError) }]);
  expect(steps[0].note).not.toContain('hunter2');
  expect(snapshotFiles()).toEqual(initialSnapshot);
});

test('client configuration content is neither stored in the data directory nor reported', async () => {
  const secret = '{"env":{"KEY":"hunter2"}}';
  const { sandbox, runSetup } = createSetupFixture({
    [CLAUDE_SETTINGS]: secret,
    [CLAUDE_STATE]: secret,
    [CODEX_CONFIG]: 'key = "hunter2"',
  });
  expect(JSON.stringify(await runSetup())).not.toContain('hunter2');
  expect(sandbox.findStoredFilesContaining('hunter2')).toEqual([]);
});

test.skipIf(process.platform === 'win32')(
  'preserves a symbolic link to a client file, and rejects a project link that points outside the project',
  async () => {
    const { sandbox, root, readHomeFile, runSetup } = createSetupFixture({
      'dotfiles/claude.json': '{}',
      'dotfiles/ignore': '',
    });
    chmodSync(join(sandbox.home, 'dotfiles/claude.json'), 0o640);
    symlinkSync(join(sandbox.home, 'dotfiles/claude.json'), join(sandbox.home, CLAUDE_SETTINGS));
    symlinkSync(join(sandbox.home, 'dotfiles/ignore'), join(root, '.gitignore'));
    expect(listActions(await runSetup({ integrationNames: ['ignore', 'hook'] }))).toEqual(['failed', 'add']);
    expect(lstatSync(join(sandbox.home, CLAUDE_SETTINGS)).isSymbolicLink()).toBe(true);
    expect(statSync(join(sandbox.home, CLAUDE_SETTINGS)).mode & 0o777).toBe(0o640);
    expect(readHomeFile('dotfiles/ignore')).toBe('');
  },
);

test('the generated config.sh changes no setting, and each of its examples is valid once uncommented', async () => {
  const { sandbox, root, readHomeFile, runSetup } = createSetupFixture();
  const readSettings = () => sandbox.createEngine().openProject(root).settings;
  const defaults = readSettings();
  await runSetup({ integrationNames: ['config'] });
  expect(readSettings()).toEqual(defaults);
  sandbox.writeFiles(root, {
    '.trigger-tree/config.sh': readHomeFile('code/shop/.trigger-tree/config.sh').replaceAll('# TT_', 'TT_'),
  });
  expect(readSettings()).toMatchObject({
    skipped: [],
    areOutcomesEnabled: true,
    rotateBytes: 1e6,
    prompts: { mode: 'off' },
  });
  expect(Object.values(readSettings())).not.toContain(undefined);
});
