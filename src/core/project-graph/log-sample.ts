import type { ToolError } from '../clients/shared/session-storage';
import { listClientPaths } from '../config/client-paths';
import { isExcluded } from '../config/user-settings';
import { getRelativePath, normalizePath } from '../fs/paths';
import { createDiskFileTree } from '../ingestion/disk-file-tree';
import type { KnownProject } from '../ingestion/known-projects';
import type { Step } from '../model/events';
import { readErasureCutoff } from '../storage/erasure';
import { createProjectPathResolver } from '../storage/project-registry';
import type { SkippedInput } from '../util/errors';
import { classifyError } from './error-classes';
import type { ProjectGraphHost } from './graph';

const MAX_LOG_COUNT = 12;

/** Data sampled from a project's newest logs. It contains no prompt, command or output. */
export interface LogSample {
  lastSession: number;
  /** The files that were read or edited, project-relative. */
  paths: Set<string>;
  editedPaths: Set<string>;
  /** The error class of each failed tool call, by call id. */
  errors: Map<string, string>;
  /** The user-level rule files that were loaded. */
  userRules: Set<string>;
  skipped: SkippedInput[];
}

export async function sampleLogs(
  { project, logs }: KnownProject,
  { appPaths, settings }: ProjectGraphHost,
): Promise<LogSample> {
  const sample: LogSample = {
    lastSession: 0,
    paths: new Set(),
    editedPaths: new Set(),
    errors: new Map(),
    userRules: new Set(),
    skipped: [],
  };
  const pathResolver = createProjectPathResolver(project, appPaths, settings.exclude);
  const fileTree = createDiskFileTree(pathResolver, project.root);
  const ruleDirectories = listClientPaths(settings, ({ memory }) => memory?.userRuleDirectories).map(normalizePath);
  const projectErasureCutoff = readErasureCutoff(appPaths, project.id);

  const home = normalizePath(appPaths.home);
  for (const log of logs.toSorted((a, b) => b.modifiedAt - a.modifiedAt).slice(0, MAX_LOG_COUNT)) {
    const { file, adapter, origin, modifiedAt } = log;
    const erasureCutoff = Math.max(projectErasureCutoff, pathResolver.resolvePath(origin.cwd)?.root.since ?? -Infinity);
    const collectStepPaths = ({ at: timestamp, events }: Step) => {
      for (const event of timestamp > erasureCutoff ? events : []) {
        if (!('path' in event) || event.kind === 'search' || isExcluded(settings, event.path)) continue;
        const path = pathResolver.resolvePath(event.path)?.path;
        if (path && (event.kind === 'read' || event.kind === 'edit')) sample.paths.add(path);
        if (path && event.kind === 'edit') sample.editedPaths.add(path);
        if (event.kind === 'load' && ruleDirectories.some((directory) => getRelativePath(directory, event.path)))
          sample.userRules.add(event.path);
      }
    };
    const onToolError = ({ id, timestamp, output }: ToolError) => {
      const errorClass = timestamp > erasureCutoff && classifyError(output);
      // A fork repeats calls with the same ids, but some providers restart their short call ids in each session.
      if (errorClass) sample.errors.set(id.length > 16 ? id : `${origin.session} ${id}`, errorClass);
    };
    const request = { steps: { fileTree, home, emit: collectStepPaths }, onToolError, isSample: true };
    const { lastTimestamp, skipped, hasFailed } = await adapter.readSession(log, request);
    sample.skipped.push(...skipped.map((skip) => ({ file, ...skip })));
    if (lastTimestamp === undefined ? !hasFailed : lastTimestamp > erasureCutoff)
      sample.lastSession = Math.max(sample.lastSession, lastTimestamp ?? modifiedAt);
  }
  return sample;
}
