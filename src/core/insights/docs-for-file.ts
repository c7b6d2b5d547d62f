import { ROUTER_FILE_NAMES } from '../docs/reference-resolver';
import type { AnalysisContext } from '../findings/analysis/analysis-context';
import { CodeEditIndex } from '../findings/analysis/code-edits';
import { CodeScopeIndex, createScopeFileFinder, isCodePath } from '../findings/analysis/code-scopes';
import { countSessionsWithDoc, getSessionsByDoc, type LatestEventBySession } from '../findings/analysis/doc-sessions';
import { getBaseName, getParentDirectory } from '../fs/paths';
import { compareText } from '../util/collections';

export interface DocForFile {
  path: string;
  title: string;
  /** The file, directory or glob through which the doc covers the file. */
  names: string;
  /** Whether the doc is loaded at the start of every session. */
  atLaunch: boolean;
  /** Number of sessions that edited the file, and (`readSessions`) how many of them read or loaded the doc. */
  editSessions: number;
  readSessions: number;
}

/**
 * Returns the docs that cover the source file `file`, most specific first. A broad doc is included only if it
 * references that exact file. The README or instruction file of a non-root directory covers that directory, regardless
 * of the paths it references.
 */
export function findDocsForFile(context: AnalysisContext, file: string): DocForFile[] {
  const scopeIndex = CodeScopeIndex.getOrCreate(context.docSet);
  const findFilesInScope = createScopeFileFinder(isCodePath(file) ? [file] : []);
  const matches = [...context.docSet.docs.values()].flatMap((doc) => {
    const codeScope = scopeIndex.getScopes(doc).find((candidate) => findFilesInScope(candidate).length > 0);
    if (doc.size === 0 || (doc.realPath !== doc.path && context.docSet.docs.has(doc.realPath))) return [];
    if (scopeIndex.listReferencedPaths(doc).includes(file)) return { doc, names: file };
    if (codeScope && !scopeIndex.isBroad(doc)) return { doc, names: codeScope.name };
    const directory = `${getParentDirectory(doc.path)}/`;
    return ROUTER_FILE_NAMES.includes(getBaseName(doc.path)) && file.startsWith(directory) && isCodePath(file)
      ? { doc, names: directory }
      : [];
  });
  const editSessions =
    CodeEditIndex.getOrCreate(context.usageSummary).sessionsByFile.get(file) ?? (new Map() as LatestEventBySession);
  const sessionsByDoc = getSessionsByDoc(context, editSessions.size > 0 ? matches.map(({ doc }) => doc) : []);
  return matches
    .map(({ doc, names }) => ({
      path: doc.path,
      title: doc.title,
      names,
      atLaunch: doc.loading === 'launch',
      editSessions: editSessions.size,
      readSessions:
        doc.loading === 'launch'
          ? editSessions.size
          : countSessionsWithDoc(editSessions, doc, sessionsByDoc.get(doc.path)),
    }))
    .sort((a, b) => b.names.length - a.names.length || compareText(a.path, b.path));
}
