import type { AppPaths } from '../config/app-paths';
import type { Step } from '../model/events';
import type { Project } from '../model/project';
import { ErasureGuard } from '../storage/erasure';
import { ensureStoredProject } from '../storage/project-registry';
import { PromptHasher } from '../storage/prompt-key';
import { openRecordSegments } from '../storage/record-store';
import type { StoredStep } from '../storage/step-store';

export const openIngestedStepStore = (appPaths: AppPaths, projectId: string) =>
  openRecordSegments<StoredStep>(appPaths, projectId, 'ingested');

/** Stores a `step` that another tool reported, so that it outlives the checkout's `.trigger-tree` directory. */
export function storeIngestedStep(appPaths: AppPaths, project: Project, step: Step): void {
  const erasureGuard = new ErasureGuard(appPaths, project.id);
  if (step.at <= erasureGuard.cutoff) return;
  ensureStoredProject(appPaths, project);
  const store = openIngestedStepStore(appPaths, project.id);
  store.addSegment([{ ...new PromptHasher(appPaths).applyKey(step), bornAt: 0 }]);
  const smallNames = store.selectSegmentsToCompact(store.listSegmentNames());
  if (smallNames.length > 0) store.replaceSegments(smallNames);
  erasureGuard.purgeIfErased();
}
