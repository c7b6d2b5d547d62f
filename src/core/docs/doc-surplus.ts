import { getParentDirectory, isMediaPath, listAncestorDirectories } from '../fs/paths';
import { incrementCount } from '../util/collections';

const DOCS_DIRECTORY_PATTERN = /(^|\/)(docs?|documentation)\//i;
const GENERATED_EXTENSION_PATTERN = /\.(html?|css|js|map|json|xml|txt|csv|inv|doctree|woff2?|ttf|eot)$/i;

/** Whether `file` is a likely output of a documentation generator: in a docs directory, or the HTML of one of `docs`. */
export function isGeneratedDocFile(file: string, docs: { has(path: string): boolean }): boolean {
  if (!GENERATED_EXTENSION_PATTERN.test(file)) return false;
  return (
    DOCS_DIRECTORY_PATTERN.test(file) ||
    ['.md', '.rst', '.adoc'].some((extension) => docs.has(file.replace(/\.html?$/, extension)))
  );
}

/**
 * For each directory, the number of docs in its subtree minus the number of other files. Media files are not counted.
 * A file that `isNeutral` accepts counts as zero.
 */
export function computeDocSurplusByDirectory(
  files: readonly string[],
  isDoc: (path: string) => boolean,
  isNeutral: (path: string) => boolean = () => false,
): Map<string, number> {
  const directSurplus = new Map<string, number>();
  for (const file of files) {
    if (isDoc(file)) incrementCount(directSurplus, getParentDirectory(file));
    else if (!isMediaPath(file)) incrementCount(directSurplus, getParentDirectory(file), isNeutral(file) ? 0 : -1);
  }
  const subtreeSurplus = new Map<string, number>();
  for (const [directory, surplus] of directSurplus) {
    for (const ancestor of [directory, ...listAncestorDirectories(directory)])
      incrementCount(subtreeSurplus, ancestor, surplus);
  }
  return subtreeSurplus;
}
