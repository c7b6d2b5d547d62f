import { getBaseName } from '../../fs/paths';
import { MalformedLogError, readJsonSnapshot } from '../../log-formats/json-snapshot';
import { replayPatchLog } from '../../log-formats/patch-log';
import { asArray, asNumber, asObject, asString, type JsonObject } from '../../util/json';
import type { ActionOrigin, AgentAction } from '../shared/agent-action';
import { parseUriPath } from '../shared/editor-workspaces';
import { hashPath } from '../shared/file-actions';
import { DEFAULT_SUBAGENT_TYPE } from '../shared/message-content';
import type { ReadRequest, ReadResult } from '../shared/session-storage';
import { SnapshotSteps } from '../shared/snapshot-steps';
import { ToolCallRounds } from './chat-rounds';
import { readChatOrigin } from './chat-storage';
import { getSubagentName, hasFinalResult, listPartActions } from './chat-tools';
import { copilotDefinition } from './definition';

type SessionOrigin = Pick<ActionOrigin, 'session' | 'client' | 'cwd'>;

/** The values of `modelState.value` for a response that is complete, cancelled or failed. */
const FINAL_RESPONSE_STATES = new Set<unknown>([1, 2, 3]);
/** Matches a UUID or a provider's random id, but not a counter such as `call_0`, which other sessions also have. */
const UNIQUE_ID_PATTERN = /[\da-f]{8}|[\da-z]{20}/i;

export function readChatSession(file: string, request: ReadRequest): ReadResult {
  const steps = new SnapshotSteps();
  const { requests, creationDate } = file.endsWith('.jsonl')
    ? replayPatchLog(file, steps.reportSkipped)
    : asObject(readJsonSnapshot(file));
  if (!Array.isArray(requests)) throw new MalformedLogError('a chat has no list of requests');
  const logOrigin = readChatOrigin(file);
  if (!logOrigin) return steps.emit(request);

  const reader = new ChatReader(steps, { ...logOrigin, client: copilotDefinition.id }, request, asNumber(creationDate));
  requests.forEach((chatRequest, index) =>
    reader.readRequest(asObject(chatRequest), index, index < requests.length - 1),
  );
  return steps.emit(request);
}

class ChatReader {
  /** The editor lists an instruction file again on each request. */
  private readonly loadedPaths = new Set<string>();

  constructor(
    private readonly steps: SnapshotSteps,
    private readonly sessionOrigin: SessionOrigin,
    private readonly request: ReadRequest,
    private readonly createdAt: number | undefined,
  ) {}

  readRequest(chatRequest: JsonObject, index: number, hasNextRequest: boolean): void {
    const id = asString(chatRequest.requestId);
    const timestamp = asNumber(chatRequest.timestamp) ?? (this.createdAt && this.createdAt + index);
    if (!id || !timestamp) return this.steps.reportSkipped('a chat request has no id or no timestamp');
    const { value: responseState, completedAt } = asObject(chatRequest.modelState);
    const isFinished = hasNextRequest || chatRequest.result !== undefined || FINAL_RESPONSE_STATES.has(responseState);
    const rounds = new ToolCallRounds(asObject(asObject(chatRequest.result).metadata));
    // A fork gives the requests that it copies new ids and timestamps, and marks them as completed at that same time.
    const isCopy = completedAt === timestamp;
    const origin: ActionOrigin = { ...this.sessionOrigin, id, at: timestamp, ...(isCopy && { copied: true }) };
    const parts = asArray(chatRequest.response).map(asObject);

    const promptActions = this.listPromptActions(chatRequest);
    if (!isCopy && promptActions.length > 0) this.steps.add(origin, promptActions);
    this.readParts(origin, parts, rounds, isFinished);
    if (isCopy || !isFinished) return;
    const endOrigin = { ...origin, at: timestamp + parts.length + 1 };
    if (rounds.hasSummary) {
      this.steps.add({ ...endOrigin, id: `${id}:compaction` }, [{ kind: 'compaction' }]);
      this.loadedPaths.clear();
    }
    const text = this.request.onMessage
      ? parts
          .map(getPartText)
          .join('')
          .replace(/^```\n+```$/gm, '')
          .trim()
      : '';
    this.steps.add({ ...endOrigin, id: `${id}:reply` }, [{ kind: 'reply', text }]);
  }

  private listPromptActions({ message, variableData, isSystemInitiated, confirmation }: JsonObject): AgentAction[] {
    if (isSystemInitiated || confirmation) return [];
    const actions: AgentAction[] = [{ kind: 'prompt', text: asString(asObject(message).text ?? message) ?? '' }];
    for (const { kind, id, value, automaticallyAdded } of asArray(asObject(variableData).variables).map(asObject)) {
      const path = parseUriPath(asObject(value).uri ?? asObject(value));
      // An implicit variable is the active editor, which the user did not refer to.
      if (!path || asString(id)?.startsWith('vscode.implicit.')) continue;
      if (kind === 'promptFile' && automaticallyAdded) {
        if (!this.loadedPaths.has(path)) actions.push({ kind: 'load', path });
        this.loadedPaths.add(path);
      } else if (kind === 'file' || kind === 'promptFile') actions.push({ kind: 'mention', path });
    }
    return actions;
  }

  /** A part has no time of its own, so its step is at the time of the request plus its index in milliseconds. */
  private readParts(
    requestOrigin: ActionOrigin,
    parts: JsonObject[],
    rounds: ToolCallRounds,
    isFinished: boolean,
  ): void {
    const subagents = new Map<unknown, Pick<ActionOrigin, 'subagent' | 'spawnedAt'>>();
    // A call can have several parts, of which the last has its final state.
    const lastParts = new Map(parts.map((part) => [part.toolCallId, part]));
    let callOrigin = requestOrigin;
    for (const [index, part] of parts.entries()) {
      const timestamp = requestOrigin.at + index + 1;
      const editedPath = (part.kind === 'textEditGroup' || part.kind === 'externalEdit') && parseUriPath(part.uri);
      if (editedPath && (isFinished || part.done !== false) && !(callOrigin === requestOrigin && callOrigin.copied)) {
        const addedText = asArray(part.edits)
          .flat()
          .map((edit) => asString(asObject(edit).text) ?? '')
          .join('\n');
        const id = `${callOrigin.id}:${hashPath(editedPath)}`;
        this.steps.add({ ...callOrigin, id, at: timestamp }, [{ kind: 'edit', path: editedPath, addedText }]);
      }
      if (part.kind !== 'toolInvocationSerialized') continue;

      const callId = asString(part.toolCallId) ?? String(index);
      const isUniqueId = UNIQUE_ID_PATTERN.test(callId);
      const subagentName = getSubagentName(part);
      if (subagentName && !subagents.has(callId))
        subagents.set(callId, { subagent: subagentName, spawnedAt: timestamp });
      const parentCallId = part.subAgentInvocationId === callId ? undefined : part.subAgentInvocationId;
      if ((part.toolCallId && lastParts.get(callId) !== part) || (requestOrigin.copied && !isUniqueId)) continue;
      callOrigin = {
        ...requestOrigin,
        id: isUniqueId ? callId : `${requestOrigin.id}:${callId}`,
        at: timestamp,
        ...(!!parentCallId && { subagent: DEFAULT_SUBAGENT_TYPE, ...subagents.get(parentCallId) }),
      };
      if (!isFinished && !hasFinalResult(part, index < parts.length - 1)) continue;
      const context = { rounds, timestamp, fileTree: this.request.steps?.fileTree };
      this.steps.add(callOrigin, listPartActions(part, context));
    }
  }
}

function getPartText({ kind, value, content, name, inlineReference }: JsonObject): string {
  if (kind === undefined) return asString(value) ?? '';
  if (kind === 'markdownContent') return asString(asObject(content).value) ?? '';
  if (kind === 'toolInvocationSerialized') return '\n\n';
  if (kind !== 'inlineReference') return '';
  const reference = asObject(inlineReference);
  return asString(name ?? reference.name) ?? getBaseName(parseUriPath(reference.uri ?? reference) ?? '');
}
