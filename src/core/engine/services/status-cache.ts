import { join } from 'node:path';
import { getProjectCacheDirectory } from '../../config/app-paths';
import { createCacheFile } from '../../fs/cache-file';
import type { Project } from '../../model/project';
import { computeProjectId } from '../../projects/project';
import { ErasureGuard, readErasureCutoff } from '../../storage/erasure';
import { memoizeWeak } from '../../util/collections';
import type { EngineContext } from './engine-context';
import type { ProjectState } from './project-state';
import { computePatch, serializePatch, type SerializedStatusPatch } from './status-patch';
import type { StatusReport } from './status-report';

/**
 * Caches the last status that an editor displayed for each checkout. The next window displays it until the current
 * status is available.
 */
export class StatusCache {
  private readonly unsavedByRoot = new Map<string, { project: Project; erasureCutoff: number; status: StatusReport }>();

  constructor(private readonly engine: EngineContext) {
    engine.onSaveCaches(() => this.save());
  }

  loadStatus(projectState: ProjectState): SerializedStatusPatch | undefined {
    projectState.assertNotExcluded();
    return this.getCacheFile(
      projectState.project,
      readErasureCutoff(this.engine.appPaths, projectState.project.id),
    ).load();
  }

  async recordStatus(projectState: ProjectState, status: StatusReport): Promise<void> {
    this.unsavedByRoot.set(projectState.project.root, {
      project: projectState.project,
      erasureCutoff: (await projectState.syncEvents()).erasureCutoff,
      status,
    });
  }

  private save(): void {
    for (const { project, erasureCutoff, status } of this.unsavedByRoot.values()) {
      const erasureGuard = new ErasureGuard(this.engine.appPaths, project.id, erasureCutoff);
      if (erasureGuard.wasErased()) continue;
      // Omit `coverage`: it contains heading text and accounts for most of the size.
      const docs = status.docs.map((row) => ({ ...row, coverage: null }));
      this.getCacheFile(project, erasureCutoff).save(
        serializePatch(computePatch(undefined, { version: 0, status: { ...status, docs } })),
      );
      erasureGuard.purgeIfErased();
    }
    this.unsavedByRoot.clear();
  }

  private getCacheFile({ id, root }: Project, erasureCutoff: number) {
    const file = join(getProjectCacheDirectory(this.engine.appPaths, id), `last-seen-${computeProjectId(root)}`);
    return createCacheFile<SerializedStatusPatch>(file, String(erasureCutoff));
  }
}

export const getStatusCache = memoizeWeak((engine: EngineContext) => new StatusCache(engine));
