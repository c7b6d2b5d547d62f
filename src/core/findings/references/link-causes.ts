import type { BrokenLink } from '../../docs/broken-links';
import type { Doc, DocSet } from '../../docs/doc-set';
import { listAncestorDirectories } from '../../fs/paths';
import { isRootRelativeLink } from '../analysis/moved-targets';

export interface BrokenLinkOccurrence {
  doc: Doc;
  link: BrokenLink;
}

/** Why several links are broken. */
export interface LinkCause {
  key: string;
  /** Completes a sentence that starts with "3 links in a.md". */
  predicate: string;
  /** Where a fix points the links. */
  destination?: string;
}

/** Two links into one directory can be broken for two reasons. */
const MIN_SHARED_CAUSE_LINK_COUNT = 3;
/** With this many links to missing files, the doc itself is reported as outdated. */
const MIN_OUTDATED_DOC_LINK_COUNT = 6;

/** Assigns to each of `occurrences` the broadest cause that enough of them share, and else that of its own target. */
export function findLinkCauses(
  occurrences: BrokenLinkOccurrence[],
  docSet: DocSet,
): Map<BrokenLinkOccurrence, LinkCause> {
  const causes = new Map<BrokenLinkOccurrence, LinkCause>();
  const assignCauses = (findCause: (occurrence: BrokenLinkOccurrence) => LinkCause | undefined, minCount: number) => {
    const candidates = occurrences.flatMap((occurrence) => {
      const cause = !causes.has(occurrence) && findCause(occurrence);
      return cause ? { occurrence, cause } : [];
    });
    for (const group of Map.groupBy(candidates, ({ cause }) => cause.key).values()) {
      const hasSeveralTargets = group.some(
        ({ occurrence }) => occurrence.link.missingPath !== group[0]!.occurrence.link.missingPath,
      );
      if (minCount === 1 || (group.length >= minCount && hasSeveralTargets))
        for (const { occurrence } of group) causes.set(occurrence, group[0]!.cause);
    }
  };
  assignCauses(findWrongBase, MIN_SHARED_CAUSE_LINK_COUNT);
  assignCauses(findCaseMismatch, MIN_SHARED_CAUSE_LINK_COUNT);
  assignCauses(findMovedDirectory, MIN_SHARED_CAUSE_LINK_COUNT);
  assignCauses(({ link }) => findMissingDirectory(link, docSet), MIN_SHARED_CAUSE_LINK_COUNT);
  const occurrencesByTarget = Map.groupBy(occurrences, ({ link }) => link.missingPath);
  const isIsolated = ({ missingPath, movedTo }: BrokenLink) =>
    !movedTo && new Set(occurrencesByTarget.get(missingPath)!.map(({ doc }) => doc)).size === 1;
  assignCauses(
    ({ doc, link }) => (isIsolated(link) ? { key: `doc\0${doc.path}`, predicate: 'lead to missing files' } : undefined),
    MIN_OUTDATED_DOC_LINK_COUNT,
  );
  assignCauses(getTargetCause, 1);
  return causes;
}

function findWrongBase({ doc, link }: BrokenLinkOccurrence): LinkCause | undefined {
  if (!isRootRelativeLink(link)) return undefined;
  return {
    key: `base\0${doc.path}`,
    predicate: 'start at the root instead of the directory of the doc',
    destination: 'their files',
  };
}

function findCaseMismatch({ link: { missingPath, movedTo } }: BrokenLinkOccurrence): LinkCause | undefined {
  if (missingPath.toLowerCase() !== movedTo?.toLowerCase()) return undefined;
  return { key: 'case', predicate: 'differ in case from the names of their files', destination: 'their files' };
}

/** Returns the two directories by which paths with a common suffix differ, or undefined if their file names differ. */
export function findMovedDirectories(oldPath: string, newPath: string): [from: string, to: string] | undefined {
  const [oldSegments, newSegments] = [oldPath.split('/'), newPath.split('/')];
  if (oldSegments.at(-1) !== newSegments.at(-1)) return undefined;
  while (oldSegments.length > 0 && oldSegments.at(-1) === newSegments.at(-1)) {
    oldSegments.pop();
    newSegments.pop();
  }
  return [`${oldSegments.join('/') || '.'}/`, `${newSegments.join('/') || '.'}/`];
}

function findMovedDirectory({ link: { missingPath, movedTo = '' } }: BrokenLinkOccurrence): LinkCause | undefined {
  const [from, to] = findMovedDirectories(missingPath, movedTo) ?? [];
  if (from === undefined) return undefined;
  return {
    key: `move\0${from}\0${to}`,
    predicate: `point into ${from}, but their files are in ${to}`,
    destination: to,
  };
}

function findMissingDirectory({ missingPath, movedTo }: BrokenLink, { resolver }: DocSet): LinkCause | undefined {
  const directory = listAncestorDirectories(missingPath).findLast((path) => !resolver.directories.has(path));
  if (movedTo || !directory) return undefined;
  return { key: `directory\0${directory}`, predicate: `point into ${directory}/, which does not exist` };
}

function getTargetCause({ link: { missingPath, movedTo } }: BrokenLinkOccurrence): LinkCause {
  return {
    key: `file\0${missingPath}\0${movedTo}`,
    predicate: `point at ${missingPath}, which does not exist${movedTo ? `, but ${movedTo} does` : ''}`,
    destination: movedTo,
  };
}
