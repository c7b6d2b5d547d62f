import * as vscode from 'vscode';
import type { ActivitySort } from '../../../core/insights/activity/live-activity';
import type { TaskSelection } from '../../../core/insights/activity/replay';
import { coalesceCalls } from '../../../core/util/coalesce-calls';
import { formatErrorMessage } from '../../../core/util/errors';
import { formatTaskTitle, SORT_TITLES } from '../../../presentation/activity-messages';
import type { ExtensionServices } from '../../services/extension-services';
import type { WorkspaceProject } from '../../services/workspace-project';
import {
  createExclusionItem,
  createLiveItems,
  createTaskItems,
  type ActivityTreeItem,
  type DisplayedTask,
  type TreeItemContext,
} from './tree-items';

type ProjectTaskSelection = TaskSelection & { project: WorkspaceProject };

/** The view's content, and the next timed refresh, which needs no change event. */
interface ViewState {
  items: ActivityTreeItem[];
  title?: string;
  task?: DisplayedTask;
  nextRefresh?: { delayMs: number; selection: ProjectTaskSelection | undefined };
}

/** The Live Activity tree. It sends no requests to the engine while it is hidden. */
export class ActivityView implements vscode.TreeDataProvider<ActivityTreeItem> {
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changeEmitter.event;
  readonly tree = vscode.window.createTreeView<ActivityTreeItem>('dogear.activity', { treeDataProvider: this });
  readonly refresh = coalesceCalls(() => this.render());
  sort: ActivitySort = 'recent';
  selection: ProjectTaskSelection | undefined;
  /** The project that the user selected. Without one, the view follows the active editor. */
  pinnedProject: WorkspaceProject | undefined;
  /** Undefined until the first load completes. */
  private state: ViewState | undefined;
  private isAwaitingFirstState = false;
  private refreshTimer: NodeJS.Timeout | undefined;

  constructor(private readonly services: ExtensionServices) {}

  get project(): WorkspaceProject | undefined {
    const { projects } = this.services;
    return this.selection?.project ?? projects.all.find((project) => project === this.pinnedProject) ?? projects.active;
  }

  getTreeItem(item: ActivityTreeItem): ActivityTreeItem {
    return item;
  }

  async getChildren(item?: ActivityTreeItem): Promise<ActivityTreeItem[]> {
    if (item) return item.getChildren?.() ?? [];
    // A change event that fires during the editor's first request can be lost, so that request awaits the content.
    if (!this.state) {
      this.isAwaitingFirstState = true;
      await this.refresh();
      this.isAwaitingFirstState = false;
    }
    return this.state?.items ?? [];
  }

  /** Shows the selected task, or the live overview if `selection` is `undefined`. */
  async showSelection(selection: ProjectTaskSelection | undefined): Promise<void> {
    this.selection = selection;
    if (!this.tree.visible) await vscode.commands.executeCommand('dogear.activity.focus');
    await this.refresh();
  }

  dispose(): void {
    clearTimeout(this.refreshTimer);
    this.tree.dispose();
  }

  private async render(): Promise<void> {
    clearTimeout(this.refreshTimer);
    if (!this.tree.visible && !this.isAwaitingFirstState) return;
    const { projects } = this.services;
    await projects.ready;
    if (this.selection && !projects.all.includes(this.selection.project)) this.selection = undefined;
    const { selection, project } = this;
    const state = project ? await this.loadState(project, selection) : { items: [] };
    // The selection changed while loading, and that change has already requested another refresh.
    if (this.selection !== selection) return;
    const { items, title, task, nextRefresh } = (this.state = state);
    if (!task) this.selection = undefined;
    this.tree.description = [project && projects.all.length > 1 && project.name, title].filter(Boolean).join(' · ');
    setContextKeys({
      isEmpty: project !== undefined && items.length === 0,
      showsTask: task !== undefined,
      hasPrompt: task?.canShowPrompt === true,
      hasNext: task?.next !== undefined,
      atOldest: task !== undefined && task.previous === undefined,
    });
    this.changeEmitter.fire();
    if (!nextRefresh) return;
    const renderedSelection = this.selection;
    this.refreshTimer = setTimeout(() => {
      if (this.selection === renderedSelection) this.selection = nextRefresh.selection;
      void this.refresh();
    }, nextRefresh.delayMs);
  }

  private async loadState(project: WorkspaceProject, selection: ProjectTaskSelection | undefined): Promise<ViewState> {
    if (project.isExcluded) return { items: [createExclusionItem(project.name)] };
    const getUri = (path: string) => this.services.projects.getUri(project, path);
    const context = { getUri, root: project.root, clients: project.status?.agents ?? [] };
    try {
      return (
        (selection && (await this.loadTaskState(selection, context))) ?? (await this.loadLiveState(project, context))
      );
    } catch (error) {
      return { items: [{ label: formatErrorMessage(error), iconPath: new vscode.ThemeIcon('warning') }] };
    }
  }

  private async loadLiveState({ root }: WorkspaceProject, context: TreeItemContext): Promise<ViewState> {
    const { sort } = this;
    const liveActivity = await this.services.engine.getLiveActivity(root, sort);
    if (liveActivity.totals.sessions === 0) return { items: [] };
    return {
      items: createLiveItems(
        liveActivity,
        sort,
        () => this.services.engine.listInactiveDirectories(root, sort),
        context,
      ),
      title: SORT_TITLES[sort],
      nextRefresh:
        liveActivity.expiresInMs === undefined
          ? undefined
          : { delayMs: liveActivity.expiresInMs, selection: undefined },
    };
  }

  private async loadTaskState(
    selection: ProjectTaskSelection,
    context: TreeItemContext,
  ): Promise<ViewState | undefined> {
    const { engine } = this.services;
    const { project, task: taskRef, eventLimit } = selection;
    const activity = await engine.getTaskActivity(project.root, taskRef, eventLimit);
    if (!activity) return undefined;
    // Loading a preview reads a log, so it is requested once per task.
    const previousTask = this.state?.task;
    const isSameTask =
      previousTask?.session === taskRef.session &&
      previousTask.at === taskRef.at &&
      previousTask.hash === activity.hash;
    const task = {
      ...activity,
      preview: isSameTask ? previousTask.preview : await engine.getPromptPreview(project.root, taskRef),
    };
    const step = task.nextReplayStep;
    return {
      items: createTaskItems(task, context),
      title: formatTaskTitle(task),
      task,
      nextRefresh: step && { delayMs: step.delayMs, selection: { ...step.selection, project } },
    };
  }
}

/** Sets context keys for the `when` clauses of the view's commands and welcome texts. */
export function setContextKeys(keys: Record<string, boolean>): void {
  for (const [key, value] of Object.entries(keys)) {
    void vscode.commands.executeCommand('setContext', `dogear.activity.${key}`, value);
  }
}
