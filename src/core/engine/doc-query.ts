import { selectDirectivesForFile } from '../directives/directives-for-file';
import { tryStat } from '../fs/files';
import { listRelativePaths } from '../fs/path-containment';
import { getRelativePath, normalizePath, resolvePath } from '../fs/paths';
import type { DocForFile } from '../insights/docs-for-file';
import type { DocState } from '../insights/heat';
import type { DocStatus } from '../insights/status';
import { UserError } from '../util/errors';
import { getDirectives, type DirectiveResult } from './directives';
import { listDocsForFile } from './doc-detail';
import type { Engine } from './engine';
import { getRecentStatus, type StatusReport } from './status';

/** The result of `queryDocs`. `kind` states whether the queried path is a doc, a directory or a source file. */
export type DocQueryResult = { status: StatusReport } & (
  | { kind: 'doc'; doc: DocStatus }
  /** `docs` are those below the directory, sorted by descending heat. */
  | { kind: 'directory'; docs: DocStatus[] }
  /** `docs` and `directives` are those that cover the source file at `path`. */
  | { kind: 'sourceFile'; path: string; docs: DocForFile[]; directives: DirectiveResult[] }
);

/** Looks up `path`, which is absolute or relative to the project root. `state` filters the docs of a directory. */
export async function queryDocs(
  engine: Engine,
  directory: string,
  path: string,
  state?: DocState,
): Promise<DocQueryResult> {
  const status = await getRecentStatus(engine, directory);
  const { project, docs } = status;
  const file = resolvePath(normalizePath(project.root), path);
  const candidatePaths = listRelativePaths(project.root, file);
  const [doc] = candidatePaths.flatMap((candidatePath) => docs.find((row) => row.path === candidatePath) ?? []);
  if (doc) return { status, kind: 'doc', doc };

  const relativePath = candidatePaths.at(-1);
  if (relativePath !== undefined) {
    const descendantDocs = docs.filter((row) => relativePath === '' || getRelativePath(relativePath, row.path));
    if (relativePath === '' || descendantDocs.length > 0) {
      const matchingDocs = descendantDocs.filter((row) => !state || row.state === state);
      return { status, kind: 'directory', docs: matchingDocs.sort((a, b) => b.heat - a.heat) };
    }
    const relatedDocs = await listDocsForFile(engine, directory, relativePath);
    const directives = selectDirectivesForFile((await getDirectives(engine, directory)).directives, relativePath);
    if (relatedDocs.length > 0 || directives.some(({ globs }) => globs.length > 0) || tryStat(file)?.isFile())
      return { status, kind: 'sourceFile', path: relativePath, docs: relatedDocs, directives };
  }
  throw new UserError(`${path} is not a file of ${project.name}, or a directory that contains its docs.`);
}
