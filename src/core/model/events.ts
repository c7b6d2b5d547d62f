import type { Operation } from './operation';
import type { LineRange } from './line-ranges';

/** An event that has a path. Readers emit absolute, normalised paths; ingestion makes them project-relative. */
export type PathEvent =
  /**
   * The model received text of the file. `lines` is absent if the range is unknown; `lineCount` is the file's length at
   * the time of the read. `bytes` is the size of the text that reached the model. `isUnconfirmed` is set if the client
   * logs no results, so that the read may have failed.
   */
  | { kind: 'read'; path: string; lines?: LineRange[]; lineCount?: number; bytes?: number; isUnconfirmed?: true }
  /**
   * A file or directory was the explicit target of a search or listing. `forDocs` is set if the search was for Markdown
   * files.
   */
  | { kind: 'search'; path: string; forDocs?: true }
  /** The user referenced the file in the prompt. */
  | { kind: 'mention'; path: string }
  /** The client loaded an instruction file or a skill into the context. */
  | { kind: 'load'; path: string }
  | { kind: 'edit'; path: string };

export type SessionEvent =
  /** A task begins. `hash` is the short hash of the prompt; its text is never part of an event. */
  | { kind: 'prompt'; hash?: string }
  | { kind: 'skill'; name: string }
  /** A subagent of this type was started. */
  | { kind: 'subagent'; name: string }
  | { kind: 'test'; passed: boolean }
  | { kind: 'commit' }
  /** The client replaced the earlier context of the session, or of the step's subagent, with a summary. */
  | { kind: 'compaction' }
  /** A session started or ended; the event has no other data. */
  | { kind: 'session' };

export type AgentEvent = PathEvent | SessionEvent;
export type EventKind = AgentEvent['kind'];

/** One tool call, prompt or attachment with all its events. A step is stored atomically and only once. */
export interface Step {
  /** Identical for every copy of the step in any log, and unique otherwise. */
  id: string;
  at: number;
  /** The client's session id; for a subagent, the id of the session that started it. */
  session: string;
  /** `claude`, `codex`, or the name that an external tool reports. */
  client: string;
  /** The subagent's type; absent for the main agent. */
  subagent?: string;
  /** The time at which the subagent started. It assigns the step to the task that was active at that time. */
  spawnedAt?: number;
  /** The log marks this step as copied from another log, as in a fork. The original takes precedence. */
  copied?: true;
  events: AgentEvent[];
  /** Present only if the reader was asked for them. Never stored. */
  operations?: Operation[];
}

/** A user prompt or an assistant message; never tool output or injected text. */
export interface Message {
  /** Identical for every copy of the message. A prompt has the id of its step. */
  id: string;
  at: number;
  session: string;
  role: 'user' | 'agent';
  text: string;
  /** The session's working directory. */
  cwd: string;
}

export function createReadEvent(path: string, lines?: LineRange[], lineCount?: number, bytes?: number): AgentEvent {
  return {
    kind: 'read',
    path,
    ...(lines && { lines }),
    ...(lineCount && { lineCount }),
    ...(bytes !== undefined && { bytes }),
  };
}
