import { readAllRecords, type SkipReporter } from '../../log-formats/all-records';
import { readSnapshotText } from '../../log-formats/json-snapshot';
import { asArray, asObject, asString, type JsonObject } from '../../util/json';
import { describeUnknownName } from '../shared/format-drift';
import { getContentText } from '../shared/message-content';
import { KNOWN_RECORD_TYPES } from './known-names';

export type TranscriptEntry =
  | { kind: 'user' | 'assistant'; text: string }
  /** `input` is a string for a patch. */
  | { kind: 'call'; name: string; input: JsonObject | string };

export function readTranscriptEntries(file: string, reportSkipped: SkipReporter): TranscriptEntry[] {
  if (file.endsWith('.txt')) return parseTextTranscript(readSnapshotText(file));
  const entries: TranscriptEntry[] = [];
  const readRecord = ({ role, type, message }: JsonObject, line: number) => {
    const { content } = asObject(message);
    if (role === 'user' || role === 'assistant') entries.push({ kind: role, text: getContentText(content) });
    else if (role === undefined && type === undefined) reportSkipped('a record has neither a role nor a type', line);
    else if (!KNOWN_RECORD_TYPES.has(role ?? type))
      reportSkipped(describeUnknownName('record type', role ?? type, 'cursor'), line);
    for (const { type, name, input } of asArray(content).map(asObject))
      if (type === 'tool_use' && typeof name === 'string')
        entries.push({ kind: 'call', name, input: asString(input) ?? asObject(input) });
  };
  readAllRecords(file, readRecord, reportSkipped);
  return entries;
}

const BLOCK_START_PATTERN = /^(?:(user|assistant):$|\[Tool call\] (\w+)|\[Tool result\].*|\[Thinking\])/gm;

/** Parses the older text form. A block that is not terminated by a line feed is still being written. */
function parseTextTranscript(transcript: string): TranscriptEntry[] {
  const text = transcript.replaceAll('\r\n', '\n');
  const matches = [...text.matchAll(BLOCK_START_PATTERN)];
  return matches.flatMap(({ 0: header, 1: role, 2: name, index: offset }, index): TranscriptEntry[] => {
    const body = text.slice(offset + header.length, matches[index + 1]?.index);
    if (role === 'user' || role === 'assistant') return [{ kind: role, text: body.trim() }];
    if (!name || !body.endsWith('\n') || body === '\n') return [];
    return [{ kind: 'call', name, input: body.startsWith('\n') ? parseTextArguments(body) : body }];
  });
}

/** Each argument is `  name: value`. A value continues up to the next argument. */
function parseTextArguments(body: string): JsonObject {
  const input = new Map<string, string>();
  const [, ...parts] = body.split(/\n {2}([\w-]+): /);
  for (let index = 0; index < parts.length; index += 2) {
    const [name, value] = [parts[index]!, parts[index + 1]!.trimEnd()];
    // A later match can be a line of a file's content.
    if (!input.has(name)) input.set(name, /command|contents|string/.test(name) ? value : value.split('\n', 1)[0]!);
  }
  return Object.fromEntries(input);
}
