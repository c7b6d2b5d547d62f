import type { Task, UsageEvent } from './usage-summary';

/** Splits one session's `events` at its prompts. A subagent's events belong to the task in which it was started. */
export function splitIntoTasks(events: UsageEvent[]): Task[] {
  const tasks: Task[] = [];
  for (const event of events.sort((a, b) => a.at - b.at)) {
    const { session, client, at: timestamp, spawnedAt } = event;
    const isPrompt = event.kind === 'prompt';
    if (!isPrompt && tasks.length > 0) {
      const task = spawnedAt === undefined ? tasks.at(-1) : tasks.findLast((task) => task.at <= spawnedAt);
      (task ?? tasks[0])?.events.push(event);
    } else if (isPrompt) tasks.push({ session, client, at: timestamp, hash: event.subject || undefined, events: [] });
    // Session start, instruction loading and compaction do not begin a task.
    else if (event.kind !== 'session' && event.kind !== 'load' && event.kind !== 'compaction') {
      tasks.push({ session, client, at: timestamp, hash: undefined, events: [event] });
    }
  }
  return tasks;
}
