import { basename, join } from 'node:path';
import { CLIENT_ADAPTERS } from '../clients/registry';
import type { ClientAdapter } from '../clients/shared/client-adapter';
import type { AppPaths } from '../config/app-paths';
import type { UserSettings } from '../config/user-settings';
import { listDirectory, tryStat } from '../fs/files';
import { LogCatalog } from '../ingestion/log-catalog';
import type { SyncResult } from '../ingestion/project-history';
import type { SessionLog } from '../ingestion/session-log';
import type { Project } from '../model/project';
import { readErasureCutoff } from '../storage/erasure';
import { createProjectPathResolver } from '../storage/project-registry';
import { formatPlural, formatTimeAgo } from '../text/format';
import type { UsageSummary } from '../usage/usage-summary';
import { formatIsoTime } from '../util/time';
import { truncateList, type DoctorCheck } from './check';

/** The doctor's results for one client. */
export interface ClientReport {
  client: string;
  title: string;
  folders: { path: string; exists: boolean }[];
  /** The number of logs of sessions that started in this project or accessed a path in it. */
  logs: number;
  logsElsewhere: number;
  sessions: number;
  /** ISO 8601 timestamp. */
  newestEvent: string | null;
  /** Logs of this project from which no step was parsed. */
  notUnderstood: string[];
  /** Files that are named like logs but have no readable origin, and may belong to this project. */
  unknownOrigin: string[];
  /** Explains which logs of the client cannot be read on this machine. */
  unreachableLogs?: string;
}

export interface DoctorInput {
  appPaths: AppPaths;
  userSettings: UserSettings;
  project: Project;
  syncResult: SyncResult;
  usageSummary: UsageSummary;
}

export function createClientReports({
  appPaths,
  userSettings,
  project,
  syncResult,
  usageSummary,
}: DoctorInput): ClientReport[] {
  // This catalog ignores exclusions, so that an excluded project's log is not reported as unreadable. It is never
  // saved.
  const catalog = new LogCatalog(appPaths, () => ({ ...userSettings, exclude: [] }));
  const catalogedFiles = new Set(catalog.listLogs().map(({ file }) => file));
  const pathResolver = createProjectPathResolver(project, appPaths, userSettings.exclude);
  const erasureCutoff = readErasureCutoff(appPaths, project.id);
  const sessionsWithSteps = new Set(
    Array.from(syncResult.table.logCreationTimes.keys(), (id) => syncResult.table.sessions[id]),
  );
  const startedInProject = ({ origin }: SessionLog) => pathResolver.getRelation(origin.cwd) === 'inside';
  const lineagesWithSteps = new Set(
    syncResult.logs.flatMap(({ origin }) => (sessionsWithSteps.has(origin.session) && origin.lineage) || []),
  );
  // A fork that contains only copied records has no steps under its session id, so its lineage is checked too.
  const hasSteps = ({ origin }: SessionLog) =>
    sessionsWithSteps.has(origin.session) || lineagesWithSteps.has(origin.lineage ?? '');
  const mayBelongToProject = (adapter: ClientAdapter, directory: string) =>
    project.checkouts.some((root) => adapter.matchesProjectDirectory?.(basename(directory), root) ?? true);

  return CLIENT_ADAPTERS.map((adapter) => {
    const projectLogs = syncResult.logs.filter(
      (log) => log.adapter === adapter && (startedInProject(log) || sessionsWithSteps.has(log.origin.session)),
    );
    const clientLogs = catalog.listLogs().filter((log) => log.adapter === adapter);
    const sessions = usageSummary.listSessions().filter(({ client }) => client === adapter.id);
    const newestTimestamp = sessions.reduce((timestamp, { last }) => Math.max(timestamp, last), -Infinity);
    const unknownOrigin = catalog
      .listDirectories()
      .filter(
        (logDirectory) =>
          logDirectory.adapter === adapter &&
          (clientLogs.length === 0 || mayBelongToProject(adapter, logDirectory.path)),
      )
      .flatMap(({ path }) => listLogFiles(path, adapter))
      .filter((file) => !catalogedFiles.has(file) && !adapter.isIdle(file));
    return {
      client: adapter.id,
      title: adapter.displayName,
      folders: adapter.getLogDirectories(userSettings).map((path) => ({ path, exists: tryStat(path) !== undefined })),
      logs: projectLogs.length,
      logsElsewhere: clientLogs.length - projectLogs.length,
      sessions: sessions.length,
      newestEvent: sessions.length > 0 ? formatIsoTime(newestTimestamp) : null,
      notUnderstood: projectLogs
        .filter((log) => log.modifiedAt > erasureCutoff && !hasSteps(log) && !adapter.isIdle(log.file, log.key))
        .map(({ file }) => file),
      unknownOrigin,
      unreachableLogs: adapter.describeUnreachableLogs?.(userSettings),
    };
  });
}

function listLogFiles(directory: string, adapter: ClientAdapter): string[] {
  try {
    return listDirectory(directory)
      .map(({ name }) => join(directory, name))
      .filter((path) => adapter.getStorePath(path) === path);
  } catch {
    // `LogCatalog` already reports an unreadable `directory` as a skipped input.
    return [];
  }
}

export function checkClient(report: ClientReport, now: number): DoctorCheck {
  const {
    client,
    title,
    folders: directories,
    logs,
    logsElsewhere,
    sessions,
    newestEvent,
    notUnderstood,
    unknownOrigin,
  } = report;
  const unparsedLogs = [
    ...notUnderstood.map((file) => `not understood: ${file}`),
    ...unknownOrigin.map((file) => `does not say which project it is of: ${file}`),
  ];
  const details = [
    ...directories.map(({ path, exists }) => `looked in ${path}${exists ? '' : ' (no such folder)'}`),
    ...truncateList(unparsedLogs),
    ...(report.unreachableLogs ? [report.unreachableLogs] : []),
  ];
  const commonFields = { id: client, title, details };
  const fix = `The format may be new. Update Dogear, and if that does not help, report your version of ${title}.`;

  if (newestEvent === null && unparsedLogs.length > 0) {
    const level = notUnderstood.length > 0 || logsElsewhere === 0 ? 'fail' : 'warn';
    return {
      ...commonFields,
      level,
      message: `${formatPlural(unparsedLogs.length, 'log')} found but not understood`,
      fix,
    };
  }
  if (newestEvent === null) {
    const noEventsMessage =
      logs > 0
        ? `no event yet in ${formatPlural(logs, 'log')} of this project`
        : report.unreachableLogs
          ? 'some logs are out of reach, and the others show no run here'
          : 'has not run here';
    return {
      ...commonFields,
      level: 'note',
      message: `${noEventsMessage}; ${formatPlural(logsElsewhere, 'log')} of other projects`,
    };
  }
  const newestTimestamp = Date.parse(newestEvent);
  const message = `${formatPlural(logs, 'log')} of this project, ${formatPlural(sessions, 'session')} kept, newest event ${formatTimeAgo(newestTimestamp, now)}`;
  // An unparsed log that is older than the newest event does not indicate a change in the log format.
  const newerUnparsedLogs = [...notUnderstood, ...unknownOrigin].filter(
    (file) => (tryStat(file)?.mtimeMs ?? 0) > newestTimestamp,
  );
  if (newerUnparsedLogs.length === 0) return { ...commonFields, level: 'ok', message };
  return {
    ...commonFields,
    level: 'warn',
    message: `${message}; ${formatPlural(newerUnparsedLogs.length, 'newer log')} not understood`,
    fix,
  };
}
