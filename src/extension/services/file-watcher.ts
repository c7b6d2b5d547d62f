import * as vscode from 'vscode';
import { TEAM_CONFIG_PATH } from '../../core/config/team-config';
import { CLIENT_SETTINGS_PATHS } from '../../core/docs/client-settings';
import { isSiteConfigFile } from '../../core/docs/sites';
import { isManifestPath } from '../../core/findings/references/manifests';
import { getBaseName, isDocPath } from '../../core/fs/paths';
import { TaskScheduler } from '../../core/util/task-scheduler';
import type { WorkspaceProjects } from './workspace-projects';

const DOC_DELAY_MS = 300;
/** A build can create files for minutes, and non-doc files matter only as link targets. */
const OTHER_FILE_DELAY_MS = 3000;
/** The engine has its own watcher for the history in `.trigger-tree`. */
const IGNORED_PATH_PATTERN = /(^|\/)(\.git|node_modules|\.trigger-tree)\//;

const affectsDocInventory = (path: string) =>
  path === TEAM_CONFIG_PATH ||
  getBaseName(path) === '.gitignore' ||
  isSiteConfigFile(path) ||
  isManifestPath(path) ||
  CLIENT_SETTINGS_PATHS.includes(path);

/** Calls `onChange` with the root of a project in which a doc was saved, or a file was created, moved or deleted. */
export function watchFiles(projects: WorkspaceProjects, onChange: (root: string) => void): vscode.Disposable {
  const scheduler = new TaskScheduler();
  const scheduleNotification = (root: string, delayMs = DOC_DELAY_MS) =>
    scheduler.coalesce(root, delayMs, () => onChange(root));
  const handleFileEvent = (uri: vscode.Uri, { contentOnly = false } = {}) => {
    const location = projects.locateUri(uri);
    if (!location || IGNORED_PATH_PATTERN.test(location.path)) return;
    const { project, path } = location;
    if (isDocPath(path) || affectsDocInventory(path)) scheduleNotification(project.root);
    else if (!contentOnly) scheduleNotification(project.root, OTHER_FILE_DELAY_MS);
    // `TT_WATCH_REGEX` can make any file a doc.
    else if (projects.findDocRow(uri)) scheduleNotification(project.root);
  };
  // The editor watches only its workspace folders, which may cover only part of a project.
  const refreshPartiallyOpenProjects = () => {
    for (const project of projects.all) {
      if (!vscode.workspace.getWorkspaceFolder(projects.getUri(project, ''))) scheduleNotification(project.root);
    }
  };

  const watcher = vscode.workspace.createFileSystemWatcher('**');
  return vscode.Disposable.from(
    watcher,
    watcher.onDidCreate((uri) => handleFileEvent(uri)),
    watcher.onDidDelete((uri) => handleFileEvent(uri)),
    watcher.onDidChange((uri) => handleFileEvent(uri, { contentOnly: true })),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && refreshPartiallyOpenProjects()),
    scheduler,
  );
}

/** Calls `onRename` for each file or directory that the editor renames within one project. */
export function watchRenames(
  projects: WorkspaceProjects,
  onRename: (root: string, from: string, to: string) => void,
): vscode.Disposable {
  return vscode.workspace.onDidRenameFiles(({ files }) => {
    for (const { oldUri, newUri } of files) {
      const [source, target] = [projects.locateUri(oldUri), projects.locateUri(newUri)];
      if (source && source.project === target?.project) onRename(source.project.root, source.path, target.path);
    }
  });
}
