import type { RecordReader } from '../../log-formats/json-lines';
import type { AgentEvent, Step } from '../../model/events';
import { asString, type JsonObject } from '../../util/json';
import { formatClientVersion, reportUncountedDocText, reportUnknownName } from '../shared/format-drift';
import type { StepLogContext } from '../shared/json-lines-storage';
import { PendingCalls } from '../shared/pending-calls';
import { hashPrompt } from '../shared/prompt-hash';
import {
  deduplicateEvents,
  getEventKey,
  requiresVisibleOutput,
  takeOperations,
  type ToolCallContext,
} from '../shared/tool-call-events';
import {
  extractCallEvents,
  getPolledTaskKey,
  getRunningTaskKey,
  isScriptCall,
  parseToolUse,
  type CodexToolCall,
} from './calls';
import { codexDefinition } from './definition';
import { extractInjectedEvents, extractMentionEvents } from './injected-context';
import { isKnownEntryType, isKnownTool } from './known-names';
import { parseToolOutput } from './payloads/outputs';
import { listUserTexts, type RolloutEntry } from './payloads/records';
import { extractToolEvents, getCommand, parseToolExecution, type ToolExecution } from './payloads/tools';
import { unescapeJsonStrings } from './script/printed-output';
import { ThreadTracker, type CodexPrompt, type ThreadState } from './thread-tracker';

interface CallIdState {
  /**
   * The first call id in the log. Some providers use sequence numbers as call ids and restart the sequence, so a
   * repetition of this id increments `round`.
   */
  firstId?: string;
  round: number;
  /** The most recent call ids. They identify an execution record that is logged after its call's output. */
  recentIds: string[];
}

interface RolloutReaderCheckpoint {
  thread?: ThreadState;
  callIds: CallIdState;
  reportedNames?: string[];
}

/** A call id of at least this length is random, and therefore unique across sessions. */
const MIN_RANDOM_ID_LENGTH = 24;
const MAX_RECENT_CALL_COUNT = 16;

/** Converts the records of a Codex rollout to steps. */
export class RolloutReader implements RecordReader {
  private readonly thread: ThreadTracker;
  private callIds: CallIdState;
  private reportedNames: string[] | undefined;
  private readonly pendingCalls = new PendingCalls<CodexToolCall>((call) => this.emitCallEvents(call));
  private readonly runningCalls = new PendingCalls<CodexToolCall>((call) => this.emitCallEvents(call));

  constructor(
    private readonly logContext: StepLogContext,
    checkpoint: unknown,
  ) {
    const savedState = checkpoint as RolloutReaderCheckpoint | undefined;
    this.thread = new ThreadTracker(logContext.file, savedState?.thread);
    this.callIds = savedState?.callIds ?? { round: 0, recentIds: [] };
    this.reportedNames = savedState?.reportedNames;
  }

  getCheckpoint(): RolloutReaderCheckpoint | undefined {
    return this.pendingCalls.isEmpty && this.runningCalls.isEmpty
      ? { thread: this.thread.state, callIds: this.callIds, reportedNames: this.reportedNames }
      : undefined;
  }

  read(record: JsonObject): void {
    const isFirstRecord = !this.thread.state;
    const entry = this.thread.processRecord(record);
    if (!entry) return;
    if (isFirstRecord) this.emitSubagentStart();
    this.pendingCalls.countRecord();
    this.runningCalls.countRecord();

    const prompt = this.thread.consumePrompt(entry, record);
    if (prompt) return this.readPrompt(prompt, record);
    switch (entry.type) {
      case 'function_call':
      case 'custom_tool_call':
      case 'local_shell_call':
        return this.readCall(entry, record);
      case 'function_call_output':
      case 'custom_tool_call_output':
        return this.readOutput(entry.body);
      case 'message':
        return this.readInjectedContext(entry, record);
      case 'compacted':
        return this.emitCompaction(record);
      case 'task_started':
      case 'task_complete':
      case 'turn_aborted':
        return this.pendingCalls.expireAll();
      default: {
        const execution = entry.isEvent && parseToolExecution(entry);
        if (execution) this.readExecution(execution, record);
        else if (!isKnownEntryType(entry.type, record)) this.reportUnknown('record type', entry.type);
      }
    }
  }

  /**
   * Emits the `subagent` event from the subagent's own log, because only that log records its type, regardless of how
   * it was started.
   */
  private emitSubagentStart(): void {
    if (!this.thread.state?.metadata.subagent) return;
    const { metadata, startedAt } = this.thread.state;
    const events: AgentEvent[] = [{ kind: 'subagent', name: this.thread.state.metadata.subagent }];
    this.logContext.emit({ id: metadata.id, at: startedAt, session: metadata.session, client: 'codex', events });
  }

  /** A fork replays the record with a new timestamp, so the id is derived from the preceding prompt and call. */
  private emitCompaction(record: JsonObject): void {
    const { lineage, promptCount } = this.thread.state ?? {};
    const id = `${lineage}:${promptCount}:compaction:${this.callIds.recentIds[0] ?? ''}`;
    this.emitStep(id, this.thread.getTimestamp(record), [{ kind: 'compaction' }]);
  }

  private reportUnknown(category: 'record type' | 'tool', name: unknown): void {
    const unknownName = { category, name, clientVersion: this.getClientVersion() };
    this.reportedNames = reportUnknownName(this.logContext.reportSkipped, this.reportedNames, unknownName);
  }

  private getClientVersion(): string {
    return formatClientVersion(codexDefinition.displayName, this.thread.state?.metadata.version);
  }

  private readPrompt({ id, text, editorContext }: CodexPrompt, record: JsonObject): void {
    const callContext = this.createCallContext(record);
    if (!callContext) return;
    callContext.operations?.push({ kind: 'prompt', text });
    const mentions = extractMentionEvents(callContext, editorContext);
    this.emitStep(id, callContext.timestamp, [{ kind: 'prompt', hash: hashPrompt(text) }, ...mentions], callContext);
  }

  private readInjectedContext(entry: RolloutEntry, record: JsonObject): void {
    const texts = listUserTexts(entry);
    const callContext = texts.length > 0 && this.createCallContext(record);
    const events = callContext ? texts.flatMap((text) => extractInjectedEvents(callContext, text)) : [];
    if (!callContext || !this.thread.state || events.length === 0) return;
    const { lineage, promptCount } = this.thread.state;
    this.emitStep(`${lineage}:${promptCount}:${hashPrompt(texts.join())}`, callContext.timestamp, events);
  }

  private readCall(entry: RolloutEntry, record: JsonObject): void {
    const callId = asString(entry.body.call_id ?? entry.body.id);
    const callContext = this.createCallContext(record);
    if (!callId || !callContext) return this.logContext.reportSkipped('tool call has no call_id or session metadata');
    const previousCall = this.pendingCalls.take(callId);
    if (previousCall) this.emitCallEvents(previousCall);

    const { firstId = callId, round, recentIds } = this.callIds;
    const isNewRound = callId === this.callIds.firstId;
    this.callIds = {
      firstId,
      round: isNewRound ? round + 1 : round,
      recentIds: [callId, ...recentIds.slice(0, MAX_RECENT_CALL_COUNT - 1)],
    };
    const { name, input } = parseToolUse(entry);
    const stepId = this.createStepId(callId, asString(entry.body.arguments ?? entry.body.input));
    this.pendingCalls.add(callId, {
      name,
      input,
      callId,
      stepId,
      callContext,
      executions: [],
      outputs: [],
      namespace: entry.body.namespace,
    });
  }

  private readOutput({ call_id: callId, output }: JsonObject): void {
    const call = this.pendingCalls.take(asString(callId) ?? '');
    if (!call) return;
    // A model can call a tool that does not exist, which is rejected. An MCP tool has an execution record.
    if (!isKnownTool(call.name, call.namespace) && call.executions.length === 0 && !parseToolOutput(output).isRejected)
      this.reportUnknown('tool', call.name);
    const polledCall = this.runningCalls.take(getPolledTaskKey(call) ?? '');
    const owningCall = polledCall ?? call;
    owningCall.outputs.push(output);
    const taskKey = getRunningTaskKey(owningCall, output);
    // A process with an execution record has exited and produces no more output.
    const isStillRunning = taskKey !== undefined && (isScriptCall(owningCall) || owningCall.executions.length === 0);
    if (isStillRunning) this.runningCalls.add(taskKey, owningCall);
    this.emitCallEvents(call);
    if (polledCall && !isStillRunning) this.emitCallEvents(polledCall);
  }

  private readExecution(execution: ToolExecution, record: JsonObject): void {
    const pendingCall = this.pendingCalls.get(execution.id);
    if (pendingCall) return void pendingCall.executions.push(execution);

    const endedCall = this.runningCalls.takeWhere(({ callId }) => callId === execution.id);
    const owningCall = endedCall ?? this.findOwningScript(execution);
    owningCall?.executions.push(execution);
    if (endedCall) this.emitCallEvents(endedCall);
    if (owningCall || this.callIds.recentIds.includes(execution.id)) return;

    const callContext = this.createCallContext(record);
    if (!callContext) return this.logContext.reportSkipped('tool call has no call_id or session metadata');
    const events = extractToolEvents(callContext, execution, execution.output) ?? [];
    // For a slow script command, omit the events that require visible output: the output that the script printed is
    // already counted, and the model never received the remainder.
    const newEvents = execution.isSlowScriptCommand ? events.filter((event) => !requiresVisibleOutput(event)) : events;
    this.emitStep(this.createStepId(execution.id), callContext.timestamp, deduplicateEvents(newEvents), callContext);
  }

  /**
   * An execution record does not identify its script. Among concurrent scripts, selects the one whose source contains
   * the command.
   */
  private findOwningScript(execution: ToolExecution): CodexToolCall | undefined {
    if (this.callIds.recentIds.includes(execution.id)) return undefined;
    const scripts = [...this.pendingCalls.listAll(), ...this.runningCalls.listAll()].filter(isScriptCall);
    if (scripts.length < 2) return scripts[0];
    const commandLine = [getCommand(execution.input)].flat().at(-1) ?? '';
    const commandVariants = [commandLine, JSON.stringify(commandLine)];
    return (
      scripts.find(({ input }) => commandVariants.some((text) => asString(input.input)?.includes(text))) ?? scripts[0]
    );
  }

  /**
   * A call that is still running emits the events for its output so far immediately, and the remaining events in a
   * second step.
   */
  private emitCallEvents(call: CodexToolCall): void {
    const events = deduplicateEvents(extractCallEvents(call));
    const { emittedEvents, stepId, callContext } = call;
    if (!emittedEvents) {
      const getOutput = () =>
        unescapeJsonStrings(call.outputs.map((output) => parseToolOutput(output).text).join('\n'));
      reportUncountedDocText(
        callContext,
        { input: call.input, getOutput, clientVersion: this.getClientVersion() },
        events,
      );
      call.emittedEvents = events;
      return this.emitStep(stepId, callContext.timestamp, events, callContext);
    }
    const emittedEventKeys = new Set(emittedEvents.map(getEventKey));
    const remainingEvents = events.filter((event) => !emittedEventKeys.has(getEventKey(event)));
    // Without further events, the step is repeated with the operations of the complete call.
    if (remainingEvents.length > 0) this.emitStep(`${stepId}:end`, callContext.timestamp, remainingEvents, callContext);
    else if (callContext.operations?.length) this.emitStep(stepId, callContext.timestamp, emittedEvents, callContext);
  }

  private createStepId(callId: string, input = ''): string {
    if (callId.length >= MIN_RANDOM_ID_LENGTH) return callId;
    // After the replayed records, a fork and its parent can assign the same number to different calls, so the id
    // includes a hash of `input`.
    return `${this.thread.state?.lineage}:${this.callIds.round}:${callId}:${hashPrompt(input)}`;
  }

  private createCallContext(record: JsonObject): ToolCallContext | undefined {
    const cwd = this.thread.state?.cwd;
    const { home, fileTree, reportSkipped, includesOperations } = this.logContext;
    const operations = includesOperations ? [] : undefined;
    return cwd
      ? { cwd, timestamp: this.thread.getTimestamp(record), home, fileTree, reportSkipped, operations }
      : undefined;
  }

  private emitStep(id: string, timestamp: number, events: AgentEvent[], callContext?: ToolCallContext): void {
    if (!this.thread.state) return;
    const { metadata, startedAt } = this.thread.state;
    const step: Step = { id, at: timestamp, session: metadata.session, client: 'codex', events };
    if (metadata.subagent) Object.assign(step, { subagent: metadata.subagent, spawnedAt: startedAt });
    this.logContext.emit(Object.assign(step, callContext && takeOperations(callContext)));
  }
}
