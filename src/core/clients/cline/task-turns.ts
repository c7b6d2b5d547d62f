import { basename, dirname, join } from 'node:path';
import { tryStat } from '../../fs/files';
import { MalformedLogError, readJsonSnapshot, tryReadJsonSnapshot } from '../../log-formats/json-snapshot';
import { asArray, asNumber, asObject, asString, parseJson, type JsonObject } from '../../util/json';
import { extractTagContent, getContentText, listContentTexts } from '../shared/message-content';
import { UI_MESSAGES_NAME } from './task-storage';

export interface TaskCall {
  name: string;
  /** Returns the argument `name` of a native call, or of an XML call in the model's text. */
  getArgument(name: string): string | undefined;
}

/** One message of a task. `key` is unique in the task, and is not reused after a checkpoint is restored. */
export type TaskTurn = { key: number; timestamp: number } & (
  { role: 'user'; texts: string[] } | { role: 'assistant'; text: string; calls: TaskCall[] } | { role: 'compaction' }
);

const XML_CALL_PATTERN = /<([a-z]+(?:_[a-z]+)+|condense|thinking)>([^]*?)<\/\1>/g;
/** Matches the start of each block in the text of a request, where they are joined by blank lines. */
const BLOCK_BOUNDARY_PATTERN =
  /\n\n(?:\[Tool[^\]\n]*\]\n)?(?=\[\w+(?: for '|\] Result:)|<environment_details>|\n*# (?:task_progress|todo list)|<(?:user_message|feedback)>)/i;

export function readTaskTurns(file: string): TaskTurn[] {
  const messages = readJsonSnapshot(file);
  if (!Array.isArray(messages)) throw new MalformedLogError('a task has no list of messages');
  const uiFile = join(dirname(file), UI_MESSAGES_NAME);
  const uiMessages = file === uiFile ? messages : tryReadJsonSnapshot(uiFile);
  const records = asArray(uiMessages).map(asObject);
  if (!uiMessages && messages.length > 0 && !asObject(messages[0]).ts && tryStat(uiFile))
    throw new MalformedLogError(`${UI_MESSAGES_NAME}, which has the times of its messages, is not valid JSON`);
  const turns = file === uiFile ? listUiTurns(records) : listApiTurns(messages.map(asObject), records, file);
  return [...turns, ...listTruncations(records)].sort((a, b) => a.timestamp - b.timestamp);
}

function listApiTurns(messages: JsonObject[], uiMessages: JsonObject[], file: string): TaskTurn[] {
  // Older versions have times only in the UI messages, where a request has the index of the message before it.
  const requests = uiMessages.filter(({ say }) => say === 'api_req_started');
  const requestTimes = new Map(
    requests.map(({ conversationHistoryIndex, ts }, index) => [
      (asNumber(conversationHistoryIndex) ?? 2 * index - 1) + 1,
      asNumber(ts),
    ]),
  );
  let timestamp =
    (asNumber(messages[0]?.ts) ??
      requestTimes.get(0) ??
      (Number(basename(dirname(file))) || (tryStat(file)?.mtimeMs ?? 0))) - 1;
  return messages.map(({ role, content, ts }, index): TaskTurn => {
    timestamp = Math.max(timestamp + 1, asNumber(ts) ?? requestTimes.get(index) ?? 0);
    const key = asNumber(ts) ?? index;
    const blocks = asArray(content).map(asObject);
    if (role === 'user') {
      const texts = blocks.flatMap((block) => listContentTexts(block.type === 'tool_result' ? block.content : [block]));
      return { key, timestamp, role, texts: typeof content === 'string' ? [content] : texts };
    }
    const text = getContentText(content);
    const nativeCalls = blocks
      .filter(({ type }) => type === 'tool_use')
      .map(({ name, input }) => ({
        name: asString(name) ?? '',
        getArgument: (argumentName: string) => asString(asObject(input)[argumentName]),
      }));
    const xmlCalls = Array.from(text.matchAll(XML_CALL_PATTERN), ([, name = '', body = '']) => ({
      name,
      getArgument: (argumentName: string) => extractTagContent(body, argumentName)?.trim(),
    }));
    return {
      key,
      timestamp,
      role: 'assistant',
      text: text.replace(XML_CALL_PATTERN, '').trim(),
      calls: [...nativeCalls, ...xmlCalls],
    };
  });
}

function listUiTurns(uiMessages: JsonObject[]): TaskTurn[] {
  return uiMessages.flatMap(({ say, ts: timestamp, text, partial }, index): TaskTurn[] => {
    if (typeof timestamp !== 'number' || typeof text !== 'string' || partial) return [];
    // The first message is the prompt, which the first request repeats.
    if ((say === 'text' || say === 'completion_result') && index > 0)
      return [{ key: timestamp, timestamp, role: 'assistant', text, calls: [] }];
    const request = say === 'api_req_started' && asString(asObject(parseJson(text)).request);
    return request ? [{ key: timestamp, timestamp, role: 'user', texts: request.split(BLOCK_BOUNDARY_PATTERN) }] : [];
  });
}

/** Lists the times at which the range of messages that Cline removes from the context grew. */
function listTruncations(uiMessages: JsonObject[]): TaskTurn[] {
  let previousEnd = 0;
  return uiMessages.flatMap(({ conversationHistoryDeletedRange, ts: timestamp }): TaskTurn[] => {
    const end = asNumber(asArray(conversationHistoryDeletedRange)[1]) ?? 0;
    if (end <= previousEnd || typeof timestamp !== 'number') return [];
    previousEnd = end;
    return [{ key: timestamp, timestamp, role: 'compaction' }];
  });
}
