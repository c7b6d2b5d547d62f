import {
  createFlatSkillPattern,
  type ClientFile,
  type InstructionRules,
  type InstructionSizeLimit,
} from '../../model/instruction-rules';
import { formatCount } from '../../text/format';
import { asNumber, asObject, asStrings, type JsonObject } from '../../util/json';

const DEFAULT_MAX_INSTRUCTION_BYTES = 32 * 1024;
const MAX_SKILL_NAME_LENGTH = 64;
/** In order of precedence. The client loads one file from each directory. */
const OWN_FILES = ['AGENTS.override.md', 'AGENTS.md'];

export const CODEX_INSTRUCTIONS: InstructionRules = {
  pathPatterns: {
    instructions: /AGENTS(\.override)?\.md/,
    skill: /\.(agents|codex)\/skills\/([^./][^/]*\/){1,6}SKILL\.md/,
  },
  fileNames: ['AGENTS.md', 'AGENTS.override.md'],
  configDirectories: ['.agents', '.codex'],
  configSubdirectories: ['skills'],
  docDirectories: ['.agents', '.codex'],
  entryPoints: ['AGENTS.md'],
  defaultEntryPoint: 'AGENTS.md',
  ignoresNestedFiles: true,
  isOverriddenFile: (path, hasSibling) => path === 'AGENTS.md' && hasSibling('AGENTS.override.md'),
  getSkipReason,
  misplacedFiles: [createFlatSkillPattern('.agents', '.codex')],
  tomlSubagents: { directory: '.codex/agents', requiredFields: ['name', 'description', 'developer_instructions'] },
  sizeLimit: createSizeLimit(DEFAULT_MAX_INSTRUCTION_BYTES),
  skillListing: {
    // `disable-model-invocation` is not read.
    getDescription: ({ textSizes }) => [textSizes.description],
    maxDescriptionLength: 1024,
  },
  userFiles: OWN_FILES,
  userDirectories: { skill: ['~/.agents/skills', 'skills'] },
  settings: { userFile: 'config.toml', projectFiles: ['.codex/config.toml'], getOverrides },
};

function createSizeLimit(max: number): InstructionSizeLimit {
  const formattedLimit = max % 1024 === 0 ? `${max / 1024} KiB` : `${formatCount(max)} bytes`;
  return {
    unit: 'bytes',
    max,
    isCumulative: true,
    truncates: true,
    formatViolation({ path, size, precedingSize }) {
      const prefix = precedingSize > 0 ? `${path} and the AGENTS.md above it come to` : `${path} is`;
      return `${prefix} ${formatCount(size)} bytes; Codex reads only ${formattedLimit} and drops the last ${formatCount(size - max)}.`;
    },
  };
}

function getSkipReason({ kind, metadata: { syntax, name = '', textSizes } }: ClientFile): string | undefined {
  if (kind !== 'skill') return undefined;
  if (syntax === 'absent') return 'it has no front matter on line 1';
  if (syntax === 'invalid') return 'its front matter is not valid YAML';
  if (name.length > MAX_SKILL_NAME_LENGTH) return `its name is longer than ${MAX_SKILL_NAME_LENGTH} characters`;
  return textSizes.description.bytes > 0 ? undefined : 'it has no description';
}

function getOverrides(user: JsonObject, project: JsonObject[], roots: string[]): Partial<InstructionRules> {
  const settings = Object.assign({}, user, ...project) as JsonObject;
  const trustLevel = roots.map((root) => asObject(asObject(user.projects)[root]).trust_level).find(Boolean);
  const maxBytes = asNumber(settings.project_doc_max_bytes) ?? DEFAULT_MAX_INSTRUCTION_BYTES;
  if (trustLevel === 'untrusted' || maxBytes <= 0) return { isOverriddenFile: () => true };
  const fallbackFiles = asStrings(settings.project_doc_fallback_filenames);
  return {
    sizeLimit: createSizeLimit(maxBytes),
    fallbackFiles,
    isFallbackFile: (path, hasSibling) =>
      fallbackFiles.includes(path) && [...OWN_FILES, ...fallbackFiles].find(hasSibling) === path,
  };
}
