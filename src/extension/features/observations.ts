import * as vscode from 'vscode';
import type { NewObservation, ObservationLocation } from '../../core/engine/observations';
import { findObservationError } from '../../core/memory/writing/validate-observation';
import { formatErrorMessage, UserError } from '../../core/util/errors';
import { findHitProject } from '../../presentation/search-groups';
import { formatObservationLabel } from '../../presentation/search-messages';
import { assertWorkspaceTrusted, escapeMarkdownLinks, type ExtensionServices } from '../services/extension-services';
import type { WorkspaceProject } from '../services/workspace-project';
import { escapeIcons } from '../shared/formatters';
import { createLineStartRange } from '../shared/line-start';

const MAX_PROBLEM_COUNT = 1000;

const TYPE_DESCRIPTIONS: Record<string, string> = {
  decision: 'A choice that was made',
  bugfix: 'Something that was broken and is fixed',
  feature: 'Something that was added',
  discovery: 'Something that was learned',
  problem: 'Something that is still wrong',
};

const EXPLANATION_QUESTIONS: Record<string, string> = { decision: 'Why?', problem: 'What are the symptoms?' };

/** The values of the input boxes. */
type ObservationDraft = Record<'type' | 'summary' | 'explanation' | 'files', string>;

export function registerObservations(services: ExtensionServices): void {
  services.registerCommand('dogear.remember', () => promptForObservation(services));
  services.registerCommand('dogear.resolveProblem', (id?: unknown) =>
    promptForResolution(services, typeof id === 'string' ? id : undefined),
  );
}

async function promptForObservation(services: ExtensionServices): Promise<void> {
  assertWorkspaceTrusted();
  const project = await services.projects.pickProject();
  if (!project) return;
  const uri = vscode.window.activeTextEditor?.document.uri;
  const activeLocation = uri && services.projects.locateUri(uri);
  const activePath = activeLocation?.project === project ? activeLocation.path : '';
  const target = await pickTarget(services, listWorkingDirectories(services, project), activePath);
  if (!target) return;

  const types = target.types.map((type) => ({ label: escapeIcons(type), description: TYPE_DESCRIPTIONS[type], type }));
  const options = { title: `Remember in ${target.label}`, ignoreFocusOut: true };
  const type = (await vscode.window.showQuickPick(types, { ...options, placeHolder: 'What kind of thing?' }))?.type;
  if (type)
    await editAndSave(services, target.directory, options, { type, summary: '', explanation: '', files: activePath });
}

/**
 * Lists the directories in which the CLI would run for `project`: the active editor's workspace folder, or else all of the
 * project's workspace folders. In a monorepo, the directory selects the observations file.
 */
function listWorkingDirectories({ projects }: ExtensionServices, project: WorkspaceProject): string[] {
  const uri = vscode.window.activeTextEditor?.document.uri;
  const activeFolder = uri && vscode.workspace.getWorkspaceFolder(uri);
  const folders = (vscode.workspace.workspaceFolders ?? []).filter(
    (folder) => projects.locateUri(folder.uri)?.project === project,
  );
  const directories = (activeFolder && folders.includes(activeFolder) ? [activeFolder] : folders).map(
    ({ uri }) => uri.fsPath,
  );
  return directories.length > 0 ? directories : [project.root];
}

/** Returns one of `directories` with its observations file. Prompts only if their files differ. */
async function pickTarget({ engine }: ExtensionServices, directories: string[], activePath: string) {
  const targets = await Promise.all(
    directories.map(async (directory) => ({
      ...(await engine.getObservationsFile(directory, [activePath])),
      directory,
    })),
  );
  const items = [...Map.groupBy(targets, ({ file }) => file).values()].map(([target]) => ({
    label: escapeIcons(target!.label),
    target,
  }));
  return (items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, { placeHolder: 'Which project?' }))
    ?.target;
}

/** Prompts for each field of `draft`, then stores it. If that fails, offers to prompt again with the typed values. */
async function editAndSave(
  services: ExtensionServices,
  directory: string,
  options: vscode.InputBoxOptions,
  draft: ObservationDraft,
): Promise<void> {
  const question = EXPLANATION_QUESTIONS[draft.type] ?? 'Any details?';
  const prompts = [
    ['summary', 'Sum it up in a line.'],
    ['explanation', `${question} (optional)`],
    ['files', 'Which files is it about? (optional)'],
  ] as const;
  for (const [field, prompt] of prompts) {
    const validateInput = (text: string) => findObservationError(toObservation({ ...draft, [field]: text }));
    const text = await vscode.window.showInputBox({ ...options, prompt, value: draft[field], validateInput });
    if (text === undefined) return;
    draft = { ...draft, [field]: text };
  }
  try {
    const location = await services.engine.createObservation(directory, toObservation(draft));
    showConfirmation(location.isDuplicate ? 'Already remembered as' : 'Remembered as', location);
  } catch (error) {
    if (!(error instanceof UserError)) services.log.error(error as Error);
    void vscode.window
      .showErrorMessage(`Dogear: ${escapeMarkdownLinks(formatErrorMessage(error))}`, 'Try Again')
      .then((choice) => choice && services.runUserAction(() => editAndSave(services, directory, options, draft)));
  }
}

function toObservation({ type, summary, explanation, files }: ObservationDraft): NewObservation {
  return { type, summary, [type === 'decision' ? 'why' : 'details']: explanation, files: [files] };
}

async function promptForResolution(services: ExtensionServices, requestedId: string | undefined): Promise<void> {
  assertWorkspaceTrusted();
  const id = requestedId ?? (await pickProblem(services));
  if (!id) return;
  const prompt = 'How was it resolved? (optional)';
  const resolution = await vscode.window.showInputBox({ title: 'Mark Problem Resolved', prompt, ignoreFocusOut: true });
  if (resolution !== undefined)
    showConfirmation('Resolved', await services.engine.resolveProblem(undefined, id, resolution));
}

async function pickProblem({ engine }: ExtensionServices): Promise<string | undefined> {
  await engine.watchMemory();
  const { results, projects } = await engine.searchMemory('source:observations,dossier status:open', {
    limit: MAX_PROBLEM_COUNT,
  });
  if (results.length === 0) return void vscode.window.showInformationMessage('There are no open problems.');
  // A quick pick would render `$(name)` as an icon.
  const items = results.map((hit) => ({
    id: hit.id,
    label: escapeIcons(hit.summary),
    description: escapeIcons([findHitProject({ projects }, hit).label, hit.date].filter(Boolean).join(' · ')),
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Which problem?', matchOnDescription: true }))?.id;
}

function showConfirmation(prefix: string, { label, number, file, line }: ObservationLocation): void {
  const selection = createLineStartRange(line);
  void vscode.window
    .showInformationMessage(escapeMarkdownLinks(`${prefix} ${formatObservationLabel({ label, number })}.`), 'Open')
    .then((choice) => choice && vscode.window.showTextDocument(vscode.Uri.file(file), { selection }));
}
