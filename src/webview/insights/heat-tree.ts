import type { InsightDoc } from '../../core/insights/doc-classification';

/** A doc, or a directory with all the docs below it. */
export interface HeatMapNode {
  path: string;
  docs: InsightDoc[];
  heat: number;
  /** Undefined for a doc. */
  children?: HeatMapNode[];
  /** Whether the node aggregates the unread child nodes of the directory `path` that are too small for a tile each. */
  isUnreadGroup?: true;
}

export const toPathPrefix = (directory: string): string => directory && `${directory}/`;

export const hasReads = ({ docs }: HeatMapNode): boolean => docs.some(({ reads }) => reads > 0);

export const createLeaf = (doc: InsightDoc): HeatMapNode => ({ path: doc.path, docs: [doc], heat: doc.heat });

/** Builds the tree below the directory `path`. A subdirectory with a single child is replaced by that child. */
export function buildTree(allDocs: InsightDoc[], path: string): HeatMapNode {
  const prefix = toPathPrefix(path);
  const docs = allDocs.filter((doc) => doc.path.startsWith(prefix));
  const groups = Map.groupBy(docs, (doc) => doc.path.slice(prefix.length).split('/', 1)[0]!);
  const children = Array.from(groups, ([name, group]) => {
    if (group.length === 1) return createLeaf(group[0]!);
    const directory = buildTree(group, prefix + name);
    return directory.children!.length === 1 ? directory.children![0]! : directory;
  });
  return { path, docs, heat: docs.reduce((sum, doc) => sum + doc.heat, 0), children };
}

/** Returns a key that is unique in a tree and stable across updates. */
export const getNodeKey = ({ path, isUnreadGroup }: HeatMapNode): string => (isUnreadGroup ? `${path}/` : path);
