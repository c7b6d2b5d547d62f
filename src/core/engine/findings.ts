import { suppressRule, TEAM_CONFIG_PATH } from '../config/team-config';
import type { UnsavedTexts } from '../docs/page-store';
import { readDismissedFindingIds, writeDismissedFindingIds } from '../findings/dismissed-findings';
import {
  collectResults,
  computeRankedFindings,
  evaluateRules,
  toFinding,
  type RankedFindings,
} from '../findings/evaluate-rules';
import type { FileEdit } from '../findings/fixes/file-edits';
import { completeFixTitle } from '../findings/fixes/fix-title';
import { writeEdits } from '../findings/fixes/write-edits';
import type { Finding } from '../findings/rules/finding';
import { getFindingId, type RuleResult } from '../findings/rules/rule';
import { readText } from '../fs/files';
import { resolveContainedPath } from '../fs/path-containment';
import { formatFixNote } from '../ingestion/fix-notes';
import type { RuleId } from '../model/rule-ids';
import { formatErrorMessage, UserError, type SkippedInput } from '../util/errors';
import type { Engine } from './engine';
import { addNote } from './timeline';

export interface FindingsReport extends RankedFindings {
  skipped: SkippedInput[];
}

export interface PlannedEdits {
  title: string;
  edits: FileEdit[];
}

export interface PlannedFix extends PlannedEdits {
  /** The text for the timeline. */
  note: string;
}

/** Returns all findings that are not dismissed, and up to five top-ranked suggestions. */
export async function getFindings(engine: Engine, directory: string): Promise<FindingsReport> {
  const snapshot = await engine.openProject(directory).getRecentSnapshot();
  const dismissedIds = readDismissedFindingIds(engine.appPaths, snapshot.project.id);
  return { ...computeRankedFindings(snapshot, dismissedIds), skipped: snapshot.skipped };
}

/**
 * Returns the findings for each of `paths`, including a directory-level finding that replaces the doc's individual one.
 */
export async function getFindingsForDocs(
  engine: Engine,
  directory: string,
  paths: string[],
  unsavedTextByPath: UnsavedTexts = {},
): Promise<Finding[][]> {
  const snapshot = await engine.openProject(directory).getUnsavedSnapshot(unsavedTextByPath);
  const dismissedIds = readDismissedFindingIds(engine.appPaths, snapshot.project.id);
  const ruleResults = evaluateRules(snapshot, dismissedIds);
  return paths.map((path) => {
    const realPath = snapshot.docSet.pages.get(path)?.realPath;
    return ruleResults
      .filter(
        (finding) =>
          finding.path === realPath || finding.coveredFindings?.some((coveredDoc) => coveredDoc.path === path),
      )
      .map(toFinding);
  });
}

/** Looks for finding `id` in the saved files, and then in the unsaved text. */
async function findRuleResult(engine: Engine, directory: string, id: string, unsavedTextByPath: UnsavedTexts) {
  const findInTexts = async (texts: UnsavedTexts) => {
    const snapshot = await engine.openProject(directory).getUnsavedSnapshot(texts);
    return { snapshot, finding: evaluateRules(snapshot).find((ruleResult) => getFindingId(ruleResult) === id) };
  };
  const result = await findInTexts({});
  return result.finding || Object.keys(unsavedTextByPath).length === 0 ? result : findInTexts(unsavedTextByPath);
}

/**
 * Computes the edits that fix finding `id`, or returns `undefined` if it no longer exists. `unsavedTextByPath` has the
 * editor's text of modified files.
 */
export async function planFix(
  engine: Engine,
  directory: string,
  id: string,
  unsavedTextByPath: UnsavedTexts = {},
): Promise<PlannedFix | undefined> {
  const { snapshot, finding } = await findRuleResult(engine, directory, id, unsavedTextByPath);
  if (!finding) return undefined;
  const plan = finding.fix?.buildPlan();
  if (!finding.fix || !plan) throw new UserError(`Finding "${id}" has no automatic fix: ${finding.message}`);
  const { computeFileEdits } = await import('../findings/fixes/file-edits');
  const { root } = snapshot.project;
  const readCurrentText = (path: string) => {
    const file = snapshot.docSet.pages.get(path)?.file ?? resolveContainedPath(root, path);
    return Object.hasOwn(unsavedTextByPath, path) ? unsavedTextByPath[path] : readText(file);
  };
  const title = completeFixTitle(finding.fix.title, plan);
  const edits = computeFileEdits(plan, readCurrentText, (path) => snapshot.docSet.pages.has(path));
  return { title, note: formatFixNote(finding.rule, title), edits };
}

/**
 * Writes the edits that fix finding `id` and adds a note to the timeline. Returns `undefined` if the finding no longer
 * exists.
 */
export async function applyFix(engine: Engine, directory: string, id: string): Promise<PlannedFix | undefined> {
  const fix = await planFix(engine, directory, id);
  if (!fix) return undefined;
  const projectState = engine.openProject(directory);
  writeEdits(projectState.project.root, fix.edits);
  engine.changes.emit('projectFiles', projectState.project.root);
  try {
    addNote(engine, directory, fix.note);
  } catch (error) {
    engine.emit({
      kind: 'failure',
      message: `A fix was applied, but is not on the timeline. ${formatErrorMessage(error)}`,
    });
  }
  return fix;
}

/** Computes the edit to `.dogear.json` that turns `rule` off or, if `path` is given, makes it ignore that path. */
export function planRuleSuppression(
  engine: Engine,
  directory: string,
  rule: RuleId,
  path?: string,
  unsavedTextByPath: Record<string, string> = {},
): PlannedEdits {
  const file = resolveContainedPath(engine.openProject(directory).project.root, TEAM_CONFIG_PATH);
  const before = unsavedTextByPath[TEAM_CONFIG_PATH] ?? readText(file);
  return {
    title: path === undefined ? `Turn off ${rule}` : `Ignore ${rule} in ${path}`,
    edits: [{ path: TEAM_CONFIG_PATH, before, after: suppressRule(before, rule, path) }],
  };
}

export async function dismissFinding(
  engine: Engine,
  directory: string,
  id: string,
  unsavedTextByPath: UnsavedTexts = {},
): Promise<void> {
  const { snapshot, finding } = await findRuleResult(engine, directory, id, unsavedTextByPath);
  const { id: projectId, root } = snapshot.project;
  if (!finding) throw new UserError(`There is no finding "${id}".`);
  const hasSameCause = ({ rule, cause }: RuleResult) =>
    cause && rule === finding.rule && cause.key === finding.cause?.key;
  const ids = new Set([id, ...collectResults(snapshot).filter(hasSameCause).map(getFindingId)]);
  writeDismissedFindingIds(engine.appPaths, projectId, readDismissedFindingIds(engine.appPaths, projectId).union(ids));
  engine.emit({ kind: 'project', root });
}

/** Restores all dismissed findings and returns their count. */
export function restoreFindings(engine: Engine, directory: string): number {
  const { id, root } = engine.openProject(directory).project;
  const dismissedCount = readDismissedFindingIds(engine.appPaths, id).size;
  if (dismissedCount > 0) writeDismissedFindingIds(engine.appPaths, id, []);
  engine.emit({ kind: 'project', root });
  return dismissedCount;
}
