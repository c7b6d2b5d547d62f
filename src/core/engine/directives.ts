import { TEAM_CONFIG_PATH } from '../config/team-config';
import { copyDirective, disableDirective } from '../directives/config-edits';
import type { OffendingCall } from '../directives/offending-call';
import type { DirectiveReport, DirectiveResult, Violation } from '../directives/report';
import type { FileEdit } from '../findings/fixes/file-edits';
import { readText } from '../fs/files';
import { resolveContainedPath } from '../fs/path-containment';
import { normalizePath } from '../fs/paths';
import { UserError } from '../util/errors';
import type { Engine } from './engine';

export type { OffendingCall } from '../directives/offending-call';
export type { DirectiveReport, DirectiveResult, VerdictCounts, Violation } from '../directives/report';

export interface LiveViolation extends Violation {
  directive: Pick<DirectiveResult, 'id' | 'description' | 'source'>;
}

/** Returns each directive with its verdicts, in all sessions or in the one whose id starts with `sessionPrefix`. */
export async function getDirectives(
  engine: Engine,
  directory: string,
  sessionPrefix?: string,
): Promise<DirectiveReport> {
  const projectState = engine.openProject(directory);
  const getReport = await projectState.evaluateDirectives();
  const report = getReport();
  const { sessionIds } = report;
  const configProblems = projectState.settings.skipped.filter(({ file }) => file === TEAM_CONFIG_PATH);
  const skipped = [...configProblems, ...report.skipped];
  if (sessionPrefix === undefined || report.directives.length === 0) return { ...report, skipped };
  const matches = sessionIds.includes(sessionPrefix)
    ? [sessionPrefix]
    : sessionIds.filter((id) => id.startsWith(sessionPrefix));
  if (matches.length !== 1)
    throw new UserError(
      `${matches.length === 0 ? 'No session of this project has' : 'Several sessions have'} an id that starts with "${sessionPrefix}".`,
    );
  return { ...getReport(matches[0]), skipped };
}

/** Lists the violations of the sessions that are still running, newest first. */
export async function listLiveViolations(engine: Engine, directory: string): Promise<LiveViolation[]> {
  const { directives } = await getDirectives(engine, directory);
  return directives
    .flatMap(({ id, description, source, violations }) =>
      violations.flatMap((violation) =>
        violation.isRunning ? { ...violation, directive: { id, description, source } } : [],
      ),
    )
    .sort((a, b) => b.timestamp - a.timestamp);
}

/** Reads the offending call of `violation` from the client's log. Returns `undefined` if the log is deleted. */
export async function getOffendingCall(
  engine: Engine,
  directory: string,
  violation: Pick<Violation, 'session' | 'step'>,
): Promise<OffendingCall | undefined> {
  const projectState = engine.openProject(directory);
  const { readOffendingCall } = await import('../directives/offending-call');
  const home = normalizePath(engine.appPaths.home);
  return readOffendingCall(violation, await projectState.syncEvents(), projectState.project.root, home);
}

/**
 * Plans the edit of `.dogear.json` that disables the directive `id`, or copies it there so that its check can be edited.
 * `line` is that of the copy. `unsavedText` is the editor's text of the file, if it is modified.
 */
export async function planDirectiveEdit(
  engine: Engine,
  directory: string,
  id: string,
  action: 'disable' | 'copy',
  unsavedText?: string,
): Promise<FileEdit & { line?: number }> {
  const projectState = engine.openProject(directory);
  const directive = (await projectState.getDirectives()).directiveSet.directives.find((item) => item.id === id);
  if (!directive) throw new UserError(`There is no directive "${id}".`);
  const before = unsavedText ?? readText(resolveContainedPath(projectState.project.root, TEAM_CONFIG_PATH));
  if (action === 'disable') return { path: TEAM_CONFIG_PATH, before, after: disableDirective(before, id) };
  const { text, line } = copyDirective(before, directive);
  return { path: TEAM_CONFIG_PATH, before, after: text, line };
}
