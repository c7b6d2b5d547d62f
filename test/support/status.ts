import { getStatus } from '../../src/core/engine/status';
import type { Sandbox } from './sandbox';

export const DEFAULT_PROJECT_FILES = {
  'README.md': '# Shop\n',
  'docs/a.md': '# A\n',
  'docs/b.md': '# B\n',
  'src/app.js': '',
};

/** Returns the status as one CLI run computes it: with a new engine, which then saves its caches. */
export async function loadStatus(sandbox: Sandbox, directory: string, now?: string) {
  const engine = sandbox.createEngine(now);
  try {
    return await getStatus(engine, directory);
  } finally {
    await engine.close();
  }
}

/** Returns the read count of each doc that has at least one read. */
export function getReadCounts(report: { docs: { path: string; reads: number }[] }): Record<string, number> {
  return Object.fromEntries(report.docs.filter(({ reads }) => reads > 0).map(({ path, reads }) => [path, reads]));
}

export const loadReadCounts = async (sandbox: Sandbox, directory: string) =>
  getReadCounts(await loadStatus(sandbox, directory));

/** Formats `events` as lines of `.trigger-tree/history.jsonl`. Each event defaults to a read of docs/a.md. */
export function formatHistoryLines(...events: object[]): string {
  const defaults = { t: 'read', ts: '2026-12-01T10:00:00Z', session: 's1', path: 'docs/a.md', schema_version: 1 };
  return events.map((event) => `${JSON.stringify({ ...defaults, ...event })}\n`).join('');
}
