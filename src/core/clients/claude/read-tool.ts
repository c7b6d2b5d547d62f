import { createReadEvent, type AgentEvent } from '../../model/events';
import { asObject, asString, type JsonObject } from '../../util/json';
import { asPositiveInteger } from '../shared/message-content';
import type { ToolCallContext } from '../shared/tool-call-events';

// The client splits a file at each line feed, so it reports an extra empty last line for a file that ends in one. This
// module excludes that line.

const DEFAULT_LINE_LIMIT = 2000;
const NUMBERED_LINE_PATTERN = /^ *(\d+)[\t→]\r?(.?)/;

/**
 * Returns the read event of a successful Read call, from its `toolUseResult` or else from the text sent to the model.
 */
export function extractReadToolEvents(
  callContext: ToolCallContext,
  path: string,
  input: JsonObject,
  { text, details }: { text: string; details: JsonObject },
): AgentEvent[] {
  if (text.includes('Warning: the file exists but is shorter than') && !NUMBERED_LINE_PATTERN.test(text)) return [];
  return [
    createEventFromDetails(callContext, path, asObject(details.file)) ??
      createEventFromText(path, input, text) ??
      createEventFromInput(path, input, details),
  ];
}

function createEventFromDetails(callContext: ToolCallContext, path: string, file: JsonObject): AgentEvent | undefined {
  const firstLine = asPositiveInteger(file.startLine) ?? 1;
  const returnedLineCount = asPositiveInteger(file.numLines);
  const totalLineCount = asPositiveInteger(file.totalLines);
  if (!returnedLineCount || !totalLineCount) return undefined;
  const lastLine = firstLine + returnedLineCount - 1;
  const content = asString(file.content);
  // A partial read does not include the end of the file. Nearly all files end in a newline, so that is assumed unless
  // the file on disk has `totalLineCount` lines.
  const hasTrailingEmptyLine =
    lastLine >= totalLineCount
      ? content === '' || content?.endsWith('\n')
      : callContext.fileTree.readLines(path)?.length !== totalLineCount;
  const lineCount = hasTrailingEmptyLine ? totalLineCount - 1 : totalLineCount;
  const bytes = content === undefined ? undefined : Buffer.byteLength(content);
  return createReadEvent(
    path,
    firstLine <= lineCount ? [[firstLine, Math.min(lastLine, lineCount)]] : [],
    lineCount,
    bytes,
  );
}

function createEventFromText(path: string, input: JsonObject, text: string): AgentEvent | undefined {
  const firstLine = asPositiveInteger(NUMBERED_LINE_PATTERN.exec(text)?.[1]);
  const lastNumberedLine = firstLine && findLastNumberedLine(text);
  if (!firstLine || !lastNumberedLine || lastNumberedLine.lineNumber < firstLine) return undefined;
  const reachedEnd =
    lastNumberedLine.lineNumber - firstLine + 1 < (asPositiveInteger(input.limit) ?? DEFAULT_LINE_LIMIT);
  const lastLine =
    reachedEnd && lastNumberedLine.isEmpty ? lastNumberedLine.lineNumber - 1 : lastNumberedLine.lineNumber;
  const bytes = Buffer.byteLength(text.slice(0, lastNumberedLine.end).replace(/^ *\d+[\t→]/gm, ''));
  return createReadEvent(
    path,
    firstLine <= lastLine ? [[firstLine, lastLine]] : [],
    reachedEnd ? lastLine : undefined,
    bytes,
  );
}

/** Scans `text` backwards, since only a system reminder can follow the file's content. */
function findLastNumberedLine(text: string): { lineNumber: number; isEmpty: boolean; end: number } | undefined {
  for (let end = text.length; end > 0;) {
    const start = text.lastIndexOf('\n', end - 1) + 1;
    const match = NUMBERED_LINE_PATTERN.exec(text.slice(start, end));
    if (match) return { lineNumber: asPositiveInteger(match[1]) ?? 0, isEmpty: match[2] === '', end };
    end = start - 1;
  }
  return undefined;
}

/** The fallback for a result without file content, as when the unchanged file is already in the agent's context. */
function createEventFromInput(path: string, input: JsonObject, details: JsonObject): AgentEvent {
  const firstLine = asPositiveInteger(input.offset) ?? 1;
  const limit = asPositiveInteger(input.limit);
  return createReadEvent(
    path,
    limit ? [[firstLine, firstLine + limit - 1]] : undefined,
    undefined,
    details.type === 'file_unchanged' ? 0 : undefined,
  );
}
