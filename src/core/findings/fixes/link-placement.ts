import { hasClientRole } from '../../docs/client-roles';
import type { ParsedMarkdown } from '../../docs/markdown';
import { getReferencePath, joinProjectPath, ROUTER_FILE_NAMES } from '../../docs/reference-resolver';
import { extractReferences, type DocReference } from '../../docs/references';
import { getBaseName, getParentDirectory, isMarkdownPath } from '../../fs/paths';

export const CELL_SEPARATOR_PATTERN = /(?<!\\)\|/;
/** The text before the reference in an index entry: a list marker, an optional short label, and opening markup. */
const ENTRY_PREFIX_PATTERN = /^[\s>]*([-*+]|\d+[.)])\s+([^:[`]{1,50}(:\**| [-–—→]+) +)?[*_`[]*(\[[^\]]*\]\(<?)?$/;
/** A heading or introduction under which an added entry would be prohibited, mandatory, a step or an alternative. */
const NON_INDEX_CONTEXT_PATTERN =
  /\b(deprecated|obsolete|legacy|archived?|superseded|outdated|historical|removed|old|never|not|don['’]t|avoid|ignore|one of|either|alternatives?|options|choose|steps?|order|checklist|must|required|mandatory|always|before|first|generated)\b/i;
const GENERAL_HEADING_PATTERN =
  /^[\W\d]*((more|other|further|related|additional|key|project) )?(docs|documentation|documents|references?|resources|reading|guides|index|contents|see also|other|misc\w*)\W*$/i;
const FOOTER_HEADING_PATTERN =
  /^[\W\d]*(licen[cs](e|ing)|copyright|acknowledg\w+|credits|contributors|authors?|sponsors?|star history|contact|thanks)\b/i;
const MAX_FOOTER_LINE_COUNT = 4;

/** A list item or table row. Line numbers are 0-based, and `endLine` is exclusive. */
export interface ListItem {
  startLine: number;
  endLine: number;
  /** Defined if the item is an index entry. */
  reference?: DocReference | undefined;
}

interface MarkdownList {
  items: ListItem[];
  /** The enclosing headings below the title, outermost first. */
  headings: string[];
  /** The paragraph or parent item before the list. */
  introduction: string;
}

/** Returns the items of the list or table that indexes docs like `targetPath`, if there is an unambiguous one. */
export function findIndexList(
  markdown: ParsedMarkdown,
  sourcePath: string,
  targetPath: string,
  isDoc: (path: string) => boolean,
): ListItem[] | undefined {
  const lines = markdown.body.split('\n');
  const listCandidatePaths = (reference: DocReference) =>
    [getParentDirectory(sourcePath), ''].map((base) => joinProjectPath(base, getReferencePath(reference)));
  const isDocReference = (reference: DocReference) => {
    const path = getReferencePath(reference);
    if (reference.kind === 'import' || listCandidatePaths(reference).some(hasClientRole)) return false;
    // A path in prose may be only an example, as in a list of naming rules, so it counts only if the doc exists.
    if (reference.kind === 'path') return listCandidatePaths(reference).some(isDoc);
    return reference.kind === 'wiki' || isMarkdownPath(path) || !/\.\w+$/.test(path);
  };
  const isEntry = ({ target, line }: DocReference) => {
    const text = lines[line - 1] ?? '';
    // The other cells of a wider table could not be filled in.
    if (/^[\s>]*\|/.test(text)) return text.trim().split(CELL_SEPARATOR_PATTERN).length <= 4;
    return ENTRY_PREFIX_PATTERN.test(text.slice(0, text.indexOf(target)));
  };
  const references = extractReferences(markdown).filter((reference) => isDocReference(reference) && isEntry(reference));
  const referencesByLine = new Map(references.toReversed().map((reference) => [reference.line - 1, reference]));
  const indexes = parseLists(markdown, referencesByLine).filter(
    ({ items, headings, introduction }) =>
      4 * items.filter(({ reference }) => reference).length >= 3 * items.length &&
      !NON_INDEX_CONTEXT_PATTERN.test([...headings, introduction].join('\n')) &&
      !isInManagedBlock(lines, items[0]!.startLine),
  );

  // The index of a subdirectory is listed among the docs of the parent directory.
  const isRouter = ROUTER_FILE_NAMES.includes(getBaseName(targetPath));
  const directory = getParentDirectory(isRouter ? getParentDirectory(targetPath) : targetPath);
  const hasSiblings = ({ items }: MarkdownList) =>
    items.some(
      ({ reference }) => reference && listCandidatePaths(reference).map(getParentDirectory).includes(directory),
    );
  const isGeneral = ({ headings, introduction }: MarkdownList) =>
    headings.length === 0 ? !introduction.endsWith(':') : GENERAL_HEADING_PATTERN.test(headings.at(-1)!);
  const siblingLists = indexes.filter(hasSiblings);
  // Several lists of siblings are categories, and the doc's category is unknown.
  const isOnlyIndex = siblingLists.length === 1 && getParentDirectory(sourcePath) === directory && directory !== '';
  return (siblingLists.findLast(isGeneral) ?? (isOnlyIndex ? siblingLists[0] : indexes.findLast(isGeneral)))?.items;
}

function parseLists({ blocks }: ParsedMarkdown, referencesByLine: Map<number, DocReference>): MarkdownList[] {
  const [lists, openLists]: [MarkdownList[], MarkdownList[]] = [[], []];
  const headingsByLevel: string[] = [];
  let introduction = '';
  blocks.forEach(({ type, tag, map }, index) => {
    const text = blocks[index + 1]?.content ?? '';
    if (type === 'heading_open') {
      headingsByLevel.length = Number(tag[1]);
      if (index > 0 || NON_INDEX_CONTEXT_PATTERN.test(text)) headingsByLevel.push(text);
      introduction = '';
    } else if (type === 'paragraph_open') introduction = text;
    else if (/^(bullet_list|ordered_list|tbody)_open$/.test(type))
      openLists.push({ items: [], headings: headingsByLevel.filter(Boolean), introduction });
    else if (/^(bullet_list|ordered_list|tbody)_close$/.test(type)) lists.push(openLists.pop()!);
    else if (/^(list_item|tr)_open$/.test(type) && map)
      openLists.at(-1)?.items.push({ startLine: map[0], endLine: map[1], reference: referencesByLine.get(map[0]) });
  });
  return lists.filter(({ items }) => items.length > 0);
}

/** Whether `lineIndex` is between the start and end comments of a block that a tool rewrites. */
function isInManagedBlock(lines: string[], lineIndex: number): boolean {
  const marker = lines.slice(0, lineIndex).findLast((line) => /^<!--.*\b(begin|start|end)\b/i.test(line));
  return marker !== undefined && !/\bend\b/i.test(marker);
}

/** Returns the 0-based line at which a new last section starts, above any licence or footer, and its heading marker. */
export function findSectionPosition({ blocks, body, lineCount }: ParsedMarkdown): { line: number; marker: string } {
  const headings = blocks.flatMap(({ type, tag, map, level }, index) =>
    type === 'heading_open' && level === 0
      ? { depth: Number(tag[1]), line: map![0], text: blocks[index + 1]!.content }
      : [],
  );
  const sections = headings.slice(headings[0]?.depth === 1 ? 1 : 0);
  const depth = sections.length > 0 ? Math.min(...sections.map((heading) => heading.depth)) : 2;
  const topSections = sections.filter((heading) => heading.depth === depth);
  const firstFooter = topSections[topSections.findLastIndex(({ text }) => !FOOTER_HEADING_PATTERN.test(text)) + 1];
  const ruleLine = blocks.findLast(({ type, level }) => type === 'hr' && level === 0)?.map?.[0] ?? -1;
  const lines = body.split('\n');
  const hasFooterRule =
    ruleLine > (headings.at(-1)?.line ?? 0) &&
    lines.slice(ruleLine + 1).filter(Boolean).length <= MAX_FOOTER_LINE_COUNT;
  const line = firstFooter?.line ?? (hasFooterRule ? ruleLine : lineCount);
  return { line: isInManagedBlock(lines, line) ? lineCount : line, marker: '#'.repeat(depth) };
}
