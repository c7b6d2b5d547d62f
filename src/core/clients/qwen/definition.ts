import type { ClientDefinition } from '../../model/client-definition';

const SETTINGS_FILE = { path: 'settings.json', allowsComments: true };
/** Includes the ellipses of the lines that are cut on either side. */
export const TRUNCATION_MARKER =
  /(?:(?:\.\.\.\n)?\n---\n)?\.\.\. \[CONTENT TRUNCATED\] \.\.\.(?:\n---\n(?:\n\.\.\.)?)?/;

const toProjectSlug = (path: string): string =>
  (/^[a-z]:/i.test(path) ? path.toLowerCase() : path).replace(/[^A-Za-z0-9]/g, '-');

/** The name of a memory directory ends in a hash; that of a log directory does not. */
export const matchesProjectSlug = (slug: string, path: string): boolean =>
  slug.replace(/-[\da-f]{16}$/, '') === toProjectSlug(path);

export const qwenDefinition: ClientDefinition = {
  id: 'qwen',
  displayName: 'Qwen Code',
  dataDirectory: { defaultPath: '~/.qwen', environmentVariable: 'QWEN_HOME' },
  locations: {
    runtime: {
      environmentVariable: 'QWEN_RUNTIME_DIR',
      setting: { file: SETTINGS_FILE.path, keys: ['advanced', 'runtimeOutputDir'] },
    },
  },
  truncationMarker: TRUNCATION_MARKER,
  instructions: {
    pathPatterns: {
      instructions: /(QWEN|AGENTS)\.md|\.qwen\/QWEN\.local\.md/,
      rule: /\.qwen\/rules\/.+\.md/,
      skill: /\.(qwen|agents)\/skills\/[^/]+\/SKILL\.md/,
      subagent: /\.qwen\/agents\/[^/]+\.md/,
    },
    fileNames: ['QWEN.md', 'AGENTS.md'],
    privateFileNames: ['QWEN.local.md'],
    configDirectories: ['.qwen', '.agents'],
    configSubdirectories: ['rules', 'skills', 'agents'],
    entryPoints: ['QWEN.md'],
    ownFilePattern: /^(QWEN|\.qwen)/,
    maxImportDepth: 5,
    ignoresNestedFiles: true,
    isUnconditionalRule: ({ globs }) => globs.paths.length === 0,
    getRuleGlobs: ({ globs }) => globs.paths,
    userFiles: ['QWEN.md'],
    userDirectories: { rule: ['rules'], skill: ['~/.agents/skills', 'skills'], subagent: ['agents'] },
  },
  memory: {
    userInstructionFiles: ['QWEN.md'],
    userRuleDirectories: ['rules'],
    userSkillDirectories: ['skills'],
    projectRuleDirectories: ['.qwen/rules'],
    projectSkillDirectories: ['.qwen/skills'],
    mcpConfigFiles: [SETTINGS_FILE],
    autoMemory: {
      label: "Qwen Code's memory",
      projectsDirectory: 'projects',
      toProjectSlug,
      matchesProjectSlug,
      slugHashLength: 16,
      userDirectory: 'memories',
    },
  },
  registrations: [{ kind: 'json-mcp-server', name: 'mcp-qwen', file: SETTINGS_FILE, serversKey: 'mcpServers' }],
};
