import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  addRecordedEditorDirectory,
  listDefaultEditorDirectories,
  readRecordedEditorDirectories,
  WORKSPACE_RECORD_PATH,
} from '../config/editor-directories';
import { isExcluded } from '../config/user-settings';
import { readText, tryStat, writePrivateFile } from '../fs/files';
import type { Engine } from './engine';

export interface EditorStorage {
  /** The extension's `globalStorageUri`: `User/globalStorage/<extension>`. */
  globalStoragePath: string;
  /** The extension's `storageUri`: `User/workspaceStorage/<id>/<extension>`. Undefined in an empty window. */
  workspaceStoragePath: string | undefined;
  workspaceFolders: string[];
}

/** Records where the running editor stores chats and the files of extensions, so that the CLI finds them too. */
export function recordEditorStorage(engine: Engine, storage: EditorStorage): void {
  const { globalStoragePath, workspaceStoragePath, workspaceFolders } = storage;
  const userDirectory = dirname(dirname(workspaceStoragePath ? dirname(workspaceStoragePath) : globalStoragePath));
  const isNewDirectory = !engine.settings.editorDirectories.includes(userDirectory);
  // Another process may not have the environment variables that make it a default in this one.
  const { editorsFile, home } = engine.appPaths;
  const knownDirectories = [...listDefaultEditorDirectories({}, home), ...readRecordedEditorDirectories(editorsFile)];
  if (!knownDirectories.includes(userDirectory)) addRecordedEditorDirectory(editorsFile, userDirectory);
  const includedFolders = workspaceFolders.filter((directory) => !isExcluded(engine.settings, directory));
  const isNewWorkspace = workspaceStoragePath && recordWorkspace(dirname(workspaceStoragePath), includedFolders);
  if (isNewDirectory || isNewWorkspace) engine.invalidate();
}

/** code-server writes no `workspace.json`, so the folders are recorded in its place. Returns whether they changed. */
function recordWorkspace(hostDirectory: string, workspaceFolders: string[]): boolean {
  // A second extension host of a workspace gets `<id>-1`, but the chats stay in `<id>`.
  const storageDirectory = join(dirname(hostDirectory), basename(hostDirectory).replace(/(?<=.)-\d{1,2}$/, ''));
  if (workspaceFolders.length === 0 || tryStat(join(storageDirectory, 'workspace.json'))) return false;
  const file = join(storageDirectory, WORKSPACE_RECORD_PATH);
  const text = JSON.stringify({ folders: workspaceFolders.map((directory) => pathToFileURL(directory).href) });
  if (readText(file) === text) return false;
  writePrivateFile(file, text, { durable: false });
  return true;
}
