import type { Doc } from '../../docs/doc-set';

/** A paragraph, list item, table row or heading; or one line of a shell code block. */
export interface TextBlock {
  /** The 1-based line at which `text` starts. */
  line: number;
  text: string;
  /** Set for a line of a code block: the 1-based line of its opening fence. */
  fenceLine?: number;
  /** Set for a line of a code block that directly follows a comment line: that comment. */
  precedingComment?: string | undefined;
  /** The block that introduces this one: a parent list item, a table's header, or the preceding paragraph. */
  parent: TextBlock | undefined;
  /** The headings of the enclosing sections, outermost first. */
  headings: string[];
  /** The first block of each enclosing section below the title, which may qualify all the others. */
  sectionOpenings: TextBlock[];
}

const FENCE_PATTERN = /^[\s>]*(?:[-*+] |\d+[.)] )?(`{3,}(?=[^`]*$)|~{3,})\s*(\w*)/;
const SHELL_LANGUAGE_PATTERN = /^(|(ba|z|fi)?sh|shell|console|terminal)$/i;
const LIST_ITEM_PATTERN = /^(\s*)(?:[-*+]|\d+[.)])\s/;
const MAX_BLOCK_LENGTH = 4000;

/**
 * Splits `doc` into blocks that keep their source text, so that a match has an exact position. Omits front matter,
 * comments and code in languages other than shell.
 */
export function splitTextBlocks(doc: Doc): TextBlock[] {
  const headingLevels = new Map(doc.headingPositions.map(({ line, level }) => [line, level]));
  const blocks: TextBlock[] = [];
  const { nonContentLines } = doc;
  let headings: string[] = [];
  let fence: { marker: string; line: number; isShell: boolean; nestedCount: number } | undefined;
  /** The blocks that can be a parent, outermost first. A paragraph has the depth -1. */
  let ancestors: { depth: number; block: TextBlock }[] = [];
  let openBlock: TextBlock | undefined;
  let sectionOpenings: TextBlock[] = [];
  const addBlock = (line: number, text: string, fenceLine?: number) => {
    const previous = blocks.at(-1);
    const followsComment = fenceLine && previous?.fenceLine === fenceLine && /^\s*#/.test(previous.text);
    const precedingComment = followsComment ? previous.text : undefined;
    const block = {
      line,
      text,
      fenceLine,
      precedingComment,
      parent: ancestors.at(-1)?.block,
      headings,
      sectionOpenings,
    };
    if (previous && headingLevels.has(previous.line) && !headingLevels.has(line) && headings.length > 1)
      sectionOpenings = [...sectionOpenings, block];
    blocks.push(block);
    return block;
  };

  for (const [index, text] of doc
    .readText()
    .split(/\r\n?|\n/)
    .entries()) {
    const line = index + 1;
    if (nonContentLines.some(([first, last]) => line >= first && line <= last)) continue;
    const [, marker, language = ''] = FENCE_PATTERN.exec(text) ?? [];
    const precedingBlock = openBlock;
    openBlock = undefined;
    if (fence) {
      // Authors nest a code block in a Markdown sample without making the outer fence longer.
      if (marker === fence.marker && language !== '') fence.nestedCount++;
      else if (marker === fence.marker && fence.nestedCount > 0) fence.nestedCount--;
      else if (marker?.startsWith(fence.marker) && language === '') fence = undefined;
      else if (fence.isShell && fence.nestedCount === 0) addBlock(line, text, fence.line);
    } else if (marker) {
      fence = { marker, line, isShell: SHELL_LANGUAGE_PATTERN.test(language), nestedCount: 0 };
    } else if (headingLevels.has(line)) {
      ancestors = [];
      headings = Array.from({ length: headingLevels.get(line)! - 1 }, (_, level) => headings[level] ?? '').concat(text);
      sectionOpenings = sectionOpenings.filter((opening) => opening.headings.length < headings.length);
      addBlock(line, text);
    } else if (text.trim() !== '') {
      // A wrapped sentence can have a plus sign at the start of a line.
      const isWrapped = precedingBlock && /^\s*\+/.test(text) && !/^\s*\+|:\**\s*$/.test(precedingBlock.text);
      const indent = isWrapped ? undefined : LIST_ITEM_PATTERN.exec(text)?.[1]!.length;
      const isTableRow = text.trimStart().startsWith('|');
      if (isTableRow && ancestors.at(-1)?.block.text.trimStart().startsWith('|')) addBlock(line, text);
      else if (precedingBlock && indent === undefined && !isTableRow) (openBlock = precedingBlock).text += `\n${text}`;
      else {
        const depth = indent ?? (isTableRow ? 0 : text.search(/\S/) - 1);
        ancestors = ancestors.filter((ancestor) => ancestor.depth < depth);
        const block = addBlock(line, text);
        ancestors.push({ depth, block });
        if (!isTableRow) openBlock = block;
      }
    }
  }
  return blocks.filter(({ text }) => text.length <= MAX_BLOCK_LENGTH);
}

/** A piece of a block's text that names a path or a command. */
export interface Mention {
  /** As written. */
  text: string;
  block: TextBlock;
  /** The offset of `text` in `block.text`. */
  offset: number;
}

export const getMentionLine = ({ block, offset }: Mention): number =>
  block.line + block.text.slice(0, offset).split('\n').length - 1;

/** Lists the inline code spans of `block`. */
export function listCodeSpans(block: TextBlock): Mention[] {
  return Array.from(block.text.matchAll(/(?<!`)(`+)(?!`)([^]+?)(?<!`)\1(?!`)/g), (match) => ({
    text: match[2]!,
    block,
    offset: match.index + match[1]!.length,
  }));
}
