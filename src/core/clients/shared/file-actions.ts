import { hash } from 'node:crypto';
import type { FileTree } from '../../model/file-tree';
import { listPatchChanges } from '../../text/apply-patch-format';
import type { AgentAction, ReadAction } from './agent-action';

/** Adds a `skill` action to a read of a SKILL.md, which is how an agent uses a skill without a skill tool. */
export function addSkillAction(read: ReadAction): AgentAction[] {
  const name = read.path.endsWith('SKILL.md') && /([^/\\]+)[/\\]SKILL\.md$/.exec(read.path)?.[1];
  return name ? [read, { kind: 'skill', name }] : [read];
}

/**
 * Describes a read whose result is not logged, from the requested range and, if the file has not been modified since
 * `timestamp`, its current text. `path` is normalised. A negative `first` counts from the end of the file.
 */
export function inferReadAction(
  fileTree: FileTree | undefined,
  timestamp: number,
  { path, first = 1, count = Infinity }: { path: string; first?: number; count?: number },
): ReadAction {
  const fileLines = (fileTree?.getEntry(path)?.modifiedAt ?? Infinity) <= timestamp && fileTree?.readLines(path);
  if (!fileLines)
    return { kind: 'read', path, lines: first > 0 && count < Infinity ? [first, first + count - 1] : undefined };
  if (fileLines.length === 0) return { kind: 'read', path };
  const startIndex = first < 0 ? Math.max(0, fileLines.length + first) : first - 1;
  const output = `${fileLines.slice(startIndex, startIndex + count).join('\n')}\n`;
  return { kind: 'read', path, lines: [startIndex + 1, startIndex + count], lineCount: fileLines.length, output };
}

export const listPatchActions = (patch: string): AgentAction[] =>
  listPatchChanges(patch).map((change) => ({ kind: 'edit', ...change }));

/** Returns a part for a step id. Ids are stored, so they must not contain a path, which may be outside the project. */
export const hashPath = (path: string): string => hash('sha1', path).slice(0, 8);
