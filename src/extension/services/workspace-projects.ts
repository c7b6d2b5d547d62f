import * as vscode from 'vscode';
import { resolveRelativeRealPath } from '../../core/fs/path-containment';
import { getRelativePath, isDocPath, normalizePath } from '../../core/fs/paths';
import type { DocStatus } from '../../core/insights/status';
import { coalesceCalls } from '../../core/util/coalesce-calls';
import { getOrAdd } from '../../core/util/collections';
import { formatErrorMessage, UserError } from '../../core/util/errors';
import { escapeIcons } from '../shared/formatters';
import type { EngineWorker } from './engine-worker';
import { watchFiles, watchRenames } from './file-watcher';
import { resolveWorkspaceFolder, type ProjectDirectory, type ResolvedFolder } from './folder-resolver';
import { WorkspaceProject } from './workspace-project';

/** Heat decays over time without any event, so statuses are refreshed periodically. */
const REFRESH_INTERVAL_MS = 30 * 60_000;
/** The other repositories below a workspace folder are loaded on demand, because there may be hundreds. */
const MAX_PRELOADED_REPOSITORY_COUNT = 10;

type FolderMapping = Omit<ProjectDirectory, 'root'> & { project: WorkspaceProject };

/** The projects of this window's workspace folders, each with its current status. */
export class WorkspaceProjects {
  private readonly changeEmitter = new vscode.EventEmitter<WorkspaceProject | undefined>();
  /** Fires with a project when its status is refreshed, and with `undefined` when the list of projects changes. */
  readonly onDidChange = this.changeEmitter.event;
  all: WorkspaceProject[] = [];
  /** Resolves once `all` contains the projects of the open workspace folders. */
  ready: Promise<void>;

  /** Sorted by path length, longest first. */
  private mappings: FolderMapping[] = [];
  private folders: ResolvedFolder[] = [];
  /** The nested repositories that are not in `all`. */
  private deferredRepositories: ProjectDirectory[] = [];
  private readonly requestedRoots = new Set<string>();
  private readonly scheduleReload = coalesceCalls(() => this.reloadProjects());
  private lastActiveProject: WorkspaceProject | undefined;
  private readonly refreshTimer = setInterval(() => void this.refreshAll(), REFRESH_INTERVAL_MS);
  private readonly disposables: vscode.Disposable;

  constructor(
    readonly worker: EngineWorker,
    readonly log: vscode.LogOutputChannel,
  ) {
    this.ready = this.scheduleReload();
    this.disposables = vscode.Disposable.from(
      this.changeEmitter,
      vscode.workspace.onDidChangeWorkspaceFolders(this.reload),
      vscode.window.onDidChangeActiveTextEditor((editor) => editor && this.loadRepositoryAt(editor.document.uri)),
      worker.onRestart(this.reload),
      worker.onEvent((event) => {
        const project = 'root' in event ? this.all.find(({ root }) => root === event.root) : undefined;
        if (event.kind === 'project') void project?.refresh();
        if (event.kind === 'progress') project?.updateImportProgress(event);
      }),
      watchRenames(this, (...rename) => void worker.api.notifyFileRenamed(...rename).catch(this.logFailure)),
      watchFiles(this, (root) => void this.handleFilesChanged(root).catch(this.logFailure)),
    );
  }

  /** The active editor's project, else the last active project, else the first with usage, else with docs. */
  get active(): WorkspaceProject | undefined {
    this.lastActiveProject =
      this.findActiveEditorProject() ?? this.all.find((project) => project === this.lastActiveProject);
    const documentedProjects = this.all.filter(({ status }) => status?.docs.length);
    const usedProject = documentedProjects.find(({ status }) => status?.totals.sessions);
    return this.lastActiveProject ?? usedProject ?? documentedProjects[0] ?? this.all[0];
  }

  /** The projects of the workspace folders themselves, without the repositories below them. */
  get folderProjects(): WorkspaceProject[] {
    return this.all.filter((project) => this.folders.some(({ root }) => root === project.root));
  }

  /** Adds the nested repository that contains `uri` to `all`, if it is not loaded yet. */
  loadRepositoryAt(uri: vscode.Uri): void {
    const repository = this.deferredRepositories.find((candidate) => uri.path.startsWith(`${candidate.uri.path}/`));
    if (!repository || this.requestedRoots.has(repository.root)) return;
    this.requestedRoots.add(repository.root);
    this.reload();
  }

  /**
   * Returns the project that a command applies to. Prompts if it is ambiguous, and throws a `UserError` if none is
   * open. `root` is the command's argument; a menu passes its own item there instead of a path.
   */
  async pickProject(root?: unknown): Promise<WorkspaceProject | undefined> {
    await this.ready;
    if (this.all.length === 0) throw new UserError('Open a folder first.');
    const requestedProject = this.all.find((project) => project.root === root);
    const unambiguousProject =
      requestedProject ?? (this.all.length === 1 ? this.all[0] : this.findActiveEditorProject());
    if (unambiguousProject) return unambiguousProject;
    const options = { placeHolder: 'Which project?', matchOnDescription: true };
    return (await vscode.window.showQuickPick(this.createQuickPickItems(), options))?.project;
  }

  createQuickPickItems(): (vscode.QuickPickItem & { project: WorkspaceProject })[] {
    return this.all.map((project) => ({
      label: escapeIcons(project.name),
      description: escapeIcons(project.root),
      project,
    }));
  }

  /** Returns the project and project-relative path of the file or directory at `uri`. */
  locateUri(uri: vscode.Uri): { project: WorkspaceProject; path: string } | undefined {
    if (uri.scheme !== 'file') return undefined;
    const file = normalizePath(uri.fsPath);
    for (const mapping of this.mappings) {
      const relativePath = getRelativePath(normalizePath(mapping.uri.fsPath), file);
      if (relativePath !== undefined)
        return { project: mapping.project, path: [mapping.path, relativePath].filter(Boolean).join('/') };
    }
    return undefined;
  }

  /** Returns the status row of the doc at `uri`, which may be reached through a symlinked directory. */
  findDocRow(uri: vscode.Uri): DocStatus | undefined {
    const location = this.locateUri(uri);
    const row = location?.project.getDocRow(location.path);
    if (row || !location || !isDocPath(location.path)) return row;
    return location.project.getDocRow(resolveRelativeRealPath(location.project.root, uri.fsPath) ?? '');
  }

  /** Returns the editor's text of the modified files of the project at `root`, by project-relative path. */
  getUnsavedTexts(root: string): Record<string, string> {
    const entries = vscode.workspace.textDocuments.flatMap((document): [string, string][] => {
      const location = document.isDirty ? this.locateUri(document.uri) : undefined;
      return location?.project.root === root ? [[location.path, document.getText()]] : [];
    });
    return Object.fromEntries(entries);
  }

  /** Returns the URI that this window uses for the project-relative `path`. */
  getUri(project: WorkspaceProject, path: string): vscode.Uri {
    for (const mapping of this.mappings) {
      if (mapping.project !== project || !vscode.workspace.getWorkspaceFolder(mapping.uri)) continue;
      const relativePath = mapping.path === '' ? path : getRelativePath(mapping.path, path);
      if (relativePath !== undefined) return vscode.Uri.joinPath(mapping.uri, relativePath);
    }
    return vscode.Uri.joinPath(vscode.Uri.file(project.root), path);
  }

  dispose(): void {
    clearInterval(this.refreshTimer);
    this.disposables.dispose();
  }

  private findActiveEditorProject(): WorkspaceProject | undefined {
    const uri = vscode.window.activeTextEditor?.document.uri;
    return uri && this.locateUri(uri)?.project;
  }

  private readonly reload = () => void (this.ready = this.scheduleReload());

  /** Also reloads the projects if a repository below a workspace folder was created, deleted or used. */
  private async handleFilesChanged(root: string): Promise<void> {
    const { api } = this.worker;
    const folder = this.folders.find((candidate) => candidate.root === root);
    // A nested repository whose directory was deleted makes the call fail.
    if (!folder) return api.notifyFilesChanged(root).catch(this.reload);
    const [repositoryRoots] = await Promise.all([api.listNestedRepositories(root), api.notifyFilesChanged(root)]);
    if (repositoryRoots.join() !== folder.repositories.map((repository) => repository.root).join()) this.reload();
  }

  private async resolveFolders(): Promise<ResolvedFolder[]> {
    const folders: ResolvedFolder[] = [];
    for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
      try {
        if (uri.scheme === 'file') folders.push(await resolveWorkspaceFolder(this.worker.api, uri));
      } catch (error) {
        this.log.warn(`Skipped workspace folder ${uri.fsPath}: ${formatErrorMessage(error)}`);
      }
    }
    return folders;
  }

  private async reloadProjects(): Promise<void> {
    const folders = await this.resolveFolders();
    const findProject = (root: string) => this.all.find((project) => project.root === root);
    const shouldLoad = ({ root }: ProjectDirectory, index: number) =>
      index < MAX_PRELOADED_REPOSITORY_COUNT || this.requestedRoots.has(root) || findProject(root);
    const projects = new Map<string, WorkspaceProject>();
    const mappings = folders
      .flatMap((folder) => [folder, ...folder.repositories.filter(shouldLoad)])
      .map(({ uri, root, path }) => ({
        uri,
        path,
        project: getOrAdd(projects, root, () => findProject(root) ?? this.createProject(root)),
      }));
    const labels = await this.worker.api.getProjectLabels([...projects.keys()]).catch(this.logFailure);
    this.all = [...projects.values()];
    for (const [index, project] of this.all.entries()) project.name = labels?.[index] ?? project.name;
    this.folders = folders;
    this.deferredRepositories = folders.flatMap(({ repositories }) =>
      repositories.filter(({ root }) => !projects.has(root)),
    );
    // A file may also be opened by its real path.
    const rootMappings = this.all.map((project) => ({ uri: vscode.Uri.file(project.root), project, path: '' }));
    this.mappings = [...mappings.sort(compareDeepestFirst), ...rootMappings.sort(compareDeepestFirst)];
    void vscode.commands.executeCommand('setContext', 'dogear.hasProject', this.all.length > 0);
    // Start the watchers after the first refresh, so that they do not delay the first badges.
    this.refreshAll()
      .then(() => this.worker.api.watchProjects(this.all.map(({ root }) => root)))
      .catch(this.logFailure);
    this.changeEmitter.fire(undefined);
  }

  private createProject(root: string): WorkspaceProject {
    const onChange = (project: WorkspaceProject) => this.all.includes(project) && this.changeEmitter.fire(project);
    return new WorkspaceProject(root, this.worker.api, { onChange, onFailure: this.logFailure });
  }

  private async refreshAll(): Promise<void> {
    await Promise.all(this.all.map((project) => project.refresh()));
  }

  private readonly logFailure = (error: unknown) => this.log.error(error as Error);
}

const compareDeepestFirst = (a: FolderMapping, b: FolderMapping) => b.uri.path.length - a.uri.path.length;
