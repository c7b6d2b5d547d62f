import type { AgentEvent } from '../../model/events';
import { asString } from '../../util/json';
import { PendingCalls } from '../shared/pending-calls';
import { resolveToolPath } from '../shared/tool-call-events';
import {
  extractBackgroundEvents,
  extractPersistedOutputEvents,
  getBackgroundTaskId,
  getPersistedOutputPath,
} from './shell-tool';
import { isShellTool, type ClaudeToolCall, type ClaudeToolResult } from './tools';

/**
 * Maximum number of records between a persisted output and the Read of it. An agent reads it immediately or never, and
 * a pending call blocks the checkpoint.
 */
const MAX_PERSISTED_OUTPUT_RECORD_COUNT = 40;

/** Tracks the shell commands whose output reaches the model after their result. */
export class DeferredOutputTracker {
  private readonly backgroundCalls = new PendingCalls<ClaudeToolCall>();
  /** Commands whose output was written to a file, keyed by that file's path. The agent may read the file next. */
  private readonly persistedOutputCalls = new PendingCalls<ClaudeToolCall>(
    undefined,
    MAX_PERSISTED_OUTPUT_RECORD_COUNT,
  );

  get isEmpty(): boolean {
    return this.backgroundCalls.isEmpty && this.persistedOutputCalls.isEmpty;
  }

  countRecord(): void {
    this.backgroundCalls.countRecord();
    this.persistedOutputCalls.countRecord();
  }

  /** Background commands outlive a turn. */
  endTurn(): void {
    this.persistedOutputCalls.expireAll();
  }

  /** Starts to track `call` if its output is deferred. Returns the events of the earlier command that it delivers. */
  readResult(call: ClaudeToolCall, result: ClaudeToolResult): AgentEvent[] {
    if (isShellTool(call.name)) {
      const taskId = getBackgroundTaskId(result);
      if (taskId) this.backgroundCalls.add(taskId, call);
      const file = getPersistedOutputPath(result);
      if (file) this.persistedOutputCalls.add(file, call);
    }
    const polledTaskId = asString(call.input.bash_id ?? call.input.task_id);
    if (polledTaskId) return this.completeBackgroundCall(polledTaskId, result.text);
    if (call.name !== 'Read' || result.isError || this.persistedOutputCalls.isEmpty) return [];
    const shellCall = this.persistedOutputCalls.get(
      resolveToolPath(call.callContext, asString(call.input.file_path) ?? ''),
    );
    return shellCall ? extractPersistedOutputEvents(shellCall, result) : [];
  }

  completeBackgroundCall(taskId: string, report: string): AgentEvent[] {
    const call = this.backgroundCalls.get(taskId);
    const events = call && extractBackgroundEvents(call, report);
    if (events) this.backgroundCalls.take(taskId);
    return events ?? [];
  }
}
