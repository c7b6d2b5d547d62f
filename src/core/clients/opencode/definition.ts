import type { ClientDefinition } from '../../model/client-definition';
import type { JsonMcpRegistration } from '../../model/client-registration';
import { asStrings } from '../../util/json';

export const TRUNCATION_MARKER =
  /\.\.\.(?:output|\d+ (?:lines|bytes)) truncated\.\.\.(?:\n\nFull output saved to: [^\n]*\n)?|\[showing [^;\n]*; full output saved to [^\n]*\]/;

/** Version 2 accepts the entry of version 1, so `mcp.servers` is used only if the file already has it. */
const MCP_REGISTRATION: JsonMcpRegistration = {
  kind: 'json-mcp-server',
  name: 'mcp-opencode',
  file: { path: 'opencode.json', alternativePath: 'opencode.jsonc', allowsComments: true },
  serversKey: 'mcp',
  nestedServersKey: 'servers',
  extraFields: { type: 'local' },
  entryFormat: {
    encode: ({ command, args, env, ...otherFields }) => ({
      ...otherFields,
      command: [command, ...asStrings(args)],
      ...(env !== undefined && { environment: env }),
    }),
    decode({ command, environment, ...otherFields }) {
      const [executable, ...args] = asStrings(command);
      return { ...otherFields, command: executable, args, ...(environment !== undefined && { env: environment }) };
    },
  },
};

export const opencodeDefinition: ClientDefinition = {
  id: 'opencode',
  displayName: 'OpenCode',
  dataDirectory: { defaultPath: '~/.config/opencode', environmentVariable: 'XDG_CONFIG_HOME/opencode' },
  locations: {
    data: { defaultPath: '~/.local/share/opencode', environmentVariable: 'XDG_DATA_HOME/opencode' },
    database: { environmentVariable: 'OPENCODE_DB', relativeTo: 'data' },
  },
  truncationMarker: TRUNCATION_MARKER,
  instructions: {
    pathPatterns: {
      instructions: /AGENTS\.md/,
      skill: /\.(opencode|claude|agents)\/skills\/[^/]+\/SKILL\.md/,
      subagent: /\.opencode\/agents?\/.+\.md/,
      command: /\.opencode\/commands?\/.+\.md/,
    },
    fileNames: ['AGENTS.md'],
    configDirectories: ['.opencode', '.agents'],
    configSubdirectories: ['skills', 'agent', 'agents', 'command', 'commands'],
    ownFilePattern: /^\.opencode\//,
    userFiles: ['AGENTS.md'],
    userDirectories: { skill: ['~/.agents/skills', '~/.claude/skills', 'skills'] },
  },
  memory: {
    userInstructionFiles: ['AGENTS.md'],
    userSkillDirectories: ['skills'],
    projectSkillDirectories: ['.opencode/skills'],
  },
  registrations: [MCP_REGISTRATION],
};
