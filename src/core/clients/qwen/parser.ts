import { normalizePath } from '../../fs/paths';
import type { RecordReader } from '../../log-formats/json-lines';
import { asArray, asObject, asString, asStrings, isObject, type JsonObject } from '../../util/json';
import { parseTime } from '../../util/time';
import type { ActionOrigin, AgentAction } from '../shared/agent-action';
import { describeUnknownName } from '../shared/format-drift';
import { getReplyText, parseFunctionResponse, splitAttachments } from '../shared/genai-tools';
import type { ActionLogContext } from '../shared/json-lines-storage';
import { asShortName, DEFAULT_SUBAGENT_TYPE } from '../shared/message-content';
import { PendingCalls } from '../shared/pending-calls';
import { StepBuilder } from '../shared/step-builder';
import { KNOWN_RECORD_TYPES } from './known-names';
import { isSubagentTool, mapToolCall, unwrapDeferredCall } from './tools';

interface ChatReaderState {
  /** In a subagent's log, the timestamp of its first record. */
  spawnedAt?: number;
}

interface PendingCall {
  origin: ActionOrigin;
  name: string;
  input: JsonObject;
}

export const createActionReader = (logContext: ActionLogContext, checkpoint?: unknown): RecordReader =>
  new ChatReader(logContext, checkpoint ?? {});

/** Converts the records of a chat or subagent log to actions. */
class ChatReader implements RecordReader {
  private readonly builder: StepBuilder;
  private readonly pendingCalls = new PendingCalls<PendingCall>();
  /** The files attached to the next prompt. The client logs them before it. */
  private attachedPaths: string[] = [];

  constructor(
    private readonly logContext: ActionLogContext,
    private state: ChatReaderState,
  ) {
    this.builder = new StepBuilder(logContext.request, logContext.reportSkipped);
  }

  getCheckpoint(): ChatReaderState | undefined {
    return this.pendingCalls.isEmpty && this.attachedPaths.length === 0 ? this.state : undefined;
  }

  read(record: JsonObject): void {
    const { type, subtype } = record;
    this.pendingCalls.countRecord();
    if (record.isSidechain === true && this.state.spawnedAt === undefined)
      this.state = { spawnedAt: parseTime(record.timestamp) };
    if (subtype === 'at_command') this.attachedPaths = asStrings(asObject(record.systemPayload).filesRead);
    else if (subtype === 'chat_compression') this.addActions(record, [{ kind: 'compaction' }]);
    else if (type === 'user') this.readUserRecord(record);
    else if (type === 'assistant') this.readAssistantRecord(record);
    else if (type === 'tool_result') this.readResults(record);
    else if (!KNOWN_RECORD_TYPES.has(type))
      this.logContext.reportSkipped(describeUnknownName('record type', type, 'qwen', record.version));
  }

  private readUserRecord(record: JsonObject): void {
    const { subtype, provenance = 'real_user', isSidechain, message } = record;
    if (isSidechain === true || provenance !== 'real_user' || (subtype && subtype !== 'mid_turn_user_message')) return;
    if (!subtype) this.pendingCalls.expireAll();
    const { texts, mentions } = splitAttachments(asObject(message).parts);
    const text = texts.find((text) => !text.trimStart().startsWith('<system-reminder>')) ?? '';
    const attachments = this.attachedPaths.splice(0).map((path): AgentAction => ({ kind: 'mention', path }));
    this.addActions(record, [{ kind: 'prompt', text }, ...(attachments.length > 0 ? attachments : mentions)]);
  }

  private readAssistantRecord(record: JsonObject): void {
    const origin = this.createOrigin(record);
    if (!origin) return;
    const parts = asArray(asObject(record.message).parts);
    this.builder.add(origin, [{ kind: 'reply', text: getReplyText(parts) }]);
    for (const part of parts) {
      const { functionCall } = asObject(part);
      if (isObject(functionCall)) this.readCall(origin, functionCall);
    }
  }

  private readCall(recordOrigin: ActionOrigin, { id, name: toolName, args }: JsonObject): void {
    if (typeof id !== 'string' || typeof toolName !== 'string')
      return this.logContext.reportSkipped('functionCall part has no id or name');
    const origin = { ...recordOrigin, id: `${recordOrigin.id}:${id}` };
    const { name, input } = unwrapDeferredCall(toolName, asObject(args));
    // Emit now, because the result arrives only after the subagent has finished.
    if (isSubagentTool(name)) this.builder.add(origin, [{ kind: 'subagent', name: input.subagent_type }]);
    else this.pendingCalls.add(id, { origin, name, input });
  }

  private readResults({ message, toolCallResult }: JsonObject): void {
    const { status = 'success' } = asObject(toolCallResult);
    for (const part of asArray(asObject(message).parts)) {
      const functionResponse = asObject(asObject(part).functionResponse);
      const call = this.pendingCalls.take(asString(functionResponse.id) ?? '');
      if (!call) continue;
      const { output, isError } = parseFunctionResponse(functionResponse);
      const completedCall = { name: call.name, input: call.input, output, isError: isError || status !== 'success' };
      this.builder.add(
        call.origin,
        mapToolCall(completedCall, call.origin.cwd, this.logContext.request.steps?.fileTree),
      );
    }
  }

  private addActions(record: JsonObject, actions: AgentAction[]): void {
    const origin = this.createOrigin(record);
    if (origin) this.builder.add(origin, actions);
  }

  private createOrigin(record: JsonObject): ActionOrigin | undefined {
    const { uuid, sessionId, cwd } = record;
    const timestamp = parseTime(record.timestamp);
    if (
      typeof uuid !== 'string' ||
      typeof sessionId !== 'string' ||
      typeof cwd !== 'string' ||
      timestamp === undefined
    ) {
      this.logContext.reportSkipped('record has no uuid, sessionId, cwd or timestamp');
      return undefined;
    }
    return {
      id: `qwen:${uuid}`,
      at: timestamp,
      session: sessionId,
      client: 'qwen',
      clientVersion: asString(record.version),
      cwd: normalizePath(cwd),
      subagent: record.isSidechain === true ? (asShortName(record.agentName) ?? DEFAULT_SUBAGENT_TYPE) : undefined,
      spawnedAt: this.state.spawnedAt,
      copied: record.forkedFrom ? true : undefined,
    };
  }
}
