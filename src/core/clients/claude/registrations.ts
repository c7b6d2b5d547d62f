import type {
  ClientConfigFile,
  ClientRegistration,
  DisablingSetting,
  IntegrationStatus,
  SettingsFile,
} from '../../model/client-registration';
import { asArray, asObject, asStrings, type JsonObject } from '../../util/json';

export const SETTINGS_FILE: ClientConfigFile = { path: 'settings.json' };
/** Records Claude Code's projects and MCP servers. */
export const STATE_FILE: ClientConfigFile = { path: '.claude.json', isInHomeByDefault: true };

export const PROJECT_VARIABLE = 'CLAUDE_PROJECT_DIR';
/** Without an explicit timeout, a SessionEnd hook is terminated after 1.5 seconds, and a first sync can take longer. */
const HOOK_TIMEOUT_SECONDS = 30;

const createPresentStatus = ({ disableAllHooks }: JsonObject): IntegrationStatus => ({
  state: 'present',
  disabledBy: disableAllHooks === true ? '"disableAllHooks"' : undefined,
});

export const REGISTRATIONS: ClientRegistration[] = [
  {
    kind: 'json-entry',
    name: 'statusline',
    title: 'Status line',
    purpose: 'Shows how many docs the session has consulted.',
    file: SETTINGS_FILE,
    findDisablingSetting: findHookDisablingSetting,
    path: ['statusLine'],
    getDesiredValue: (commands) => ({ type: 'command', command: commands.statusLine }),
    inspect(settings, commands) {
      if (settings.statusLine === undefined) return { state: 'absent' };
      if (asObject(settings.statusLine).command === commands.statusLine) return createPresentStatus(settings);
      return { state: 'unmanaged', note: 'you have a status line; it can pipe its input to `dogear statusline`' };
    },
  },
  {
    kind: 'json-entry',
    name: 'hook',
    title: 'End-of-session hook',
    purpose: 'Keeps the evidence even if you do not open the editor before the logs are deleted.',
    file: SETTINGS_FILE,
    findDisablingSetting: findHookDisablingSetting,
    path: ['hooks', 'SessionEnd', -1],
    getDesiredValue: (commands) => ({
      hooks: [
        { type: 'command', command: commands.createSyncCommand(PROJECT_VARIABLE), timeout: HOOK_TIMEOUT_SECONDS },
      ],
    }),
    inspect(settings, commands) {
      const command = commands.createSyncCommand(PROJECT_VARIABLE);
      for (const [groupIndex, matcher] of asArray(asObject(settings.hooks).SessionEnd).entries()) {
        const index = asArray(asObject(matcher).hooks).findIndex((hook) => asObject(hook).command === command);
        if (index >= 0)
          return { ...createPresentStatus(settings), entryPath: ['hooks', 'SessionEnd', groupIndex, 'hooks', index] };
      }
      return { state: 'absent' };
    },
  },
  {
    kind: 'json-mcp-server',
    name: 'mcp-claude',
    file: STATE_FILE,
    findDisablingSetting: findServerDisablingSetting,
    serversKey: 'mcpServers',
    extraFields: { type: 'stdio' },
    manualCommand: 'claude mcp add dogear -- dogear mcp',
  },
];

function findHookDisablingSetting(files: SettingsFile[]): DisablingSetting | undefined {
  const file = files.findLast(({ settings }) => typeof settings.disableAllHooks === 'boolean');
  return file?.settings.disableAllHooks ? { path: file.path, setting: '"disableAllHooks"' } : undefined;
}

function findServerDisablingSetting(files: SettingsFile[], roots: string[]): DisablingSetting | undefined {
  for (const { path, settings } of files) {
    const projects = roots.map((root) => asObject(asObject(settings.projects)[root.replaceAll('\\', '/')]));
    const isDisabledBySetting = {
      disabledMcpServers: projects.some(({ disabledMcpServers }) => asStrings(disabledMcpServers).includes('dogear')),
      deniedMcpServers: asArray(settings.deniedMcpServers).some((entry) => asObject(entry).serverName === 'dogear'),
      'permissions.deny': asStrings(asObject(settings.permissions).deny).some((rule) =>
        /^mcp__(\*|dogear(__\*)?)$/.test(rule),
      ),
    };
    const [setting] = Object.entries(isDisabledBySetting).find(([, isDisabled]) => isDisabled) ?? [];
    if (setting) return { path, setting: `"${setting}"` };
  }
  return undefined;
}
