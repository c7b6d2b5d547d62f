import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { getFindings } from '../../../src/core/engine/findings';
import { Sandbox, type FileContents } from '../../support/sandbox';

export type DocProject = ReturnType<typeof createDocProject>;

/** Creates a repository in a new sandbox. `symlinks` maps the path of each symbolic link to its target. */
export function createDocProject(files: FileContents, symlinks: Record<string, string> = {}) {
  const sandbox = new Sandbox();
  const root = sandbox.writeFiles('code/shop', {});
  for (const [path, target] of Object.entries(symlinks)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    symlinkSync(target, join(root, path));
  }
  sandbox.createRepository(files);
  const loadDocSet = () => sandbox.createEngine().openProject(root).getDocs();
  const analyzeFindings = () => getFindings(sandbox.createEngine(), root);
  return {
    sandbox,
    root,
    loadDocSet,
    analyzeFindings,
    writeFiles: (extraFiles: FileContents) => sandbox.writeFiles(root, extraFiles),
    /** Returns the value of `field` for every doc, keyed by path. */
    getFieldByPath: async (field: string) =>
      Object.fromEntries([...(await loadDocSet()).docs].map(([path, doc]) => [path, (doc as any)[field]])),
    /** Each finding as "rule path", sorted. */
    listFindingLabels: async () => (await analyzeFindings()).findings.map(({ rule, path }) => `${rule} ${path}`).sort(),
  };
}

/** Creates the contents of `count` docs named `<directory>/page-<n>.md`. */
export const createPageFiles = (directory: string, count: number): Record<string, string> =>
  Object.fromEntries(
    Array.from({ length: count }, (_, pageNumber) => [`${directory}/page-${pageNumber}.md`, `# Page ${pageNumber}\n`]),
  );

/** Formats a Markdown list of links to the first `count` docs of `createPageFiles`, relative to their directory. */
export const formatPageList = (count: number): string =>
  Array.from({ length: count }, (_, pageNumber) => `- [Page ${pageNumber}](page-${pageNumber}.md)\n`).join('');
