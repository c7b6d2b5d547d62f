import { CLIENTS_WITH_DATA, formatClientNames } from '../clients/definitions';
import type { AppPaths } from '../config/app-paths';
import { CONFIG_PATH, type ProjectSettings } from '../config/project-settings';
import { getDirectoriesSettingKey } from '../config/user-settings';
import type { DocSet } from '../docs/doc-set';
import { isVendored } from '../docs/scope';
import { runGit } from '../git/git';
import type { Project } from '../model/project';
import { containsHomeDirectory } from '../projects/project';
import { isHistoryIgnored } from '../setup/project-integrations';
import { readErasureCutoff } from '../storage/erasure';
import { listTriggerTreeFiles, TRIGGER_TREE_DIRECTORY } from '../storage/trigger-tree-files';
import { formatAlternatives, formatPlural, formatSkippedInput } from '../text/format';
import type { UsageSummary } from '../usage/usage-summary';
import type { SkippedInput } from '../util/errors';
import { formatIsoDate } from '../util/time';
import { truncateList, type DoctorCheck } from './check';

const PROMPT_MODE_DESCRIPTIONS = {
  off: 'events keep nothing of a prompt',
  hash: 'events keep a short hash of each prompt, not its text',
  truncate: 'events keep a hash of each logged prompt, and the redacted start of each ingested one',
};

export function checkUsageData(
  {
    project,
    usageSummary: { totals },
    docSet: { docs },
  }: { project: Project; usageSummary: UsageSummary; docSet: DocSet },
  appPaths: AppPaths,
  hasUnparsedLogs: boolean,
): DoctorCheck {
  const commonFields = { id: 'evidence', title: 'Evidence' };
  if (totals.sessions === 0 && hasUnparsedLogs) {
    return {
      ...commonFields,
      level: 'fail',
      message: 'none, as no log was understood',
      fix: "See the agent's check above.",
    };
  }
  if (totals.sessions === 0 && containsHomeDirectory(project, appPaths)) {
    const fix = 'Run the doctor in the folder of a project, or name one with --project.';
    return { ...commonFields, level: 'fail', message: 'none, as this folder is not a project', fix };
  }
  const erasureCutoff = readErasureCutoff(appPaths, project.id);
  if (totals.sessions === 0 && erasureCutoff > 0) {
    return {
      ...commonFields,
      level: 'note',
      message: `none since you had Dogear forget this project on ${formatIsoDate(erasureCutoff)}`,
    };
  }
  if (totals.sessions === 0) {
    const settingKeys = CLIENTS_WITH_DATA.map(({ id }) => `"${getDirectoriesSettingKey(id)}"`);
    const fix = [
      `Give ${formatClientNames()} a task in this project.`,
      `If its logs are elsewhere, list ${formatAlternatives(settingKeys)} in ${appPaths.settingsFile}.`,
      'If the project has moved, run `dogear projects link OLD`.',
    ].join('\n');
    return { ...commonFields, level: 'fail', message: 'none; no agent has run here, as far as Dogear can see', fix };
  }
  const message = `${formatPlural(totals.reads, 'read')} in ${formatPlural(totals.sessions, 'session')}; ${formatPlural(docs.size, 'doc')} on disk`;
  if (totals.reads > 0) return { ...commonFields, level: 'ok', message };
  const fix =
    docs.size === 0
      ? `Add a Markdown file, or say which files are docs with TT_WATCH_REGEX in ${CONFIG_PATH}.`
      : 'Ask the agent to read a doc, and run the doctor again. If that read is not counted, update Dogear.';
  return { ...commonFields, level: 'warn', message, fix };
}

/** Formats the first of several inputs with the same cause, and counts the others. */
function formatSkippedGroup([firstInput, ...otherInputs]: SkippedInput[]): string {
  const count = otherInputs.length > 0 ? `, and ${otherInputs.length} more with this cause` : '';
  return formatSkippedInput(firstInput!) + count;
}

export function checkSkippedInputs(skippedInputs: SkippedInput[]): DoctorCheck {
  const commonFields = { id: 'skipped', title: 'Skipped' };
  if (skippedInputs.length === 0) return { ...commonFields, level: 'note', message: 'nothing' };
  return {
    ...commonFields,
    level: 'warn',
    message: formatPlural(skippedInputs.length, 'line or file', 'lines or files'),
    details: truncateList([...Map.groupBy(skippedInputs, ({ reason }) => reason).values()].map(formatSkippedGroup)),
    fix: 'Correct a file of your own. A damaged line in a log costs only that line; if there are many, or a record or tool is unknown, update Dogear.',
  };
}

export function checkDocScope(
  outOfScopeFiles: { path: string; reads: number }[],
  settings: ProjectSettings,
): DoctorCheck {
  const commonFields = { id: 'scope', title: 'Scope' };
  if (outOfScopeFiles.length === 0)
    return { ...commonFields, level: 'note', message: 'agents read no Markdown outside it' };
  // The default scope excludes only files that are rarely meant for agents, and exclusions by TT_SCOPE_IGNORE are
  // intentional.
  const paths = outOfScopeFiles.map(({ path }) => path).filter((path) => !isVendored(path));
  const isTooNarrow =
    settings.watchPattern && paths.length > (settings.scopeIgnorePattern?.filterPaths(paths).size ?? 0);
  return {
    ...commonFields,
    level: isTooNarrow ? 'warn' : 'note',
    message: `agents read ${formatPlural(outOfScopeFiles.length, 'Markdown file')} outside it`,
    details: truncateList(outOfScopeFiles.map(({ path, reads }) => `${path}: ${formatPlural(reads, 'read')}`)),
    fix: `To count one, past reads included, match it with TT_WATCH_REGEX in ${CONFIG_PATH}; git must not ignore it.`,
  };
}

export function checkPrivacy({ prompts }: ProjectSettings, areConversationsEnabled: boolean): DoctorCheck {
  return {
    id: 'privacy',
    title: 'Privacy',
    level: 'note',
    message: `${prompts.mode} (${prompts.setBy ? `set by ${prompts.setBy}` : 'the default'}): ${PROMPT_MODE_DESCRIPTIONS[prompts.mode]}`,
    details: areConversationsEnabled
      ? ['conversations are on, so prompts and answers are also kept for search, redacted']
      : [],
  };
}

export function checkGitIgnore(project: Project): DoctorCheck {
  const commonFields = { id: 'git', title: 'History in git' };
  if (!project.gitDirectory) return { ...commonFields, level: 'note', message: 'this is not a git repository' };
  const pattern = `${TRIGGER_TREE_DIRECTORY}/history*.jsonl`;
  const trackedFiles = runGit(project.root, ['ls-files', '-z', '--', pattern]);
  if (trackedFiles === undefined) {
    const fix = 'Install git, and check that `git status` works here.';
    return { ...commonFields, level: 'warn', message: 'git cannot read this repository', fix };
  }
  if (trackedFiles !== '') {
    const fix = `Run \`git rm --cached "${pattern}"\`, then \`dogear setup ignore\`.`;
    return {
      ...commonFields,
      level: 'fail',
      message: 'git tracks it',
      details: truncateList(trackedFiles.split('\0').slice(0, -1)),
      fix,
    };
  }
  if (isHistoryIgnored(project)) return { ...commonFields, level: 'ok', message: 'ignored' };
  if (listTriggerTreeFiles([project.root]).files.length === 0) {
    return {
      ...commonFields,
      level: 'note',
      message: 'the project holds no history file, so there is nothing to ignore',
    };
  }
  return { ...commonFields, level: 'warn', message: `${pattern} is not ignored`, fix: 'Run `dogear setup ignore`.' };
}
