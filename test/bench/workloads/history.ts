import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { join, posix } from 'node:path';
import { createPicker, createRandom } from '../measure';

const DAY_MS = 86_400_000;
const TASKS_PER_SESSION = 8;
const SKILLS = ['deploy', 'review', 'release-notes', 'migrate'];
const SUBAGENTS = ['Explore', 'Plan', 'general-purpose'];

export interface HistoryOptions {
  events: number;
  seed: number;
  /**
   * The number of recurring task kinds, with a skewed distribution. With `Infinity`, every task reads a different set
   * of docs.
   */
  taskKindCount?: number;
  /** The duration of the history, in days. */
  days?: number;
  /** The timestamp of the last event. */
  end?: number;
}

/** Writes `.trigger-tree/history.jsonl` under `root`: sessions of prompts, each followed by reads of `docs`. */
export function writeHistory(root: string, docs: string[], options: HistoryOptions): string {
  const file = join(root, '.trigger-tree', 'history.jsonl');
  mkdirSync(join(root, '.trigger-tree'), { recursive: true });
  const fileDescriptor = openSync(file, 'w');
  let buffer = '';
  for (const event of generateHistoryEvents(docs, options)) {
    buffer += `${JSON.stringify(event)}\n`;
    if (buffer.length < 1 << 20) continue;
    writeSync(fileDescriptor, buffer);
    buffer = '';
  }
  writeSync(fileDescriptor, buffer);
  closeSync(fileDescriptor);
  return file;
}

function* generateHistoryEvents(
  docs: string[],
  { events, seed, taskKindCount = 60, days = 90, end = Date.now() }: HistoryOptions,
) {
  const random = createRandom(seed);
  const pickRandom = createPicker(random);
  const generateHex = (digits: number) =>
    Array.from({ length: digits }, () => Math.floor(random() * 16).toString(16)).join('');
  const pickDocs = () => Array.from({ length: 2 + Math.floor(random() * 6) }, () => pickRandom(docs));
  const taskKinds = taskKindCount === Infinity ? undefined : Array.from({ length: taskKindCount }, pickDocs);

  function* generateTask() {
    yield { t: 'prompt', prompt_hash: generateHex(10) };
    const agent = random() < 0.2 ? pickRandom(SUBAGENTS, 2) : 'main';
    const paths = taskKinds ? [...pickRandom(taskKinds, 3), ...(random() < 0.1 ? [pickRandom(docs)] : [])] : pickDocs();
    if (agent !== 'main') yield { t: 'agent', agent_type: agent };
    if (random() < 0.1) yield { t: 'skill', skill: pickRandom(SKILLS, 2), agent };
    if (random() < 0.5) yield { t: 'scan', tool: 'Grep', path: posix.dirname(paths[0]), agent };
    for (const path of paths) yield { t: 'read', tool: 'Read', path, agent };
  }

  let eventCount = 0;
  while (true) {
    const session = [8, 4, 4, 4, 12].map(generateHex).join('-');
    const client = random() < 0.7 ? 'claude' : 'codex';
    const tasks = Array.from({ length: TASKS_PER_SESSION }, () => [...generateTask()]).flat();
    for (const event of [{ t: 'session', source: 'startup' }, ...tasks]) {
      if (eventCount++ === events) return;
      const ts = `${new Date(end - days * DAY_MS * (1 - eventCount / events)).toISOString().slice(0, 19)}Z`;
      const call = 'agent' in event ? { tool_use_id: `toolu_${eventCount.toString(36).padStart(24, '0')}` } : {};
      yield { ...event, ts, session, client, ...call, schema_version: 1 };
    }
  }
}
