import { listAncestorDirectories } from '../fs/paths';
import type { FileRename } from '../git/renames';
import type { RecordStore } from '../storage/record-store';

export interface StoredRename extends FileRename {
  id: string;
  /** Increases in the order in which renames were first seen. It orders the renames within one second. */
  order: number;
}

const getPairKey = ({ from, to }: FileRename) => `${from}\n${to}`;
const toSeconds = (timestamp: number) => Math.floor(timestamp / 1000);

/** Sorts `renames`, and drops each one that repeats the previous rename of its paths, as after a commit or a rebase. */
function normalizeRenames(renames: Iterable<StoredRename>): StoredRename[] {
  const lastPairByPath = new Map<string, string>();
  return [...renames]
    .sort((a, b) => toSeconds(a.at) - toSeconds(b.at) || a.order - b.order)
    .filter((rename) => {
      const pair = getPairKey(rename);
      const isRepeated = lastPairByPath.get(rename.from) === pair;
      if (!isRepeated) lastPairByPath.set(rename.from, pair).set(rename.to, pair);
      return !isRepeated;
    });
}

/**
 * Stores the `observedRenames` that affect a path in `eventPaths`, and returns all stored renames, oldest first. An
 * uncommitted rename, whose `at` is Infinity, is stored with the time at which it is first seen.
 */
export function recordRenames(
  store: RecordStore<StoredRename>,
  observedRenames: FileRename[],
  eventPaths: string[],
): FileRename[] {
  const records = store.readRecords();
  const storedRenames = normalizeRenames(records.values());
  if (observedRenames.length === 0) return storedRenames;
  const trackedPaths = new Set([...eventPaths, ...storedRenames.map(({ to }) => to)]);
  const newRenames: StoredRename[] = [];
  const lastRenameByPath = new Map<string, FileRename>();
  for (const rename of storedRenames) lastRenameByPath.set(rename.from, rename).set(rename.to, rename);
  const now = Date.now();
  let latestTimestamp = -Infinity;
  for (const rename of observedRenames) {
    const { from, to } = rename;
    // Commit dates can be wrong, so a rename is never dated before its predecessor.
    latestTimestamp = Math.max(latestTimestamp, Math.min(rename.at, now));
    // The searches of a directory follow the renames of its docs.
    if (![from, ...listAncestorDirectories(from)].some((path) => path !== '' && trackedPaths.has(path))) continue;
    trackedPaths.add(to);
    const isUncommitted = rename.at === Infinity;
    const order = records.size + newRenames.length;
    const id = `${isUncommitted ? `${now}.${order}` : rename.at}\n${getPairKey(rename)}`;
    const previous = isUncommitted ? lastRenameByPath.get(from) : records.get(id);
    if (previous && getPairKey(previous) === getPairKey(rename)) continue;
    newRenames.push({ id, at: latestTimestamp, from, to, order });
    lastRenameByPath.set(from, rename).set(to, rename);
  }
  store.addRecords(newRenames);
  return normalizeRenames([...storedRenames, ...newRenames]);
}

/**
 * Returns `renames`, followed by the reversal of each one that is not in effect in this checkout, as after `git reset`
 * or on another branch: its source leads to a doc, and its target does not.
 */
export function appendReversals(renames: FileRename[], isDoc: (path: string) => boolean): FileRename[] {
  const reversals = new Map<string, FileRename>();
  const finalPaths = new Map<string, string>();
  for (const { from, to } of renames.toReversed()) {
    const [source, target] = [finalPaths.get(from) ?? from, finalPaths.get(to) ?? to];
    if (isDoc(source) && !isDoc(target) && !reversals.has(target))
      reversals.set(target, { from: target, to: source, at: Infinity });
    finalPaths.set(from, target);
  }
  return [...renames, ...reversals.values()];
}
