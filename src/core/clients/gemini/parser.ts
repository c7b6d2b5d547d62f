import type { RecordReader } from '../../log-formats/json-lines';
import { asArray, asObject, asString, type JsonObject } from '../../util/json';
import { parseTime } from '../../util/time';
import type { ActionOrigin } from '../shared/agent-action';
import { describeUnknownName } from '../shared/format-drift';
import { getReplyText, splitAttachments } from '../shared/genai-tools';
import type { ActionLogContext } from '../shared/json-lines-storage';
import { getContentText, listContentTexts } from '../shared/message-content';
import { StepBuilder } from '../shared/step-builder';
import { KNOWN_RECORD_TYPES } from './known-names';
import { findLaunchDirectory, getParentSessionId } from './launch-directory';
import { findSubagentType } from './subagent-type';
import { listContextLoads, mapToolCall } from './tools';

interface ChatReaderState extends Pick<ActionOrigin, 'session' | 'cwd' | 'subagent' | 'spawnedAt'> {
  /** The id in the log's header. It differs from `session` in a subagent's log. */
  logId: string;
}

const FINAL_STATUSES = new Set<unknown>(['success', 'error', 'cancelled']);
const LOADED_CONTEXT_PATTERN = /^\s*<(session|loaded)_context>/;
const SUMMARY_PATTERN = /^\s*(```xml\s*)?<(state_snapshot|scratchpad)>/;
/** The client logs this reply on the model's behalf after a summary. */
const SUMMARY_ACKNOWLEDGEMENT = 'Got it. Thanks for the additional context!';

export const createActionReader = (logContext: ActionLogContext, checkpoint?: unknown): RecordReader =>
  new ChatReader(logContext, checkpoint as ChatReaderState | undefined);

/**
 * Converts the records of a chat log to actions. The operations that remove messages are not applied, because the model
 * had received those messages.
 */
class ChatReader implements RecordReader {
  private readonly builder: StepBuilder;
  /** The previous record restarted the chat, so a user message can be a summary. */
  private isAfterRestart = false;
  /** A user message after a restart. The next message shows whether it is a prompt or a summary. */
  private pendingMessage: JsonObject | undefined;
  /** A message is appended again on each change, with the calls that had already finished. */
  private readonly emittedCallIds = new Set<string>();

  constructor(
    private readonly logContext: ActionLogContext,
    private state: ChatReaderState | undefined,
  ) {
    this.builder = new StepBuilder(logContext.request, logContext.reportSkipped);
  }

  getCheckpoint(): ChatReaderState | undefined {
    return this.isAfterRestart || this.pendingMessage ? undefined : this.state;
  }

  read(record: JsonObject): void {
    if (record.$set) {
      const { sessionId, messages } = asObject(record.$set);
      for (const message of asArray(messages)) this.readMessage(asObject(message));
      if (sessionId) this.isAfterRestart = true;
    } else if (record.$patch) this.isAfterRestart = false;
    else if (typeof record.sessionId === 'string') this.state ??= this.readHeader(record.sessionId, record);
    else if (!('$rewindTo' in record)) this.readMessage(record);
  }

  private readHeader(logId: string, { startTime }: JsonObject): ChatReaderState | undefined {
    const cwd = findLaunchDirectory(this.logContext.file);
    const parentSession = getParentSessionId(this.logContext.file);
    if (!cwd) return undefined;
    return { logId, cwd, session: parentSession ?? logId, spawnedAt: parentSession ? parseTime(startTime) : undefined };
  }

  private readMessage(message: JsonObject): void {
    const { type, content } = message;
    // An operation has no `type`, and is named by its only key.
    if (!KNOWN_RECORD_TYPES.has(type))
      this.logContext.reportSkipped(
        describeUnknownName('record type', type ?? Object.keys(message)[0]?.replace('$', ''), 'gemini'),
      );
    if (type !== 'user' && type !== 'gemini') return;
    const isAcknowledgement = type === 'gemini' && getReplyText(content) === SUMMARY_ACKNOWLEDGEMENT;
    if (this.pendingMessage) this.readUserMessage(this.pendingMessage, isAcknowledgement);
    this.pendingMessage = type === 'user' && this.isAfterRestart ? message : undefined;
    this.isAfterRestart = false;
    if (this.pendingMessage ?? isAcknowledgement) return;
    if (type === 'user') this.readUserMessage(message, false);
    else this.readModelMessage(message);
  }

  private readUserMessage(message: JsonObject, isSummary: boolean): void {
    const { content, displayContent } = message;
    if (asArray(content).some((part) => asObject(part).functionResponse)) return;
    const origin = this.createOrigin(message);
    if (!origin) return;
    const { texts, mentions } = splitAttachments(content);
    const [firstText = ''] = texts;
    if (LOADED_CONTEXT_PATTERN.test(firstText)) {
      // This message has the same id in every session.
      const loads = listContextLoads(firstText);
      if (loads.length > 0) this.builder.add({ ...origin, id: `${origin.id}:${this.state!.logId}` }, loads);
    } else if (isSummary || SUMMARY_PATTERN.test(firstText)) this.builder.add(origin, [{ kind: 'compaction' }]);
    else if (!origin.subagent) {
      const text = displayContent ? getContentText(displayContent) : texts.join('\n');
      this.builder.add(origin, [{ kind: 'prompt', text }, ...mentions]);
    }
  }

  private readModelMessage(message: JsonObject): void {
    const origin = this.createOrigin(message);
    if (!origin) return;
    this.builder.add(origin, [{ kind: 'reply', text: getReplyText(message.content) }]);
    for (const toolCall of asArray(message.toolCalls).map(asObject)) {
      if (!FINAL_STATUSES.has(toolCall.status)) continue;
      const [callId, name] = [asString(toolCall.id), asString(toolCall.name)];
      const id = `${origin.id}:${callId}`;
      if (!callId || !name) this.logContext.reportSkipped('tool call has no id or name');
      else if (!this.emittedCallIds.has(id)) this.builder.add({ ...origin, id }, mapToolCall(name, toolCall));
      this.emittedCallIds.add(id);
    }
  }

  private createOrigin({ id, timestamp: timeText, content }: JsonObject): ActionOrigin | undefined {
    const timestamp = parseTime(timeText);
    if (!this.state || typeof id !== 'string' || timestamp === undefined) {
      this.logContext.reportSkipped('message has no id or timestamp, or its launch directory is unknown');
      return undefined;
    }
    const { logId, session, cwd, spawnedAt } = this.state;
    if (session !== logId && !this.state.subagent)
      this.state = {
        ...this.state,
        subagent: findSubagentType(this.logContext.file, session, listContentTexts(content)),
      };
    return {
      id: `gemini:${id}`,
      at: timestamp,
      session,
      client: 'gemini',
      cwd,
      subagent: this.state.subagent,
      spawnedAt,
    };
  }
}
