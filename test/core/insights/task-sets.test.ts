import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { computeClusters } from '../../../src/core/insights/patterns/clusters';
import { computeDocPairs } from '../../../src/core/insights/patterns/doc-pairs';
import { TaskSetCollector } from '../../../src/core/insights/patterns/task-sets';
import type { Task } from '../../../src/core/usage/usage-summary';

const getDocPath = (number: number) => `docs/${number}.md`;
const createRange = (start: number, length: number) => Array.from({ length }, (_, index) => start + index);
const compareDescending = (a: number, b: number) => b - a;

function collectTaskSets(tasks: number[][]) {
  const collector = new TaskSetCollector();
  for (const docs of tasks)
    collector.add({ events: docs.map((number) => ({ kind: 'read', subject: getDocPath(number) })) } as Task);
  return collector.getResult();
}

const tasksArbitrary = fc.array(fc.uniqueArray(fc.nat(11), { maxLength: 10 }), { maxLength: 80, size: 'max' });

test('clusters match a brute-force comparison of every set with every cluster', async () => {
  const assertClusters = (tasks: number[][]) => {
    const taskSets = collectTaskSets(tasks);
    const referenceClusters: { members: number[]; tasks: number }[] = [];
    for (const set of taskSets.sets) {
      const matchingCluster = referenceClusters.find(({ members }) => {
        const sharedCount = members.filter((member) => set.members.includes(member)).length;
        return sharedCount / (members.length + set.members.length - sharedCount) >= 0.6;
      });
      if (matchingCluster) matchingCluster.tasks += set.tasks;
      else referenceClusters.push({ ...set });
    }
    const expected = referenceClusters.map(({ tasks }) => tasks).sort(compareDescending);
    expect(computeClusters(taskSets).map(({ tasks }) => tasks)).toEqual(expected.slice(0, 12));
  };
  await fc.assert(fc.property(tasksArbitrary, assertClusters), { seed: 1, numRuns: 300 });
});

test('pairs match a brute-force count of every pair', async () => {
  const assertPairs = (tasks: number[][]) => {
    const countCoOccurrences = (a: string, b: string) =>
      tasks.filter((docs) => [a, b].every((path) => docs.map(getDocPath).includes(path))).length;
    const pairCounts = createRange(0, 12).flatMap((a) =>
      createRange(0, a).map((b) => countCoOccurrences(getDocPath(a), getDocPath(b))),
    );
    const pairs = computeDocPairs(collectTaskSets(tasks));
    expect(pairs.map(({ tasks }) => tasks)).toEqual(pairCounts.filter(Boolean).sort(compareDescending).slice(0, 15));
    for (const { docs, tasks } of pairs) expect(tasks).toBe(countCoOccurrences(...docs));
  };
  await fc.assert(fc.property(tasksArbitrary, assertPairs), { seed: 1, numRuns: 50 });
});

test('a cluster is found among thousands of distinct tasks that share its docs', () => {
  const noise = createRange(0, 60).flatMap((a) =>
    createRange(a + 1, 59 - a).flatMap((b) => createRange(b + 1, 59 - b).map((c) => [a, b, c])),
  );
  const similarTasks = createRange(10, 30).map((extra) => [0, 1, 2, 3, 4, 5, 6, 7, extra]);
  const [largestCluster] = computeClusters(collectTaskSets([...noise, ...similarTasks]));
  expect(largestCluster).toMatchObject({ tasks: 30, variants: 30 });
});

test('a task that reads docs in bulk produces no pairs', () => {
  expect(computeDocPairs(collectTaskSets([createRange(0, 5000), createRange(0, 5000), [1, 2]]))).toEqual([
    { docs: [getDocPath(1), getDocPath(2)], tasks: 1 },
  ]);
});
