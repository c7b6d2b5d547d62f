import { posix } from 'node:path';
import type { AppPaths } from '../config/app-paths';
import { removeDirectory, tryStat } from '../fs/files';
import { toRelativePath } from '../fs/paths';
import { openIngestedStepStore } from '../ingestion/ingested-steps';
import { moveStoredFiles } from '../ingestion/merge-histories';
import type { Project } from '../model/project';
import { findProject } from '../projects/project';
import { removeStoredData } from '../storage/erasure';
import { ensureStoredProject, writeStoredProject, type StoredProject } from '../storage/project-registry';
import { PromptHasher } from '../storage/prompt-key';
import { openRecordSegments } from '../storage/record-store';
import type { StoredRecord } from '../storage/segment-file';
import type { SegmentStore } from '../storage/segment-store';
import { openStepStore, type StoredStep } from '../storage/step-store';
import { readNotes, storeNotes } from '../storage/timeline-notes';
import type { StoredRename } from '../usage/rename-history';

/** Returns whether the root of `storedProject` has become a subdirectory of `project`, such as by `git init`. */
export function isNestedIn(appPaths: AppPaths, { id, mainRoot }: StoredProject, project: Project): boolean {
  return (
    id !== project.id &&
    Boolean(toRelativePath(project.mainRoot, mainRoot)) &&
    tryStat(mainRoot)?.isDirectory() === true &&
    findProject(mainRoot, appPaths).id === project.id
  );
}

/** Moves the data of `nestedProject` to `project`, and makes its paths relative to the new root. Idempotent. */
export function mergeNestedHistory(appPaths: AppPaths, project: Project, nestedProject: StoredProject): void {
  const storedProject = ensureStoredProject(appPaths, project);
  // A project that is stored under its bare git directory has paths that are relative to its worktrees.
  const isBare = nestedProject.mainRoot === project.gitDirectory;
  if (!isBare)
    moveRecords(appPaths, nestedProject.id, project.id, toRelativePath(project.mainRoot, nestedProject.mainRoot)!);
  storeNotes(appPaths, project, readNotes(appPaths, nestedProject.id));
  moveStoredFiles(appPaths, nestedProject.id, project.id);
  writeStoredProject(appPaths, {
    ...storedProject,
    keptSince: storedProject.keptSince + 1,
    aliases: [...storedProject.aliases, ...(isBare ? nestedProject.aliases : [])],
  });
  removeStoredData(appPaths, nestedProject.id);
}

/** Moves the records that contain project-relative paths, and adds `pathPrefix` to each path. */
function moveRecords(appPaths: AppPaths, sourceId: string, targetId: string, pathPrefix: string): void {
  const addPrefix = (path: string) => posix.join(pathPrefix, path);
  const move = <Item extends StoredRecord>(
    openStore: (id: string) => SegmentStore<Item>,
    convert: (item: Item) => Item,
  ) => {
    const items: Item[] = [];
    openStore(sourceId).readNewSegments(new Map(), (item) => items.push(convert(item)));
    if (items.length > 0) openStore(targetId).addSegment(items);
    removeDirectory(openStore(sourceId).directory);
  };
  const convertStep = (step: StoredStep) => ({
    ...step,
    events: step.events.map((event) => ('path' in event ? { ...event, path: addPrefix(event.path) } : event)),
  });
  const hasher = new PromptHasher(appPaths);
  move((id) => openStepStore(appPaths, id, hasher), convertStep);
  move((id) => openIngestedStepStore(appPaths, id), convertStep);
  move(
    (id) => openRecordSegments(appPaths, id, 'docs'),
    (doc) => ({ ...doc, id: addPrefix(doc.id) }),
  );
  move(
    (id) => openRecordSegments<StoredRename>(appPaths, id, 'renames'),
    (rename) => ({ ...rename, id: addPrefix(rename.id), from: addPrefix(rename.from), to: addPrefix(rename.to) }),
  );
}
