import { getParentDirectory, normalizePath } from '../../fs/paths';
import type { RecordReader } from '../../log-formats/json-lines';
import { asArray, asObject, asString, type JsonObject } from '../../util/json';
import { parseTime } from '../../util/time';
import type { ActionOrigin, AgentAction } from '../shared/agent-action';
import { describeUnknownName } from '../shared/format-drift';
import type { ActionLogContext } from '../shared/json-lines-storage';
import { getContentText } from '../shared/message-content';
import { PendingCalls } from '../shared/pending-calls';
import { StepBuilder } from '../shared/step-builder';
import { matchPathActions } from '../shared/tool-actions';
import { KNOWN_RECORD_TYPES, KNOWN_ROLES } from './known-names';
import { mapToolCall } from './tools';

interface SessionHeader {
  session: string;
  cwd: string;
  /** For a fork: entries before this timestamp were copied from its parent. */
  forkedAt?: number;
}

interface PendingCall {
  origin: ActionOrigin;
  name: string;
  input: JsonObject;
}

const LOADED_FILE_PATTERN = /^<project_instructions path="([^"\n]+)">/gm;
const ATTACHED_FILE_PATTERN = /^<file name="([^"\n]+)">[^]*?<\/file>\n?/;
const EXPANDED_SKILL_PATTERN = /^<skill name="([^"\n]+)" location="([^"\n]+)">\n[^]*?\n<\/skill>\s*/;

export const createActionReader = (logContext: ActionLogContext, checkpoint?: unknown): RecordReader =>
  new SessionReader(logContext, checkpoint as SessionHeader | undefined);

/** Converts the entries of a session file to actions, whichever branch of the session's tree they are on. */
class SessionReader implements RecordReader {
  private readonly builder: StepBuilder;
  private readonly pendingCalls = new PendingCalls<PendingCall>();

  constructor(
    private readonly logContext: ActionLogContext,
    private header: SessionHeader | undefined,
  ) {
    this.builder = new StepBuilder(logContext.request, logContext.reportSkipped);
  }

  getCheckpoint(): SessionHeader | undefined {
    return this.pendingCalls.isEmpty ? this.header : undefined;
  }

  read(record: JsonObject): void {
    const { type, id, cwd } = record;
    if (type === 'session' && typeof id === 'string' && typeof cwd === 'string') {
      const forkedAt = record.parentSession ? parseTime(record.timestamp) : undefined;
      this.header ??= { session: id, cwd: normalizePath(cwd), forkedAt };
    }
    if (!KNOWN_RECORD_TYPES.has(type)) this.logContext.reportSkipped(describeUnknownName('record type', type, 'pi'));
    if (type !== 'message' && type !== 'compaction') return;
    this.pendingCalls.countRecord();
    const message = asObject(record.message);
    if (message.role === 'toolResult') return this.readResult(message);

    const origin = this.createOrigin(record);
    if (!origin) return;
    if (type === 'compaction') {
      this.builder.add(origin, [{ kind: 'compaction' }, ...listLoads(asObject(record.systemMessage))]);
    } else if (message.role === 'system') {
      const loads = listLoads(message);
      if (loads.length > 0) this.builder.add(origin, loads);
    } else if (message.role === 'user') {
      this.pendingCalls.expireAll();
      this.builder.add(origin, parsePrompt(getContentText(message.content)));
    } else if (message.role === 'assistant') this.readAssistantMessage(origin, message);
    else if (!KNOWN_ROLES.has(message.role))
      this.logContext.reportSkipped(describeUnknownName('record type', message.role, 'pi'));
  }

  private readAssistantMessage(origin: ActionOrigin, { content }: JsonObject): void {
    this.builder.add(origin, [{ kind: 'reply', text: getContentText(content) }]);
    for (const block of asArray(content)) {
      const { type, id, name, arguments: input } = asObject(block);
      if (type !== 'toolCall') continue;
      if (typeof id !== 'string' || typeof name !== 'string')
        this.logContext.reportSkipped('toolCall block has no id or name');
      else this.pendingCalls.add(id, { origin: { ...origin, id: `${origin.id}:${id}` }, name, input: asObject(input) });
    }
  }

  private readResult({ toolCallId, content, isError, nestedCalls }: JsonObject): void {
    const call = this.pendingCalls.take(asString(toolCallId) ?? '');
    if (!call) return;
    const { origin, name, input } = call;
    const actions = mapToolCall({ name, input, output: getContentText(content), isError: isError === true });
    this.builder.add(origin, nestedCalls ? [...actions, ...listNestedActions(nestedCalls)] : actions);
  }

  private createOrigin(record: JsonObject): ActionOrigin | undefined {
    const timestamp = parseTime(record.timestamp);
    if (!this.header || timestamp === undefined) {
      this.logContext.reportSkipped('entry has no timestamp, or precedes the session header');
      return undefined;
    }
    const { session, cwd, forkedAt = -Infinity } = this.header;
    // An entry's id has only 8 hex digits, so it is not unique across sessions.
    const id = `pi:${asString(record.id) ?? ''}:${timestamp}`;
    return { id, at: timestamp, session, client: 'pi', cwd, copied: timestamp < forkedAt || undefined };
  }
}

const listLoads = ({ sections }: JsonObject): AgentAction[] =>
  matchPathActions('load', asString(asObject(sections).project_context) ?? '', LOADED_FILE_PATTERN);

/** Separates what the user typed from the files and the skill that the client put before it. */
function parsePrompt(text: string): AgentAction[] {
  const actions: AgentAction[] = [];
  for (let match; (match = ATTACHED_FILE_PATTERN.exec(text)); text = text.slice(match[0].length))
    actions.push({ kind: 'mention', path: match[1]! });
  const [skillText, name, location] = EXPANDED_SKILL_PATTERN.exec(text) ?? [];
  if (skillText && location) {
    actions.push({ kind: 'skill', name, directory: getParentDirectory(normalizePath(location)) });
    text = `/skill:${name} ${text.slice(skillText.length)}`.trimEnd();
  }
  return [{ kind: 'prompt', text }, ...actions];
}

/** The results of the calls that a script makes are not logged, so only its edits and searches are certain. */
function listNestedActions(nestedCalls: unknown): AgentAction[] {
  return asArray(asObject(nestedCalls).calls)
    .map(asObject)
    .flatMap(({ name, arguments: input, status }) =>
      mapToolCall({
        name: asString(name) ?? '',
        input: asObject(input),
        output: '',
        isError: !/^(ok|success|completed)$/.test(asString(status) ?? ''),
      }),
    )
    .filter(({ kind }) => kind === 'edit' || kind === 'search');
}
