import { normalizePath } from '../fs/paths';
import type { Project, ProjectAlias } from '../model/project';
import { ProjectPathResolver } from '../projects/project-path-resolver';
import type { ProgressReporter } from '../util/progress-reporter';
import type { AccessedDirectoryIndex } from './accessed-directory-index';
import { findRemovedWorktrees } from './removed-worktrees';
import type { SessionLog } from './session-log';

export interface SelectedLog {
  log: SessionLog;
  /** Whether the log shares its initial records with another log. */
  hasForks: boolean;
}

/** Selects from `allLogs` those that can contain events of a project, and those from which they may have been forked. */
export class ProjectLogs {
  readonly pathResolver: ProjectPathResolver;
  /** The known aliases, plus newly discovered worktrees. */
  readonly aliases: ProjectAlias[];
  /** Oldest first. It lacks the sessions that started outside the project until `addExternalSessions` has run. */
  logs: SelectedLog[];
  /** The working directories of the sessions that are not selected. */
  readonly unrelatedDirectories: Set<string>;
  private readonly externalLogs: SessionLog[];

  constructor(
    project: Project,
    knownAliases: ProjectAlias[],
    private readonly allLogs: SessionLog[],
    private readonly excludedDirectories: string[],
    private readonly directoryIndex?: AccessedDirectoryIndex,
  ) {
    const knownRoots = new Set([normalizePath(project.mainRoot), ...knownAliases.map(({ path }) => path)]);
    const origins = allLogs.flatMap(({ origin }) => (knownRoots.has(origin.cwd) ? [] : origin));
    const worktrees = new Set([...project.checkouts.map(normalizePath), ...findRemovedWorktrees(project, origins)]);
    this.aliases = [...knownAliases, ...[...worktrees].flatMap((path) => (knownRoots.has(path) ? [] : { path }))];
    this.pathResolver = new ProjectPathResolver(project, this.aliases, excludedDirectories);
    this.externalLogs = allLogs.filter(({ origin }) => !this.pathResolver.getRelation(origin.cwd));
    this.unrelatedDirectories = new Set(this.externalLogs.map(({ origin }) => origin.cwd));
    this.logs = this.selectLogs(new Set());
  }

  /** Adds the sessions that accessed the project from elsewhere. It may have to search every other log. */
  async addExternalSessions(reporter?: ProgressReporter): Promise<void> {
    const roots = this.pathResolver.roots.map(({ path }) => path);
    const accessingLogs = await this.directoryIndex?.findLogs(
      this.externalLogs,
      roots,
      this.excludedDirectories,
      reporter,
    );
    if (!accessingLogs?.size) return;
    for (const { origin } of accessingLogs) this.unrelatedDirectories.delete(origin.cwd);
    // A subagent's log lacks the prompts of its session, so every log of that session is selected.
    this.logs = this.selectLogs(new Set(accessingLogs.values().map(({ origin }) => origin.session)));
  }

  private selectLogs(accessingSessions: Set<string>): SelectedLog[] {
    const isRelated = ({ origin }: SessionLog) =>
      this.pathResolver.getRelation(origin.cwd) ?? accessingSessions.has(origin.session);
    return [...Map.groupBy(this.allLogs, ({ origin, id }) => origin.lineage ?? id).values()]
      .filter((lineageLogs) => lineageLogs.some(isRelated))
      .flatMap((lineageLogs) => lineageLogs.map((log) => ({ log, hasForks: lineageLogs.length > 1 })))
      .sort((a, b) => a.log.createdAt - b.log.createdAt);
  }
}

/**
 * Orders `logs`, which are sorted oldest first, so that the most recently active sessions come first. The logs of a
 * session and of its forks retain their order, so that a step is stored from its original and not first from a copy.
 */
export function orderNewestSessionsFirst(logs: SelectedLog[]): SelectedLog[] {
  const lineageBySession = new Map<string, string>();
  for (const { log } of logs) if (log.origin.lineage) lineageBySession.set(log.origin.session, log.origin.lineage);
  const groups = Map.groupBy(logs, ({ log: { origin } }) => lineageBySession.get(origin.session) ?? origin.session);
  return Array.from(groups.values(), (group) => ({
    group,
    modifiedAt: group.reduce((latestTime, { log }) => Math.max(latestTime, log.modifiedAt), 0),
  }))
    .sort((a, b) => b.modifiedAt - a.modifiedAt)
    .flatMap(({ group }) => group);
}
