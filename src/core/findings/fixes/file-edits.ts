import { parseMarkdown } from '../../docs/markdown';
import { extractReferences } from '../../docs/references';
import { isMarkdownPath } from '../../fs/paths';
import { UserError } from '../../util/errors';
import { findGuideTopic } from '../analysis/guide-topics';
import { addLinks } from './add-links';
import { addReadInstruction } from './add-read-instruction';
import { describeDoc, describeTopics } from './doc-description';
import type { FixPlan } from './fix-plan';
import { listEditedPaths } from './fix-title';
import { applyReplacement, retargetLink } from './retarget-link';

export interface FileEdit {
  /** Project-relative. */
  path: string;
  /** Undefined for a new file. */
  before: string | undefined;
  after: string;
  /** Set if the edit only moves the file at this path to `path`. */
  movedFrom?: string;
}

/**
 * Computes the text before and after for each file that a plan changes. Importing this module loads the Markdown
 * parser.
 */
export function computeFileEdits(
  plan: FixPlan,
  readFileText: (path: string) => string | undefined,
  isDoc: (path: string) => boolean,
): FileEdit[] {
  if (plan.move) return [computeMoveEdit(plan.move, readFileText)];
  const { newFiles, links, relink, readInstruction } = plan;
  const describeTarget = (path: string) => {
    // A new index is described by the titles of its first docs.
    const titles = newFiles.has(path) ? links.get(path)?.map(({ title }) => title) : undefined;
    const occasion = findGuideTopic(path)?.occasion;
    if (titles) return occasion ?? describeTopics(titles);
    return isDoc(path) && isMarkdownPath(path) ? describeDoc(readFileText(path) ?? '', occasion) : occasion;
  };
  const relinkErrors: string[] = [];
  const edits = listEditedPaths(plan).map((path) => {
    const before = readFileText(path);
    const rewrite = plan.rewrites?.get(path);
    if (rewrite) return { path, before, after: rewrite(before ?? '') };
    if (newFiles.has(path) === (before !== undefined)) {
      throw new UserError(
        `${path} ${newFiles.has(path) ? 'already exists' : 'no longer exists'}. No files were changed.`,
      );
    }
    let after = newFiles.get(path) ?? before ?? '';
    for (const link of relink?.linksByFile.get(path) ?? []) {
      const updatedText = retargetLink(after, path, link, link.movedTo!);
      if (updatedText === after)
        relinkErrors.push(`Cannot update the link to ${link.target} in ${path} automatically. Edit it manually.`);
      after = updatedText;
    }
    for (const replacement of plan.replacements?.get(path) ?? []) after = applyReplacement(after, path, replacement);
    const targets = links.get(path)?.map(({ path, title }) => ({ path, title, description: describeTarget(path) }));
    if (targets) after = validateAddedLinks(after, addLinks(after, path, targets, isDoc), path);
    if (readInstruction?.sourcePaths.includes(path))
      after = validateAddedLinks(after, addReadInstruction(after, path, readInstruction), path);
    return { path, before, after };
  });
  // A link that cannot be rewritten is still reported as a finding, and does not prevent rewriting the other links.
  const hasEveryRelinkFailed = relink && relinkErrors.length === [...relink.linksByFile.values()].flat().length;
  if (hasEveryRelinkFailed) throw new UserError(relinkErrors[0]);
  return edits.filter(({ before, after }) => after !== before);
}

function computeMoveEdit(
  { sourcePath, targetPath }: NonNullable<FixPlan['move']>,
  readFileText: (path: string) => string | undefined,
): FileEdit {
  const text = readFileText(sourcePath);
  if (text === undefined) throw new UserError(`${sourcePath} no longer exists. No files were changed.`);
  if (readFileText(targetPath) !== undefined)
    throw new UserError(`${targetPath} already exists. No files were changed.`);
  return { path: targetPath, before: text, after: text, movedFrom: sourcePath };
}

/** Returns the source line of each reference in `text`, without any ordered-list number. */
function listReferenceLines(text: string): string[] {
  const lines = text.split(/\r\n?|\n/);
  return extractReferences(parseMarkdown(text)).map(({ line }) => lines[line - 1]!.replace(/^\s*\d+[.)]/, '').trim());
}

function validateAddedLinks(before: string, after: string, path: string): string {
  const [linesBefore, linesAfter] = [listReferenceLines(before), listReferenceLines(after)];
  if (linesAfter.length <= linesBefore.length) {
    throw new UserError(
      `${path} ends inside a code block or comment, where an added link would not be parsed. Close it first.`,
    );
  }
  // Findings are computed from the files on disk, so a fix is still offered until the editor buffer is saved.
  if (new Set([...linesBefore, ...linesAfter]).size === new Set(linesBefore).size)
    throw new UserError(`${path} already has this edit in its unsaved changes. Save the file.`);
  return after;
}
