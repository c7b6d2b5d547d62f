import * as vscode from 'vscode';
import type { SetupOptions, SetupStep } from '../../core/engine/setup';
import { UserError } from '../../core/util/errors';
import {
  ALL_PROJECTS_QUESTION,
  formatEntryDiff,
  formatLauncherNote,
  formatSetupOutcome,
  isChangeStep,
  isNewMcpServerStep,
  listSetupFailures,
  SETUP_ACTION_LABELS,
} from '../../presentation/setup-messages';
import { assertWorkspaceTrusted, escapeMarkdownLinks, type ExtensionServices } from '../services/extension-services';
import { ReportDocument } from '../services/report-document';
import { completeWalkthroughStep } from '../shared/walkthrough-steps';

export function registerSetup(services: ExtensionServices): void {
  const planDocument = new ReportDocument(services, 'dogear-setup', 'Dogear Setup.diff');
  services.registerCommand('dogear.setup', () => runSetup(services, planDocument, false));
  services.registerCommand('dogear.undoSetup', () => runSetup(services, planDocument, true));
  // A development build must not overwrite the installed extension's registrations.
  if (services.context.extensionMode === vscode.ExtensionMode.Production) {
    services.runInBackground(services.projects.ready.then(() => services.engine.refreshLauncher(services.host)));
  }
}

async function runSetup(services: ExtensionServices, planDocument: ReportDocument, undo: boolean): Promise<void> {
  assertWorkspaceTrusted();
  const { engine, projects } = services;
  await projects.ready;
  const project = projects.all.length > 0 ? await projects.pickProject() : undefined;
  if (projects.all.length > 0 && !project) return;
  const setupOptions: SetupOptions = { host: services.host, undo };
  const showPlan = async (heading: string, integrationNames?: SetupOptions['integrationNames']) => {
    const { steps, launcher } = await engine.planSetup(project?.root, { ...setupOptions, integrationNames });
    const usesLauncher = !undo && steps.some((step) => isChangeStep(step) && step.client);
    const footer = usesLauncher ? [formatLauncherNote(launcher.file)] : [];
    await planDocument.show([heading, ...steps.map(formatStep), ...footer].join('\n\n'));
  };

  const { steps: plannedSteps } = await engine.planSetup(project?.root, setupOptions);
  const changes = plannedSteps.filter(isChangeStep);
  const selectedSteps = changes.length > 0 ? await promptForSteps(changes) : [];
  if (!selectedSteps) return;
  const integrationNames = selectedSteps.map(({ part }) => part);
  if (selectedSteps.some(isNewMcpServerStep)) {
    const projectScope = await promptForProjectScope();
    if (!projectScope) return;
    setupOptions.allProjects = projectScope.allProjects;
  }
  if (integrationNames.length > 0) {
    await showPlan('Nothing has been changed yet.\n', integrationNames);
    // Confirm with a quick pick, because it stays open and leaves the diff document visible and scrollable.
    const options = { placeHolder: 'The changes are shown below. Escape cancels.', ignoreFocusOut: true };
    if (!(await vscode.window.showQuickPick(['Make these changes'], options))) return;
  }

  const { steps: appliedSteps, launcher } = await engine.applySetup(project?.root, {
    ...setupOptions,
    integrationNames,
  });
  // A step that failed during planning was not offered, so it is not among the applied ones.
  const steps = [...appliedSteps, ...plannedSteps.filter(({ action }) => action === 'failed')];
  const outcomeText = formatSetupOutcome(steps, launcher);
  if (project) await engine.notifyFilesChanged(project.root);
  await showPlan(outcomeText);
  const failures = listSetupFailures(steps);
  if (failures.length > 0) throw new UserError([outcomeText, ...failures].join(' '));
  if (!undo) completeWalkthroughStep('setup');
  void vscode.window.showInformationMessage(`Dogear: ${escapeMarkdownLinks(outcomeText)}`);
}

function formatStep(step: SetupStep): string {
  if (!isChangeStep(step)) return `${step.title}: ${step.note}`;
  return [`${step.title}: ${step.action} in ${step.file}`, step.note, formatEntryDiff(step)].filter(Boolean).join('\n');
}

async function promptForSteps(
  changes: (SetupStep & { action: keyof typeof SETUP_ACTION_LABELS })[],
): Promise<SetupStep[] | undefined> {
  const items = changes.map((step) => ({
    label: `${SETUP_ACTION_LABELS[step.action]}: ${step.title}`,
    detail: step.purpose,
    picked: true,
    step,
  }));
  const options = { title: 'Choose the parts. You see each change before it is made.', ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(items, { ...options, canPickMany: true }))?.map(({ step }) => step);
}

function promptForProjectScope() {
  const items = [
    { label: 'Only the project that the agent works in', allProjects: false },
    {
      label: 'All projects',
      description: 'adds --all-projects',
      detail: ALL_PROJECTS_QUESTION.detail,
      allProjects: true,
    },
  ];
  return vscode.window.showQuickPick(items, { title: ALL_PROJECTS_QUESTION.title, ignoreFocusOut: true });
}
