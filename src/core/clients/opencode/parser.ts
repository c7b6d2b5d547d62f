import { hash } from 'node:crypto';
import type { DatabaseSync } from 'node:sqlite';
import { normalizePath } from '../../fs/paths';
import { prepareStatement } from '../../log-formats/sqlite';
import { asString } from '../../util/json';
import type { ActionOrigin, AgentAction } from '../shared/agent-action';
import { asShortName, DEFAULT_SUBAGENT_TYPE } from '../shared/message-content';
import type { ReadRequest, ReadResult } from '../shared/session-storage';
import { createSkipAppender } from '../shared/skip-list';
import { StepBuilder } from '../shared/step-builder';
import {
  createMessageLoader,
  listInitialInstructionFiles,
  listMessageRows,
  type MessageRow,
  type SessionMessage,
} from './messages';
import { findInlineFile, parseFileUrl, parsePromptText } from './prompts';
import { findRootSessionId, listSchemas, type Schema } from './sessions';
import { mapToolCall } from './tools';

/**
 * The position before the last message, which may still change. Rows are also updated and deleted in place, so the
 * session is read from its start if the earlier messages no longer have this `fingerprint`.
 */
interface SessionCursor {
  messageCount: number;
  fingerprint: string;
  skipped: ReadResult['skipped'];
  callerState: unknown;
}

interface Session extends Pick<ActionOrigin, 'session' | 'cwd' | 'subagent' | 'spawnedAt' | 'clientVersion'> {
  createdAt: number;
}

export function readSession(database: DatabaseSync, sessionId: string, request: ReadRequest): ReadResult {
  const schemas = listSchemas(database);
  const session = loadSession(database, schemas, sessionId);
  if (!session) return { cursor: undefined, skipped: [], hasFailed: true };
  const rows = listMessageRows(database, schemas, sessionId);
  const previousCursor = request.cursor as SessionCursor | undefined;
  let cursor =
    previousCursor && previousCursor.fingerprint === computeFingerprint(rows, previousCursor.messageCount)
      ? previousCursor
      : undefined;
  if (cursor) request.callerState?.restore(cursor.callerState);

  const skipped = [...(cursor?.skipped ?? [])];
  const reportSkipped = createSkipAppender(skipped);
  const builder = new StepBuilder(request, reportSkipped);
  const loadMessage = createMessageLoader(database, session.clientVersion, reportSkipped);
  const firstPromptRow = rows.find(({ type, createdAt }) => type === 'user' && createdAt >= session.createdAt);
  for (let index = cursor?.messageCount ?? 0; index < rows.length && !request.isDone?.(); index++) {
    if (index === rows.length - 1) {
      const fingerprint = computeFingerprint(rows, index);
      cursor = { messageCount: index, fingerprint, skipped: [...skipped], callerState: request.callerState?.save() };
    }
    const row = rows[index]!;
    const origin = createOrigin(session, sessionId, row);
    const message = loadMessage(row);
    if (message) addMessage({ builder, request, reportSkipped }, origin, message);
    const paths = row === firstPromptRow && request.steps ? listInitialInstructionFiles(database, sessionId) : [];
    if (paths.length > 0)
      builder.add({ ...origin, id: `opencode:${sessionId}:instructions` }, paths.map(createLoadAction));
  }
  return { cursor, skipped, hasFailed: false, lastTimestamp: rows.at(-1)?.createdAt };
}

const createLoadAction = (path: string): AgentAction => ({ kind: 'load', path });

const computeFingerprint = (rows: MessageRow[], messageCount: number): string =>
  hash(
    'sha1',
    rows
      .slice(0, messageCount)
      .map(({ id, changeToken }) => `${id} ${changeToken}`)
      .join(),
    'base64',
  );

function loadSession(database: DatabaseSync, schemas: Schema[], sessionId: string): Session | undefined {
  // The columns differ between releases: an older one has no `agent`.
  const statements = schemas
    .toReversed()
    .map(({ sessionTable }) => prepareStatement(database, `SELECT * FROM ${sessionTable} WHERE id = ?`));
  const findRow = (id: string) =>
    statements
      .values()
      .map((statement) => statement.get(id))
      .find(Boolean);
  const row = findRow(sessionId);
  if (!row) return undefined;
  const session = {
    session: sessionId,
    cwd: normalizePath(String(row.directory)),
    createdAt: Number(row.time_created),
    clientVersion: asString(row.version),
  };
  if (!row.parent_id) return session;
  const subagentType = row.agent ?? /\(@(\S+) subagent\)$/.exec(asString(row.title) ?? '')?.[1];
  return {
    ...session,
    session: findRootSessionId(sessionId, (id) => asString(findRow(id)?.parent_id)),
    subagent: asShortName(subagentType) ?? DEFAULT_SUBAGENT_TYPE,
    spawnedAt: session.createdAt,
  };
}

function createOrigin(
  { session, cwd, subagent, spawnedAt, createdAt, clientVersion }: Session,
  sessionId: string,
  row: MessageRow,
): ActionOrigin {
  // Parallel subagents can create messages in the same millisecond. A fork does not copy their sessions.
  const id = `opencode:${row.createdAt}${subagent ? `:${sessionId}` : ''}`;
  return {
    id,
    at: row.createdAt,
    session,
    client: 'opencode',
    clientVersion,
    cwd,
    subagent,
    spawnedAt,
    copied: row.createdAt < createdAt || undefined,
  };
}

function addMessage(
  {
    builder,
    request,
    reportSkipped,
  }: { builder: StepBuilder; request: ReadRequest; reportSkipped: (reason: string) => void },
  origin: ActionOrigin,
  message: SessionMessage,
): void {
  const addStep = (idSuffix: string, actions: AgentAction[], timestamp = origin.at) =>
    builder.add({ ...origin, id: `${origin.id}:${idSuffix}`, at: timestamp }, actions);
  switch (message.type) {
    case 'compaction':
      return addStep('compaction', [{ kind: 'compaction' }]);
    case 'instructions':
      return addStep('instructions', message.paths.map(createLoadAction));
    case 'user': {
      if (origin.subagent) return;
      const { text, inlineFileNames } = parsePromptText(message.text);
      addStep('prompt', [{ kind: 'prompt', text }]);
      const fileTree = request.steps?.fileTree;
      const inlinePaths = inlineFileNames.map((name) => fileTree && findInlineFile(name, text, origin.cwd, fileTree));
      // Each attachment is a step, because version 1 inserts its row separately from the prompt's.
      for (const [index, path] of [...message.fileUrls.map(parseFileUrl), ...inlinePaths].entries())
        if (path) addStep(`file:${index}`, [{ kind: 'mention', path }]);
      return;
    }
    case 'assistant':
      for (const [index, text] of message.texts.entries()) addStep(`text:${index}`, [{ kind: 'reply', text }]);
      for (const { id, name, state, startedAt } of message.toolCalls) {
        if (typeof id !== 'string' || typeof name !== 'string') reportSkipped('tool call has no id or name');
        else {
          const actions = mapToolCall(name, state);
          if (actions) addStep(`call:${id}`, actions, startedAt);
        }
      }
  }
}
