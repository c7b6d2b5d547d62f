import { dirname, join, resolve } from 'node:path';
import { CLIENTS_WITH_DATA } from '../../clients/definitions';
import { expandHome, type AppPaths } from '../../config/app-paths';
import { getAutoMemoryPath, readProjectPathFile } from '../../config/auto-memory-paths';
import { getClientDirectory } from '../../config/client-paths';
import { resolveClientLoads, type LoadCandidate, type PageSource } from '../../docs/client-loader';
import type { DocSet } from '../../docs/doc-set';
import { listLoadedFilesAbove, type ClientLoading } from '../../docs/loading';
import { MAX_DOC_BYTES, type MarkdownPage } from '../../docs/page-store';
import { listDirectory, readText, tryRealPath, tryStat } from '../../fs/files';
import { isMarkdownPath, isToolDirectory, normalizePath } from '../../fs/paths';
import type { ClientDefinition } from '../../model/client-definition';
import type { ClientFileKind } from '../../model/instruction-rules';
import type { Project } from '../../model/project';
import { measureLaunchCost, type LaunchCost } from '../../findings/analysis/launch-cost';

const MAX_DIRECTORY_DEPTH = 6;

/** A file outside the project that a client loads into this user's sessions. */
export interface PersonalFile extends LaunchCost {
  client: string;
  warning?: string | undefined;
}

/**
 * Reads what clients load in addition to the project's files: the user's instructions, rules, skills and subagents, the
 * instruction files above the project, their imports, and the auto memory.
 */
export async function readPersonalFiles(appPaths: AppPaths, project: Project, docSet: DocSet): Promise<PersonalFile[]> {
  const source = createUserPageSource(appPaths.home);
  const files: PersonalFile[] = [];
  for (const client of CLIENTS_WITH_DATA) {
    const loading = docSet.clients.get(client.id)!;
    const candidates = listCandidates(appPaths, client, loading);
    await source.readPages(candidates.map(({ path }) => path));
    const existingCandidates = candidates.filter(({ path }) => source.pages.has(path));
    const { loads } = await resolveClientLoads(loading.rules, existingCandidates, source);
    for (const [load] of Map.groupBy(loads, ({ path }) => source.pages.get(path)!.realPath).values()) {
      const cost = measureLaunchCost(load!, load!.path);
      if (cost) files.push({ ...cost, client: client.id, via: load!.importedBy ? cost.via : `your own ${cost.via}` });
    }
    files.push(...readAutoMemory(appPaths, client, project));
  }
  return files;
}

function listCandidates(
  appPaths: AppPaths,
  client: ClientDefinition,
  { rules, loads }: ClientLoading,
): LoadCandidate[] {
  const resolveUserPath = (path: string) =>
    resolve(getClientDirectory(appPaths, client), expandHome(path, appPaths.home));
  const userFile = rules.userFiles?.map(resolveUserPath).find((file) => tryStat(file)?.size);
  const filesAbove = listLoadedFilesAbove(rules, loads).map(({ directory, relativePath }) =>
    join(directory, relativePath),
  );
  const createCandidate = (kind: ClientFileKind, path: string) => ({
    client: client.id,
    kind,
    scope: '',
    path: normalizePath(path),
  });
  return [
    ...[userFile ?? [], filesAbove].flat().map((path) => createCandidate('instructions', path)),
    ...(['rule', 'skill', 'subagent'] as const).flatMap((kind) =>
      (rules.userDirectories?.[kind] ?? []).flatMap((directory) =>
        listMarkdownFiles(resolveUserPath(directory))
          .filter((path) => kind !== 'skill' || path.endsWith('/SKILL.md'))
          .map((path) => createCandidate(kind, join(resolveUserPath(directory), path))),
      ),
    ),
  ];
}

/** Lists paths relative to `directory`, following symbolic links. Does not descend below a skill's directory. */
function listMarkdownFiles(directory: string, depth = 0): string[] {
  const names = listDirectory(directory).map(({ name }) => name);
  if (depth > 0 && names.includes('SKILL.md')) return ['SKILL.md'];
  return names.flatMap((name) => {
    if (name.startsWith('.') || isToolDirectory(name)) return [];
    if (isMarkdownPath(name)) return name;
    const isTraversed = depth < MAX_DIRECTORY_DEPTH && tryStat(join(directory, name))?.isDirectory();
    return isTraversed ? listMarkdownFiles(join(directory, name), depth + 1).map((path) => `${name}/${path}`) : [];
  });
}

/** Creates a source whose paths are absolute. */
function createUserPageSource(home: string): PageSource {
  const pages = new Map<string, MarkdownPage>();
  return {
    pages,
    async readPages(paths) {
      for (const path of paths) {
        const stats = pages.has(path) ? undefined : tryStat(path);
        if (!stats?.isFile() || stats.size > MAX_DOC_BYTES) continue;
        const { parseDoc } = await import('../../docs/parse-doc');
        const parsed = parseDoc((isMarkdownPath(path) && readText(path)) || '', true);
        const realPath = tryRealPath(path) ?? path;
        pages.set(path, { path, file: path, realPath, size: stats.size, mtime: stats.mtimeMs, parsed });
      }
    },
    resolveImport: (writtenPath, page) => normalizePath(resolve(dirname(page.realPath), expandHome(writtenPath, home))),
    getAbsolutePath: (path) => path,
  };
}

function readAutoMemory(appPaths: AppPaths, client: ClientDefinition, { mainRoot }: Project): PersonalFile[] {
  const layout = client.memory?.autoMemory;
  if (!layout) return [];
  const path = join(getClientDirectory(appPaths, client), getAutoMemoryPath(layout, mainRoot), 'MEMORY.md');
  // Projects with the same base name can have the same slug.
  if (layout.projectPathFile && readProjectPathFile(join(path, '../..'), layout.projectPathFile) !== mainRoot)
    return [];
  const text = readText(path);
  if (!text) return [];
  const size = layout.measureLoadedIndex?.(text) ?? { bytes: Buffer.byteLength(text) };
  return [{ client: client.id, path, via: 'auto memory', ...size }];
}
