import { createRecordedProject, readRecordedLogs } from '../../support/recordings';
import type { Sandbox } from '../../support/sandbox';

const UUID_PATTERN = /([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{8})[\da-f]{4}/g;
const CALL_ID_PREFIX_PATTERN = /"(toolu_|call_)/g;

/** Copies the recorded sessions of `client`, with unique ids in each copy, until they total `megabytes`. */
export function writeRecordedCopies(sandbox: Sandbox, client: string, megabytes: number): string {
  const root = createRecordedProject(sandbox, 'basic');
  const logs = Object.entries(readRecordedLogs(sandbox, 'basic', client));
  const bytesPerCopy = logs.reduce((sum, [, text]) => sum + text.length, 0);
  for (let copyIndex = 0; copyIndex * bytesPerCopy < megabytes * 2 ** 20; copyIndex++) {
    const copyId = copyIndex.toString(16).padStart(4, '0');
    const rewriteIds = (text: string) =>
      text
        .replace(UUID_PATTERN, (_, prefix) => prefix + copyId)
        .replace(CALL_ID_PREFIX_PATTERN, (prefix) => prefix + copyId);
    sandbox.writeFiles(
      sandbox.home,
      Object.fromEntries(logs.map(([path, text]) => [rewriteIds(path), rewriteIds(text)])),
    );
  }
  return root;
}
