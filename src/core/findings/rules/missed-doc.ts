import type { Doc } from '../../docs/doc-set';
import { getParentDirectory, listAncestorDirectories } from '../../fs/paths';
import { formatPlural } from '../../text/format';
import { CodeEditIndex, type CodeEditActivity } from '../analysis/code-edits';
import { CodeScopeIndex, getScopedRuleClient } from '../analysis/code-scopes';
import { isWorkingNote } from '../analysis/doc-purpose';
import { countSessionsWithDoc, getSessionsByDoc } from '../analysis/doc-sessions';
import type { DocRouting } from '../routing/doc-routing';
import { discountWeight } from './finding-weights';
import { createReadInstructionFix, findCodeReferrers } from './read-instruction-fix';
import type { FindingRule, RuleResult } from './rule';

const MIN_SESSION_COUNT = 3;
const MAX_WEIGHTED_SESSION_COUNT = 20;
/**
 * A scoped rule that references a doc and has at most this many lines is treated as a mere link to that doc, and is not
 * reported.
 */
const MAX_FORWARDING_RULE_LINE_COUNT = 12;

/** Rule `missed-doc`: agents repeatedly edit the code that a doc covers without reading the doc. */
export const checkMissedDocs: FindingRule = (context, routing) => {
  const { usageSummary, docSet, getContentTimestamps, now } = context;
  const editIndex = CodeEditIndex.getOrCreate(usageSummary);
  if (editIndex.sessionsByFile.size === 0) return [];
  const scopeIndex = CodeScopeIndex.getOrCreate(docSet);
  const getDocEditActivity = (doc: Doc, sinceTimestamp: number) =>
    editIndex.getEditActivity(doc, scopeIndex.getScopes(doc), sinceTimestamp);

  // Applies the inexpensive filters first, because the remaining steps run git and iterate over every read.
  const candidates = [...docSet.docs.values()].flatMap((doc) => {
    const isEdited = scopeIndex.getScopes(doc).some((codeScope) => editIndex.findEditedFiles(codeScope).length > 0);
    if (!isEdited || !isEligibleDoc(doc, routing) || scopeIndex.isBroad(doc)) return [];
    const editActivity = getDocEditActivity(
      doc,
      usageSummary.getDocUsage(now).get(doc.path)?.lastRead?.at ?? -Infinity,
    );
    return editActivity.sessions.size < MIN_SESSION_COUNT
      ? []
      : { doc, referrers: findCodeReferrers(doc, editActivity, docSet) };
  });
  const contentTimestamps = getContentTimestamps(candidates.flatMap(({ doc, referrers }) => [doc, ...referrers]));
  const sessionsByDoc = getSessionsByDoc(
    context,
    candidates.map(({ doc }) => doc),
  );

  return candidates.flatMap(({ doc, referrers }): RuleResult[] => {
    // Counts only from the latest content change: the doc may not have referenced the code earlier, and a new referrer
    // resets the count.
    const changedAt = Math.max(...[doc, ...referrers].map((page) => contentTimestamps.get(page)!));
    if (countSessionsWithDoc(getDocEditActivity(doc, changedAt).sessions, doc, sessionsByDoc.get(doc.path)) > 0)
      return [];
    const docEvents = [
      ...(sessionsByDoc.get(doc.path)?.values() ?? []),
      ...(editIndex.sessionsByFile.get(doc.path)?.values() ?? []),
    ];
    const lastAccessedAt = docEvents.reduce((latest, { at: timestamp }) => Math.max(latest, timestamp), changedAt);
    const editActivity = getDocEditActivity(doc, lastAccessedAt);
    if (editActivity.sessions.size < MIN_SESSION_COUNT) return [];
    const clients = new Set(Array.from(editActivity.sessions.values(), ({ client }) => client));
    return [
      {
        rule: 'missed-doc',
        path: doc.path,
        message: formatMessage(doc, editActivity, referrers),
        weight: discountWeight(doc.path, 15 + 3 * Math.min(editActivity.sessions.size, MAX_WEIGHTED_SESSION_COUNT)),
        fix: createReadInstructionFix(doc, editActivity.codeScopes, clients, referrers, routing),
      },
    ];
  });
};

/**
 * True for scoped rules, documentation and READMEs of source directories. All other docs are loaded automatically or
 * are human-only.
 */
function isEligibleDoc(doc: Doc, { directories, docSet }: DocRouting): boolean {
  if (getScopedRuleClient(doc)) return doc.refersTo.length === 0 || doc.lineCount > MAX_FORWARDING_RULE_LINE_COUNT;
  // A skill's reference files are read when the skill is invoked, not whenever the code that they cover is edited.
  if (listAncestorDirectories(doc.path).some((directory) => docSet.pages.has(`${directory}/SKILL.md`))) return false;
  const isReadme = doc.loading === 'read' && getParentDirectory(doc.path) !== '' && directories.isRouter(doc.path);
  const isReference = directories.getPurpose(doc) === 'reference' && doc.realPath === doc.path && !isWorkingNote(doc);
  return isReadme || isReference || directories.isRoutable(doc);
}

function formatMessage(doc: Doc, { sessions, codeScopes }: CodeEditActivity, [referrer]: Doc[]): string {
  const [firstScope, secondScope] = codeScopes.map(({ name }) => name);
  const otherScopes = codeScopes.length > 2 ? formatPlural(codeScopes.length - 1, 'other path') : secondScope;
  const [messagePrefix, pronoun] = otherScopes
    ? [`${firstScope} and ${otherScopes} were`, 'them']
    : [`${firstScope} was`, 'it'];
  const [relation, accessVerb] = getScopedRuleClient(doc) ? ['is scoped to', 'read or loaded'] : ['describes', 'read'];
  const referrerClause = referrer ? `, although ${referrer.path} points at it` : '';
  return `${messagePrefix} edited in ${formatPlural(sessions.size, 'session')}; ${doc.path}, which ${relation} ${pronoun}, was ${accessVerb} in none${referrerClause}.`;
}
