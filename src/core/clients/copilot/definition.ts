import type { ClientDefinition } from '../../model/client-definition';
import { createFlatSkillPattern } from '../../model/instruction-rules';

const MCP_CONFIG_FILE = { path: 'mcp-config.json' };

export const copilotDefinition: ClientDefinition = {
  id: 'copilot',
  displayName: 'GitHub Copilot',
  dataDirectory: { defaultPath: '~/.copilot', environmentVariable: 'COPILOT_HOME' },
  instructions: {
    pathPatterns: {
      instructions: /\.github\/copilot-instructions\.md|AGENTS\.md|(\.claude\/)?CLAUDE\.md|GEMINI\.md/,
      rule: /\.github\/instructions\/.+\.instructions\.md/,
      skill: /\.(github|claude|agents)\/skills\/[^/]+\/SKILL\.md/,
      subagent: /\.github\/(agents|chatmodes)\/[^/]+\.md/,
      command: /\.github\/prompts\/.+\.prompt\.md/,
    },
    configDirectories: ['.github', '.claude', '.agents'],
    configSubdirectories: ['instructions', 'skills', 'agents', 'chatmodes', 'prompts'],
    entryPoints: ['.github/copilot-instructions.md'],
    ownFilePattern: /^\.github/,
    getSkipReason: ({ kind, metadata: { name = '' } }) =>
      kind === 'skill' && /[^a-z\d-]/.test(name)
        ? 'its name has characters other than lower-case letters, digits and hyphens'
        : undefined,
    findMetadataProblem({ kind, metadata: { globs } }) {
      const field = (['paths', 'globs'] as const).find((name) => globs[name].length > 0);
      if (kind !== 'rule' || globs.applyTo.length > 0 || !field) return undefined;
      return { effect: 'attaches %s to no file', reason: `it reads "applyTo", not "${field}"`, field };
    },
    misplacedFiles: [
      createFlatSkillPattern('.github'),
      {
        kind: 'rule',
        pattern: /(\.github\/instructions\/.+?)(?:[-_.]instructions?)?\.md$/,
        replacement: '$1.instructions.md',
      },
    ],
    maxImportDepth: Infinity,
    followsImports: ({ kind, path }) => kind === 'instructions' && !path.endsWith('GEMINI.md'),
    isUnconditionalRule: ({ globs }) => globs.applyTo.some((glob) => glob === '**' || glob === '**/*'),
    getRuleGlobs: ({ globs }) => globs.applyTo,
    userFiles: ['copilot-instructions.md'],
    userDirectories: { rule: ['~/.copilot/instructions'], skill: ['~/.copilot/skills', '~/.agents/skills'] },
  },
  memory: {
    userInstructionFiles: ['copilot-instructions.md'],
    userRuleDirectories: ['instructions'],
    userSkillDirectories: ['skills'],
    projectRuleDirectories: ['.github/instructions'],
    projectSkillDirectories: ['.github/skills'],
    mcpConfigFiles: [MCP_CONFIG_FILE],
    editorMemory: {
      label: "Copilot Chat's memory",
      globalDirectory: 'github.copilot-chat/memory-tool/memories',
      workspaceDirectory: 'GitHub.copilot-chat/memory-tool/memories/repo',
    },
  },
  registrations: [
    {
      kind: 'json-mcp-server',
      name: 'mcp-copilot',
      file: MCP_CONFIG_FILE,
      serversKey: 'mcpServers',
      extraFields: { type: 'local', tools: ['*'] },
    },
  ],
};
