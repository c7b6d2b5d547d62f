import { compareByTaskCount, type TaskSet, type TaskSets } from './task-sets';

const MAX_PAIR_COUNT = 15;
/** A task with more members is a bulk read, which does not indicate that its docs are related. */
const MAX_TASK_MEMBER_COUNT = 100;

export interface DocPair {
  docs: [string, string];
  tasks: number;
}

/**
 * Returns the pairs of docs most often read in the same task. Counts co-occurrences for one doc at a time, to avoid a
 * table of all pairs.
 */
export function computeDocPairs({ members, sets }: TaskSets): DocPair[] {
  const isDoc = members.map(({ kind }) => kind === 'read');
  const setsByMember = members.map((): TaskSet[] => []);
  for (const set of sets) {
    if (set.members.length > MAX_TASK_MEMBER_COUNT) continue;
    for (const member of set.members) if (isDoc[member]) setsByMember[member]!.push(set);
  }

  const topPairs: DocPair[] = [];
  const coOccurrenceCounts = new Int32Array(members.length);
  for (let docIndex = members.length - 1; docIndex >= 0; docIndex--) {
    const coOccurringIndexes: number[] = [];
    for (const set of setsByMember[docIndex]!) {
      for (const otherIndex of set.members) {
        if (otherIndex <= docIndex || !isDoc[otherIndex]) continue;
        if (coOccurrenceCounts[otherIndex] === 0) coOccurringIndexes.push(otherIndex);
        coOccurrenceCounts[otherIndex]! += set.tasks;
      }
    }
    for (const otherIndex of coOccurringIndexes) {
      const taskCount = coOccurrenceCounts[otherIndex]!;
      coOccurrenceCounts[otherIndex] = 0;
      if (taskCount <= (topPairs[MAX_PAIR_COUNT - 1]?.tasks ?? 0)) continue;
      const docs: DocPair['docs'] = [members[docIndex]!.name, members[otherIndex]!.name];
      topPairs.push({ docs: docs.sort(), tasks: taskCount });
      topPairs.sort(compareByTaskCount).splice(MAX_PAIR_COUNT);
    }
  }
  return topPairs;
}
