import type { Task } from '../../usage/usage-summary';
import { compareText, getOrAdd } from '../../util/collections';

/** A doc that a task read, or a skill that it used. */
export interface TaskSetMember {
  kind: 'read' | 'skill';
  name: string;
}

export interface TaskSet {
  /** Indexes into `TaskSets.members`, in ascending order and therefore rarest first. */
  members: number[];
  /** Number of tasks that used exactly these members. */
  tasks: number;
}

export interface TaskSets {
  /** Rarest first. */
  members: TaskSetMember[];
  /** Most frequent first. */
  sets: TaskSet[];
}

/** Collects each task's set of docs and skills, deduplicating equal sets. */
export class TaskSetCollector {
  private readonly members: (TaskSetMember & { id: number; taskCount: number; lastTask: Task | undefined })[] = [];
  private readonly memberIdsByName = { read: new Map<string, number>(), skill: new Map<string, number>() };
  private readonly sets = new Map<string, TaskSet>();

  add(task: Task): void {
    const ids: number[] = [];
    for (const { kind, subject } of task.events) {
      if (kind !== 'read' && kind !== 'skill') continue;
      const member = this.members[this.memberIdsByName[kind].get(subject) ?? this.registerMember(kind, subject)]!;
      if (member.lastTask === task) continue;
      member.lastTask = task;
      member.taskCount++;
      ids.push(member.id);
    }
    if (ids.length > 0)
      getOrAdd(this.sets, ids.sort(compareAscending).join(), () => ({ members: ids, tasks: 0 })).tasks++;
  }

  getResult(): TaskSets {
    const membersByRarity = this.members.toSorted((a, b) => a.taskCount - b.taskCount || compareText(b.name, a.name));
    const indexesById = new Int32Array(membersByRarity.length);
    membersByRarity.forEach(({ id }, index) => (indexesById[id] = index));
    const sets = Array.from(this.sets.values(), ({ members, tasks }) => ({
      members: members.map((id) => indexesById[id]!).sort(compareAscending),
      tasks,
    }));
    return { members: membersByRarity.map(({ kind, name }) => ({ kind, name })), sets: sets.sort(compareByTaskCount) };
  }

  private registerMember(kind: TaskSetMember['kind'], name: string): number {
    const id = this.members.length;
    this.members.push({ kind, name, id, taskCount: 0, lastTask: undefined });
    this.memberIdsByName[kind].set(name, id);
    return id;
  }
}

const compareAscending = (a: number, b: number) => a - b;

export const compareByTaskCount = (a: { tasks: number }, b: { tasks: number }): number => b.tasks - a.tasks;
