import { getRelativePath, isMarkdownPath, listAncestorDirectories } from '../../../src/core/fs/paths';
import type { AgentEvent } from '../../../src/core/model/events';
import type { FileTree } from '../../../src/core/model/file-tree';
import type { ShellCall } from '../../../src/core/shell/runtime/shell-call';
import { extractShellEvents } from '../../../src/core/shell/shell-events';

export const ROOT = '/home/dev/shop';
const CALL_TIMESTAMP = 1000;

/** Generates a doc of `length` unique lines, with a heading every ten lines. */
export const generateDoc = (name: string, length: number) =>
  Array.from(
    { length },
    (_, index) => `${index % 10 ? 'Text' : `## Part ${index / 10}`} <${name}:${index + 1}>\n`,
  ).join('');

export const FILES: Record<string, string> = Object.fromEntries(
  Object.entries({
    'README.md': 8,
    'docs/a.md': 30,
    'docs/b.md': 12,
    'docs/long.md': 100,
    'docs/my notes.md': 5,
    'docs/adr/01.md': 4,
    'docs/adr/02.md': 6,
    'src/app.ts': 50,
  }).map(([path, length]) => [path, generateDoc(path, length)]),
);

/** Returns lines `first` to `last` of `FILES[path]`, as a command would print them. */
export const getFileLines = (path: string, first = 1, last = Infinity) =>
  FILES[path]
    .split(/(?<=\n)/)
    .slice(first - 1, last)
    .join('');

/** `newerPaths` lists the files that were modified after the call. */
export function createFileTree(files: Record<string, string>, root = ROOT, newerPaths: string[] = []): FileTree {
  const directories = new Set(Object.keys(files).flatMap(listAncestorDirectories));
  const linesByPath = new Map(Object.entries(files).map(([path, text]) => [path, text.replace(/\n$/, '').split('\n')]));
  return {
    isInProject: (path) => getRelativePath(root, path) !== undefined,
    getEntry(path) {
      const relativePath = getRelativePath(root, path) ?? '/';
      if (!directories.has(relativePath) && !linesByPath.has(relativePath)) return undefined;
      return {
        isDirectory: directories.has(relativePath),
        modifiedAt: CALL_TIMESTAMP + (newerPaths.includes(relativePath) ? 1 : -1),
      };
    },
    listNames: (directory) =>
      [...directories, ...linesByPath.keys()]
        .flatMap((path) => getRelativePath(directory, `${root}/${path}`) ?? [])
        .filter((name) => name && !name.includes('/'))
        .sort(),
    readLines: (path) => (isMarkdownPath(path) ? linesByPath.get(getRelativePath(root, path) ?? '') : undefined),
  };
}

export type ShellTestOptions = Partial<ShellCall> & {
  files?: Record<string, string>;
  newerPaths?: string[];
  root?: string;
  reportSkipped?: (reason: string) => void;
};

/** By default, the command succeeded and its output is the placeholder "ok". */
export function extractEvents(
  command: string | string[],
  { files = FILES, newerPaths, root = ROOT, reportSkipped = () => {}, ...call }: ShellTestOptions = {},
) {
  const defaults = { cwd: root, home: '/home/dev', timestamp: CALL_TIMESTAMP, output: 'ok', exitCode: 0 };
  return extractShellEvents({ command, ...defaults, ...call }, createFileTree(files, root, newerPaths), reportSkipped);
}

/**
 * Formats the events of `command`, such as `docs/a.md:1-5,9-9; search docs; test passed`. A read without a range ends
 * in `:?`.
 */
export function summarizeEvents(command: string | string[], options: ShellTestOptions = {}): string {
  const formatEvent = (event: AgentEvent) => {
    if (event.kind === 'test') return `test ${event.passed ? 'passed' : 'failed'}`;
    if (!('path' in event)) return event.kind;
    const path = (getRelativePath(options.root ?? ROOT, event.path) ?? event.path) || '.';
    if (event.kind === 'read') return `${path}:${event.lines?.map((range) => range.join('-')).join() ?? '?'}`;
    return `${event.kind} ${path}${event.kind === 'search' && event.forDocs ? ' for docs' : ''}`;
  };
  return extractEvents(command, options).map(formatEvent).join('; ');
}
