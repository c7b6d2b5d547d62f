import type { SetupStep } from '../core/setup/setup-runner';
import { formatPlural } from '../core/text/format';

// Messages about a setup plan, shared by the CLI and the extension.

export const SETUP_ACTION_LABELS = { add: 'Add', update: 'Update', remove: 'Remove' };

export const ALL_PROJECTS_QUESTION = {
  title: 'May the MCP server answer from your other projects too?',
  detail: "What Dogear's MCP server returns reaches the agent's model, and so its provider.",
};

export const isChangeStep = (step: SetupStep): step is SetupStep & { action: keyof typeof SETUP_ACTION_LABELS } =>
  step.action in SETUP_ACTION_LABELS;

export const isNewMcpServerStep = ({ part, action }: SetupStep): boolean => action === 'add' && part.startsWith('mcp-');

/** Formats `entry` as the added or removed lines of a diff. */
export const formatEntryDiff = ({ action, entry = '' }: SetupStep): string =>
  entry.replace(/^/gm, action === 'remove' ? '- ' : '+ ');

export const formatLauncherNote = (file: string): string =>
  `Clients start Dogear through ${file}, a small script that is written with these entries.`;

/** Returns the distinct failure messages. Integrations that share a file fail with the same message. */
export const listSetupFailures = (steps: SetupStep[]): string[] => [
  ...new Set(steps.flatMap(({ action, note }) => (action === 'failed' ? note! : []))),
];

export function formatSetupOutcome(steps: SetupStep[], launcher: { file: string; change: string }): string {
  const failedTitles = steps.flatMap(({ action, title }) => (action === 'failed' ? title : []));
  const failureText = failedTitles.length > 0 ? `Could not change: ${failedTitles.join('; ')}. ` : '';
  return failureText + formatChangeSummary(steps, launcher);
}

function formatChangeSummary(steps: SetupStep[], launcher: { file: string; change: string }): string {
  const changeSteps = steps.filter(isChangeStep);
  const verb = changeSteps.every(({ action }) => action === 'remove') ? 'Took back' : 'Made';
  if (changeSteps.length > 0)
    return `${verb} ${formatPlural(changeSteps.length, 'change')}. Agents that are running need a restart.`;
  return launcher.change === 'unchanged' ? 'Nothing was changed.' : `${launcher.file} was ${launcher.change}.`;
}
