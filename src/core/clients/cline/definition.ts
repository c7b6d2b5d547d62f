import type { ClientDefinition } from '../../model/client-definition';

const MCP_CONFIG_FILE = { path: 'settings/cline_mcp_settings.json', location: 'data' };
export const TRUNCATION_MARKER =
  /\[\.\.\. output truncated: [^\]\n]*\]|\.\.\. \((?:output truncated|\d+ lines [^)\n]*)\) \.\.\.|\.\.\.\[truncated \d+ chars\]\.\.\./;

export const clineDefinition: ClientDefinition = {
  id: 'cline',
  displayName: 'Cline',
  dataDirectory: { defaultPath: '~/.cline', environmentVariable: 'CLINE_DIR' },
  locations: {
    data: { defaultPath: '~/.cline/data', environmentVariable: ['CLINE_DATA_DIR', 'CLINE_DIR/data'] },
    sessions: { environmentVariable: 'CLINE_SESSION_DATA_DIR' },
  },
  truncationMarker: TRUNCATION_MARKER,
  instructions: {
    pathPatterns: {
      instructions: /AGENTS\.md/,
      rule: /\.clinerules\/(?!(skills|workflows|hooks)\/).+\.md|\.cline\/rules\/.+\.md/,
      skill: /\.(cline|clinerules|claude|agents)\/skills\/[^/]+\/SKILL\.md/,
      command: /\.clinerules\/workflows\/.+\.md/,
    },
    configDirectories: ['.cline', '.clinerules', '.claude', '.agents'],
    configSubdirectories: ['rules', 'skills', 'workflows'],
    ownFilePattern: /^\.cline/,
    ignoresNestedFiles: true,
    isUnconditionalRule: ({ globs }) => globs.paths.length === 0,
    getRuleGlobs: ({ globs }) => globs.paths,
    userDirectories: {
      rule: ['~/.cline/rules', '~/Documents/Cline/Rules'],
      skill: ['~/.cline/skills', '~/.agents/skills'],
    },
  },
  memory: {
    userRuleDirectories: ['rules', '../Documents/Cline/Rules'],
    userSkillDirectories: ['skills'],
    projectRuleDirectories: ['.cline/rules'],
    projectSkillDirectories: ['.cline/skills', '.clinerules/skills'],
    mcpConfigFiles: [{ path: `data/${MCP_CONFIG_FILE.path}` }],
  },
  registrations: [{ kind: 'json-mcp-server', name: 'mcp-cline', file: MCP_CONFIG_FILE, serversKey: 'mcpServers' }],
};
