import type { DocSet } from '../../docs/doc-set';
import { readLoadedText } from '../../docs/loaded-text';
import type { DirectiveSource, ViolationCause } from '../../model/directive';
import { isInDirectory } from '../matching/path-matcher';
import type { TraceEntry } from './trace';

export interface SessionOrigin {
  client: string;
  /** The project-relative directory in which the session started; undefined if it is outside the project. */
  directory: string | undefined;
}

/** Returns the paths of the pages that are the same file as `path`. */
export function listLinkedPaths({ pages }: DocSet, path: string): string[] {
  const realPath = pages.get(path)?.realPath;
  return [...pages.values().flatMap((page) => (page.realPath === realPath ? [page.path] : []))];
}

/** Lists the loads through which `client` receives the line `source`, at launch or on demand. */
export function listSourceLoads(docSet: DocSet, client: string, { file, line }: DirectiveSource) {
  const realPath = docSet.pages.get(file)?.realPath;
  return (docSet.clients.get(client)?.loads ?? []).filter((load) => {
    const page = docSet.pages.get(load.path);
    if (!page || page.realPath !== realPath) return false;
    return readLoadedText(page.file, load).lineRanges.some(([first, last]) => first <= line && line <= last);
  });
}

/** Determines why the agent did not follow the line `source` at the entry `position`. */
export function findViolationCause(
  docSet: DocSet,
  { client, directory }: SessionOrigin,
  entries: TraceEntry[],
  position: number,
  source: DirectiveSource | undefined,
): ViolationCause {
  const { agent } = entries[position]!.step;
  const precedingEntries = entries.slice(0, position);
  const paths = source ? [source.file, ...listLinkedPaths(docSet, source.file)] : [];
  const findLastOwnEntry = (predicate: (entry: TraceEntry) => boolean) =>
    precedingEntries.findLastIndex((entry) => entry.step.agent === agent && predicate(entry));
  const readPosition = findLastOwnEntry(
    (entry) => (entry.kind === 'read' || entry.kind === 'mention') && paths.includes(entry.path),
  );

  if (source && readPosition < 0) {
    const loading = docSet.clients.get(client);
    const loggedPaths = precedingEntries.flatMap((entry) => (entry.kind === 'load' ? entry.path : []));
    const loads = listSourceLoads(docSet, client, source);
    const isLineOmitted = loads.length === 0 && loading?.loads.some(({ path }) => paths.includes(path));
    const isLoaded = paths.some((path) => loggedPaths.includes(path))
      ? !isLineOmitted
      : directory !== undefined &&
        loads.some(
          ({ atLaunch, kind, scope }) => atLaunch || (kind === 'instructions' && isInDirectory(scope, directory)),
        );
    if (!isLoaded) return 'not-loaded';
  }
  return findLastOwnEntry(({ kind }) => kind === 'compaction') > readPosition ? 'compacted' : 'ignored';
}
