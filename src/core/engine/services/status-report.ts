import { CLIENT_ADAPTERS } from '../../clients/registry';
import type { UserSettings } from '../../config/user-settings';
import { computeCurrentSessions, type CurrentSessions } from '../../insights/activity/current-sessions';
import { computeStatus, type DocStatus, type ProjectStatus } from '../../insights/status';
import type { SkippedInput } from '../../util/errors';
import type { StatusSnapshot } from './project-snapshot';

export interface StatusReport extends ProjectStatus {
  project: { name: string; root: string };
  current: CurrentSessions;
  skipped: SkippedInput[];
  /** Set while the first import is running: the counts are lower bounds, and no doc is reported as unread. */
  isPartial?: true;
  /** The supported clients, and the directories searched for their logs. */
  agents: { client: string; title: string; folders: string[] }[];
}

/** Computes a project's status. Its doc rows are `docRows`, if given, and are computed otherwise. */
export function createStatusReport(
  snapshot: StatusSnapshot,
  settings: UserSettings,
  docRows?: DocStatus[],
): StatusReport {
  const { project, skipped } = snapshot;
  return {
    project: { name: project.name, root: project.root },
    ...computeStatus(snapshot, docRows),
    current: computeCurrentSessions(snapshot.usageSummary, snapshot.now),
    skipped,
    agents: CLIENT_ADAPTERS.map((adapter) => ({
      client: adapter.id,
      title: adapter.displayName,
      folders: adapter.getLogDirectories(settings),
    })),
  };
}
