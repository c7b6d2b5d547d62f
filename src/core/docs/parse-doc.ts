import type { ClientMetadata } from '../model/instruction-rules';
import type { LineRange } from '../model/line-ranges';
import { asString } from '../util/json';
import { findBlockCommentLines } from './block-comments';
import { parseClientMetadata } from './client-metadata';
import { detectDocTraits, type DocTrait } from './doc-traits';
import { parseFrontMatterField } from './front-matter';
import { extractImportCandidates, type ImportCandidate } from './imports';
import { parseMarkdown } from './markdown';
import { parseOutlineStructure, type OutlineStructure } from './outline';
import { extractDistinctReferences, extractRepositoryUrls, type DocReference } from './references';

/** The cached data of a doc: paths and metadata, but no prose. */
export interface ParsedDoc extends OutlineStructure {
  references: DocReference[];
  repositoryUrls?: string[];
  traits?: DocTrait[];
  /** The `name` field of the front matter. */
  declaredName?: string | undefined;
  isMarkedCritical: boolean;
  /** Whether the front matter sets a position in a generated site menu. */
  hasMenuPosition: boolean;
  importCandidates?: ImportCandidate[];
  frontMatterLines?: LineRange;
  commentLines?: LineRange[];
  /** Set only for a file that has a client role. */
  clientMetadata?: ClientMetadata;
}

export function parseDoc(text: string, includeClientMetadata: boolean): ParsedDoc {
  const markdown = parseMarkdown(text);
  const [importCandidates, commentLines] = [extractImportCandidates(markdown), findBlockCommentLines(markdown)];
  const hasFrontMatter = markdown.frontMatter !== '' && markdown.source.startsWith('---');
  return {
    ...parseOutlineStructure(markdown),
    references: extractDistinctReferences(markdown),
    repositoryUrls: extractRepositoryUrls(markdown),
    traits: detectDocTraits(markdown),
    declaredName: asString(parseFrontMatterField(markdown.frontMatter, 'name')),
    isMarkedCritical:
      text.includes('critical') && /^[ \t]*(<!-- *)?(critical: *["']?true|trigger-tree: *["']?critical)\b/im.test(text),
    hasMenuPosition: /^(sort_rank|nav_order|sidebar_position|weight):/m.test(markdown.frontMatter),
    ...(importCandidates.length > 0 && { importCandidates }),
    ...(hasFrontMatter && { frontMatterLines: [1, markdown.frontMatter.split('\n').length + 2] }),
    ...(commentLines.length > 0 && { commentLines }),
    ...(includeClientMetadata && { clientMetadata: parseClientMetadata(markdown) }),
  };
}
