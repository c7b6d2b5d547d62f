import { runGit } from '../git/git';
import type { KnownProject } from '../ingestion/known-projects';
import type { Project } from '../model/project';
import { incrementCount } from '../util/collections';
import type { SkippedInput } from '../util/errors';
import { DAY_MS } from '../util/time';
import { computeActivityVersion } from './freshness';
import type { ProjectGraphHost } from './graph';
import { sampleLogs } from './log-sample';
import type { ProjectNode } from './node';
import { toAppliedRule } from './stack';
import { readCurrentStack } from './stack-cache';
import { extractThemes, type ThemeCommit } from './themes';

const MAX_COMMIT_COUNT = 100;
const MAX_SUBJECT_LENGTH = 300;
const MAX_COMMIT_PATH_COUNT = 40;
/** Measured back from the newest commit, so that a dormant project also has themes. */
const RECENT_COMMIT_WINDOW_MS = 90 * DAY_MS;
const MIN_RECURRING_ERROR_COUNT = 2;

/**
 * Builds a project's node. Fields whose source (the project directory or its logs) no longer exists are copied from
 * `previousNode`.
 */
export async function buildProjectNode(
  host: ProjectGraphHost,
  knownProject: KnownProject,
  memorySummaries: string[],
  previousNode: ProjectNode | undefined,
): Promise<{ node: ProjectNode; skipped: SkippedInput[] }> {
  const { project, exists, logs } = knownProject;
  const activityVersion = computeActivityVersion(knownProject);
  const stack = exists ? await readCurrentStack(host, project) : undefined;
  const sample = await sampleLogs(knownProject, host);
  const commits = listRecentCommits(project);
  const themes = extractThemes(project.name, {
    paths: [...sample.paths],
    editedPaths: [...sample.editedPaths],
    commits,
    memories: memorySummaries,
  });
  const node: ProjectNode = {
    name: project.name,
    path: project.mainRoot,
    indexedAt: host.now(),
    activityStamp: activityVersion,
    lastSession: Math.max(sample.lastSession, previousNode?.lastSession ?? 0) || null,
    lastCommit: commits[0]?.timestamp ?? previousNode?.lastCommit ?? null,
    agents: [...new Set([...(previousNode?.agents ?? []), ...logs.map(({ adapter }) => adapter.id)])].sort(),
    libraries: stack?.libraries ?? previousNode?.libraries ?? [],
    themes: previousNode && (!exists || themes.length === 0) ? previousNode.themes : themes,
    errorClasses:
      previousNode && logs.length === 0 ? previousNode.errorClasses : listRecurringErrors(sample.errors.values()),
    rules:
      previousNode && !exists
        ? previousNode.rules
        : [...(stack?.rules ?? []), ...[...sample.userRules].map(toAppliedRule)],
  };
  return { node, skipped: [...(stack?.skipped ?? []), ...sample.skipped] };
}

/** Returns the recent commits of all local branches, newest first. */
function listRecentCommits({ root, gitDirectory }: Project): (ThemeCommit & { timestamp: number })[] {
  const readLog = (...options: string[]) =>
    runGit(root, [
      'log',
      `-${MAX_COMMIT_COUNT}`,
      '--format=%x00%ct %s',
      ...options,
      '--branches',
      '--ignore-missing',
      'HEAD',
      '--',
    ]);
  // A clone without trees cannot list changed files.
  const log = gitDirectory && (readLog('--name-only', '--no-renames') ?? readLog());
  const commits = Array.from(
    (log ?? '').matchAll(/\0(\d+) (.*)([^\0]*)/g),
    ([, seconds, subject = '', paths = '']) => ({
      timestamp: Number(seconds) * 1000,
      subject: subject.slice(0, MAX_SUBJECT_LENGTH),
      paths: paths.trim().split('\n', MAX_COMMIT_PATH_COUNT),
    }),
  ).sort((a, b) => b.timestamp - a.timestamp);
  return commits.filter(({ timestamp }) => commits[0]!.timestamp - timestamp <= RECENT_COMMIT_WINDOW_MS);
}

function listRecurringErrors(errors: Iterable<string>): ProjectNode['errorClasses'] {
  const counts = new Map<string, number>();
  for (const name of errors) incrementCount(counts, name);
  return Array.from(counts, ([name, count]) => ({ name, count }))
    .filter(({ count }) => count >= MIN_RECURRING_ERROR_COUNT)
    .sort((a, b) => b.count - a.count);
}
