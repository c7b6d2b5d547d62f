import { tryStat } from '../../fs/files';
import { MalformedLogError, readJsonSnapshot, tryReadJsonSnapshot } from '../../log-formats/json-snapshot';
import { asArray, asNumber, asObject, asString, type JsonObject } from '../../util/json';
import { parseTime } from '../../util/time';
import type { ActionOrigin, AgentAction } from '../shared/agent-action';
import { describeUnknownName } from '../shared/format-drift';
import { DEFAULT_SUBAGENT_TYPE, getContentText } from '../shared/message-content';
import type { ReadRequest, ReadResult } from '../shared/session-storage';
import { SnapshotSteps } from '../shared/snapshot-steps';
import { clineDefinition } from './definition';
import { KNOWN_RECORD_TYPES } from './known-names';
import { getManifestOrigin, getSessionFile, readManifest } from './session-storage';
import { listToolActions } from './session-tools';

const USER_INPUT_PATTERN = /<user_(?:input|command)\b[^>]*>([^]*)<\/user_(?:input|command)>/;

export function readSdkSession(file: string, request: ReadRequest): ReadResult {
  const { messages, origin } = asObject(readJsonSnapshot(file));
  if (!Array.isArray(messages)) throw new MalformedLogError('a session has no list of messages');
  const manifest = readManifest(file);
  const logOrigin = getManifestOrigin(file, manifest);
  if (!logOrigin) throw new MalformedLogError('the manifest of the session has no directory');

  const { cwd, session } = logOrigin;
  const clientVersion = asString(asObject(origin).version);
  const startedAt = parseTime(manifest.started_at);
  const isSubagent = file !== getSessionFile(file, '.messages.json');
  let timestamp = asNumber(asObject(messages[0]).ts) ?? startedAt ?? tryStat(file)?.mtimeMs ?? 0;
  const actor = isSubagent && { subagent: DEFAULT_SUBAGENT_TYPE, spawnedAt: timestamp };
  const createOrigin = (key: string): ActionOrigin => ({
    // Some providers reuse call ids such as `call_0`. A fork retains the timestamp too.
    id: `${key}@${timestamp}`,
    at: timestamp,
    session,
    client: clineDefinition.id,
    clientVersion,
    cwd,
    ...actor,
    ...(timestamp < (startedAt ?? 0) && { copied: true }),
  });

  const steps = new SnapshotSteps();
  const pendingCalls = new Map<unknown, { origin: ActionOrigin; call: JsonObject }>();
  let compactedAt = isSubagent ? undefined : readCompactionTime(file);
  const addCompaction = (compactionTime: number) => {
    steps.add({ ...createOrigin(''), id: `compaction@${compactionTime}`, at: compactionTime }, [
      { kind: 'compaction' },
    ]);
  };
  for (const [index, message] of selectOwnMessages(messages.map(asObject), manifest).entries()) {
    timestamp = asNumber(message.ts) ?? timestamp;
    if (compactedAt !== undefined && compactedAt < timestamp) compactedAt = void addCompaction(compactedAt);
    const blocks = asArray(message.content).map(asObject);
    const metadata = asObject(message.metadata);
    if (metadata.kind === 'compaction_summary') addCompaction(asNumber(metadata.generatedAt) ?? timestamp);
    else if (metadata.displayRole !== 'system') {
      const actions = listMessageActions(message, blocks);
      if (actions.length > 0) steps.add(createOrigin(asString(message.id) ?? `${session}:${index}`), actions);
    }
    for (const block of blocks) {
      if (!KNOWN_RECORD_TYPES.has(block.type))
        steps.reportSkipped(describeUnknownName('record type', block.type, clineDefinition.id, clientVersion));
      if (block.type === 'tool_use')
        pendingCalls.set(block.id, { origin: createOrigin(asString(block.id) ?? ''), call: block });
      const pendingCall = block.type === 'tool_result' && pendingCalls.get(block.tool_use_id);
      if (pendingCall) steps.add(pendingCall.origin, listToolActions(pendingCall.call, block, clientVersion));
    }
  }
  if (compactedAt !== undefined) addCompaction(compactedAt);
  return steps.emit(request);
}

/** A session that resumes a task of the extension starts with a copy of it. That part is read from the task. */
function selectOwnMessages(messages: JsonObject[], manifest: JsonObject): JsonObject[] {
  const { legacyTask, migratedFromLegacyTask } = asObject(manifest.metadata);
  if (!legacyTask && !migratedFromLegacyTask) return messages;
  const index = messages.findIndex(
    ({ role, content }) => role === 'user' && /^<user_(input|command)\b/m.test(getContentText(content)),
  );
  return index < 0 ? [] : messages.slice(index);
}

function listMessageActions({ role, content }: JsonObject, blocks: JsonObject[]): AgentAction[] {
  const text = getContentText(content);
  if (role !== 'user') return text ? [{ kind: 'reply', text }] : [];
  const userInput = USER_INPUT_PATTERN.exec(text)?.[1];
  const isInjected = !text || text.startsWith('[SYSTEM]') || blocks.some(({ type }) => type === 'tool_result');
  if (userInput === undefined && isInjected) return [];
  const mentions = blocks.flatMap(({ type, path }): AgentAction[] =>
    type === 'file' && typeof path === 'string' ? [{ kind: 'mention', path }] : [],
  );
  return [{ kind: 'prompt', text: userInput ?? text }, ...mentions];
}

/** Cline retains only the last compaction of a session, in a separate file. */
function readCompactionTime(file: string): number | undefined {
  const compactionFile = getSessionFile(file, '.compaction.json');
  const { messages, updated_at: updatedAt } = asObject(tryStat(compactionFile) && tryReadJsonSnapshot(compactionFile));
  const summaryTimes = asArray(messages).flatMap(
    (message) => asNumber(asObject(asObject(message).metadata).generatedAt) ?? [],
  );
  return summaryTimes.at(-1) ?? parseTime(updatedAt);
}
