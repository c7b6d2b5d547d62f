import { createDiskFileTree } from '../ingestion/disk-file-tree';
import type { SyncResult } from '../ingestion/project-history';
import type { Step } from '../model/events';
import type { Operation } from '../model/operation';
import { truncateText } from '../text/format';
import { redactSecrets } from '../text/redact';
import type { Violation } from './report';

const MAX_TEXT_LENGTH = 4000;

/** The tool call of a violation, as read from the client's log. */
export interface OffendingCall {
  kind: 'command' | 'edit' | 'prompt';
  /** The command line, or each edited path with its added text. Redacted and truncated. Empty for a prompt. */
  text: string;
  /** The absolute path of the log. */
  logFile: string;
}

/** Returns undefined if the log no longer exists. */
export async function readOffendingCall(
  { session, step: stepId }: Pick<Violation, 'session' | 'step'>,
  { logs, pathResolver }: SyncResult,
  root: string,
  home: string,
): Promise<OffendingCall | undefined> {
  const fileTree = createDiskFileTree(pathResolver, root);
  for (const log of logs.filter(({ origin }) => origin.session === session)) {
    let operations: Operation[] | undefined;
    const emit = (step: Step) => {
      if (step.id === stepId)
        operations = [
          ...(step.operations ?? []),
          ...(step.events.filter((event) => event.kind === 'edit' && !step.operations?.length) as Operation[]),
        ];
    };
    const isDone = () => operations !== undefined;
    await log.adapter.readSession(log, { steps: { fileTree, home, emit, includesOperations: true }, isDone });
    if (!operations) continue;
    const commandLines = new Set(operations.flatMap((item) => ('commandLine' in item && item.commandLine) || []));
    const edits = operations.flatMap((item) => {
      const path = item.kind === 'edit' ? pathResolver.resolvePath(item.path)?.path : undefined;
      return item.kind === 'edit' && path ? [path, item.addedText ?? ''].join('\n').trim() : [];
    });
    const kind = commandLines.size > 0 ? 'command' : edits.length > 0 ? 'edit' : 'prompt';
    const text = (kind === 'command' ? [...commandLines] : edits).join('\n\n');
    return { kind, text: truncateText(redactSecrets(text), MAX_TEXT_LENGTH), logFile: log.file };
  }
  return undefined;
}
