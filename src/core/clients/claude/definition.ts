import type { ClientDefinition } from '../../model/client-definition';
import { formatCount } from '../../text/format';
import { asObject } from '../../util/json';
import { CLAUDE_INSTRUCTIONS } from './instructions';
import { matchesProjectSlug, toProjectSlug } from './project-slug';
import { PROJECT_VARIABLE, REGISTRATIONS, SETTINGS_FILE, STATE_FILE } from './registrations';

const MEMORY_DIRECTORY_KEY = 'autoMemoryDirectory';
const MAX_MEMORY_LINE_COUNT = 200;
const MAX_MEMORY_BYTES = 25_000;
export const TRUNCATION_MARKER =
  /\.\.\. ?\[\d+ (?:lines|characters) truncated\](?: ?\.\.\.)?|\[output truncated[^\]\n]*\]/;

export const claudeDefinition: ClientDefinition = {
  id: 'claude',
  displayName: 'Claude Code',
  dataDirectory: { defaultPath: '~/.claude', environmentVariable: 'CLAUDE_CONFIG_DIR' },
  worktreeDirectory: '.claude/worktrees',
  projectDirectoryVariable: PROJECT_VARIABLE,
  truncationMarker: TRUNCATION_MARKER,
  denyRules: {
    file: '.claude/settings.json',
    jsonKeys: ['permissions', 'deny'],
    formatCommandRule: (words) => `Bash(${words.join(' ')} *)`,
    formatPathRule: (glob) => `Edit(/${glob})`,
  },
  instructions: CLAUDE_INSTRUCTIONS,
  memory: {
    userInstructionFiles: ['CLAUDE.md'],
    userRuleDirectories: ['rules'],
    userSkillDirectories: ['skills'],
    projectRuleDirectories: ['.claude/rules'],
    projectSkillDirectories: ['.claude/skills'],
    userMemoryDirectories: ['agent-memory'],
    projectMemoryDirectories: ['.claude/memory', '.claude/agent-memory', '.claude/agent-memory-local'],
    projectMemorySetting: {
      files: ['.claude/settings.local.json', '.claude/settings.json'],
      key: MEMORY_DIRECTORY_KEY,
    },
    mcpConfigFiles: [STATE_FILE],
    projectList: { file: STATE_FILE, listDirectories: (json) => Object.keys(asObject(asObject(json).projects)) },
    hostsObservations: true,
    autoMemory: {
      label: "Claude Code's auto-memory",
      projectsDirectory: 'projects',
      toProjectSlug,
      matchesProjectSlug,
      customDirectorySetting: { file: SETTINGS_FILE.path, key: MEMORY_DIRECTORY_KEY },
      measureLoadedIndex,
    },
  },
  registrations: REGISTRATIONS,
};

function measureLoadedIndex(text: string) {
  const countBytes = (value: string) => new TextEncoder().encode(value).length;
  const loadedText = text
    .replace(/^---\r?\n[^]*?\n---\r?\n/, '')
    .replace(/^<!--(?:(?!-->|<!--)[^])*-->[ \t\r]*\n/gm, '');
  const lines = loadedText.trimEnd().split('\n');
  const bytes = countBytes(lines.slice(0, MAX_MEMORY_LINE_COUNT).join('\n'));
  const isTruncated = lines.length > MAX_MEMORY_LINE_COUNT || bytes > MAX_MEMORY_BYTES;
  const warning = `MEMORY.md has ${formatCount(lines.length)} lines and ${formatCount(countBytes(loadedText))} bytes; Claude Code loads only the first ${MAX_MEMORY_LINE_COUNT} lines or 25 KB.`;
  return { bytes: Math.min(bytes, MAX_MEMORY_BYTES), warning: isTruncated ? warning : undefined };
}
