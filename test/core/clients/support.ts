import { readFileSync } from 'node:fs';
import type { JsonLinesParser } from '../../../src/core/clients/shared/json-lines-storage';
import { getRelativePath } from '../../../src/core/fs/paths';
import type { RecordReader } from '../../../src/core/log-formats/json-lines';
import type { AgentEvent, Message, Step } from '../../../src/core/model/events';
import type { FileTree } from '../../../src/core/model/file-tree';
import { DEFAULT_FILE_DATE } from '../../support/sandbox';

export const readRecords = (file: string): any[] =>
  readFileSync(file, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Creates an in-memory file tree, so that `root` can be a path of any platform. */
export function createFileTree(root: string, files: Record<string, string>): FileTree {
  const listDescendants = (path: string) =>
    Object.keys(files).flatMap((file) => getRelativePath(path, `${root}/${file}`) ?? []);
  const isInProject = (path: string) => getRelativePath(root, path) !== undefined;
  return {
    isInProject,
    getEntry: (path) =>
      isInProject(path) && listDescendants(path).length > 0
        ? { isDirectory: listDescendants(path)[0] !== '', modifiedAt: DEFAULT_FILE_DATE.getTime() }
        : undefined,
    listNames: (directory) => [...new Set(listDescendants(directory).map((path) => path.split('/')[0]))].sort(),
    readLines: (path) => files[getRelativePath(root, path) ?? '']?.replace(/\n$/, '').split('\n'),
  };
}

/** Creates helpers that read the logs of one client in one project. */
export function createLogReader(parser: JsonLinesParser, root: string, projectFiles: Record<string, string>) {
  const fileTree = createFileTree(root, projectFiles);

  function readLogs(...logs: { file: string }[]) {
    const steps = new Map<string, Step>();
    const skipped: string[] = [];
    const emit = (step: Step) => void (steps.has(step.id) || steps.set(step.id, step));
    const logContext = {
      emit,
      reportSkipped: (reason: string) => void skipped.push(reason),
      fileTree,
      home: '/home/dev',
    };
    const checkpoints = logs.map(({ file }) =>
      readWithRestarts(file, (checkpoint) => parser.createStepReader({ ...logContext, file }, checkpoint)),
    );
    const events = [...steps.values()].flatMap((step) => step.events);
    return { steps: [...steps.values()], skipped, checkpoints, events, eventDescriptions: events.map(describeEvent) };
  }

  /** Formats an event as a short string, such as `read docs/a.md 1-3 of 3`. */
  function describeEvent(event: AgentEvent): string {
    const subject =
      'path' in event ? (getRelativePath(root, event.path) ?? event.path) || '.' : 'name' in event && event.name;
    const lines = event.kind === 'read' && event.lines?.map((range) => range.join('-')).join(',');
    const lineCountText = event.kind === 'read' && event.lineCount && `of ${event.lineCount}`;
    const outcome = event.kind === 'test' && (event.passed ? 'passed' : 'failed');
    return [event.kind, subject, lines, lineCountText, outcome, 'forDocs' in event && 'for docs']
      .filter(Boolean)
      .join(' ');
  }

  return {
    readLogs,
    describeEvents: (...logs: { file: string }[]) => readLogs(...logs).eventDescriptions,
    /** Returns the project-relative paths of the read events. */
    listReadPaths: (...logs: { file: string }[]) =>
      readLogs(...logs).events.flatMap((event) => (event.kind === 'read' ? [getRelativePath(root, event.path)] : [])),
    readMessages({ file }: { file: string }): Message[] {
      const messages: Message[] = [];
      readWithRestarts(file, (checkpoint) =>
        parser.createMessageReader({ file, emit: (item) => messages.push(item), reportSkipped() {} }, checkpoint),
      );
      return messages;
    },
  };
}

/**
 * Creates a new reader from every checkpoint, so that each test also verifies that a checkpoint contains all the
 * reader's state.
 */
function readWithRestarts(file: string, createReader: (checkpoint?: unknown) => RecordReader): unknown {
  let reader = createReader();
  for (const record of readRecords(file)) {
    reader.read(record);
    const checkpoint = reader.getCheckpoint();
    if (checkpoint !== undefined) reader = createReader(JSON.parse(JSON.stringify(checkpoint)));
  }
  return reader.getCheckpoint();
}
