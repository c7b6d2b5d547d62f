import { DOC_EXTENSION_SOURCE, getBaseName, isDocPath } from '../../fs/paths';
import type { AgentEvent } from '../../model/events';
import { LoggedOutput } from '../../shell/runtime/logged-output';
import { asString } from '../../util/json';
import { getClientDisplayName } from '../definitions';
import { MAX_REPORTED_NAME_COUNT } from './skip-list';
import { resolveToolPath, type ToolCallContext } from './tool-call-events';

// Clients change their formats without notice. These checks report what a parser may have missed as skipped input.

const MAX_CANDIDATE_COUNT = 50;
const MAX_INPUT_LENGTH = 20_000;
const DOC_EXTENSION_PATTERN = new RegExp(String.raw`\.${DOC_EXTENSION_SOURCE}`, 'i');

/** A diagnostic never quotes the log, so only an identifier is shown. */
const formatIdentifier = (value: unknown) => /^[\w.:+-]{1,64}$/.exec(asString(value) ?? '')?.[0];

/** Formats a client's name and logged version, such as `Acme 1.2.3`. */
export const formatClientVersion = (displayName: string, version: unknown): string =>
  `${displayName} ${formatIdentifier(version) ?? 'of an unknown version'}`;

/** Returns the diagnostic for a record type or tool of the client `clientId` that its parser does not know. */
export const describeUnknownName = (
  category: 'record type' | 'tool',
  name: unknown,
  clientId: string,
  version?: unknown,
): string => `${formatUnknownName(category, name)} (${formatClientVersion(getClientDisplayName(clientId), version)})`;

const formatUnknownName = (category: string, name: unknown) => `unknown ${category} "${formatIdentifier(name) ?? '?'}"`;

/**
 * Reports a record type or tool once per log. `reportedNames` is the result of the previous call, and belongs in the
 * parser's checkpoint.
 */
export function reportUnknownName(
  reportSkipped: (reason: string) => void,
  reportedNames: string[] = [],
  { category, name, clientVersion }: { category: 'record type' | 'tool'; name: unknown; clientVersion: string },
): string[] {
  const description = formatUnknownName(category, name);
  if (reportedNames.includes(description) || reportedNames.length >= MAX_REPORTED_NAME_COUNT) return reportedNames;
  reportSkipped(`${description} (${clientVersion})`);
  return [...reportedNames, description];
}

/** Reports a call whose `input` names a doc and whose output has that doc's text, unless `events` account for it. */
export function reportUncountedDocText(
  callContext: ToolCallContext,
  { input, getOutput, clientVersion }: { input: unknown; getOutput: () => string; clientVersion: string },
  events: AgentEvent[],
): void {
  const docNames = events.some(({ kind }) => kind === 'search') ? [] : listDocNames(input);
  if (docNames.length === 0) return;
  // A file of the same name in another checkout has the same text.
  const countedNames = new Set(events.flatMap((event) => ('path' in event ? getBaseName(event.path) : [])));
  let loggedOutput: LoggedOutput | undefined;
  const isUncounted = (word: string) => {
    const path = resolveToolPath(callContext, word);
    const lines = countedNames.has(getBaseName(path)) ? undefined : callContext.fileTree.readLines(path);
    if (!lines) return false;
    loggedOutput ??= new LoggedOutput(getOutput());
    return loggedOutput.containsFileText(lines) && !loggedOutput.hasDiff;
  };
  if (docNames.slice(0, MAX_CANDIDATE_COUNT).some(isUncounted))
    callContext.reportSkipped(`a tool result has the text of a doc, but no read was derived (${clientVersion})`);
}

/** Returns the words in the strings of `input` that end in the extension of a doc. */
function listDocNames(input: unknown, depth = 0): string[] {
  if (typeof input === 'object' && input !== null && depth < 4)
    return Object.values(input).flatMap((value) => listDocNames(value, depth + 1));
  if (typeof input !== 'string' || input.length > MAX_INPUT_LENGTH || !DOC_EXTENSION_PATTERN.test(input)) return [];
  const words = input.split(/[\s"'`;|&()<>=,]+/);
  const isPathWithSpaces = words.length > 1 && input.length < 1024;
  return (isPathWithSpaces ? [input, ...words] : words).filter(isDocPath);
}
