import { basename } from 'node:path';
import { asNumber, asString, type JsonObject } from '../../util/json';
import { parseTime } from '../../util/time';
import { getContentText } from '../shared/message-content';
import { hashPrompt } from '../shared/prompt-hash';
import {
  getEntryCwd,
  listUserTexts,
  parseRolloutEntry,
  parseSessionMetadata,
  type RolloutEntry,
  type SessionMetadata,
} from './payloads/records';

export interface ThreadState {
  metadata: SessionMetadata;
  startedAt: number;
  /**
   * The id of the thread whose history this log starts with: its own, or the one that it replays. It is the namespace
   * of step ids.
   */
  lineage: string;
  cwd: string | undefined;
  promptCount: number;
  lastPrompt?: { id: string; type: unknown; hash: string; timestamp: number };
  /** Added to `startedAt` in a log without timestamps, to preserve the order of steps. */
  legacyRecordCount: number;
  /** The current turn is a copy from another client's log, where it is counted. */
  isImportedTurn?: boolean;
}

export interface CodexPrompt {
  id: string;
  text: string;
  /** The text that an editor prepended to the prompt: open tabs, selections and attached files. */
  editorContext: string;
}

const INJECTED_TEXT_PATTERN =
  /^\s*(# AGENTS\.md instructions|<(environment_context|user_instructions|skill|turn_aborted|user_shell_command|subagent_notification|user_action|hook_prompt)\b)/;
const IDE_REQUEST_PATTERN = /^## My request(?: for Codex)?:/m;

/**
 * Tracks the session metadata, working directory, time and prompts of a rollout. Used by both the step reader and the
 * message reader.
 */
export class ThreadTracker {
  constructor(
    private readonly file: string,
    public state: ThreadState | undefined,
  ) {}

  /**
   * Updates the state and returns the entry of `record`, or undefined if the log marks the record as inherited from the
   * parent thread or imported from another client.
   */
  processRecord(record: JsonObject): RolloutEntry | undefined {
    const historyStartOrdinal = this.state?.metadata.historyStartOrdinal;
    if (historyStartOrdinal !== undefined && (asNumber(record.ordinal) ?? Infinity) < historyStartOrdinal)
      return undefined;
    const entry = parseRolloutEntry(record);
    const metadata = parseSessionMetadata(entry) ?? (this.state ? undefined : this.parseMetadataFromFileName(entry));
    if (metadata) this.applyMetadata(metadata, record, entry);
    else if (this.state) {
      const cwd = getEntryCwd(entry);
      if (cwd && cwd !== this.state.cwd) this.state = { ...this.state, cwd };
      if (entry.isLegacyFormat) this.state = { ...this.state, legacyRecordCount: this.state.legacyRecordCount + 1 };
      if (entry.type === 'task_started' || entry.type === 'turn_context') {
        const isImportedTurn = asString(entry.body.turn_id)?.startsWith('external-import-turn');
        this.state = { ...this.state, isImportedTurn };
      }
    }
    return this.state?.isImportedTurn ? undefined : entry;
  }

  getTimestamp(record: JsonObject): number {
    return parseTime(record.timestamp) ?? (this.state ? this.state.startedAt + this.state.legacyRecordCount : 0);
  }

  /**
   * Returns the user's prompt in `entry`. Its id does not depend on any field that a migration or a fork's replay
   * changes.
   */
  consumePrompt(entry: RolloutEntry, record: JsonObject): CodexPrompt | undefined {
    const rawText = getPromptText(entry);
    if (rawText === undefined || !this.state) return undefined;
    const requestMatch = /^\s*[#<]/.test(rawText) ? IDE_REQUEST_PATTERN.exec(rawText) : null;
    const text = requestMatch ? rawText.slice(requestMatch.index + requestMatch[0].length).trim() : rawText;
    const { lineage, promptCount, lastPrompt, metadata } = this.state;
    // Step ids are stored even when prompt hashes are disabled, so this hash is salted with `lineage` to differ from
    // the hash of `text` alone.
    const hash = hashPrompt(lineage + text);
    const timestamp = this.getTimestamp(record);
    const isDuplicate =
      lastPrompt?.hash === hash && lastPrompt.type !== entry.type && timestamp - lastPrompt.timestamp <= 1000;
    if (isDuplicate) return undefined;
    const id = `${lineage}:${promptCount}:${hash}`;
    this.state = { ...this.state, promptCount: promptCount + 1, lastPrompt: { id, type: entry.type, hash, timestamp } };
    return metadata.subagent ? undefined : { id, text, editorContext: rawText.slice(0, requestMatch?.index ?? 0) };
  }

  /** The fallback for a corrupt first line, which must not make the whole log unreadable. */
  private parseMetadataFromFileName(entry: RolloutEntry): SessionMetadata | undefined {
    const id = /^rollout-.{19}-([^_.]+)/.exec(basename(this.file))?.[1];
    return getEntryCwd(entry) ? parseSessionMetadata({ ...entry, type: 'session_meta', body: { id } }) : undefined;
  }

  private applyMetadata(metadata: SessionMetadata, record: JsonObject, entry: RolloutEntry): void {
    const replaysHistory = !metadata.hasHistoryBase && metadata.historyStartOrdinal === undefined;
    const lineage = (replaysHistory && metadata.forkedFrom) || metadata.id;
    if (this.state) {
      // Only the first `session_meta` describes this log. A later one starts the replay of an ancestor thread.
      if (metadata.id !== this.state.metadata.id) this.state = { ...this.state, lineage };
      return;
    }
    const startedAt = parseTime(record.timestamp) ?? parseTime(entry.body.timestamp);
    if (startedAt === undefined) return;
    // A reverted thread continues in a new log, whose prompt ids must not collide with those of the old log.
    const promptCount = (metadata.hasHistoryBase && asNumber(record.ordinal)) || 0;
    this.state = { metadata, startedAt, lineage, cwd: getEntryCwd(entry), promptCount, legacyRecordCount: 0 };
  }
}

function getPromptText(entry: RolloutEntry): string | undefined {
  const { type, body, isLegacyFormat } = entry;
  let text;
  if (type === 'user_message') text = asString(body.message);
  else if (type === 'UserMessage') text = getContentText(body.content);
  else if (isLegacyFormat && body.role === 'user') text = listUserTexts(entry).join('\n');
  return text === undefined || INJECTED_TEXT_PATTERN.test(text) ? undefined : text;
}
