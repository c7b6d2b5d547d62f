import { isDocPath } from '../../fs/paths';
import { createReadEvent, type AgentEvent } from '../../model/events';
import { asObject, asString, asStrings, parseJson, type JsonObject } from '../../util/json';
import { asPositiveInteger, countLines, getContentText } from './message-content';
import { deduplicateEvents, resolveToolPath, type ToolCallContext } from './tool-call-events';

type FileToolHandler = (callContext: ToolCallContext, input: JsonObject, output: string) => AgentEvent[];

const handleReadFile: FileToolHandler = (callContext, input, output) => {
  const inputPath = asString(input.path) ?? asString(input.file_path);
  if (!inputPath || /^(Error: |ENOENT|Access denied)/.test(output)) return [];
  const path = resolveToolPath(callContext, inputPath);
  const outputLineCount = countLines(output);
  const bytes = Buffer.byteLength(output) || undefined;
  const head = asPositiveInteger(input.head);
  const tail = asPositiveInteger(input.tail);
  // Other servers have a tool of the same name, with different range parameters and headers.
  if (outputLineCount === 0 || 'offset' in input || 'length' in input || 'limit' in input)
    return [createReadEvent(path, undefined, undefined, bytes)];
  if (!head && !tail) return [createReadEvent(path, [[1, outputLineCount]], outputLineCount, bytes)];

  const fileLineCount = isDocPath(path) ? callContext.fileTree.readLines(path)?.length : undefined;
  if (head)
    return [createReadEvent(path, [[1, Math.min(head, fileLineCount || outputLineCount)]], fileLineCount, bytes)];
  return [
    createReadEvent(
      path,
      fileLineCount ? [[Math.max(1, fileLineCount - outputLineCount + 1), fileLineCount]] : undefined,
      fileLineCount,
      bytes,
    ),
  ];
};

const handleReadMultipleFiles: FileToolHandler = (callContext, input, output) =>
  deduplicateEvents(
    asStrings(input.paths)
      .filter((path) => !`\n${output}`.includes(`\n${path}: Error`))
      .map((path) => createReadEvent(resolveToolPath(callContext, path))),
  );

const createPathHandler =
  (kind: 'search' | 'edit'): FileToolHandler =>
  (callContext, { path, pattern, dryRun }) => {
    if (typeof path !== 'string' || dryRun === true) return [];
    const forDocs = kind === 'search' && isDocPath(asString(pattern) ?? '');
    return [{ kind, path: resolveToolPath(callContext, path), ...(forDocs && { forDocs }) }];
  };

const HANDLERS_BY_TOOL_NAME = new Map<string, FileToolHandler>([
  ['read_file', handleReadFile],
  ['read_text_file', handleReadFile],
  ['read_multiple_files', handleReadMultipleFiles],
  ['list_directory', createPathHandler('search')],
  ['list_directory_with_sizes', createPathHandler('search')],
  ['directory_tree', createPathHandler('search')],
  ['search_files', createPathHandler('search')],
  ['write_file', createPathHandler('edit')],
  ['edit_file', createPathHandler('edit')],
]);

/**
 * Some clients join the names of a server and its tool with one `_` or `-`, which both names may also contain. Returns
 * the file tool in which such a `name` ends, or else `name`.
 */
export const findFileToolName = (name: string): string =>
  (!name.includes('__') &&
    HANDLERS_BY_TOOL_NAME.keys().find((tool) => name.endsWith(`_${tool}`) || name.endsWith(`-${tool}`))) ||
  name;

/**
 * Returns the events of a successful call to a filesystem MCP server. The user chooses the server's name, so only the
 * tool's name is matched.
 */
export function extractMcpFileEvents(
  callContext: ToolCallContext,
  name: string,
  input: JsonObject,
  output: string,
): AgentEvent[] {
  const handler = HANDLERS_BY_TOOL_NAME.get(name.replace(/^.*(__|\.)/, ''));
  if (!handler) return [];
  return handler(callContext, input, unwrapResultText(output));
}

/** A client may send the model a result's JSON instead of its text, or on a line before it. */
function unwrapResultText(output: string): string {
  if (!/^(\{"content":|\[\{"(type|text)":)/.test(output)) return output;
  const result = parseJson(output) ?? parseJson(output.split('\n', 1)[0]!);
  return getContentText(asObject(result).content ?? result) || output;
}
