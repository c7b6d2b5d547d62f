import * as vscode from 'vscode';
import type { ActivitySort } from '../../../core/insights/activity/live-activity';
import type { TaskRef } from '../../../core/insights/activity/task-order';
import { formatPlural } from '../../../core/text/format';
import { NO_SESSIONS_MESSAGE } from '../../../core/usage/messages';
import { UserError } from '../../../core/util/errors';
import type { ExtensionServices } from '../../services/extension-services';
import { formatActor, formatLocalDateTime } from '../../shared/formatters';
import { ActivityView, setContextKeys } from './view';

const PROMPT_SCHEME = 'dogear-prompt';

const SORT_ITEMS: (vscode.QuickPickItem & { sort: ActivitySort })[] = [
  { sort: 'recent', label: 'Recent', description: 'a folder rises when it is read' },
  { sort: 'hottest', label: 'Hottest' },
  { sort: 'coldest', label: 'Coldest', description: 'with the folders that were never read' },
  { sort: 'name', label: 'Name' },
];

export function registerActivity(services: ExtensionServices): void {
  const { engine, projects } = services;
  const view = new ActivityView(services);
  const refreshView = () => void view.refresh();
  let hadSessions = false;
  const updateHasSessionsContext = () => {
    const hasSessions = projects.all.some(({ status }) => status && status.totals.sessions > 0);
    if (hasSessions !== hadSessions) setContextKeys({ hasSessions: (hadSessions = hasSessions) });
  };
  services.addDisposables(
    view,
    view.tree.onDidChangeVisibility(refreshView),
    projects.onDidChange(refreshView),
    projects.onDidChange(updateHasSessionsContext),
    projects.onDidChange((project) => project ?? setContextKeys({ hasSeveralProjects: projects.all.length > 1 })),
    vscode.window.onDidChangeActiveTextEditor(() => projects.all.length > 1 && refreshView()),
  );
  registerShowPrompt(services, view);

  const showAdjacentTask = async (direction: 'previous' | 'next') => {
    const { selection } = view;
    const task = selection && (await engine.getTaskActivity(selection.project.root, selection.task))?.[direction];
    if (task) await view.showSelection({ project: selection.project, task });
  };
  services.registerCommand('dogear.activity.previous', async () => {
    const { project } = view;
    if (view.selection || !project) return showAdjacentTask('previous');
    const task = await engine.getLatestTask(project.root);
    if (!task) throw new UserError(NO_SESSIONS_MESSAGE);
    await view.showSelection({ project, task });
  });
  services.registerCommand('dogear.activity.next', () => showAdjacentTask('next'));
  services.registerCommand('dogear.activity.live', () => view.showSelection(undefined));

  services.registerCommand('dogear.activity.selectProject', async () => {
    const items = [...projects.createQuickPickItems(), { label: 'Follow the active editor', project: undefined }];
    const selectedItem = await vscode.window.showQuickPick(items, {
      placeHolder: 'Show the activity of which project?',
      matchOnDescription: true,
    });
    if (!selectedItem) return;
    view.pinnedProject = selectedItem.project;
    await view.showSelection(undefined);
  });

  services.registerCommand('dogear.activity.sort', async () => {
    const selectedItem = await vscode.window.showQuickPick(SORT_ITEMS, { placeHolder: 'Sort the folders by' });
    if (!selectedItem) return;
    view.sort = selectedItem.sort;
    await view.showSelection(undefined);
  });

  services.registerCommand('dogear.activity.replay', async () => {
    const { project } = view;
    if (!project) return;
    const sessions = await engine.listRecentSessions(project.root);
    if (sessions.length === 0) throw new UserError(NO_SESSIONS_MESSAGE);
    const items = sessions.map((session) => ({
      label: formatLocalDateTime(session.startedAt),
      description: formatActor(session, project.status?.agents ?? []),
      detail: `${formatPlural(session.promptCount, 'prompt')}, ${formatPlural(session.docCount, 'doc')} read`,
      id: session.id,
    }));
    const selectedItem = await vscode.window.showQuickPick(items, {
      placeHolder: 'Replay which session?',
      matchOnDescription: true,
    });
    const task = selectedItem && (await engine.getFirstTask(project.root, selectedItem.id));
    if (task) await view.showSelection({ project, task, eventLimit: 0 });
  });
}

/** Opens the prompt as a read-only document, which the editor neither saves nor backs up. */
function registerShowPrompt(services: ExtensionServices, view: ActivityView): void {
  const promptUnavailableMessage = 'The agent’s log no longer holds this prompt, and Dogear keeps no copy.';
  const provideTextDocumentContent = async (uri: vscode.Uri) => {
    const { root, task } = JSON.parse(uri.query) as { root: string; task: TaskRef };
    return (await services.engine.getPromptText(root, task)) ?? promptUnavailableMessage;
  };
  services.addDisposables(
    vscode.workspace.registerTextDocumentContentProvider(PROMPT_SCHEME, { provideTextDocumentContent }),
  );

  services.registerCommand('dogear.activity.showPrompt', async () => {
    if (!view.selection) return;
    const { project, task } = view.selection;
    const query = JSON.stringify({ root: project.root, task });
    await vscode.window.showTextDocument(vscode.Uri.from({ scheme: PROMPT_SCHEME, path: 'Prompt.txt', query }));
  });
}
