import type { Engine } from './engine';
import { computePartialStatus } from './services/partial-status';
import { getStatusCache } from './services/status-cache';
import { computePatch, serializePatch, type SerializedStatusPatch } from './services/status-patch';
import { getStatusTracker } from './services/status-tracker';

/** Returns the project's status as a patch against `baseVersion`, the version that the caller has. */
export async function getStatusPatch(
  engine: Engine,
  directory: string,
  baseVersion: number | undefined,
): Promise<SerializedStatusPatch> {
  return serializePatch(await getStatusTracker(engine).getPatch(engine.openProject(directory), baseVersion));
}

/** Returns the status that an editor last displayed. It reads no log or doc, so it returns immediately. */
export function getCachedStatus(engine: Engine, directory: string): SerializedStatusPatch | undefined {
  return getStatusCache(engine).loadStatus(engine.openProject(directory));
}

/** Returns the status of the events that the project's running import has read so far; undefined if none is running. */
export async function getPartialStatus(engine: Engine, directory: string): Promise<SerializedStatusPatch | undefined> {
  const status = await computePartialStatus(engine, engine.openProject(directory));
  return status && serializePatch(computePatch(undefined, { version: 0, status }));
}
