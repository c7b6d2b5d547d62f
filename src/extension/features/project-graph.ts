import * as vscode from 'vscode';
import { formatClientNames } from '../../core/clients/definitions';
import type {
  ProjectGraphState,
  ProjectIndexingMode,
  ProjectIndexingReport,
  ProjectRow,
} from '../../core/engine/projects';
import { INDEXING_TASK } from '../../core/engine/services/engine-context';
import { formatPlural, formatTimeAgo } from '../../core/text/format';
import { UserError } from '../../core/util/errors';
import { formatProjectStatus } from '../../presentation/project-messages';
import type { ExtensionServices } from '../services/extension-services';
import { escapeIcons } from '../shared/formatters';

const MAX_LEADING_STACK_ITEM_COUNT = 4;

export function registerProjectGraph(services: ExtensionServices): void {
  services.registerCommand('dogear.indexProjects', () => indexAndShowProjects(services));
}

async function indexAndShowProjects(services: ExtensionServices): Promise<void> {
  const state = await services.engine.getProjectGraphState();
  if (state.projectCount === 0) {
    return void vscode.window.showInformationMessage(`Dogear found no project that ${formatClientNames()} worked in.`);
  }
  const choice = await promptForIndexScope(state);
  if (!choice) return;
  if (choice !== 'none') {
    const { indexed: indexedCount, cancelled, skipped } = await indexWithProgress(services, choice);
    for (const { file, reason } of skipped) services.log.warn(`Skipped ${file}: ${reason}`);
    if (cancelled)
      return void vscode.window.showInformationMessage(
        `Indexing stopped after ${formatPlural(indexedCount, 'project')}.`,
      );
    if (skipped.length > 0) void showSkippedWarning(services, skipped.length);
  }
  await showProjects(await services.engine.listProjects());
}

/**
 * The first indexing run needs no confirmation. A later run reads every project again, so the user chooses the scope.
 */
async function promptForIndexScope({
  projectCount,
  unindexedCount,
  indexedAt,
  isFresh,
}: ProjectGraphState): Promise<ProjectIndexingMode | 'none' | undefined> {
  if (indexedAt === null) return 'all';
  const reindexAllButton = { title: 'Re-index All', choice: 'all' } as const;
  const alternativeButton =
    unindexedCount > 0
      ? ({ title: 'Index New Only', choice: 'new' } as const)
      : ({ title: 'Show Projects', choice: 'none' } as const);
  const stateText =
    unindexedCount > 0
      ? `, and lacks ${formatPlural(unindexedCount, 'project')}`
      : isFresh
        ? ', and is still fresh'
        : '';
  const detail = `The graph was made ${formatTimeAgo(indexedAt, Date.now())}${stateText}. Indexing reads the manifests, recent commits and recent logs of each project.`;
  const buttons = isFresh ? [alternativeButton, reindexAllButton] : [reindexAllButton, alternativeButton];
  return (
    await vscode.window.showInformationMessage(
      `Re-index ${formatPlural(projectCount, 'project')}?`,
      { modal: true, detail },
      ...buttons,
    )
  )?.choice;
}

function indexWithProgress(services: ExtensionServices, choice: ProjectIndexingMode): Thenable<ProjectIndexingReport> {
  const options = { location: vscode.ProgressLocation.Notification, title: INDEXING_TASK, cancellable: true };
  return vscode.window.withProgress(options, (progress, token) => {
    token.onCancellationRequested(() => services.runInBackground(services.engine.cancelIndexing()));
    const listener = services.worker.onEvent((event) => {
      if (event.kind !== 'progress' || event.task !== INDEXING_TASK) return;
      progress.report({ message: `${event.done} of ${event.total}`, increment: 100 / event.total });
    });
    return services.engine.indexProjects(choice).finally(() => void listener.dispose());
  });
}

async function showSkippedWarning(services: ExtensionServices, skippedCount: number): Promise<void> {
  if (await vscode.window.showWarningMessage(`Indexing skipped ${formatPlural(skippedCount, 'file')}.`, 'Show Why'))
    services.log.show();
}

async function showProjects(projects: ProjectRow[]): Promise<void> {
  const items = projects.map((project) => {
    const { label, status, exists, path, techStack, libraries, themes, errorClasses, rules } = project;
    const getNames = (items: { name: string }[]) => items.map(({ name }) => name);
    // `detail` is a single line, which all of `techStack` would fill. The remaining names are appended last, so that
    // the filter still matches them.
    const leadingStack = techStack.slice(0, MAX_LEADING_STACK_ITEM_COUNT);
    const otherDependencies = [...new Set([...techStack, ...libraries])].slice(leadingStack.length);
    const detailSections = Object.entries({
      Uses: leadingStack,
      Themes: themes,
      Errors: getNames(errorClasses),
      Rules: getNames(rules),
      'Also uses': otherDependencies,
    });
    return {
      label: escapeIcons(label),
      description: escapeIcons(`${formatProjectStatus({ status, exists })} · ${path}`),
      detail: escapeIcons(
        detailSections.flatMap(([title, list]) => (list.length > 0 ? `${title}: ${list.join(', ')}` : [])).join(' · '),
      ),
      project,
    };
  });
  const selectedItem = await vscode.window.showQuickPick(items, {
    title: formatPlural(projects.length, 'project'),
    placeHolder: 'Filter by name, library, theme or error; choose one to open it in a new window',
    matchOnDescription: true,
    matchOnDetail: true,
  });
  if (!selectedItem) return;
  if (!selectedItem.project.exists) throw new UserError(`${selectedItem.project.path} no longer exists.`);
  await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(selectedItem.project.path), {
    forceNewWindow: true,
  });
}
