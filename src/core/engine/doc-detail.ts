import { join, resolve } from 'node:path';
import type { Doc } from '../docs/doc-set';
import { computeCoverage, type DocCoverage, type DocSection } from '../findings/analysis/doc-coverage';
import { tryStat } from '../fs/files';
import { listRelativePaths } from '../fs/path-containment';
import { getBaseName, isDocPath, normalizePath } from '../fs/paths';
import { findDocsForFile, type DocForFile } from '../insights/docs-for-file';
import { listDocStatuses, type DocStatus } from '../insights/status';
import { UserError, type SkippedInput } from '../util/errors';
import type { Engine } from './engine';
import type { ProjectSnapshot } from './services/project-snapshot';

export interface DocDetail extends Omit<DocStatus, 'coverage'> {
  title: string;
  /**
   * `coverage.reads` is 0 if there is no coverage data. In that case, a section's `reads` of 0 means unknown, not
   * unread.
   */
  coverage: Omit<DocCoverage, 'sections'>;
  sections: DocSection[];
  skipped: SkippedInput[];
}

/**
 * Returns the status and sections of one doc. `path` is absolute, or relative to `cwd`, `directory` or the project
 * root, in that order.
 */
export async function getDocDetail(
  engine: Engine,
  directory: string,
  path: string,
  cwd = directory,
): Promise<DocDetail> {
  const snapshot = await engine.openProject(directory).getSnapshot();
  const doc = findDoc(snapshot, path, [cwd, directory, snapshot.project.root]);
  const docPaths = new Set([doc.path]);
  const coverageByPath = snapshot.getCoverage(docPaths);
  const row = listDocStatuses({ ...snapshot, getCoverage: () => coverageByPath }, docPaths)[0]!;
  const { sections, ...coverage } = coverageByPath.get(doc.path) ?? computeCoverage(doc);
  return { ...row, title: doc.title, coverage, sections, skipped: snapshot.skipped };
}

/**
 * Lists the docs that cover the source file at `path` (project-relative), with how often each was read when that file
 * was edited.
 */
export async function listDocsForFile(engine: Engine, directory: string, path: string): Promise<DocForFile[]> {
  return findDocsForFile(await engine.openProject(directory).getSnapshot(), path);
}

function findDoc({ project, docSet }: ProjectSnapshot, inputPath: string, baseDirectories: string[]): Doc {
  const absolutePaths = baseDirectories.map((baseDirectory) => resolve(baseDirectory, normalizePath(inputPath)));
  const relativePaths = absolutePaths.flatMap((file) => listRelativePaths(project.root, file));
  const [doc] = relativePaths.flatMap((path) => docSet.docs.get(path) ?? []);
  if (doc) return doc;

  const createError = (cause: string) =>
    new UserError(`${inputPath || '""'} is not a doc of ${project.name}: ${cause}.`);
  const [stats] = relativePaths.flatMap((path) => tryStat(join(project.root, path)) ?? []);
  if (relativePaths.length === 0 || (!stats && absolutePaths.some(tryStat)))
    throw createError('it is outside the project');
  if (stats?.isDirectory()) throw createError('it is a directory');
  const skipped = docSet.skipped.find(({ file }) => relativePaths.includes(file));
  if (skipped) throw createError(skipped.reason);
  if (stats)
    throw createError(
      isDocPath(inputPath)
        ? 'git ignores it, or it is out of scope'
        : 'it is not Markdown, reStructuredText or AsciiDoc',
    );
  const baseName = getBaseName(normalizePath(inputPath)).toLowerCase();
  const similarPath = docSet.docs
    .keys()
    .find((path) => [baseName, `${baseName}.md`].includes(getBaseName(path).toLowerCase()));
  throw createError(`there is no such file${similarPath ? `, but there is ${similarPath}` : ''}`);
}
