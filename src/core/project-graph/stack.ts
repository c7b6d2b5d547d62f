import { extname, join } from 'node:path';
import type { AppPaths } from '../config/app-paths';
import { isExcluded, type UserSettings } from '../config/user-settings';
import { getClientRoles } from '../docs/client-roles';
import { buildFileInventory } from '../docs/inventory';
import { readText, tryStat } from '../fs/files';
import { isContainedPath } from '../fs/path-containment';
import { getBaseName, listAncestorDirectories } from '../fs/paths';
import { findIgnoreRulesProblem } from '../git/git';
import type { Project } from '../model/project';
import { isHomeOrAncestor } from '../projects/project';
import {
  EXTERNAL_SYMLINK_REASON,
  formatErrorMessage,
  formatSizeLimitReason,
  UserError,
  type SkippedInput,
} from '../util/errors';
import { MANIFEST_FORMATS, parseSwiftImports, type ManifestDependencies } from './manifests';
import type { AppliedRule, Library } from './node';

const MAX_MANIFEST_COUNT = 200;
const MAX_SWIFT_FILE_COUNT = 500;
const MAX_FILE_BYTES = 2 << 20;
const NON_PRODUCT_PATH_PATTERN =
  /(^|\/)(node_modules|vendor|third[-_]party|site-packages|Pods|Carthage|\.build|DerivedData|(__)?fixtures(__)?|testdata|examples?|templates?)\//;
/** A dependency name that does not match this pattern is not stored. */
const PACKAGE_NAME_PATTERN = /^[\w@][\w@./:+-]{0,120}$/;

/**
 * Languages by file extension. A language is reported only if it has at least `MIN_SOURCE_FILE_RATIO` of the source
 * files, so that a few scripts do not add their language to the stack.
 */
const SOURCE_LANGUAGES: Record<string, string> = {
  '.ts': 'TypeScript', '.tsx': 'TypeScript', '.js': 'JavaScript', '.jsx': 'JavaScript', '.py': 'Python',
  '.swift': 'Swift', '.java': 'Java', '.kt': 'Kotlin', '.scala': 'Scala', '.cs': 'C#', '.fs': 'F#',
  '.go': 'Go', '.rs': 'Rust', '.rb': 'Ruby', '.php': 'PHP', '.c': 'C', '.cc': 'C++', '.cpp': 'C++',
}; // prettier-ignore
const MIN_SOURCE_FILE_RATIO = 0.1;

export interface DetectedStack {
  libraries: Library[];
  rules: AppliedRule[];
  skipped: SkippedInput[];
}

/**
 * Detects a project's languages, libraries and agent rule files from its files. `onInput` receives each path whose
 * change can change the result.
 */
export function detectStack(
  project: Project,
  appPaths: AppPaths,
  settings: UserSettings,
  onInput: (path: string) => void = () => {},
): DetectedStack {
  const { root } = project;
  // If a session started in the home directory, do not scan everything below it as one project.
  if (isHomeOrAncestor(root, appPaths)) return { libraries: [], rules: [], skipped: [] };
  // The graph is served and exported, so it must contain nothing from an ignored file.
  const problem = project.gitDirectory && findIgnoreRulesProblem(root);
  if (problem) {
    const reason = `git cannot tell which files are ignored: ${problem}`;
    return { libraries: [], rules: [], skipped: [{ file: root, line: null, reason }] };
  }
  const files = [...buildFileInventory(project).files.values()].filter(
    (file) => !NON_PRODUCT_PATH_PATTERN.test(file) && !isExcluded(settings, `${root}/${file}`),
  );
  // A directory's version changes when a file is added to it or removed from it.
  const directories = new Set(['', ...files.flatMap(listAncestorDirectories)]);
  for (const path of [...directories, ...files.filter((file) => getBaseName(file) === '.gitignore')])
    onInput(join(root, path));
  if (project.gitDirectory)
    for (const name of ['index', 'config', 'info/exclude']) onInput(join(project.gitDirectory, name));
  const libraries = new Map<string, Library>();
  const skipped: SkippedInput[] = [];
  const addLibrary = (name: string, kind: Library['kind'], file: string) => {
    const existingLibrary = libraries.get(name.toLowerCase());
    if (!existingLibrary || (existingLibrary.kind === 'development' && kind !== 'development'))
      libraries.set(name.toLowerCase(), { name, kind, file });
  };
  const addLibrariesFromFile = (file: string, parse: (text: string) => ManifestDependencies) => {
    onInput(join(root, file));
    try {
      const { runtime, development = [] } = parse(readProjectFile(root, file));
      for (const name of runtime) if (PACKAGE_NAME_PATTERN.test(name)) addLibrary(name, 'runtime', file);
      for (const name of development) if (PACKAGE_NAME_PATTERN.test(name)) addLibrary(name, 'development', file);
    } catch (error) {
      skipped.push({ file: join(root, file), line: null, reason: formatErrorMessage(error).replace(/\.$/, '') });
    }
  };

  const filesByLanguage = Map.groupBy(files.filter(detectLanguage), detectLanguage);
  const sourceCount = filesByLanguage.values().reduce((sum, { length }) => sum + length, 0);
  for (const [language, sources] of [...filesByLanguage].sort((a, b) => b[1].length - a[1].length)) {
    if (sources.length >= sourceCount * MIN_SOURCE_FILE_RATIO) addLibrary(language!, 'language', sources[0]!);
  }
  for (const file of selectShallowestFiles(files.filter(findManifestFormat), MAX_MANIFEST_COUNT)) {
    const format = findManifestFormat(file)!;
    if (format.language) addLibrary(format.language, 'language', file);
    addLibrariesFromFile(file, (text) => format.parse(text));
  }
  for (const file of selectShallowestFiles(filesByLanguage.get('Swift') ?? [], MAX_SWIFT_FILE_COUNT))
    addLibrariesFromFile(file, parseSwiftImports);
  const typeScript = libraries.get('typescript');
  if (typeScript) Object.assign(typeScript, { name: 'TypeScript', kind: 'language' });

  const rules = files.filter(
    (file) => /rules\/|instructions\//.test(file) && getClientRoles(file).some(({ kind }) => kind === 'rule'),
  );
  return { libraries: [...libraries.values()], rules: rules.map(toAppliedRule), skipped };
}

export const toAppliedRule = (file: string): AppliedRule => ({
  name: getBaseName(file).replace(/(\.instructions)?\.mdc?$/, ''),
  file,
});

const detectLanguage = (file: string) =>
  getBaseName(file) === 'Package.swift' ? undefined : SOURCE_LANGUAGES[extname(file)];

function findManifestFormat(file: string) {
  const name = /(^|\/)requirements\/[^/]+\.txt$/.test(file) ? 'requirements.txt' : getBaseName(file);
  return MANIFEST_FORMATS.find(({ fileName }) => fileName.test(name));
}

function selectShallowestFiles(files: string[], maxCount: number): string[] {
  return files.toSorted((a, b) => a.split('/').length - b.split('/').length).slice(0, maxCount);
}

function readProjectFile(root: string, file: string): string {
  if (!isContainedPath(root, file)) throw new UserError(EXTERNAL_SYMLINK_REASON);
  const stats = tryStat(join(root, file));
  if (!stats?.isFile()) throw new UserError('it is not a regular file');
  if (stats.size > MAX_FILE_BYTES) throw new UserError(formatSizeLimitReason(MAX_FILE_BYTES));
  return (readText(join(root, file)) ?? '').replace(/\r\n?/g, '\n');
}
