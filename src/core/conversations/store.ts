import type { AppPaths } from '../config/app-paths';
import type { Message } from '../model/events';
import { getConversationsDirectory } from '../storage/erasure';
import { SegmentStore } from '../storage/segment-store';
import type { SkippedInput } from '../util/errors';

/** A stored message. Its `text` is redacted. */
export type StoredMessage = Message & { client: string };

export const openMessageStore = (appPaths: AppPaths, projectId: string): SegmentStore<StoredMessage> =>
  new SegmentStore(getConversationsDirectory(appPaths, projectId));

/**
 * Reads every segment not in `excludedNames`, and so also finds data that another process has just compacted under a
 * new name.
 */
export function readSegmentsExcept(
  segmentStore: SegmentStore<StoredMessage>,
  excludedNames: string[],
  visit: (message: StoredMessage) => void,
): SkippedInput[] {
  const knownSegments = new Map(excludedNames.map((name): [string, SkippedInput[]] => [name, []]));
  segmentStore.readNewSegments(knownSegments, visit);
  return [...knownSegments.values()].flat();
}
