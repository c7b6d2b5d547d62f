import { recordUnconfirmedShellCall } from './shell-tool';
import { posix } from 'node:path';
import { getBaseName, normalizePath } from '../../fs/paths';
import type { RecordReader } from '../../log-formats/json-lines';
import type { AgentEvent } from '../../model/events';
import { asArray, asObject, asString, asStrings, isObject, type JsonObject } from '../../util/json';
import { parseTime } from '../../util/time';
import { formatClientVersion, reportUncountedDocText, reportUnknownName } from '../shared/format-drift';
import type { StepLogContext } from '../shared/json-lines-storage';
import { asShortName, extractTagContent, getContentText } from '../shared/message-content';
import { PendingCalls } from '../shared/pending-calls';
import { hashPrompt } from '../shared/prompt-hash';
import { resolveToolPath, takeOperations, type ToolCallContext } from '../shared/tool-call-events';
import { CodeModeTracker, isScriptTool } from './code-mode';
import { DeferredOutputTracker } from './deferred-outputs';
import { claudeDefinition } from './definition';
import { createStepId, isConversationRecord, parseEnvelope } from './envelope';
import { findMentionedFiles, getAttachedFile, listLoadedFiles, parseSkillDirectory } from './injected-context';
import { isKnownRecordType, isKnownTool } from './known-names';
import { PromptQueue } from './prompt-queue';
import { parsePrompt, type ClaudePrompt } from './prompts';
import {
  isSubagentTool,
  isWorkflowSubagent,
  parseSubagentRequest,
  resolveSubagentType,
  updateSidechains,
  type Sidechain,
  type SubagentRequest,
} from './subagents';
import { extractToolEvents, isShellTool, type ClaudeToolCall, type ClaudeToolResult } from './tools';

interface TranscriptReaderState {
  /** The timestamp of the log's first record. Records that a fork copied are older. */
  startedAt?: number;
  /** The latest prompt, while files can still be attached to it. */
  prompt?: { id: string; isCommand: boolean };
  /** The latest prompt was copied from another log, and so are all records that respond to it. */
  isCopiedTurn?: boolean;
  /**
   * Whether subsequent attachments are added by the client, to restore the context after compaction or for a skill that
   * the model invoked. Such attachments are not user mentions.
   */
  hasAutomaticAttachments?: boolean;
  /** The latest logged version of the client. */
  version?: string;
  reportedNames?: string[];
  requests: SubagentRequest[];
  sidechains: Sidechain[];
}

/** The step fields of a record, and the context in which its paths are resolved. */
type RecordContext = Pick<ClaudeToolCall, 'step' | 'callContext'>;

/** A prompt's timestamp can be slightly earlier than that of the client-generated record that precedes it. */
const CLOCK_TOLERANCE_MS = 1000;
const MAX_REQUEST_COUNT = 32;
const MAX_VERSION_LENGTH = 64;

/** Converts the records of a Claude Code transcript to steps. */
export class TranscriptReader implements RecordReader {
  private state: TranscriptReaderState;
  private readonly pendingCalls = new PendingCalls<ClaudeToolCall>((call) => {
    recordUnconfirmedShellCall(call, 'possible');
    this.emitStep(call, []);
  });
  private readonly deferredOutputs = new DeferredOutputTracker();
  private readonly promptQueue = new PromptQueue();
  private readonly codeMode = new CodeModeTracker((step) => this.logContext.emit(step));

  constructor(
    private readonly logContext: StepLogContext,
    checkpoint: unknown,
  ) {
    this.state = (checkpoint as TranscriptReaderState | undefined) ?? { requests: [], sidechains: [] };
  }

  getCheckpoint(): TranscriptReaderState | undefined {
    return this.pendingCalls.isEmpty &&
      this.deferredOutputs.isEmpty &&
      this.promptQueue.isEmpty &&
      this.codeMode.isEmpty
      ? this.state
      : undefined;
  }

  read(record: JsonObject): void {
    if (this.state.startedAt === undefined && record.timestamp)
      this.updateState({ startedAt: parseTime(record.timestamp) });
    if (record.subtype === 'compact_boundary' || record.isCompactSummary)
      this.updateState({ hasAutomaticAttachments: true });
    if (typeof record.version === 'string' && record.version !== this.state.version)
      this.updateState({ version: record.version.slice(0, MAX_VERSION_LENGTH) });
    for (const omittedRecord of this.promptQueue.listOmittedRecords(record)) this.read(omittedRecord);
    if (!isKnownRecordType(record.type)) return this.reportUnknown('record type', record.type, record);
    if (!isConversationRecord(record) && record.subtype !== 'compact_boundary') return;
    this.pendingCalls.countRecord();
    this.deferredOutputs.countRecord();
    this.codeMode.countRecord();

    if (record.isSidechain === true) {
      const isFirstRecord = this.state.sidechains.length === 0;
      const sidechains = updateSidechains(this.state.sidechains, this.state.requests, record);
      if (sidechains !== this.state.sidechains) this.updateState({ sidechains });
      if (sidechains[0]?.isWarmUp) return;
      if (isFirstRecord) this.emitWorkflowSubagentStart(record);
    }
    if (record.type === 'system') return this.emitRecordEvents(record, () => [{ kind: 'compaction' }]);
    if (record.type === 'attachment') return this.readAttachment(record, asObject(record.attachment));

    const { content } = asObject(record.message);
    if (typeof content !== 'string' && !Array.isArray(content))
      return this.logContext.reportSkipped('message.content is not a string or an array');
    let hasResult = false;
    for (const block of asArray(content)) {
      if (!isObject(block)) continue;
      if (block.type === 'tool_use') this.readCall(record, block);
      if (block.type === 'tool_result') this.readResult(record, block);
      hasResult ||= block.type === 'tool_result';
    }
    if (record.type === 'user' && !hasResult) this.readText(record, content);
  }

  private readCall(record: JsonObject, { id, name, input }: JsonObject): void {
    if (typeof id !== 'string' || typeof name !== 'string')
      return this.logContext.reportSkipped('tool_use block has no id or name');
    const recordContext = this.createRecordContext(record, id);
    if (!recordContext) return;
    const { step, callContext } = recordContext;
    if (isScriptTool(name)) this.codeMode.startScript(id);
    const scriptCallId = asString(record.ranByToolUseId);
    if (!isSubagentTool(name))
      return this.pendingCalls.add(id, { name, input: asObject(input), step, callContext, scriptCallId });

    // Emit now, because the result arrives only after the subagent has finished.
    const request = parseSubagentRequest(asObject(input));
    this.updateState({ requests: [...this.state.requests, request].slice(-MAX_REQUEST_COUNT) });
    this.emitStep(recordContext, [{ kind: 'subagent', name: request.name }]);
  }

  private readResult(record: JsonObject, block: JsonObject): void {
    const call = this.pendingCalls.take(asString(block.tool_use_id) ?? '');
    if (!call) return;
    const result: ClaudeToolResult = {
      text: getContentText(block.content),
      details: asObject(record.toolUseResult),
      isError: block.is_error === true,
      record,
    };
    if (isScriptTool(call.name)) this.codeMode.addScriptResult(call.step.id, result.text);
    const isVirtual = record.isVirtual === true;
    const ownEvents = isVirtual ? this.codeMode.readInnerResult(call, result) : extractToolEvents(call, result);
    if (!ownEvents) this.logContext.reportSkipped(`${call.name} call has an unrecognized input format`);
    const events = [...(ownEvents ?? []), ...this.deferredOutputs.readResult(call, result)];
    this.emitStep(call, events);
    if (!ownEvents || isVirtual || isScriptTool(call.name)) return;

    // A model can call a tool that does not exist, which fails.
    if (!isKnownTool(call.name) && !result.isError) this.reportUnknown('tool', call.name, record);
    if (!isShellTool(call.name) && isKnownTool(call.name) && !call.name.startsWith('mcp__')) return;
    const clientVersion = formatClientVersion(claudeDefinition.displayName, record.version);
    reportUncountedDocText(
      call.callContext,
      { input: call.input, getOutput: () => result.text, clientVersion },
      events,
    );
  }

  private reportUnknown(category: 'record type' | 'tool', name: unknown, { version }: JsonObject): void {
    const clientVersion = formatClientVersion(claudeDefinition.displayName, version ?? this.state.version);
    const unknownName = { category, name, clientVersion };
    this.updateState({
      reportedNames: reportUnknownName(this.logContext.reportSkipped, this.state.reportedNames, unknownName),
    });
  }

  /** Only its own log shows that a workflow started a subagent. The step belongs to the main agent, as a call's does. */
  private emitWorkflowSubagentStart(record: JsonObject): void {
    const step = isWorkflowSubagent(this.logContext.file) && this.createRecordContext(record)?.step;
    if (!step || !step.subagent) return;
    const { id, at, session, client, subagent: name } = step;
    this.logContext.emit({ id: `${id}:start`, at, session, client, events: [{ kind: 'subagent', name }] });
  }

  private readText(record: JsonObject, content: unknown): void {
    const prompt = parsePrompt(record);
    if (prompt) return this.readPrompt(record, prompt, content);
    const text = getContentText(content);
    const taskId = text.startsWith('<task-notification>') && extractTagContent(text, 'task-id');
    if (taskId) return this.emitRecordEvents(record, () => this.deferredOutputs.completeBackgroundCall(taskId, text));
    if (!record.isMeta) return;

    const isSlashCommandExpansion =
      this.state.prompt?.isCommand && !record.sourceToolUseID && record.isSidechain !== true;
    const directory = parseSkillDirectory(text);
    if (directory) {
      // A skill invoked as a slash command has no tool call.
      const name = isSlashCommandExpansion && asShortName(getBaseName(normalizePath(directory)));
      const skillEvents: AgentEvent[] = name ? [{ kind: 'skill', name }] : [];
      this.emitRecordEvents(record, (callContext) => [
        ...skillEvents,
        { kind: 'load', path: resolveToolPath(callContext, `${directory}/SKILL.md`) },
      ]);
    }
    if (isSlashCommandExpansion) this.readMentions(record, (callContext) => findMentionedFiles(content, callContext));
    else if (directory) this.updateState({ hasAutomaticAttachments: true });
  }

  private readPrompt(record: JsonObject, { text, command }: ClaudePrompt, content: unknown): void {
    if (record.type === 'user') {
      this.pendingCalls.expireAll();
      this.deferredOutputs.endTurn();
      this.codeMode.expireAll();
      // A fork overwrites one of `turnPromptId` and `promptId` and preserves the other, so a mismatch identifies a
      // copied turn.
      const isCopiedTurn = Boolean(record.turnPromptId && record.promptId && record.turnPromptId !== record.promptId);
      this.updateState({ isCopiedTurn, requests: [], sidechains: [] });
    }
    const recordContext = this.createRecordContext(record);
    if (!recordContext) return;
    this.updateState({
      prompt: { id: recordContext.step.id, isCommand: command !== undefined },
      hasAutomaticAttachments: false,
    });
    recordContext.callContext.operations?.push({ kind: 'prompt', text });
    this.emitStep(recordContext, [{ kind: 'prompt', hash: hashPrompt(text) }]);
    this.readMentions(record, (callContext) => findMentionedFiles(content, callContext));
  }

  private readAttachment(record: JsonObject, attachment: JsonObject): void {
    if (attachment.type === 'queued_command') return this.readText(record, attachment.prompt);
    const scriptEvents = attachment.type === 'poll_events' ? asStrings(attachment.envelopes).join('\n') : '';
    const stepId = scriptEvents && this.createRecordContext(record)?.step.id;
    if (stepId) return this.codeMode.addScriptResult(stepId, scriptEvents);
    const loadedPaths = listLoadedFiles(attachment);
    if (loadedPaths.length > 0) {
      this.emitRecordEvents(record, (callContext) =>
        loadedPaths.map((path) => ({ kind: 'load', path: resolveToolPath(callContext, path) })),
      );
    }
    const attachedPath = getAttachedFile(attachment);
    if (attachedPath && !this.state.hasAutomaticAttachments && record.isSidechain !== true) {
      this.readMentions(
        record,
        (callContext) => [resolveToolPath(callContext, attachedPath)],
        asString(attachment.displayPath),
      );
    }
  }

  /**
   * A mention's id combines the prompt id and the path, so a mention found in both the text and an attachment counts
   * once.
   */
  private readMentions(
    record: JsonObject,
    findPaths: (callContext: ToolCallContext) => string[],
    displayPath?: string,
  ): void {
    const recordContext = this.createRecordContext(record);
    if (!recordContext) return;
    const { step, callContext } = recordContext;
    for (const path of findPaths(callContext)) {
      // A fork's working directory may differ from the one in which the path was typed.
      const mentionPath =
        step.copied && displayPath ? normalizePath(displayPath) : posix.relative(`/${callContext.cwd}`, `/${path}`);
      const id = `${this.state.prompt?.id ?? step.id}@${hashPrompt(mentionPath)}`;
      this.logContext.emit({ ...step, id, events: [{ kind: 'mention', path }] });
    }
  }

  private createRecordContext(record: JsonObject, callId?: string): RecordContext | undefined {
    const envelope = parseEnvelope(record, this.logContext.file);
    if (!envelope) {
      this.logContext.reportSkipped('record has no timestamp or cwd');
      return undefined;
    }
    const { id, at: timestamp, session, cwd } = envelope;
    const step: RecordContext['step'] = { id: createStepId(id, callId), at: timestamp, session, client: 'claude' };
    const { isCopiedTurn, startedAt = timestamp, sidechains } = this.state;
    if (isCopiedTurn || record.forkedFrom || timestamp < startedAt - CLOCK_TOLERANCE_MS) step.copied = true;

    const [sidechain, ...otherSidechains] = record.isSidechain === true ? sidechains : [];
    if (sidechain) {
      step.subagent =
        asShortName(record.attributionAgent) ??
        sidechain.name ??
        resolveSubagentType(this.logContext.file, session, sidechain);
      step.spawnedAt = sidechain.spawnedAt;
      if (step.subagent !== sidechain.name)
        this.updateState({ sidechains: [{ ...sidechain, name: step.subagent }, ...otherSidechains] });
    }
    const { home, fileTree, reportSkipped, includesOperations } = this.logContext;
    const operations = includesOperations ? [] : undefined;
    return { step, callContext: { cwd, timestamp, home, fileTree, reportSkipped, operations } };
  }

  private emitRecordEvents(record: JsonObject, createEvents: (callContext: ToolCallContext) => AgentEvent[]): void {
    const recordContext = this.createRecordContext(record);
    const events = recordContext ? createEvents(recordContext.callContext) : [];
    if (recordContext && events.length > 0) this.emitStep(recordContext, events);
  }

  private emitStep({ step, callContext }: RecordContext, events: AgentEvent[]): void {
    this.logContext.emit(Object.assign(step, { events }, takeOperations(callContext)));
  }

  private updateState(changes: Partial<TranscriptReaderState>): void {
    this.state = { ...this.state, ...changes };
  }
}
