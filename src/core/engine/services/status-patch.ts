import { setImmediate } from 'node:timers/promises';
import type { StatusReport } from './status-report';
import type { DocStatus } from '../../insights/status';
import { isObject } from '../../util/json';

// The status is sent as a patch, because receiving 10,000 rows blocks the extension host's thread for tens of
// milliseconds, and a doc read changes only one row.

/**
 * Heat decays continuously. A row is not resent for a relative change below this value, which is just under an hour of
 * decay.
 */
const HEAT_CHANGE_TOLERANCE = 0.0009;
const ROWS_PER_PAGE = 1000;

export interface VersionedStatus {
  version: number;
  status: StatusReport;
}

/** A status with only the doc rows that differ, by index, from those of the editor's current version. */
export interface StatusPatch extends Omit<StatusReport, 'docs'> {
  version: number;
  docCount: number;
  changedDocs: [index: number, row: DocStatus][];
}

/** A patch as JSON strings, which the host receives several times faster than objects and parses one page at a time. */
export interface SerializedStatusPatch {
  header: string;
  pages: string[];
}

export function serializePatch({ changedDocs, ...header }: StatusPatch): SerializedStatusPatch {
  const pages = [];
  for (let start = 0; start < changedDocs.length; start += ROWS_PER_PAGE) {
    pages.push(JSON.stringify(changedDocs.slice(start, start + ROWS_PER_PAGE)));
  }
  return { header: JSON.stringify(header), pages };
}

export async function deserializePatch({ header, pages }: SerializedStatusPatch): Promise<StatusPatch> {
  const changedDocs: StatusPatch['changedDocs'] = [];
  for (const page of pages) {
    if (changedDocs.length > 0) await setImmediate();
    changedDocs.push(...(JSON.parse(page) as typeof changedDocs));
  }
  return { ...(JSON.parse(header) as StatusPatch), changedDocs };
}

export function computePatch(previous: VersionedStatus | undefined, { version, status }: VersionedStatus): StatusPatch {
  const { docs, ...otherFields } = status;
  const changedDocs: StatusPatch['changedDocs'] = [];
  docs.forEach((row, index) => isEquivalent(row, previous?.status.docs[index]) || changedDocs.push([index, row]));
  return { ...otherFields, version, docCount: docs.length, changedDocs };
}

export function applyPatch(previous: VersionedStatus | undefined, patch: StatusPatch): VersionedStatus {
  const { version, docCount, changedDocs, ...otherFields } = patch;
  const docs = previous?.status.docs.slice(0, docCount) ?? [];
  for (const [index, row] of changedDocs) docs[index] = row;
  return { version, status: { ...otherFields, docs } };
}

/** Like `isDeepStrictEqual`, but compares `heat` values within `HEAT_CHANGE_TOLERANCE`. */
function isEquivalent(a: unknown, b: unknown, key?: string): boolean {
  if (a === b) return true;
  if (key === 'heat') return Math.abs(Number(a) - Number(b)) < Number(b) * HEAT_CHANGE_TOLERANCE;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => isEquivalent(item, b[index]));
  if (!isObject(a) || !isObject(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((name) => isEquivalent(a[name], b[name], name));
}
