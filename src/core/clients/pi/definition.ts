import type { ClientDefinition } from '../../model/client-definition';

const MCP_FILE = { path: 'mcp.json' };
export const TRUNCATION_MARKER = /\[Showing (?:lines \d+-\d+|last \S+) of [^\]\n]*Full output: [^\]\n]*\]/;

export const piDefinition: ClientDefinition = {
  id: 'pi',
  displayName: 'pi',
  dataDirectory: { defaultPath: '~/.pi/agent', environmentVariable: 'PI_CODING_AGENT_DIR' },
  locations: {
    sessions: {
      environmentVariable: 'PI_CODING_AGENT_SESSION_DIR',
      setting: { file: 'settings.json', keys: ['sessionDir'] },
    },
  },
  truncationMarker: TRUNCATION_MARKER,
  instructions: {
    pathPatterns: {
      instructions: /AGENTS(\.override)?\.md/,
      skill: /\.(pi|agents)\/skills\/.+\/SKILL\.md/,
    },
    fileNames: ['AGENTS.md', 'AGENTS.override.md'],
    configDirectories: ['.pi', '.agents'],
    configSubdirectories: ['skills'],
    ownFilePattern: /^\.pi\//,
    ignoresNestedFiles: true,
    ancestorFiles: ['AGENTS.md', 'AGENTS.override.md'],
    isFallbackFile: (fileName, hasSibling) =>
      fileName === 'CLAUDE.md' && !hasSibling('AGENTS.md') && !hasSibling('AGENTS.override.md'),
    isOverriddenFile: (fileName, hasSibling) => fileName === 'AGENTS.md' && hasSibling('AGENTS.override.md'),
    userFiles: ['AGENTS.override.md', 'AGENTS.md'],
    userDirectories: { skill: ['~/.agents/skills', 'skills'] },
  },
  memory: {
    userInstructionFiles: ['AGENTS.md'],
    userSkillDirectories: ['skills'],
    projectSkillDirectories: ['.pi/skills'],
    mcpConfigFiles: [MCP_FILE],
  },
  registrations: [{ kind: 'json-mcp-server', name: 'mcp-pi', file: MCP_FILE, serversKey: 'mcpServers' }],
};
