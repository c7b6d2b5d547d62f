import { statSync } from 'node:fs';
import type { AgentEvent } from '../../model/events';
import type { FileTree } from '../../model/file-tree';
import { incrementCount } from '../../util/collections';
import type { AgentAction } from '../shared/agent-action';
import { hashPath } from '../shared/file-actions';
import { DEFAULT_SUBAGENT_TYPE, extractTagContent } from '../shared/message-content';
import type { ReadRequest, ReadResult, StepRequest } from '../shared/session-storage';
import { SnapshotSteps } from '../shared/snapshot-steps';
import { cursorDefinition } from './definition';
import { getCallPath, listToolActions } from './tools';
import { readTranscriptEntries, type TranscriptEntry } from './transcript-entries';
import { parseTranscriptPath, readTranscriptOrigin } from './transcript-origin';

/**
 * A transcript has no ids, and no times except the minute of each prompt. A step's id therefore consists of that minute,
 * its tool and path, and its ordinal among equal steps, none of which changes if other turns are removed. Its time is
 * that minute, or else the file's creation time, plus one millisecond per step.
 */
export function readSession(file: string, request: ReadRequest): ReadResult {
  const steps = new SnapshotSteps();
  const entries = readTranscriptEntries(file, steps.reportSkipped);
  const logOrigin = readTranscriptOrigin(file);
  if (!logOrigin) return steps.emit(request);
  const { cwd, session } = logOrigin;
  const { subagentId } = parseTranscriptPath(file)!;
  const { birthtimeMs, mtimeMs } = statSync(file);
  const firstPromptTime = entries
    .values()
    .map((entry) => entry.kind === 'user' && parsePromptTime(entry.text))
    .find(Boolean);
  const createdAt = Math.floor(Math.min(birthtimeMs || Infinity, mtimeMs));
  let timestamp = (firstPromptTime || createdAt) - 1;
  // The start of a subagent's minute can precede the prompt of its task, but its end cannot.
  const actor = subagentId && {
    subagent: DEFAULT_SUBAGENT_TYPE,
    spawnedAt: timestamp + (firstPromptTime ? 60_000 : 1),
  };
  let promptTime = 0;
  const seenMessages = new Set<string>();
  const occurrenceCounts = new Map<string, number>();

  const addStep = (label: string, actions: AgentAction[]) => {
    const key = `${subagentId ?? session}:${promptTime}:${label}`;
    incrementCount(occurrenceCounts, key);
    const id = `${key}:${occurrenceCounts.get(key)}`;
    steps.add({ id, at: ++timestamp, session, client: cursorDefinition.id, cwd, ...actor }, actions);
  };
  for (const [index, entry] of entries.entries()) {
    if (entry.kind === 'user') {
      const entryTime = parsePromptTime(entry.text);
      const text = extractPrompt(entry.text);
      // Cursor writes earlier prompts again. Without a time, only a response shows that the user repeated one.
      const isRepeated =
        seenMessages.has(entry.text) && (entryTime !== undefined || !isBetweenResponses(entries, index));
      if (text === undefined || isRepeated) continue;
      seenMessages.add(entry.text);
      promptTime = entryTime ?? promptTime;
      timestamp = Math.max(timestamp, promptTime - 1);
      addStep('prompt', [{ kind: 'prompt', text }, ...(subagentId ? [] : listMentions(text))]);
      continue;
    }
    if (entry.kind === 'call') {
      const { home = '', fileTree } = request.steps ?? {};
      const actions = listToolActions(entry.name, entry.input, { cwd, home, fileTree, timestamp });
      addStep(hashPath(`${entry.name} ${getCallPath(entry.input)}`), actions);
    } else if (entry.text) addStep('reply', [{ kind: 'reply', text: entry.text }]);
  }
  return steps.emit({ ...request, steps: request.steps && markEventsUnconfirmed(request.steps) });
}

const isBetweenResponses = (entries: TranscriptEntry[], index: number) =>
  [entries[index - 1], entries[index + 1]].every((entry) => entry && entry.kind !== 'user');

/** Parses a time such as "Monday, Nov 2, 2026, 9:05 AM (UTC-6)". */
function parsePromptTime(text: string): number | undefined {
  const tagContent = extractTagContent(text, 'timestamp') ?? '';
  const [, localTime, sign, hours = 0, minutes = 0] =
    /^\w+, (.+) \(UTC(?:([+-])(\d+)(?::(\d+))?)?\)$/.exec(tagContent) ?? [];
  const offsetMinutes = (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
  return (localTime && Date.parse(`${localTime.replace(/\s/g, ' ')} UTC`) - offsetMinutes * 60_000) || undefined;
}

/** Returns undefined for a message that has only context that Cursor injected, which is always in tags. */
function extractPrompt(text: string): string | undefined {
  return extractTagContent(text, 'user_query')?.trim() ?? (/^\s*(<|$)/.test(text) ? undefined : text);
}

const listMentions = (prompt: string): AgentAction[] =>
  Array.from(prompt.matchAll(/(?<=^|\s)@([^\s@:]+\.\w+)/g), ([, path]) => ({ kind: 'mention', path: path! }));

function markEventsUnconfirmed(stepRequest: StepRequest): StepRequest {
  return {
    ...stepRequest,
    emit: (step) =>
      stepRequest.emit({
        ...step,
        events: step.events.flatMap((event) => toUnconfirmedEvent(event, stepRequest.fileTree)),
      }),
  };
}

/** Retains a read or mention only if its file exists, and drops a test, whose outcome is unknown. */
function toUnconfirmedEvent(event: AgentEvent, fileTree: FileTree): AgentEvent | [] {
  if (event.kind === 'test') return [];
  if (event.kind !== 'read' && event.kind !== 'mention') return event;
  if (fileTree.getEntry(event.path)?.isDirectory !== false) return [];
  return event.kind === 'read' ? { ...event, isUnconfirmed: true } : event;
}
