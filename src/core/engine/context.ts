import { computeLaunchContext, type ClientContext } from '../insights/launch-context/launch-context';
import { readPersonalFiles } from '../insights/launch-context/personal-files';
import type { SkippedInput } from '../util/errors';
import type { Engine } from './engine';

export interface LaunchContextReport {
  clients: ClientContext[];
  skipped: SkippedInput[];
}

/** Returns, for each client, the files that every session loads at launch and their token cost. */
export async function getLaunchContext(engine: Engine, directory: string): Promise<LaunchContextReport> {
  const snapshot = await engine.openProject(directory).getSnapshot();
  const personalFiles = await readPersonalFiles(engine.appPaths, snapshot.project, snapshot.docSet);
  return { clients: computeLaunchContext(snapshot, personalFiles), skipped: snapshot.skipped };
}
