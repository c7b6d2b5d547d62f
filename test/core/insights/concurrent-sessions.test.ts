import { expect, test } from 'vitest';
import { getLatestTask, getLiveActivity, getTaskActivity } from '../../../src/core/engine/activity';
import { getStatus } from '../../../src/core/engine/status';
import type { TaskRef } from '../../../src/core/insights/activity/task-order';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

const getTime = (minute: number) => new Date(Date.UTC(2026, 5, 1, 9, minute)).toISOString();

/** Creates two sessions with alternating tasks. Their last events are in minutes 12 and 13. */
function createSessions() {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository(Object.fromEntries([...'abcde'].map((name) => [`${name}.md`, '# Doc\n'])));
  const first = new TranscriptBuilder(sandbox, root, getTime(10)).addPrompt('A').addRead('a.md');
  const second = new TranscriptBuilder(sandbox, root, getTime(11))
    .addRecord({ type: 'user', gitBranch: 'fix/login', message: { role: 'user', content: 'B' } })
    .addRead('b.md');
  first.setTime(getTime(12)).addPrompt('C').addRead('c.md');
  second.setTime(getTime(13)).addPrompt('D').addRead('a.md').addRead('d.md');
  return { sandbox, root, first, second };
}

test('each task is visited once, in order of start, while the sessions write in turn', async () => {
  const { sandbox, root, first, second } = createSessions();
  // It starts in the same millisecond as the last task of `first`.
  const third = new TranscriptBuilder(sandbox, root, getTime(12)).addPrompt('E').addRead('e.md');
  const engine = sandbox.createEngine(getTime(30));
  let minute = 14;
  const traverseTasks = async (start: TaskRef | undefined, direction: 'previous' | 'next') => {
    const tasks: TaskRef[] = [];
    for (let task = start; task && tasks.length < 10;) {
      tasks.push(task);
      [first, second][minute % 2].setTime(getTime(minute++)).addEdit('app.ts');
      engine.invalidate();
      task = (await getTaskActivity(engine, root, task))![direction];
    }
    return tasks;
  };

  const backwardTasks = await traverseTasks(await getLatestTask(engine, root), 'previous');
  expect(backwardTasks.map(({ session }) => session)).toEqual([
    second.session,
    ...[first.session, third.session].sort().reverse(),
    second.session,
    first.session,
  ]);
  expect(await traverseTasks(backwardTasks.at(-1), 'next')).toEqual(backwardTasks.toReversed());
  expect(await getTaskActivity(engine, root, backwardTasks.at(-1)!)).toMatchObject({
    next: { session: second.session },
    nextInSession: { session: first.session },
  });
});

test('an edit in the other session changes neither the latest event nor the order of sessions', async () => {
  const { sandbox, root, first } = createSessions();
  first.setTime(getTime(14)).addEdit('app.ts');

  expect(await getLiveActivity(sandbox.createEngine(getTime(15)), root, 'recent')).toMatchObject({
    latestEvent: { subject: 'd.md' },
    runningSessions: [
      { client: 'claude', branch: 'main', docs: ['a.md', 'c.md'] },
      { client: 'claude', branch: 'fix/login', docs: ['a.md', 'b.md', 'd.md'] },
    ],
  });
  expect(await getLiveActivity(sandbox.createEngine(getTime(30)), root, 'recent')).toMatchObject({
    latestEvent: { subject: 'd.md' },
    runningSessions: [],
  });
});

test('the status counts the distinct docs of the running sessions, else of the last one', async () => {
  const { sandbox, root, first, second } = createSessions();
  const getCurrent = async (time: string) => (await getStatus(sandbox.createEngine(time), root)).current;

  const current = await getCurrent(getTime(14));
  expect(current).toMatchObject({ docCount: 4, sessions: [{ id: first.session }, { id: second.session }] });
  expect(await getCurrent(new Date(current.runningUntil!).toISOString())).toMatchObject({
    docCount: 3,
    sessions: [{ id: second.session }],
    runningUntil: expect.any(Number),
  });
  expect(await getCurrent(getTime(30))).toMatchObject({
    docCount: 3,
    sessions: [{ id: second.session }],
    runningUntil: null,
  });
});
