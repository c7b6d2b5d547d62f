import { resolvePath } from '../fs/paths';
import { createProjectPathResolver } from '../storage/project-registry';
import { DocHistory } from '../usage/doc-history';
import type { Engine } from './engine';

/** Watches exactly the projects that contain `directories`, and emits a `project` event on each change. */
export async function watchProjects(engine: Engine, directories: string[]): Promise<void> {
  // Imported lazily, so that loading chokidar does not delay the editor's initial file badges.
  const { getProjectWatcher } = await import('./services/project-watcher');
  await getProjectWatcher(engine).watch(directories);
}

/** Notifies the engine that project files were modified, created or deleted. The editor already watches them. */
export function notifyFilesChanged(engine: Engine, directory: string): void {
  const root = getProjectRoot(engine, directory);
  engine.changes.emit('projectFiles', root);
  engine.emit({ kind: 'project', root });
  engine.emit({ kind: 'memory' });
}

/** Returns the root of the project that contains `directory`. */
export function getProjectRoot(engine: Engine, directory: string): string {
  return engine.openProject(directory).project.root;
}

/** Records that the editor renamed the file or directory `from` to `to`. Both are project-relative. */
export async function notifyFileRenamed(engine: Engine, directory: string, from: string, to: string): Promise<void> {
  const projectState = engine.openProject(directory);
  const { project, settings } = projectState;
  const { table, erasureCutoff } = await projectState.syncEvents();
  const pathResolver = createProjectPathResolver(project, engine.appPaths, settings.excludedDirectories);
  if (pathResolver.resolvePath(resolvePath(project.root, to)))
    new DocHistory(engine.appPaths, project, erasureCutoff).recordMove(from, to, table.paths);
  notifyFilesChanged(engine, directory);
}
