import { footnote } from '@mdit/plugin-footnote';
import { tex } from '@mdit/plugin-tex';
import MarkdownIt, { type StateBlock, type Token } from 'markdown-it';

const FRONT_MATTER_PATTERN = /^\s*---[ \t]*\n(?=\s*(?:#.*\n\s*)*[\w"'-]+[ \t]*:)([^]*?)\n(?:---|\.\.\.)[ \t]*(?=\n|$)/;
/** MDX components, admonitions and tabs indent their prose, which plain Markdown would parse as a code block. */
const INDENTING_CONSTRUCT_PATTERN = /[ \t]*(<[A-Z]|<details|!!! |\?\?\?\+? |=== ")/y;
const IGNORED_BLOCK_DELIMITERS: [opener: RegExp, closer: string][] = [
  [/^<!--/, '-->'],
  [/^\{\/\*/, '*/}'],
  [/^<pre[ >]/, '</pre>'],
  [/^<script[ >]/, '</script>'],
  [/^<style[ >]/, '</style>'],
];
const RENDER_ONLY_RULES = [
  'footnoteTail',
  'normalize',
  'text_join',
  'emphasis',
  'linkify',
  'replacements',
  'smartquotes',
];

// An agent reads the source, so Markdown between HTML tags is parsed, and link targets are not normalised.
const parser = new MarkdownIt({ html: true })
  .use(footnote)
  .use(tex, { render: String })
  .disable(['html_block', 'inline', 'footnoteInline', ...RENDER_ONLY_RULES]);
parser.block.ruler.before('heading', 'ignored_block', parseIgnoredBlock, {
  alt: ['paragraph', 'reference', 'blockquote'],
});
parser.normalizeLink = (target) => target;

/** A doc's block tokens. Inline content is parsed on demand, because most of it is never needed. */
export interface ParsedMarkdown {
  /** The text with LF line endings. */
  source: string;
  /** `source` with the front matter replaced by blank lines, so that line numbers are unchanged. */
  body: string;
  frontMatter: string;
  lineCount: number;
  blocks: Token[];
  parseInline(content: string): Token[];
}

export function parseMarkdown(text: string): ParsedMarkdown {
  const source = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  const [header = '', frontMatter = ''] = FRONT_MATTER_PATTERN.exec(source) ?? [];
  const body = header.replace(/[^\n]+/g, '') + source.slice(header.length);
  const definitions = {};
  return {
    source,
    body,
    frontMatter,
    lineCount: countLines(source),
    blocks: parser.parse(hasIndentingConstruct(body) ? body.replace(/^[ \t]+/gm, '') : body, definitions),
    parseInline(content) {
      const tokens: Token[] = [];
      parser.inline.parse(content.replace(/\{\/\*(?:(?!\{\/\*)[^])*?\*\/\}/g, ''), parser, definitions, tokens);
      return mergeTextTokens(tokens);
    },
  };
}

/** Tests the sticky pattern at each line start, which is faster than searching the whole text. */
function hasIndentingConstruct(text: string): boolean {
  let start = 0;
  do {
    INDENTING_CONSTRUCT_PATTERN.lastIndex = start;
    if (INDENTING_CONSTRUCT_PATTERN.test(text)) return true;
  } while ((start = text.indexOf('\n', start) + 1) > 0);
  return false;
}

/** Merges adjacent text tokens. An escape, as in `my\_notes.md`, splits text into several tokens. */
function mergeTextTokens(tokens: Token[]): Token[] {
  const mergedTokens: Token[] = [];
  for (const token of tokens) {
    if (token.type === 'text_special') token.type = 'text';
    const previous = mergedTokens.at(-1);
    if (token.type === 'text' && previous?.type === 'text') previous.content += token.content;
    else mergedTokens.push(token);
  }
  return mergedTokens;
}

function countLines(text: string): number {
  let count = text === '' || text.endsWith('\n') ? 0 : 1;
  for (let offset = text.indexOf('\n'); offset >= 0; offset = text.indexOf('\n', offset + 1)) count++;
  return count;
}

/**
 * A markdown-it block rule that skips a block from `IGNORED_BLOCK_DELIMITERS`, including its blank lines, but emits the
 * text after the closing delimiter on its last line.
 */
function parseIgnoredBlock(state: StateBlock, firstLine: number, endLine: number, silent: boolean): boolean {
  const start = state.bMarks[firstLine]! + state.tShift[firstLine]!;
  if (state.src[start] !== '<' && state.src[start] !== '{') return false;
  const closer = IGNORED_BLOCK_DELIMITERS.find(([opener]) => opener.test(state.src.slice(start, start + 8)))?.[1];
  if (!closer || silent) return closer !== undefined;
  const closerOffset = state.src.indexOf(closer, start);
  let lastLine = firstLine;
  while (lastLine + 1 < endLine && (closerOffset < 0 || state.eMarks[lastLine]! < closerOffset)) lastLine++;
  const trailingToken = state.push('inline', '', 0);
  trailingToken.content = closerOffset < 0 ? '' : state.src.slice(closerOffset + closer.length, state.eMarks[lastLine]);
  trailingToken.map = [lastLine, lastLine + 1];
  state.line = lastLine + 1;
  return true;
}

/** Decodes the character references in the value of an HTML attribute. */
export const decodeEntities = (text: string): string => text.replace(/&#?\w+;/g, parser.utils.unescapeAll);
