import {
  createFlatSkillPattern,
  type ClientFile,
  type ClientMetadata,
  type InstructionRules,
  type MetadataProblem,
} from '../../model/instruction-rules';
import { formatCount } from '../../text/format';
import { asObject, asStrings, type JsonObject } from '../../util/json';
import { SETTINGS_FILE } from './registrations';

const MAX_INSTRUCTION_LINE_COUNT = 200;
const MAX_FILE_BYTES = 4 * 1024 * 1024;
const MAX_SUBAGENT_NAME_LENGTH = 256;
const OWN_FILES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
const FALLBACK_FILES = ['AGENTS.md', '.claude/AGENTS.md'];
/** The ids of the built-in plugin that has the `instructionFiles` option, newest first. */
const AGENTS_PLUGIN_IDS = ['cc-plugin-agents-md@builtin', 'agents-md@builtin'];

const hasFields = ({ syntax }: ClientMetadata) => syntax !== 'absent' && syntax !== 'invalid';
const getRuleGlobs = (metadata: ClientMetadata) => (hasFields(metadata) ? metadata.globs.paths : []);

export const CLAUDE_INSTRUCTIONS: InstructionRules = {
  pathPatterns: {
    instructions: /(\.claude\/)?CLAUDE\.md|CLAUDE\.local\.md/,
    rule: /\.claude\/rules\/.+\.md/,
    skill: /\.claude\/skills\/[^/]+\/SKILL\.md/,
    subagent: /\.claude\/agents\/.+\.md/,
    command: /\.claude\/commands\/.+\.md/,
  },
  fileNames: ['CLAUDE.md', 'CLAUDE.local.md'],
  privateFileNames: ['CLAUDE.local.md'],
  configDirectories: ['.claude'],
  configSubdirectories: ['rules', 'skills', 'agents', 'commands'],
  docDirectories: ['.claude'],
  pathVariables: ['CLAUDE_SKILL_DIR', 'CLAUDE_PROJECT_DIR'],
  entryPoints: ['CLAUDE.md', '.claude/CLAUDE.md'],
  defaultEntryPoint: 'CLAUDE.md',
  ancestorFiles: OWN_FILES,
  fallbackFiles: FALLBACK_FILES,
  isFallbackFile: (path, hasSibling, hasLaunchFile) =>
    FALLBACK_FILES.includes(path) && !OWN_FILES.some((file) => hasSibling(file) || hasLaunchFile(file)),
  getSkipReason,
  findMetadataProblem,
  misplacedFiles: [
    createFlatSkillPattern('.claude'),
    { kind: 'skill', pattern: /(\.claude\/skills)\/[^/]+(\/[^/]+\/SKILL\.md)$/, replacement: '$1$2' },
    { kind: 'rule', pattern: /(\.claude\/rules\/.+)\.mdc$/, replacement: '$1.md' },
  ],
  logsLaunchFiles: true,
  maxImportDepth: 4,
  isUnconditionalRule: (metadata) => getRuleGlobs(metadata).length === 0,
  getRuleGlobs,
  usesGitignoreGlobs: true,
  scopedRules: {
    directory: '.claude/rules',
    formatFrontMatter: (globs) => `---\npaths:\n${globs.map((glob) => `  - ${JSON.stringify(glob)}\n`).join('')}---\n`,
  },
  stripsComments: true,
  maxOnDemandLength: 40_000,
  sizeLimit: {
    unit: 'lines',
    max: MAX_INSTRUCTION_LINE_COUNT,
    isCumulative: false,
    truncates: false,
    formatViolation: ({ path, size }) =>
      `${path} has ${formatCount(size)} lines; Claude Code advises at most ${MAX_INSTRUCTION_LINE_COUNT}, since longer files are followed less well.`,
  },
  skillListing: {
    getDescription(metadata) {
      const { description, whenToUse, firstLine } = metadata.textSizes;
      if (!hasFields(metadata)) return [firstLine];
      return metadata.isUserOnly ? undefined : [description.bytes > 0 ? description : firstLine, whenToUse];
    },
    maxDescriptionLength: 1536,
    maxTotalLength: 8000,
  },
  userFiles: ['CLAUDE.md'],
  userDirectories: { rule: ['rules'], skill: ['skills'], subagent: ['agents'] },
  settings: {
    userFile: SETTINGS_FILE.path,
    projectFiles: ['.claude/settings.json', '.claude/settings.local.json'],
    getOverrides: (user, project) => ({
      excludedGlobs: [user, ...project].flatMap(({ claudeMdExcludes }) => asStrings(claudeMdExcludes)),
      ...getInstructionFilesOverrides(user),
    }),
  },
};

function getSkipReason({ kind, path, size, metadata }: ClientFile): string | undefined {
  const { name, syntax, textSizes } = metadata;
  if (kind === 'instructions' && size > MAX_FILE_BYTES) return 'it is larger than 4 MiB';
  if (kind === 'skill' && /(^|\/)synced\/SKILL\.md$/i.test(path)) return 'the directory name "synced" is reserved';
  if (kind === 'skill' && /^anthropic-skills(:|$)/.test(name ?? path.split('/').at(-2)!)) return 'its name is reserved';
  if (kind !== 'subagent') return undefined;
  if (syntax === 'invalid') return 'its front matter is not valid YAML';
  if (syntax === 'absent' || !name) return 'it has no name';
  if (/^-|:/.test(name) || name.length > MAX_SUBAGENT_NAME_LENGTH) return 'its name is not valid';
  return textSizes.description.bytes > 0 ? undefined : 'it has no description';
}

function findMetadataProblem({ kind, metadata }: ClientFile): MetadataProblem | undefined {
  const { syntax, globs, textSizes, alwaysApply } = metadata;
  const syntaxReason = `its front matter ${syntax === 'invalid' ? 'is not valid YAML' : 'does not start on line 1'}`;
  if (kind === 'skill' && (syntax === 'invalid' || (syntax === 'absent' && textSizes.description.bytes > 0)))
    return { effect: 'ignores the description and all other fields of %s', reason: syntaxReason };
  if (kind !== 'rule' || alwaysApply || getRuleGlobs(metadata).length > 0) return undefined;
  const field = (['paths', 'globs', 'applyTo'] as const).find((name) => globs[name].length > 0);
  if (!field || globs[field].some((glob) => /^[*/]+$/.test(glob))) return undefined;
  const effect = 'loads %s whichever files are in use';
  return field === 'paths'
    ? { effect, reason: syntaxReason, field }
    : { effect, reason: `it reads "paths", not "${field}"`, field, expectedField: 'paths' };
}

/** Applies the `instructionFiles` option, which the client ignores in a project's settings. */
function getInstructionFilesOverrides({ pluginConfigs }: JsonObject): Partial<InstructionRules> {
  const mode = AGENTS_PLUGIN_IDS.map(
    (id) => asObject(asObject(asObject(pluginConfigs)[id]).options).instructionFiles,
  ).find(Boolean);
  if (mode === 'claude-md-and-agents-md') return { isFallbackFile: (path) => FALLBACK_FILES.includes(path) };
  if (mode === 'managed-only') return { isFallbackFile: () => false, isOverriddenFile: () => true, userFiles: [] };
  return mode === 'claude-md' ? { isFallbackFile: () => false } : {};
}
