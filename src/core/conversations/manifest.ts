import { hash } from 'node:crypto';
import type { AppPaths } from '../config/app-paths';
import type { ReadProgress } from '../ingestion/session-log';
import { getOrAdd } from '../util/collections';
import type { SkippedInput } from '../util/errors';
import type { ExclusionScanState } from './exclusion-scan';
import { openMessageStore, readSegmentsExcept, type StoredMessage } from './store';

export interface StoredSession {
  projectId: string;
  client: string;
  session: string;
  characterCount: number;
  lastTimestamp: number;
  /** The names of the segments that contain the session's messages. */
  segmentNames: Set<string>;
}

export interface ConversationManifestData {
  /** The skipped lines of each segment, by project id and segment name. */
  segments: Map<string, Map<string, SkippedInput[]>>;
  /** The file version of each segment when it was read or written, by name. */
  segmentVersions: Map<string, string | undefined>;
  sessions: Map<string, StoredSession>;
  /** Truncated hashes of the ids of all messages seen so far. */
  messageIdHashes: number[];
  logCursors: Map<string, ReadProgress>;
  /** By log id. Empty unless the user has excluded a path. */
  exclusionScans: Map<string, ExclusionScanState>;
  /** By session id, the time from which messages are not stored, because the session accessed an excluded path. */
  exclusionCutoffs: Map<string, number>;
}

/**
 * Metadata of the stored conversations (no message text) and the read cursor of each log. It is a cache that can be
 * rebuilt from the segments and logs.
 */
export class ConversationManifest {
  isDirty = false;
  private messageIdHashSet: Set<number> | undefined;

  constructor(
    private readonly appPaths: AppPaths,
    readonly data: ConversationManifestData = {
      segments: new Map(),
      segmentVersions: new Map(),
      sessions: new Map(),
      messageIdHashes: [],
      logCursors: new Map(),
      exclusionScans: new Map(),
      exclusionCutoffs: new Map(),
    },
  ) {}

  /** Returns `false` once another process has erased, moved or compacted any listed segment, or one is modified. */
  isValid(): boolean {
    return [...this.data.segments].every(([projectId, knownSegments]) => {
      const segmentStore = openMessageStore(this.appPaths, projectId);
      return knownSegments
        .keys()
        .every((name) => segmentStore.getSegmentVersion(name) === (this.data.segmentVersions.get(name) ?? ''));
    });
  }

  /** Records the message `id`. Returns `true` if it is the first occurrence. */
  registerMessageId(id: string): boolean {
    const idHash = parseInt(hash('sha1', id).slice(0, 13), 16);
    this.messageIdHashSet ??= new Set(this.data.messageIdHashes);
    if (this.messageIdHashSet.has(idHash)) return false;
    this.messageIdHashSet.add(idHash);
    this.data.messageIdHashes.push(idHash);
    return true;
  }

  /** Reads the segments that an earlier run or another process has stored. */
  readNewSegments(projectId: string): void {
    const segmentStore = openMessageStore(this.appPaths, projectId);
    const knownSegments = this.getProjectSegments(projectId);
    const names = segmentStore.listSegmentNames();
    for (const name of names.filter((name) => !knownSegments.has(name))) {
      const otherNames = names.filter((otherName) => otherName !== name);
      const visitMessage = (message: StoredMessage) =>
        this.visitMessage(projectId, name, message, this.registerMessageId(message.id));
      knownSegments.set(name, readSegmentsExcept(segmentStore, otherNames, visitMessage));
      this.data.segmentVersions.set(name, segmentStore.getSegmentVersion(name));
    }
  }

  /** Stores `messages`, whose ids must have been registered with `registerMessageId`. */
  storeMessages(projectId: string, messages: StoredMessage[]): void {
    const segmentStore = openMessageStore(this.appPaths, projectId);
    const knownSegments = this.getProjectSegments(projectId);
    const name = segmentStore.addSegment(messages);
    knownSegments.set(name, []);
    for (const message of messages) this.visitMessage(projectId, name, message, true);

    const previousSegmentCount = knownSegments.size;
    segmentStore.compact(knownSegments);
    const compactedName = [...knownSegments.keys()].at(-1)!;
    for (const newName of [name, compactedName])
      this.data.segmentVersions.set(newName, segmentStore.getSegmentVersion(newName));
    if (knownSegments.size === previousSegmentCount) return;
    for (const session of this.data.sessions.values()) {
      if (session.projectId !== projectId) continue;
      session.segmentNames = new Set(
        Array.from(session.segmentNames, (previousName) =>
          knownSegments.has(previousName) ? previousName : compactedName,
        ),
      );
    }
  }

  /** Rewrites the segments of `storedSession` without its messages from `cutoff` on. */
  removeMessages(storedSession: StoredSession, cutoff: number): void {
    const { projectId, session } = storedSession;
    const segmentNames = [...storedSession.segmentNames];
    const messages = [...this.readSessionSegments(storedSession).values()].flat();
    const retainedMessages = messages.filter((message) => message.session !== session || message.at < cutoff);
    const segmentStore = openMessageStore(this.appPaths, projectId);
    const newName = retainedMessages.length > 0 ? segmentStore.addSegment(retainedMessages) : undefined;
    segmentStore.removeSegments(segmentNames);

    const knownSegments = this.getProjectSegments(projectId);
    this.data.sessions.delete(`${projectId} ${session}`);
    for (const name of segmentNames) {
      knownSegments.delete(name);
      for (const otherSession of this.data.sessions.values()) otherSession.segmentNames.delete(name);
    }
    this.isDirty = true;
    if (!newName) return;
    knownSegments.set(newName, []);
    for (const message of retainedMessages) this.visitMessage(projectId, newName, message, message.session === session);
  }

  /** Reads the segments that contain this session, and returns all their messages grouped by session id. */
  readSessionSegments({ projectId, segmentNames }: StoredSession): Map<string, StoredMessage[]> {
    const otherNames = [...this.getProjectSegments(projectId).keys()].filter((name) => !segmentNames.has(name));
    const messages = new Map<string, StoredMessage>();
    readSegmentsExcept(openMessageStore(this.appPaths, projectId), otherNames, (message) =>
      messages.set(message.id, message),
    );
    return Map.groupBy(messages.values(), ({ session }) => session);
  }

  private getProjectSegments(projectId: string): Map<string, SkippedInput[]> {
    return getOrAdd(this.data.segments, projectId, () => new Map<string, SkippedInput[]>());
  }

  private visitMessage(
    projectId: string,
    name: string,
    { client, session, text, at: timestamp }: StoredMessage,
    isNew: boolean,
  ): void {
    const createSession = () => ({
      projectId,
      client,
      session,
      characterCount: 0,
      lastTimestamp: timestamp,
      segmentNames: new Set<string>(),
    });
    const key = `${projectId} ${session}`;
    const storedSession = isNew ? getOrAdd(this.data.sessions, key, createSession) : this.data.sessions.get(key);
    this.isDirty = true;
    storedSession?.segmentNames.add(name);
    if (!storedSession || !isNew) return;
    storedSession.characterCount += text.length;
    storedSession.lastTimestamp = Math.max(storedSession.lastTimestamp, timestamp);
  }
}
