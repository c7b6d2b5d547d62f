import { realpath } from 'node:fs/promises';
import * as vscode from 'vscode';
import { toRelativePath } from '../../core/fs/paths';
import type { EngineApi } from '../rpc/worker-protocol';

/** A directory as this window spells it, which may be a symlink to the project at `root`, or a subdirectory of it. */
export interface ProjectDirectory {
  uri: vscode.Uri;
  root: string;
  /** The directory's project-relative path. */
  path: string;
}

export interface ResolvedFolder extends ProjectDirectory {
  /** The repositories below a workspace folder that is in none, the one with the latest session first. */
  repositories: ProjectDirectory[];
}

export async function resolveWorkspaceFolder(engine: EngineApi, uri: vscode.Uri): Promise<ResolvedFolder> {
  const [root, realPath, repositoryRoots] = await Promise.all([
    engine.getProjectRoot(uri.fsPath),
    realpath(uri.fsPath),
    // The request for the status of the folder's own project reports the same error.
    engine.listNestedRepositories(uri.fsPath).catch(() => []),
  ]);
  const repositories = repositoryRoots.map((repositoryRoot) => ({
    uri: vscode.Uri.joinPath(uri, toRelativePath(root, repositoryRoot)!),
    root: repositoryRoot,
    path: '',
  }));
  return { uri, root, path: toRelativePath(root, realPath) ?? '', repositories };
}
