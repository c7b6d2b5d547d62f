import type { Doc, DocSet } from '../docs/doc-set';
import { MAX_DOC_BYTES } from '../docs/page-store';
import { findSiteForPath } from '../docs/sites';
import { getDocPurpose, type DocPurpose } from '../findings/analysis/doc-purpose';
import { readText } from '../fs/files';
import { getRelativePath } from '../fs/paths';
import { findIgnoredPaths } from '../git/git';
import { listSparsePaths } from '../git/partial-checkout';
import type { Project } from '../model/project';
import { loadWordFrequencyClassifier } from '../text/word-frequency';
import { formatErrorMessage, formatSizeLimitReason, UserError, type SkippedInput } from '../util/errors';
import { formatIsoTime } from '../util/time';
import { AGENT_INSTRUCTION } from './agent-instruction';
import { hashText } from './file-state';
import { RECALL_INDEX_PATH } from './index-file';
import { computeDistinctivePhrases } from './phrases';
import { TriggerFile } from './trigger-file';

/** The model name under which Dogear stores the triggers that it generates. */
const LOCAL_MODEL = 'local';

const SCANNED_PURPOSES: DocPurpose[] = ['instructions', 'guide', 'reference'];

export interface TriggerScanResult {
  /** The number of docs that now have a local trigger. */
  scanned: number;
  /** The number of scanned docs whose trigger is new or changed. */
  updated: number;
  /** The number of local triggers removed because their file was deleted or is not documentation for agents. */
  removed: number;
  /** The number of docs that are not documentation for agents, such as site pages, translations and fixtures. */
  omitted: number;
  /** A line for an instruction file that tells agents about the index; `null` if one already names the index. */
  agentInstruction: string | null;
  skipped: SkippedInput[];
}

/**
 * Writes a local trigger for each doc for agents at or below `scope`. Words are scored against all such docs, regardless
 * of `scope`.
 */
export async function scanDocs(
  project: Project,
  docSet: DocSet,
  scope: string,
  now: number,
): Promise<TriggerScanResult> {
  const isInScope = (path: string) => scope === '' || getRelativePath(scope, path) !== undefined;
  const docs = new Map([...docSet.docs].filter(([, doc]) => isAgentDocumentation(doc, docSet)));
  const { texts, skipped } = readNonIgnoredDocs(project, { docs, files: docSet.files });
  const phrases = computeDistinctivePhrases(texts, await loadWordFrequencyClassifier());

  const triggerFile = new TriggerFile(project.root);
  const existingByPath = new Map(triggerFile.files.map((entry) => [entry.path, entry]));
  const isIndexMentioned = [...texts].some(
    ([path, text]) => docs.get(path)?.loading === 'launch' && text.includes(RECALL_INDEX_PATH),
  );
  const result: TriggerScanResult = {
    scanned: 0,
    updated: 0,
    removed: 0,
    omitted: [...docSet.docs.keys()].filter((path) => isInScope(path) && !docs.has(path)).length,
    agentInstruction: isIndexMentioned ? null : AGENT_INSTRUCTION,
    skipped: skipped.filter(({ file }) => isInScope(file)),
  };
  for (const [path, text] of texts) {
    if (!isInScope(path)) continue;
    const generatedPhrase = phrases.get(path);
    if (!generatedPhrase) {
      result.skipped.push({ file: path, line: null, reason: 'it has no words' });
      continue;
    }
    result.scanned++;
    const hash = hashText(text);
    const previousTrigger = existingByPath.get(path)?.triggers.find(({ model }) => model === LOCAL_MODEL);
    if (previousTrigger?.hash === hash && previousTrigger.phrase === generatedPhrase.phrase) continue;
    result.updated++;
    const trigger = { ...generatedPhrase, samples: [], phases: 1, hash, scannedAt: formatIsoTime(now) };
    triggerFile.setTrigger(existingByPath.get(path)?.name ?? path, LOCAL_MODEL, trigger);
  }
  let sparsePaths: Set<string> | undefined;
  for (const { name, path, triggers } of triggerFile.files) {
    const hasManagedTrigger = triggers.some(({ model, hash }) => model === LOCAL_MODEL && hash !== undefined);
    if (!hasManagedTrigger || !isInScope(path) || docs.has(path)) continue;
    if ((sparsePaths ??= listSparsePaths(project.root)).has(path)) continue;
    triggerFile.removeTrigger(name, LOCAL_MODEL);
    result.removed++;
  }

  if (result.updated + result.removed > 0) triggerFile.save();
  else if (scope !== '' && result.scanned + result.omitted + result.skipped.length === 0)
    throw new UserError(`${scope} contains no docs.`);
  return result;
}

function isAgentDocumentation(doc: Doc, docSet: DocSet): boolean {
  // The root README is written for people, but is also where agents start.
  if (/^readme\.\w+$/i.test(doc.path)) return true;
  const purpose = getDocPurpose(doc, docSet);
  // A README outside a site documents its directory, even if it has the front matter of a page.
  if (purpose === 'published') return /(^|\/)readme\.\w+$/i.test(doc.path) && !findSiteForPath(docSet.sites, doc.path);
  // A short doc that refers elsewhere is classified as a record, but still leads an agent to its topic.
  return SCANNED_PURPOSES.includes(purpose) || (purpose === 'record' && doc.traits.includes('pointer'));
}

/** Triggers are committed, so they must not contain words from a doc that git ignores. */
function readNonIgnoredDocs(
  { root, gitDirectory }: Project,
  { docs, files }: Pick<DocSet, 'docs' | 'files'>,
): { texts: Map<string, string>; skipped: SkippedInput[] } {
  // A symbolic link may point into a submodule, for whose paths `git check-ignore` fails.
  const listedFiles = new Set(files);
  const realPaths = Array.from(docs.values(), ({ realPath }) => realPath).filter((path) => listedFiles.has(path));
  const ignoredPaths = gitDirectory ? findIgnoredPaths(root, realPaths) : new Set();
  if (!ignoredPaths)
    throw new UserError(
      'Cannot determine which docs git ignores, so no doc was scanned. Run "git status" to see the cause.',
    );
  const texts = new Map<string, string>();
  const skipped: SkippedInput[] = [];
  for (const { path, file, realPath, size } of docs.values()) {
    // Skip a symbolic link to another doc (often CLAUDE.md to AGENTS.md), which would duplicate its target's trigger.
    if (realPath !== path && docs.has(realPath)) continue;
    try {
      if (size > MAX_DOC_BYTES) skipped.push({ file: path, line: null, reason: formatSizeLimitReason(MAX_DOC_BYTES) });
      else if (!listedFiles.has(realPath))
        skipped.push({ file: path, line: null, reason: 'it links to a file that git does not list' });
      else if (!ignoredPaths.has(realPath)) texts.set(path, readText(file) ?? '');
      else skipped.push({ file: path, line: null, reason: 'git ignores it, so its words must not be committed' });
    } catch (error) {
      skipped.push({ file: path, line: null, reason: formatErrorMessage(error) });
    }
  }
  return { texts, skipped };
}
