import { join } from 'node:path';
import { readText } from '../fs/files';
import { isContainedPath } from '../fs/path-containment';
import { listAncestorDirectories } from '../fs/paths';
import type { Project } from '../model/project';
import type { SkippedInput } from '../util/errors';
import { EXTERNAL_SYMLINK_REASON } from '../util/errors';
import type { AppPaths } from './app-paths';
import { compileGlobList, compilePythonRegex, type PathPattern } from './path-pattern';
import { parseShellConfig, type ConfigAssignment } from './shell-config';
import { readTeamConfig, type TeamConfig } from './team-config';
import { PROMPT_MODES, type PromptMode, type UserSettings } from './user-settings';

export const CONFIG_PATH = '.trigger-tree/config.sh';

/** The effective `TT_` variables of a project. A pattern is undefined if its variable is not set. */
export interface ProjectSettings {
  /** TT_WATCH_REGEX: which files are docs. */
  watchPattern: PathPattern | undefined;
  /** TT_SCAN_REGEX: which search targets are counted. */
  scanPattern: PathPattern | undefined;
  /** TT_ALWAYS_LOADED_REGEX: additional docs that are loaded at session start. */
  alwaysLoadedPattern: PathPattern | undefined;
  /** TT_CRITICAL_GLOB: docs that are protected. */
  criticalPattern: PathPattern | undefined;
  /** TT_SCOPE_IGNORE: Markdown files that are not intended for agents. */
  scopeIgnorePattern: PathPattern | undefined;
  /** TT_LOG_PROMPTS: how a task is labelled, and the file that set the mode, if any. */
  prompts: { mode: PromptMode; setBy: string | undefined };
  /** TT_ROTATE_BYTES */
  rotateBytes: number;
  /** TT_EXPERIMENTAL_OUTCOMES */
  areOutcomesEnabled: boolean;
  /** The user's `exclude` setting, which may include directories inside the project. */
  excludedDirectories: string[];
  /** The variables that the project's own `config.sh` sets. */
  projectConfig: Map<string, ConfigAssignment>;
  teamConfig: TeamConfig;
  skipped: SkippedInput[];
}

// trigger-tree's setup copies its defaults into the project, so these exact values mean "not set".
const TRIGGER_TREE_DEFAULTS = new Set([
  String.raw`^(docs|agents|skills|agent-briefs)/.*\.md$|^\.claude/(rules|skills)/.*\.md$|^(CLAUDE|AGENTS|GEMINI)\.md$`,
  String.raw`^(docs|agents|skills|agent-briefs)(/|$)`,
  String.raw`(^|/)(CLAUDE|AGENTS|GEMINI)\.md$|(^|/)CLAUDE\.local\.md$|^\.claude/(rules|skills)/`,
]);
const REGEX_VARIABLES = ['TT_WATCH_REGEX', 'TT_SCAN_REGEX', 'TT_ALWAYS_LOADED_REGEX'];
const GLOB_VARIABLES = ['TT_CRITICAL_GLOB', 'TT_SCOPE_IGNORE'];
const KNOWN_VARIABLES = [
  ...REGEX_VARIABLES,
  ...GLOB_VARIABLES,
  'TT_LOG_PROMPTS',
  'TT_ROTATE_BYTES',
  'TT_EXPERIMENTAL_OUTCOMES',
];
const DEFAULT_ROTATE_BYTES = 5 * 1024 * 1024;
const TRUE_VALUES = ['on', 'true', 'yes', '1'];
const FALSE_VALUES = ['off', 'false', 'no', '0'];

export function readProjectSettings(project: Project, appPaths: AppPaths, userSettings: UserSettings): ProjectSettings {
  const skipped = [...userSettings.skipped];
  const readConfig = (file: string, displayPath = file) => {
    const config = parseShellConfig(readText(file) ?? '', displayPath);
    skipped.push(...config.skipped);
    for (const [name, { line }] of config.values) {
      if (!KNOWN_VARIABLES.includes(name))
        skipped.push({ file: displayPath, line, reason: `${name} is not a known variable and has no effect` });
    }
    return new Map([...config.values].filter(([, { value }]) => value !== '' && !TRIGGER_TREE_DEFAULTS.has(value)));
  };
  const userConfig = readConfig(appPaths.userConfigFile);
  let projectConfig = new Map<string, ConfigAssignment>();
  if (isContainedPath(project.root, CONFIG_PATH))
    projectConfig = readConfig(join(project.root, CONFIG_PATH), CONFIG_PATH);
  else skipped.push({ file: CONFIG_PATH, line: null, reason: EXTERNAL_SYMLINK_REASON });

  const getAssignment = (name: string) => projectConfig.get(name) ?? userConfig.get(name);
  const compilePattern = (name: string, compile: typeof compilePythonRegex) => {
    const assignment = getAssignment(name);
    return assignment && compile(assignment.value, `${name} (${assignment.file}, line ${assignment.line})`);
  };
  const validateSetting = (
    name: string,
    allowedPattern: RegExp,
    expected: string,
    assignment = getAssignment(name),
  ) => {
    if (!assignment || allowedPattern.test(assignment.value)) return assignment?.value.toLowerCase();
    skipped.push({ file: assignment.file, line: assignment.line, reason: `${name} must be ${expected}` });
    return undefined;
  };

  // The most private mode takes precedence, so a project cannot weaken the user's setting. An invalid value is treated
  // as "off".
  const promptModeCandidates = [userConfig, projectConfig].flatMap((config) => {
    const assignment = config.get('TT_LOG_PROMPTS');
    if (!assignment) return [];
    const mode =
      validateSetting('TT_LOG_PROMPTS', /^(off|hash|truncate)$/i, 'off, hash or truncate', assignment) ?? 'off';
    return [{ mode: mode as PromptMode, setBy: assignment.file }];
  });
  if (userSettings.logPrompts)
    promptModeCandidates.unshift({ mode: userSettings.logPrompts, setBy: appPaths.settingsFile });
  promptModeCandidates.sort((a, b) => PROMPT_MODES.indexOf(a.mode) - PROMPT_MODES.indexOf(b.mode));

  const booleanPattern = new RegExp(`^(${[...TRUE_VALUES, ...FALSE_VALUES].join('|')})$`, 'i');
  return {
    watchPattern: compilePattern('TT_WATCH_REGEX', compilePythonRegex),
    scanPattern: compilePattern('TT_SCAN_REGEX', compilePythonRegex),
    alwaysLoadedPattern: compilePattern('TT_ALWAYS_LOADED_REGEX', compilePythonRegex),
    criticalPattern: compilePattern('TT_CRITICAL_GLOB', compileGlobList),
    scopeIgnorePattern: compilePattern('TT_SCOPE_IGNORE', compileGlobList),
    prompts: promptModeCandidates[0] ?? { mode: 'hash', setBy: undefined },
    rotateBytes: Number(
      validateSetting('TT_ROTATE_BYTES', /^0*[1-9]\d*$/, 'a whole number of bytes') ?? DEFAULT_ROTATE_BYTES,
    ),
    areOutcomesEnabled: TRUE_VALUES.includes(
      validateSetting('TT_EXPERIMENTAL_OUTCOMES', booleanPattern, 'on or off') ?? 'off',
    ),
    excludedDirectories: userSettings.exclude,
    projectConfig,
    teamConfig: readTeamConfig(project.root, skipped),
    skipped,
  };
}

/** Reports each regex and glob in the project's own `config.sh` that matches none of `files`. */
export function findUnmatchedPatterns({ projectConfig }: ProjectSettings, files: string[]): SkippedInput[] {
  return [...projectConfig].flatMap(([name, { value, file, line }]) => {
    // The target of a search can also be a directory.
    const paths = name === 'TT_SCAN_REGEX' ? [...files, ...new Set(files.flatMap(listAncestorDirectories))] : files;
    const isUnmatched = (source: string, compile: typeof compileGlobList) =>
      compile(source, `${name} (${file}, line ${line})`).filterPaths(paths).size === 0;
    if (REGEX_VARIABLES.includes(name))
      return isUnmatched(value, compilePythonRegex) ? [{ file, line, reason: `${name} matches no file` }] : [];
    return (GLOB_VARIABLES.includes(name) ? value.split(',') : []).flatMap((glob, index) =>
      glob.trim() && isUnmatched(glob, compileGlobList)
        ? [{ file, line, reason: `glob ${index + 1} of ${name} matches no file` }]
        : [],
    );
  });
}
