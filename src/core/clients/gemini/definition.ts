import type { ClientDefinition } from '../../model/client-definition';
import { createFlatSkillPattern } from '../../model/instruction-rules';
import { asObject, asStrings } from '../../util/json';

const SETTINGS_FILE = { path: 'settings.json', allowsComments: true };
/** The file in `tmp/<slug>` that contains the launch directory. */
export const PROJECT_PATH_FILE = '.project_root';
export const TRUNCATION_MARKER = /\.\.\. \[[\d,]+ characters omitted\] \.\.\./;

const toProjectSlug = (path: string): string =>
  path
    .replace(/^.*[/\\]/, '')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');

/** The client appends a number to the slug of a second directory with the same base name. */
export const matchesProjectSlug = (slug: string, path: string): boolean =>
  [slug, slug.replace(/-\d+$/, '')].includes(toProjectSlug(path));

export const geminiDefinition: ClientDefinition = {
  id: 'gemini',
  displayName: 'Gemini CLI',
  dataDirectory: { defaultPath: '~/.gemini', environmentVariable: 'GEMINI_CLI_HOME/.gemini' },
  locations: { sandbox: { platformPaths: { darwin: '~/.cache/.gemini' } } },
  truncationMarker: TRUNCATION_MARKER,
  instructions: {
    pathPatterns: {
      instructions: /GEMINI\.md/,
      skill: /\.(gemini|agents)\/skills\/[^/]+\/SKILL\.md/,
      subagent: /\.gemini\/agents\/[^/_][^/]*\.md/,
    },
    fileNames: ['GEMINI.md'],
    configDirectories: ['.gemini', '.agents'],
    configSubdirectories: ['skills', 'agents'],
    entryPoints: ['GEMINI.md'],
    ownFilePattern: /^(GEMINI|\.gemini)/,
    getSkipReason: ({ kind, metadata: { syntax, name, textSizes } }) =>
      (kind === 'skill' || kind === 'subagent') && (syntax === 'absent' || !name || textSizes.description.bytes === 0)
        ? 'it needs front matter on line 1 with a name and a description'
        : undefined,
    misplacedFiles: [createFlatSkillPattern('.gemini')],
    maxImportDepth: 5,
    parseImport: ({ text, followsWhitespace }) => (followsWhitespace && /^[a-z./]/i.test(text) ? text : undefined),
    userFiles: ['GEMINI.md'],
    userDirectories: { skill: ['~/.agents/skills', 'skills'], subagent: ['agents'] },
    settings: {
      userFile: 'settings.json',
      projectFiles: ['.gemini/settings.json'],
      getOverrides(user, project) {
        const fileName = [user, ...project].map(({ context }) => asObject(context).fileName).findLast(Boolean);
        const fileNames = asStrings([fileName].flat());
        if (fileNames.length === 0) return {};
        return {
          fallbackFiles: fileNames,
          isFallbackFile: (path) => fileNames.includes(path),
          isOverriddenFile: (path) => !fileNames.includes(path),
          userFiles: fileNames,
        };
      },
    },
  },
  memory: {
    userInstructionFiles: ['GEMINI.md'],
    userSkillDirectories: ['skills'],
    projectSkillDirectories: ['.gemini/skills'],
    mcpConfigFiles: [SETTINGS_FILE],
    projectList: {
      file: { path: 'projects.json' },
      listDirectories: (json) => Object.keys(asObject(asObject(json).projects)),
    },
    autoMemory: {
      label: "Gemini CLI's memory",
      projectsDirectory: 'tmp',
      toProjectSlug,
      matchesProjectSlug,
      projectPathFile: PROJECT_PATH_FILE,
    },
  },
  registrations: [
    {
      kind: 'json-mcp-server',
      name: 'mcp-gemini',
      file: SETTINGS_FILE,
      serversKey: 'mcpServers',
      findDisablingSetting(files) {
        for (const { path, settings } of files) {
          const { allowed, excluded } = asObject(settings.mcp);
          if (asStrings(excluded).includes('dogear')) return { path, setting: '"mcp.excluded"' };
          if (asStrings(allowed).length > 0 && !asStrings(allowed).includes('dogear'))
            return { path, setting: '"mcp.allowed"' };
        }
        return undefined;
      },
    },
  ],
};
