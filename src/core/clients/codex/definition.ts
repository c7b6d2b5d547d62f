import type { ClientDefinition } from '../../model/client-definition';
import type { SettingsFile } from '../../model/client-registration';
import { asObject } from '../../util/json';
import { CODEX_INSTRUCTIONS } from './instructions';

const CONFIG_FILE = { path: 'config.toml' };
export const TRUNCATION_MARKER =
  /…\d+ (?:tokens|chars) truncated…|\[\.\.\. (?:omitted \d+ of|output truncated)[^\]\n]*\]|\.\.\. (?:\d+ bytes omitted|(?:command output|MCP error) truncated for persistence) \.\.\./;

export const codexDefinition: ClientDefinition = {
  id: 'codex',
  displayName: 'Codex',
  dataDirectory: { defaultPath: '~/.codex', environmentVariable: 'CODEX_HOME' },
  truncationMarker: TRUNCATION_MARKER,
  denyRules: {
    file: '.codex/rules/default.rules',
    formatCommandRule: (words) => `prefix_rule(pattern = ${JSON.stringify(words)}, decision = "forbidden")`,
    matchesProgramPaths: true,
  },
  instructions: CODEX_INSTRUCTIONS,
  memory: {
    userInstructionFiles: ['AGENTS.md'],
    userSkillDirectories: ['skills'],
    projectSkillDirectories: ['.agents/skills', '.codex/skills'],
    mcpConfigFiles: [CONFIG_FILE],
    sharedMemory: { label: "Codex's memories", directories: ['memories', 'memories_v2'], source: 'codex' },
  },
  registrations: [
    {
      kind: 'toml-mcp-server',
      name: 'mcp-codex',
      findDisablingSetting(files) {
        const getEnabled = ({ settings }: SettingsFile) => asObject(asObject(settings.mcp_servers).dogear).enabled;
        const file = files.findLast((candidate) => getEnabled(candidate) !== undefined);
        return file && getEnabled(file) === false ? { path: file.path, setting: 'enabled = false' } : undefined;
      },
      file: CONFIG_FILE,
      manualCommand: 'codex mcp add dogear -- dogear mcp --all-projects',
    },
  ],
};
