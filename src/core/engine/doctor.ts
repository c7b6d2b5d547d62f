import type { DoctorCheck } from '../doctor/check';
import { checkClient, createClientReports, type ClientReport } from '../doctor/client-checks';
import {
  checkDocScope,
  checkGitIgnore,
  checkPrivacy,
  checkSkippedInputs,
  checkUsageData,
} from '../doctor/project-checks';
import { computeVerdict, type DoctorVerdict } from '../doctor/verdict';
import { findProject } from '../projects/project';
import type { HostRuntime } from '../setup/host';
import { compareText } from '../util/collections';
import { UserError, type SkippedInput } from '../util/errors';
import type { Engine } from './engine';

export interface DoctorReport {
  project: { name: string; root: string };
  /** True if no check failed. Always false for a project without events. */
  ok: boolean;
  verdict: DoctorVerdict;
  summary: string;
  checks: DoctorCheck[];
  clients: ClientReport[];
  skipped: SkippedInput[];
  outsideScope: { path: string; reads: number }[];
}

/**
 * Invalidates all cached state, then checks that Dogear finds and parses the logs of the project that contains
 * `directory`.
 */
export async function runDiagnostics(engine: Engine, directory: string, host: HostRuntime): Promise<DoctorReport> {
  engine.invalidate();
  const project = findProject(directory, engine.appPaths);
  const { name, root } = project;
  const { missingDataReason, checks, ...details } = await diagnoseProject(engine, directory).catch(toFailedDiagnostics);
  const { checkRegistrations } = await import('../doctor/registration-checks');
  checks.push(checkGitIgnore(project), ...(await checkRegistrations(engine.appPaths, host, project)));
  const ok = checks.every(({ level }) => level !== 'fail');
  return { project: { name, root }, ok, ...computeVerdict(checks, missingDataReason), checks, ...details };
}

type ProjectDiagnostics = Pick<DoctorReport, 'checks' | 'clients' | 'skipped' | 'outsideScope'> & {
  missingDataReason?: 'no-evidence' | 'not-understood';
};

async function diagnoseProject(engine: Engine, directory: string): Promise<ProjectDiagnostics> {
  const projectState = engine.openProject(directory);
  const { project, settings, docSet, usageSummary, skipped, now } = await projectState.getSnapshot();
  const { appPaths, settings: userSettings } = engine;
  const clients = createClientReports({
    appPaths,
    userSettings,
    project,
    usageSummary,
    syncResult: await projectState.syncEvents(),
  });
  const clientChecks = clients.map((client) => checkClient(client, now));
  const hasUnparsedLogs = clientChecks.some(({ level }) => level === 'fail');
  const outsideScope = Array.from(usageSummary.getOutOfScopeReadCounts(), ([path, reads]) => ({ path, reads })).sort(
    (a, b) => b.reads - a.reads || compareText(a.path, b.path),
  );
  const checks = [
    ...clientChecks,
    checkUsageData({ project, usageSummary, docSet }, appPaths, hasUnparsedLogs),
    checkSkippedInputs(skipped),
    checkDocScope(outsideScope, settings),
    checkPrivacy(settings, userSettings.conversations),
  ];
  const missingDataReason =
    usageSummary.totals.sessions > 0 ? undefined : hasUnparsedLogs ? 'not-understood' : 'no-evidence';
  return { missingDataReason, checks, clients, skipped, outsideScope };
}

/**
 * Converts a `UserError` that aborts every other command, such as an invalid setting, into a failed check. Rethrows any
 * other error.
 */
function toFailedDiagnostics(error: unknown): ProjectDiagnostics {
  if (!(error instanceof UserError)) throw error;
  const fix = 'Correct what the message names. Until then, the logs cannot be checked.';
  const check: DoctorCheck = { id: 'project', title: 'Project', level: 'fail', message: error.message, fix };
  return { checks: [check], clients: [], skipped: [], outsideScope: [] };
}
