import type { ProjectSettings } from '../config/project-settings';
import { getBaseName, isDocPath } from '../fs/paths';

const CHANGELOG_OR_LICENSE_PATTERN =
  /^(change[-_]?log|changes|licen[cs]e|copying|notice|third[-_]party[-_]?(notices|licen[cs]es))([-_.](\d[\w.]*|mit|apache[\w.-]*|bsd|old|archive|[a-z]{2}([-_][a-z]{2})?))?\.\w+$/i;
const TEMPLATE_PATTERN = /(^|\/)(issue|pull_request|merge_request|discussion)_templates?([./]|$)/i;
const VENDORED_PATTERN =
  /(^|\/)(node_modules|bower_components|_?vendor(ed)?|third[-_]party|site-packages|\.venv|\.changeset|changelog\.d|changelogs|__fixtures__|__snapshots__|test[-_]?data|test[-_]fixtures)\/|^fixtures\/|(^|\/)(tests?|__tests__|specs?|e2e)\/(.*\/)?(fixtures?|snapshots)\//i;

/** Selects the `paths` that are docs. It does not access the disk, so it also classifies deleted files. */
export function selectDocs(paths: readonly string[], settings: ProjectSettings): Set<string> {
  const docs = settings.watchPattern?.filterPaths(paths) ?? new Set(paths.filter(isDocByDefault));
  for (const ignoredPath of settings.scopeIgnorePattern?.filterPaths([...docs]) ?? []) docs.delete(ignoredPath);
  return docs;
}

function isDocByDefault(path: string): boolean {
  return (
    isDocPath(path) &&
    !CHANGELOG_OR_LICENSE_PATTERN.test(getBaseName(path)) &&
    !TEMPLATE_PATTERN.test(path) &&
    !isVendored(path)
  );
}

/** Whether `path` is vendored code or a test fixture. */
export const isVendored = (path: string): boolean => VENDORED_PATTERN.test(path);
