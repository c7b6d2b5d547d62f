import { join } from 'node:path';
import { getProjectStorageDirectory, type AppPaths } from '../config/app-paths';
import type { AgentEvent, Step } from '../model/events';
import { compareText } from '../util/collections';
import type { PromptHasher } from './prompt-key';
import { SegmentStore } from './segment-store';

/** One reading of a step in its stored form: paths are project-relative, and prompt hashes are keyed. */
export interface StoredStep extends Step {
  /** The creation time of the step's log. */
  bornAt: number;
  /** The `parserVersion` of the adapter. Absent in format 1. */
  parser?: number;
  /** The number of corrections that precede this reading. */
  revision?: number;
}

export const openStepStore = (appPaths: AppPaths, projectId: string, hasher: PromptHasher): SegmentStore<StoredStep> =>
  new SegmentStore<StoredStep>(join(getProjectStorageDirectory(appPaths, projectId), 'events'), (step) =>
    hasher.applyKey({ ...step, events: Array.isArray(step.events) ? step.events : [] }),
  );

const EVENT_FIELDS = [
  'kind',
  'path',
  'lines',
  'lineCount',
  'bytes',
  'isUnconfirmed',
  'forDocs',
  'hash',
  'name',
  'passed',
];

/** Returns a string that is equal for equal `events`, whatever the order of their properties. */
export const serializeEvents = (events: AgentEvent[]): string => JSON.stringify(events, EVENT_FIELDS);

/**
 * Orders two readings of one step in one session; the greater one applies. Concurrent processes can store different
 * readings with the same revision, so their content is the last criterion.
 */
export function compareReadings(a: StoredStep, b: StoredStep): number {
  return (
    (a.parser ?? 0) - (b.parser ?? 0) ||
    (a.revision ?? 0) - (b.revision ?? 0) ||
    a.events.length - b.events.length ||
    compareText(serializeEvents(a.events), serializeEvents(b.events))
  );
}
