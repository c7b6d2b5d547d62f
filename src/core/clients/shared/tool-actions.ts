import { asString, type JsonObject } from '../../util/json';
import type { AgentAction, ReadAction } from './agent-action';
import { countLines } from './message-content';

/** A tool call together with its result. */
export interface CompletedCall {
  name: string;
  input: JsonObject;
  /** The text that the model received. */
  output: string;
  isError: boolean;
}

/** Returns `createActions(argument)`, or reports `call` as malformed if the required `argument` is not a string. */
export function requireArgument(
  call: Pick<CompletedCall, 'name'>,
  argument: unknown,
  createActions: (argument: string) => AgentAction[],
): AgentAction[] {
  return typeof argument === 'string' && argument
    ? createActions(argument)
    : [{ kind: 'malformed', toolName: call.name }];
}

export const createEditActions = (
  call: CompletedCall,
  path: unknown,
  addedText: unknown,
  replacedText?: unknown,
): AgentAction[] =>
  requireArgument(call, path, (path) => [
    { kind: 'edit', path, addedText: asString(addedText), replacedText: asString(replacedText) },
  ]);

/** Returns the action of a shell call without a result. Returns none if `input` has no command. */
export const createUnconfirmedCommandActions = (
  { command }: JsonObject,
  unconfirmedExecution: 'possible' | 'denied',
): AgentAction[] =>
  typeof command === 'string'
    ? [{ kind: 'command', command, output: undefined, exitCode: undefined, unconfirmedExecution }]
    : [];

export const createSearchActions = (path: unknown, glob?: unknown): AgentAction[] => [
  { kind: 'search', path: asString(path), glob: asString(glob) },
];

/** The tools of a client that its parser does not map. Any other name indicates a change of the format. */
export interface KnownTools {
  /** The built-in tools that read and edit no project file. */
  ignoredNames: Set<unknown>;
  /** Matches the tools that may access files: those of MCP servers, which the user chooses, and script runners. */
  openEndedPattern: RegExp;
}

/** Returns the set of the whitespace-separated `names`. */
export const parseNameSet = (names: string): Set<unknown> => new Set(names.split(/\s+/));

export const createUnmappedActions = (
  { name, input, output }: Omit<CompletedCall, 'isError'>,
  { ignoredNames, openEndedPattern }: KnownTools,
): AgentAction[] =>
  ignoredNames.has(name)
    ? []
    : [{ kind: 'unmapped', toolName: name, input, output, isKnown: openEndedPattern.test(name) }];

/** Returns the read of `output`, which is the text of the file from `firstLine` to its end. */
export function createReadToEndAction(path: string, output: string, firstLine = 1): ReadAction {
  const lineCount = firstLine - 1 + countLines(output);
  return lineCount === 0
    ? { kind: 'read', path }
    : { kind: 'read', path, lines: [firstLine, lineCount], lineCount, output };
}

/** Returns one action of `kind` per match of the global `pattern`, whose first group is a path. */
export const matchPathActions = (kind: 'load' | 'mention', text: string, pattern: RegExp): AgentAction[] =>
  Array.from(text.matchAll(pattern), ([, path = '']) => ({ kind, path }));
