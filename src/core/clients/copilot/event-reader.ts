import { getParentDirectory, normalizePath, resolvePath } from '../../fs/paths';
import type { RecordReader } from '../../log-formats/json-lines';
import { asArray, asNumber, asObject, asString, type JsonObject } from '../../util/json';
import { parseTime } from '../../util/time';
import type { ActionOrigin, AgentAction } from '../shared/agent-action';
import { describeUnknownName } from '../shared/format-drift';
import type { ActionLogContext } from '../shared/json-lines-storage';
import { asShortName, DEFAULT_SUBAGENT_TYPE } from '../shared/message-content';
import { PendingCalls } from '../shared/pending-calls';
import { StepBuilder } from '../shared/step-builder';
import { copilotDefinition } from './definition';
import { readFallbackOrigin } from './event-storage';
import { isKnownEventType } from './known-names';
import { findRunningShellId, listToolActions, parseShellOutput, type ToolCall, type ToolResult } from './tools';

/** Replaced and never mutated, because it is the checkpoint. */
interface SessionState {
  session?: string;
  cwd?: string;
  gitRoot?: string;
  version?: string;
  /** Events before this time were copied from the session that this one was forked from. */
  startedAt?: number;
  /** By the id of the tool call that started the subagent, and by its `agentId`. */
  subagents?: Record<string, Pick<ActionOrigin, 'subagent' | 'spawnedAt'>>;
}

interface PendingCall extends ToolCall {
  origin: ActionOrigin;
}

/** A command that continued in the background, and its output so far. */
interface RunningCommand extends PendingCall {
  output: string;
}

/** Reads `events.jsonl`. Other types of events, such as `model.*`, repeat those that it handles. */
export class EventReader implements RecordReader {
  private state: SessionState;
  private readonly builder: StepBuilder;
  private readonly pendingCalls = new PendingCalls<PendingCall>();
  private readonly runningCommands = new PendingCalls<RunningCommand>((command) => this.finishCommand(command));

  constructor(
    private readonly logContext: ActionLogContext,
    checkpoint: unknown,
  ) {
    this.state = checkpoint ?? {};
    this.builder = new StepBuilder(logContext.request, logContext.reportSkipped);
  }

  getCheckpoint(): SessionState | undefined {
    return this.pendingCalls.isEmpty && this.runningCommands.isEmpty ? this.state : undefined;
  }

  read(record: JsonObject): void {
    this.pendingCalls.countRecord();
    this.runningCommands.countRecord();
    const data = asObject(record.data);
    switch (record.type) {
      case 'session.start':
        this.state = {
          ...this.state,
          session: asString(data.sessionId),
          version: asString(data.copilotVersion)?.slice(0, 64),
          startedAt: parseTime(record.timestamp),
        };
        return this.updateDirectories(asObject(data.context));
      case 'session.resume':
      case 'session.shutdown':
        this.pendingCalls.expireAll();
        this.runningCommands.expireAll();
        return this.updateDirectories(asObject(data.context));
      case 'session.context_changed':
        return this.updateDirectories(asObject(data.context ?? data));
      case 'user.message':
        return this.readPrompt(record, data);
      case 'assistant.message':
        if (this.logContext.request.onMessage)
          this.addStep(record, [{ kind: 'reply', text: asString(data.content) ?? '' }]);
        return;
      case 'tool.execution_start':
        return this.startCall(record, data);
      case 'tool.execution_complete':
        return this.completeCall(data);
      case 'subagent.started':
        return this.startSubagent(record, data);
      case 'skill.invoked':
      case 'skill.invoked_ref': {
        const path = normalizePath(asString(data.path) ?? '.');
        const directory = path.endsWith('/SKILL.md') ? getParentDirectory(path) : undefined;
        return this.addStep(record, [{ kind: 'skill', name: data.name, directory }]);
      }
      case 'system.notification': {
        const { type, sourcePath } = asObject(data.kind);
        if (type !== 'instruction_discovered' || typeof sourcePath !== 'string') return;
        const { gitRoot } = this.state;
        return this.addStep(record, [{ kind: 'load', path: gitRoot ? resolvePath(gitRoot, sourcePath) : sourcePath }]);
      }
      case 'session.compaction_complete':
        if (data.success !== false) this.addStep(record, [{ kind: 'compaction' }]);
        return;
    }
    if (typeof record.type !== 'string') this.logContext.reportSkipped('an event has no type');
    else if (!isKnownEventType(record.type))
      this.logContext.reportSkipped(
        describeUnknownName('record type', record.type, copilotDefinition.id, this.state.version),
      );
  }

  private updateDirectories({ cwd, gitRoot }: JsonObject): void {
    if (typeof cwd === 'string' && cwd)
      this.state = { ...this.state, cwd: normalizePath(cwd), gitRoot: asString(gitRoot) };
  }

  private readPrompt(record: JsonObject, data: JsonObject): void {
    const text = asString(data.content) ?? '';
    const isInjected = (data.source ?? 'user') !== 'user' || text.trimStart().startsWith('<system_notification>');
    if (isInjected || record.agentId || data.parentToolCallId) return;
    const mentions = asArray(data.attachments).flatMap((attachment): AgentAction[] => {
      const { type, path, filePath = path } = asObject(attachment);
      const isFile = type === 'file' || type === 'selection';
      return isFile && typeof filePath === 'string' ? [{ kind: 'mention', path: filePath }] : [];
    });
    this.addStep(record, [{ kind: 'prompt', text }, ...mentions]);
  }

  private startSubagent(record: JsonObject, data: JsonObject): void {
    const actor = {
      subagent: asShortName(data.agentName) ?? DEFAULT_SUBAGENT_TYPE,
      spawnedAt: parseTime(record.timestamp),
    };
    const entries = [data.toolCallId, record.agentId].flatMap((key) =>
      typeof key === 'string' ? [[key, actor] as const] : [],
    );
    this.state = { ...this.state, subagents: { ...this.state.subagents, ...Object.fromEntries(entries) } };
    // The `agentId` of this event is that of the new subagent, but the step belongs to the agent that started it.
    this.addStep({ ...record, agentId: undefined }, [{ kind: 'subagent', name: data.agentName }]);
  }

  private startCall(record: JsonObject, { toolCallId, toolName, arguments: input }: JsonObject): void {
    if (typeof toolCallId !== 'string' || typeof toolName !== 'string')
      return this.logContext.reportSkipped('a tool call has no id or no name');
    const origin = this.createOrigin(record, toolCallId);
    if (origin) this.pendingCalls.add(toolCallId, { origin, name: toolName, input });
  }

  private completeCall(data: JsonObject): void {
    const call = this.pendingCalls.take(asString(data.toolCallId) ?? '');
    if (!call) return;
    const result: ToolResult = {
      isSuccess: data.success !== false,
      output: getResultText(asObject(data.result)) ?? asString(asObject(data.error).message) ?? '',
      exitCode: asNumber(asObject(data.shellExecution).exitCode),
      telemetry: asObject(asObject(data.toolTelemetry).properties),
      editedPaths: asArray(data.fileEdits).flatMap((edit) => asString(asObject(edit).path) ?? []),
    };
    const shellId = findRunningShellId(call, result);
    if (shellId !== undefined) {
      this.finishCommand(this.runningCommands.take(shellId));
      return this.runningCommands.add(shellId, { ...call, output: parseShellOutput(result).output });
    }
    this.continueCommand(call, result);
    this.builder.add(call.origin, listToolActions(call, result));
  }

  /** Appends the output of `read_bash` and similar tools to the command that they refer to. */
  private continueCommand({ name, input }: ToolCall, result: ToolResult): void {
    const shellId = asString(asObject(input).shellId) ?? '';
    const command = /^(read|write|stop)_/.test(name) && result.isSuccess && this.runningCommands.get(shellId);
    if (!command) return;
    const { output, exitCode } = parseShellOutput(result);
    command.output = output.startsWith(command.output) ? output : `${command.output}\n${output}`;
    if (exitCode !== undefined || name.startsWith('stop_'))
      this.finishCommand(this.runningCommands.take(shellId), exitCode);
  }

  private finishCommand(command: RunningCommand | undefined, exitCode?: number): void {
    if (command)
      this.builder.add(command.origin, listToolActions(command, { isSuccess: true, output: command.output, exitCode }));
  }

  private addStep(record: JsonObject, actions: AgentAction[]): void {
    const origin = this.createOrigin(record, asString(asObject(record.data).messageId ?? record.id) ?? '');
    if (origin) this.builder.add(origin, actions);
  }

  private createOrigin(record: JsonObject, key: string): ActionOrigin | undefined {
    // After a rotation, the new file starts with copies of events of the previous one.
    if (record.checkpoint === true) return undefined;
    if (this.state.session === undefined || this.state.cwd === undefined) {
      const fallback = readFallbackOrigin(this.logContext.file);
      this.state = {
        ...this.state,
        session: this.state.session ?? fallback.session,
        cwd: this.state.cwd ?? fallback.cwd ?? '',
      };
    }
    const { session = '', cwd, startedAt = -Infinity, subagents } = this.state;
    const timestamp = parseTime(record.timestamp);
    if (timestamp === undefined || !cwd)
      return void this.logContext.reportSkipped('an event has no timestamp or directory');
    const agentKey = asString(asObject(record.data).parentToolCallId ?? record.agentId);
    return {
      // Some providers reuse call ids such as `call_0`. A fork retains the timestamp too.
      id: `${key}@${timestamp}`,
      at: timestamp,
      session,
      client: copilotDefinition.id,
      clientVersion: this.state.version,
      cwd,
      ...(agentKey && { subagent: DEFAULT_SUBAGENT_TYPE, ...subagents?.[agentKey] }),
      ...(timestamp < startedAt && { copied: true }),
    };
  }
}

/** The client appends the structured content of an MCP result to its text, as one line of JSON. */
function getResultText({ content, structuredContent }: JsonObject): string | undefined {
  const text = asString(content);
  const suffix = structuredContent ? `\n\n${JSON.stringify(structuredContent)}` : undefined;
  return suffix && text?.endsWith(suffix) ? text.slice(0, -suffix.length) : text;
}
