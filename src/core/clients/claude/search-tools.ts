import { isMarkdownPattern } from '../../fs/paths';
import type { AgentEvent } from '../../model/events';
import { asString, type JsonObject } from '../../util/json';
import { resolveToolPath, type ToolCallContext } from '../shared/tool-call-events';

export function extractGrepEvents(callContext: ToolCallContext, input: JsonObject): AgentEvent[] {
  const glob = asString(input.glob) ?? asString(input.include) ?? '';
  return createSearchEvents(
    callContext,
    input,
    glob,
    input.type === 'md' || input.type === 'markdown' || isMarkdownPattern(glob),
  );
}

export function extractGlobEvents(callContext: ToolCallContext, input: JsonObject): AgentEvent[] {
  const glob = asString(input.pattern) ?? '';
  return createSearchEvents(callContext, input, glob, isMarkdownPattern(glob));
}

export function extractLsEvents(callContext: ToolCallContext, input: JsonObject): AgentEvent[] {
  return createSearchEvents(callContext, input, '', false);
}

/**
 * The search target is `input.path` joined with the literal directory prefix of `glob`. With neither, there is an event
 * only if `forDocs` is true.
 */
function createSearchEvents(
  callContext: ToolCallContext,
  input: JsonObject,
  glob: string,
  forDocs: boolean,
): AgentEvent[] {
  const basePath = asString(input.path);
  const globPrefix = /^[^*?[{!]*[/\\]/.exec(glob)?.[0];
  if (!basePath && !globPrefix && !forDocs) return [];
  const path = resolveToolPath(
    { home: callContext.home, cwd: resolveToolPath(callContext, basePath || '.') },
    globPrefix ?? '.',
  );
  return [{ kind: 'search', path, ...(forDocs && { forDocs }) }];
}
