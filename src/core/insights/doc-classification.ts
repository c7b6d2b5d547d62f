import type { DocSet } from '../docs/doc-set';
import { getDocPurpose } from '../findings/analysis/doc-purpose';
import { formatPlural } from '../text/format';
import type { DocStatus } from './status';

export interface InsightDoc extends Omit<DocStatus, 'linkedFrom'> {
  linksIn: number;
  /** `review`: untouched documentation that is not protected. `loaded`: a client loads the doc without a read. */
  standing: 'review' | 'protected' | 'loaded' | 'ordinary';
  /** Explains `standing`; '' for an ordinary doc. */
  reason: string;
}

/**
 * Classifies `docs`, separating review candidates from docs for which a low read count is expected. `projectDocs` has
 * the same docs in the same order, with the usage of all clients.
 */
export function classifyDocs(
  docs: DocStatus[],
  projectDocs: DocStatus[],
  protectionReasons: Map<string, string>,
  docSet: DocSet,
): InsightDoc[] {
  const isDocumentation = (path: string) =>
    ['guide', 'reference', 'record'].includes(getDocPurpose(docSet.docs.get(path)!, docSet));
  const untouchedPaths = new Set(projectDocs.filter(({ state }) => state === 'untouched').map(({ path }) => path));

  const unreadConditionalPaths = new Set(
    projectDocs.filter(({ loading, reads }) => loading === 'conditional' && reads === 0).map(({ path }) => path),
  );

  const formatUnreadReason = ({ linkedFrom, reachable }: DocStatus) => {
    if (linkedFrom.length === 0) return 'No doc links to it';
    const formatReferrers = (paths: string[]) =>
      paths[0] + (paths.length > 1 ? ` and ${formatPlural(paths.length - 1, 'other')}` : '');
    if (!reachable) return `Linked from ${formatReferrers(linkedFrom)}, but no instruction file leads there`;
    const usedReferrers = linkedFrom.filter((path) => !untouchedPaths.has(path));
    if (usedReferrers.length === 0) return `Linked only from untouched docs: ${formatReferrers(linkedFrom)}`;
    const confirmedReferrers = usedReferrers.filter((path) => !unreadConditionalPaths.has(path));
    return confirmedReferrers.length > 0
      ? `Agents never followed the link in ${formatReferrers(confirmedReferrers)}`
      : `Linked from ${formatReferrers(usedReferrers)}, loaded only when it applies`;
  };
  const classifyDoc = (doc: DocStatus): [InsightDoc['standing'], string] => {
    if (doc.loading === 'launch') return ['loaded', 'Always loaded'];
    if (doc.loading === 'conditional') return ['loaded', 'Loaded when it applies'];
    const protectionReason = protectionReasons.get(doc.path);
    if (protectionReason) return ['protected', `It ${protectionReason}`];
    return doc.state === 'untouched' && isDocumentation(doc.path)
      ? ['review', formatUnreadReason(doc)]
      : ['ordinary', ''];
  };

  return docs.map((doc, index) => {
    const { linkedFrom, ...row } = doc;
    const [standing, reason] = classifyDoc(projectDocs[index]!);
    return Object.assign(row, { linksIn: linkedFrom.length, standing, reason });
  });
}

/** Returns up to `maxCount` docs in the `warm` state, by descending heat. */
export function listHottestDocs(docs: InsightDoc[], maxCount: number): InsightDoc[] {
  return docs
    .filter(({ state }) => state === 'warm')
    .sort((a, b) => b.heat - a.heat)
    .slice(0, maxCount);
}
