import { DEFAULT_ENTRY_POINTS } from '../clients/definitions';
import type { DocSet } from '../docs/doc-set';
import type { FileEdit } from '../findings/fixes/file-edits';
import { readText } from '../fs/files';
import { resolveContainedPath } from '../fs/path-containment';
import { appendParagraph } from '../text/line-ending';
import { RECALL_INDEX_PATH } from './index-file';

export const AGENT_INSTRUCTION = `To find the docs on a topic, search for its keyword in \`${RECALL_INDEX_PATH}\`.`;

/** Returns the edits that append `AGENT_INSTRUCTION` to the root instruction files that do not name the index. */
export function computeInstructionEdits(docSet: DocSet, unsavedTextByPath: Record<string, string>): FileEdit[] {
  return selectEntryPoints(docSet).flatMap((path) => {
    const before = unsavedTextByPath[path] ?? readText(resolveContainedPath(docSet.root, path)) ?? '';
    return before.includes(RECALL_INDEX_PATH)
      ? []
      : { path, before, after: appendParagraph(before, AGENT_INSTRUCTION) };
  });
}

/** Returns the real paths of the root instruction files, omitting one whose clients all load another of them. */
function selectEntryPoints({ pages, loads }: DocSet): string[] {
  const realPaths = new Set(DEFAULT_ENTRY_POINTS.flatMap((path) => pages.get(path)?.realPath ?? []));
  const candidates = Array.from(realPaths, (realPath) => {
    const fileLoads = loads.filter(({ path }) => pages.get(path)?.realPath === realPath);
    return { realPath, clients: new Set(fileLoads.map(({ client }) => client)) };
  }).sort((a, b) => b.clients.size - a.clients.size);
  let coveredClients = new Set<string>();
  return candidates.flatMap(({ realPath, clients }) => {
    if (clients.isSubsetOf(coveredClients)) return [];
    coveredClients = coveredClients.union(clients);
    return realPath;
  });
}
