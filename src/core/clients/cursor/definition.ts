import type { ClientDefinition } from '../../model/client-definition';
import { createFlatSkillPattern } from '../../model/instruction-rules';

const MCP_CONFIG_FILE = { path: 'mcp.json' };
/** The editor starts a user-level MCP server in the home directory, but expands placeholders in its variables. */
const PROJECT_VARIABLE = 'DOGEAR_WORKSPACE_FOLDER';

export const cursorDefinition: ClientDefinition = {
  id: 'cursor',
  displayName: 'Cursor',
  dataDirectory: { defaultPath: '~/.cursor', environmentVariable: 'CURSOR_CONFIG_DIR' },
  projectDirectoryVariable: PROJECT_VARIABLE,
  instructions: {
    pathPatterns: {
      instructions: /\.cursorrules|AGENTS\.md|CLAUDE\.md/,
      rule: /\.cursor\/rules\/.+\.mdc?/,
      skill: /\.(cursor|claude|agents|codex)\/skills\/.+\/SKILL\.md/,
      subagent: /\.(cursor|claude|codex)\/agents\/[^/]+\.md/,
      command: /\.cursor\/commands\/.+\.md/,
    },
    configDirectories: ['.cursor', '.claude', '.agents', '.codex'],
    configSubdirectories: ['rules', 'skills', 'agents', 'commands'],
    ownFilePattern: /^\.cursor/,
    rootOnlyFiles: ['CLAUDE.md'],
    getSkipReason: ({ kind, path }) =>
      kind === 'rule' && path.endsWith('.md') ? 'a rule needs the extension .mdc' : undefined,
    findMetadataProblem({ kind, metadata: { globs, alwaysApply } }) {
      const field = (['paths', 'applyTo'] as const).find((name) => globs[name].length > 0);
      if (kind !== 'rule' || alwaysApply || globs.globs.length > 0 || !field) return undefined;
      return { effect: 'attaches %s to no file', reason: `it reads "globs", not "${field}"`, field };
    },
    misplacedFiles: [createFlatSkillPattern('.cursor')],
    isUnconditionalRule: ({ alwaysApply }) => alwaysApply,
    getRuleGlobs: ({ globs }) => globs.globs,
    userDirectories: { skill: ['~/.cursor/skills', '~/.agents/skills', '~/.claude/skills', '~/.codex/skills'] },
  },
  memory: {
    userSkillDirectories: ['skills'],
    projectRuleDirectories: ['.cursor/rules'],
    projectSkillDirectories: ['.cursor/skills'],
    mcpConfigFiles: [MCP_CONFIG_FILE],
  },
  registrations: [
    {
      kind: 'json-mcp-server',
      name: 'mcp-cursor',
      file: MCP_CONFIG_FILE,
      serversKey: 'mcpServers',
      extraVariables: { [PROJECT_VARIABLE]: '${workspaceFolder}' },
    },
  ],
};
