import type { DocSet } from '../../docs/doc-set';
import { getBaseName, getParentDirectory, listAncestorDirectories } from '../../fs/paths';
import { memoizeWeak } from '../../util/collections';
import { asObject, parseJson } from '../../util/json';
import { ManifestIndex, SKILL_LOCK_FILE_PATTERN } from './manifests';

const LICENSE_FILE_NAMES = ['LICENSE', 'LICENSE.txt', 'LICENSE.md'];

const listLockedNames = memoizeWeak((docSet: DocSet) => {
  const readNames = (path: string) =>
    Object.keys(asObject(asObject(parseJson(ManifestIndex.getOrCreate(docSet).readManifest(path) ?? '')).skills));
  return new Set(docSet.files.filter((path) => SKILL_LOCK_FILE_PATTERN.test(path)).flatMap(readNames));
});

/** Returns the directory of the innermost skill that contains `path`. */
export const findSkillDirectory = (path: string, { pages }: DocSet): string | undefined =>
  listAncestorDirectories(path).find((directory) => pages.has(`${directory}/SKILL.md`));

/**
 * Whether `path` belongs to a skill that was copied from elsewhere: an installer's lock file names it, or it has a
 * licence of its own. Its text is not about this project, and an update would overwrite an edit.
 */
export function isInInstalledSkill(path: string, docSet: DocSet): boolean {
  const directory = findSkillDirectory(path, docSet);
  if (directory === undefined || !/(^|\/)\./.test(getParentDirectory(directory))) return false;
  return (
    listLockedNames(docSet).has(getBaseName(directory)) ||
    LICENSE_FILE_NAMES.some((name) => docSet.resolver.files.has(`${directory}/${name}`)) ||
    docSet.pages.get(`${directory}/SKILL.md`)!.clientMetadata?.hasLicense === true
  );
}
