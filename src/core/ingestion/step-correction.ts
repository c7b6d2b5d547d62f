import type { AgentEvent } from '../model/events';
import { serializeEvents, type StoredStep } from '../storage/step-store';

/** Returns whether the new reading of a step could not observe the file at `path` as the stored reading did. */
export type WeakReadingTest = (path: string) => boolean;

const getEventKey = (event: AgentEvent) =>
  `${event.kind} ${'path' in event ? event.path : 'name' in event ? event.name : ''}`;

/** Returns `preferred`, with the fields that only `fallback` has. */
function combineEvents(preferred: AgentEvent, fallback: AgentEvent): AgentEvent {
  const definedFields = Object.entries(preferred).filter(([, value]) => value !== undefined);
  const event = { ...fallback, ...Object.fromEntries(definedFields) };
  if (event.kind === 'read' && [preferred, fallback].some((read) => !('isUnconfirmed' in read && read.isUnconfirmed)))
    event.isUnconfirmed = undefined;
  return event;
}

/**
 * Returns the correction of `stored` by a later `reading` of the same step, or undefined if nothing changes.
 *
 * A reading always adds events and details. It removes an event only if `isWeak` is false for its path, and either the
 * parser is newer or the call was rewritten to do something else. A call that only lost its output removes nothing.
 */
export function correctStep(stored: StoredStep, reading: StoredStep, isWeak: WeakReadingTest): StoredStep | undefined {
  const parserDifference = (reading.parser ?? 0) - (stored.parser ?? 0);
  const storedEvents = serializeEvents(stored.events);
  if (parserDifference < 0 || (parserDifference === 0 && storedEvents === serializeEvents(reading.events)))
    return undefined;

  const isProtected = (event: AgentEvent) => 'path' in event && isWeak(event.path);
  const unmatchedEvents = [...stored.events];
  let hasNewEvent = false;
  const events = reading.events.map((event) => {
    const index = unmatchedEvents.findIndex((storedEvent) => getEventKey(storedEvent) === getEventKey(event));
    if (index < 0) {
      hasNewEvent = true;
      return event;
    }
    const storedEvent = unmatchedEvents.splice(index, 1)[0]!;
    if (isProtected(storedEvent)) return combineEvents(storedEvent, event);
    return parserDifference > 0 ? event : combineEvents(event, storedEvent);
  });
  events.push(...(parserDifference > 0 || hasNewEvent ? unmatchedEvents.filter(isProtected) : unmatchedEvents));

  const serializeUnordered = (list: AgentEvent[]) =>
    list
      .map((event) => serializeEvents([event]))
      .sort()
      .join();
  if (parserDifference > 0)
    return { ...(reading.copied && !stored.copied ? stored : reading), parser: reading.parser, events };
  return serializeUnordered(events) === serializeUnordered(stored.events)
    ? undefined
    : { ...stored, revision: (stored.revision ?? 0) + 1, events };
}

/** Returns `step` without the events that are also in `otherEvents`. */
export function omitEvents(step: StoredStep, otherEvents: AgentEvent[]): StoredStep {
  const keys = new Set(otherEvents.map(getEventKey));
  return { ...step, events: step.events.filter((event) => !keys.has(getEventKey(event))) };
}
