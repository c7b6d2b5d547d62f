import type { Doc, DocSet } from '../../docs/doc-set';
import { isMarkdownPath } from '../../fs/paths';
import { memoizeWeak } from '../../util/collections';
import type { AnalysisContext } from '../analysis/analysis-context';
import { isTemplate } from '../analysis/doc-protection';
import { getDocPurpose, isDecisionRecord, isWorkingNote } from '../analysis/doc-purpose';
import { listCommandMentions, type CommandMention } from './command-mentions';
import { isInInstalledSkill } from './installed-skills';
import { PathIndex } from './path-index';
import {
  isSourceFilePath,
  listPathMentions,
  SKILL_RESOURCE_PATTERN,
  toPathSuffix,
  type PathMention,
} from './path-mentions';
import { splitTextBlocks } from './text-blocks';

/** A doc whose statements about the project are checked. */
export interface ExaminedDoc {
  doc: Doc;
  /**
   * `instructions` are written for this project. A `skill` (or subagent) and a `guide` may describe other projects. A
   * `distributed-skill` is installed elsewhere, so only its own files can be checked.
   */
  kind: 'instructions' | 'skill' | 'distributed-skill' | 'guide';
  paths: PathMention[];
  commands: CommandMention[];
}

/** Instruction files in these directories belong to a project that is generated from them, or are test data. */
const SAMPLE_DIRECTORY_PATTERN =
  /(^|\/)([\w-]*templates?|boilerplates?|scaffolds?|starters?|fixtures?|assets|archived?)\//i;

const mentionsByVersion = new WeakMap<object, Pick<ExaminedDoc, 'paths' | 'commands'>>();

/** Decides from the cached references of `doc`, so that most docs need not be read. */
function mayHaveStaleReference(doc: Doc, kind: ExaminedDoc['kind'], docSet: DocSet): boolean {
  if (kind !== 'distributed-skill' && doc.traits.includes('script-commands')) return true;
  return doc.unresolvedPaths.some((path) => {
    const suffix = toPathSuffix(path);
    const isChecked =
      kind === 'distributed-skill'
        ? SKILL_RESOURCE_PATTERN.test(suffix)
        : path.includes('/') || (kind === 'instructions' && isSourceFilePath(path));
    return isChecked && PathIndex.getOrCreate(docSet).listBySuffix(suffix).length === 0;
  });
}

/** Lists the files that clients load, and the guides that agents have read. Each file version is scanned once. */
export const listExaminedDocs = memoizeWeak(({ docSet, usageSummary, now }: AnalysisContext): ExaminedDoc[] => {
  const usage = usageSummary.getDocUsage(now);
  const loadsByRealPath = Map.groupBy(docSet.loads, ({ path }) => docSet.pages.get(path)?.realPath);
  const classifyDoc = (doc: Doc): ExaminedDoc['kind'] | undefined => {
    const loads = loadsByRealPath.get(doc.path) ?? [];
    if (doc.loading === 'read') {
      const isRead = docSet.docs.has(doc.path) && (usage.get(doc.path)?.reads ?? 0) > 0;
      // Plans and records describe the project at another time.
      const isCurrent = isRead && !isWorkingNote(doc) && !isDecisionRecord(doc.path);
      return isCurrent && ['guide', 'reference', 'human'].includes(getDocPurpose(doc, docSet)) ? 'guide' : undefined;
    }
    if (isInInstalledSkill(doc.path, docSet)) return undefined;
    // An imported backlog or plan is loaded, but names what does not exist yet.
    if (loads.length > 0 && loads.every(({ importedBy }) => importedBy) && isWorkingNote(doc)) return undefined;
    if (loads.some(({ kind }) => kind === 'instructions' || kind === 'rule')) return 'instructions';
    return loads.length > 0 ? 'skill' : doc.loading === 'launch' ? 'instructions' : 'distributed-skill';
  };
  return [...docSet.pages.values()].flatMap((doc) => {
    const kind = classifyDoc(doc);
    if (!kind || (doc.realPath !== doc.path && docSet.pages.has(doc.realPath))) return [];
    if (isTemplate(doc.path) || SAMPLE_DIRECTORY_PATTERN.test(doc.path)) return [];
    if (!isMarkdownPath(doc.path) && (kind === 'guide' || doc.loads.every(({ importedBy }) => importedBy))) return [];
    if (!mayHaveStaleReference(doc, kind, docSet)) return [];
    if (!mentionsByVersion.has(doc.contentKey)) {
      const blocks = splitTextBlocks(doc);
      const commands = listCommandMentions(blocks);
      mentionsByVersion.set(doc.contentKey, { commands, paths: listPathMentions(blocks, commands) });
    }
    return { doc, kind, ...mentionsByVersion.get(doc.contentKey)! };
  });
});
