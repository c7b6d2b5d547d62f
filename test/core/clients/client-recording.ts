import { readFileSync, writeFileSync } from 'node:fs';
import { loadHomeRecording, type HomeRecordingSet } from '../../support/client-recordings';
import { loadRecording, readExpectedResults } from '../../support/recordings';
import type { Sandbox } from '../../support/sandbox';

/** Logs that a real client wrote. `recorded/<adapter id>.ts` exports a list of them as `RECORDINGS`. */
export interface ClientRecording {
  name: string;
  /** Creates the project and the client's stores in `sandbox`, and returns the project's root. */
  install(sandbox: Sandbox): string;
  /** The read count of each doc that was read, keyed by project-relative path. */
  expectedReadCounts: Record<string, number>;
  /** Matches the recorded prompts, commands and outputs, but no path or id. */
  privateTextPattern: RegExp;
  /**
   * Yields one function per write that the client made to the store `file`. Calling the last one restores the complete
   * recorded content.
   */
  iterateStoreWrites(file: string): Iterable<() => void>;
}

/** Replays the append-only `file` with two writes per line: one up to the middle of the line, and one up to its end. */
export function* iterateLineWrites(file: string): Generator<() => void> {
  const content = readFileSync(file);
  for (let start = 0, end; start < content.length; start = end) {
    end = content.indexOf('\n', start) + 1 || content.length;
    for (const length of [(start + end) >> 1, end]) yield () => writeFileSync(file, content.subarray(0, length));
  }
}

/** Lists the recordings of each version of `clientId` in the `basic` set. */
export function listBasicRecordings(clientId: string): ClientRecording[] {
  return Object.entries<any>(readExpectedResults('basic').clients)
    .filter(([name]) => name.startsWith(`${clientId}-`))
    .map(([name, { totals }]) => ({
      name,
      install: (sandbox) => loadRecording(sandbox, 'basic', name),
      expectedReadCounts: toReadCounts(totals),
      privateTextPattern: /CANARY|refunds|database|cat /,
      iterateStoreWrites: iterateLineWrites,
    }));
}

/** Lists the recordings of each version of `clientId` in a set of home directory overlays. */
export function listHomeRecordings(
  clientId: string,
  iterateStoreWrites: ClientRecording['iterateStoreWrites'] = iterateLineWrites,
  recordingSet: HomeRecordingSet = 'clients',
): ClientRecording[] {
  return Object.entries<any>(readExpectedResults(recordingSet).clients)
    .filter(([name]) => name.startsWith(`${clientId}-`))
    .map(([name, { totals }]) => ({
      name: `${recordingSet}/${name}`,
      install: (sandbox) => loadHomeRecording(sandbox, name, recordingSet),
      expectedReadCounts: toReadCounts(totals),
      privateTextPattern: /CANARY|deploys work|newcomer|cat /,
      iterateStoreWrites,
    }));
}

const toReadCounts = (totals: Record<string, { reads?: number }>): Record<string, number> =>
  Object.fromEntries(Object.entries(totals).flatMap(([path, { reads }]) => (reads ? [[path, reads]] : [])));
