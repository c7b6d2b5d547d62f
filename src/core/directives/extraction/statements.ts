import type { Token } from 'markdown-it';
import type { ParsedMarkdown } from '../../docs/markdown';
import { getStepLeadIn } from './procedures';
import { encodeTerm, encodeUnquotedTerms } from './terms';
import { splitTrigger } from './triggers';

/** Longer sentences are not parsed, which bounds the time that the grammar's patterns take. */
const MAX_SENTENCE_LENGTH = 700;
/** A sentence that refers to all the commands above it, as in "All must pass before committing". */
const BACK_REFERENCE_PATTERN =
  /^(?:always )?(?:run )?(?:all|both|these)(?: (?:of|these|them|the above|checks|commands|two|three|four|five))*(?: (?:must|should) pass)? before /i;
/** A paragraph that ends with a full stop introduces the next block only with one of these words. */
const FORWARD_REFERENCE_PATTERN = /\b(?:before|after|following|these|below|never|not)\b|^(?:if|when|for|in|on) /i;
const RULE_HEADING_PATTERN = /(?:^|\()(?:never|do not|don't|no|always|run) .*⟦|(?:^|[—–:-] )never /i;
const TRIGGER_START_PATTERN = /^(?:before|after|when|if) /i;

/** A sentence without markup or final punctuation, with its terms encoded. Lines are 1-based and inclusive. */
export interface Sentence {
  text: string;
  line: number;
  endLine: number;
}

/** A paragraph, a list item, a table row or a line of a shell code block. */
export interface Statement {
  kind: 'paragraph' | 'item' | 'row' | 'code';
  sentences: Sentence[];
  /** The enclosing headings, lead-ins and parent items, from the outermost to the innermost. */
  ancestors: string[];
  /** Whether at most the document's title is above it. */
  isTopLevel: boolean;
  /** The statements that this one introduces. */
  children: Statement[];
}

/** Flattens the blocks of `markdown` to statements, in source order. */
export function listStatements(markdown: ParsedMarkdown): Statement[] {
  const statements: Statement[] = [];
  const headings: string[] = [];
  const leadIns: (Statement | undefined)[] = [];
  /** The first sentence of each item so far, for each open list. It is undefined for a list without numbers. */
  const stepLists: (string[] | undefined)[] = [];
  let previous: Statement | undefined;
  let row: Sentence[] = [];
  let rowLine = 0;
  let headerRow: Sentence[] = [];
  let lastCodeLines: Statement[] = [];
  const addStatement = (kind: Statement['kind'], sentences: Sentence[], leadIn?: Statement, label?: string) => {
    const parents = [...leadIns, leadIn].filter((parent) => parent !== undefined);
    const leadInTexts = parents.map(getLeadInText);
    const ancestors = [...headings, ...leadInTexts, label].filter((text): text is string => !!text);
    const statement: Statement = {
      kind,
      sentences,
      ancestors,
      isTopLevel: ancestors.every((text) => text === headings[0]),
      children: [],
    };
    parents.at(-1)?.children.push(statement);
    statements.push(statement);
    return statement;
  };
  markdown.blocks.forEach((token, index) => {
    const opener = markdown.blocks[index - 1];
    const line = (token.map?.[0] ?? 0) + 1;
    if (/_list_open$/.test(token.type)) {
      leadIns.push(previous);
      stepLists.push(token.type === 'ordered_list_open' ? [] : undefined);
    } else if (/_list_close$/.test(token.type)) {
      previous = void leadIns.pop();
      stepLists.pop();
    } else if (token.type === 'list_item_open' || token.type === 'hr') previous = undefined;
    else if (token.type === 'tr_open') [row, rowLine] = [[], line];
    else if (token.type === 'thead_close') headerRow = row;
    else if (token.type === 'tr_close' && opener?.type === 'td_close') {
      const sentence = joinWithHeader(row, headerRow);
      addStatement(
        'row',
        sentence ? [sentence, ...row.slice(2)] : row,
        previous,
        sentence ? undefined : headerRow[0]?.text,
      );
    } else if (token.type === 'fence') {
      lastCodeLines = parseCodeLines(token, line + 1).map((sentence) => addStatement('code', [sentence], previous));
      previous = undefined;
    } else if (token.type !== 'inline') return;
    else if (opener?.type === 'heading_open') {
      headings.length = Number(opener.tag[1]);
      const text = normalizeSentence(token.content, markdown).replace(/^\d+[.)] /, '');
      headings[headings.length - 1] = '';
      if (RULE_HEADING_PATTERN.test(text)) addStatement('paragraph', [{ text, line, endLine: line }]);
      headings[headings.length - 1] = text;
      previous = undefined;
    } else if (/^t[hd]_open$/.test(opener?.type ?? '')) row.push(...splitSentences(token.content, rowLine, markdown));
    else {
      const kind = markdown.blocks[index - 2]?.type === 'list_item_open' ? 'item' : 'paragraph';
      previous = addStatement(kind, splitSentences(token.content, line, markdown));
      const text = previous.sentences[0]?.text ?? '';
      const steps = kind === 'item' ? stepLists.at(-1) : undefined;
      const stepLeadIn = steps && getStepLeadIn(steps, previous.ancestors.at(-1) ?? '');
      if (stepLeadIn) previous.ancestors.push(stepLeadIn);
      steps?.push(text);
      const followsCode = markdown.blocks[index - 2]?.type === 'fence' && !token.content.endsWith(':');
      if (followsCode && BACK_REFERENCE_PATTERN.test(text) && splitTrigger(text, '').length > 0)
        for (const { ancestors } of lastCodeLines) ancestors.push(text);
      const isSelfContained = kind === 'paragraph' && token.content.endsWith('.');
      if (isSelfContained && !FORWARD_REFERENCE_PATTERN.test(previous.sentences.at(-1)?.text ?? ''))
        previous = undefined;
    }
  });
  return statements;
}

/** Returns the sentence of `parent` that introduces its children: one that orders "the following", or else the last. */
const getLeadInText = ({ sentences }: Statement) =>
  (sentences.findLast(({ text }) => /\brun (?:\w+ ){0,2}(?:the following|these)\b/i.test(text)) ?? sentences.at(-1))
    ?.text;

/** Joins a row to one sentence if its first cell or the header starts one, as in "| After editing | Run |". */
function joinWithHeader([first, second]: Sentence[], [condition, verb]: Sentence[]): Sentence | undefined {
  if (!first || !second) return undefined;
  if (TRIGGER_START_PATTERN.test(first.text)) return { ...first, text: `${first.text}: ${second.text}` };
  if (!condition || !verb || !TRIGGER_START_PATTERN.test(condition.text)) return undefined;
  return { ...first, text: `${condition.text} ${first.text}, ${verb.text} ${second.text}` };
}

function splitSentences(content: string, firstLine: number, markdown: ParsedMarkdown): Sentence[] {
  const maskedContent = content.replace(/(`+)[^`]+\1|\b(?:e\.g|i\.e|vs)\.|\([^()]*\)/g, (span) =>
    'x'.repeat(span.length),
  );
  const boundaries = maskedContent.matchAll(
    /[.!?][*_"”]*\s+|(?: {2}|\\)\n(?=\s*[A-Z*])|(?<![,:])\n(?=\s*(?:Do not|Don['’]t|Never|Always):? )|\n(?=\s*(?:\*\*[^*\n]+:|[❌✅🚫]))|$/gu,
  );
  const sentences: Sentence[] = [];
  let start = 0;
  let line = firstLine;
  for (const boundary of boundaries) {
    const source = content.slice(start, (start = boundary.index + boundary[0].length));
    const text = normalizeSentence(source, markdown);
    if (text) sentences.push({ text, line, endLine: line + source.trimEnd().split('\n').length - 1 });
    line += source.split('\n').length - 1;
  }
  return sentences;
}

function normalizeSentence(source: string, markdown: ParsedMarkdown): string {
  if (source.length > MAX_SENTENCE_LENGTH) return '…';
  let text = '';
  let isInDocLink = false;
  for (const token of markdown.parseInline(source.replace(/\s+/g, ' ').replace(/~~.*?~~/g, ''))) {
    const docPath = token.type === 'link_open' && /^[^:#]+\.mdx?(?=#|$)/.exec(String(token.attrGet('href')))?.[0];
    if (docPath || token.type === 'link_close') isInDocLink = !!docPath;
    if (docPath) text += encodeTerm(docPath);
    else if (isInDocLink) continue;
    else if (token.type === 'code_inline') text += encodeTerm(token.content.replace(/^\$ /, ''));
    else if (token.type === 'text') text += token.content;
  }
  const plainText = text
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/^\s*(?:❌|🚫|⛔|✗)/u, 'Forbidden: ')
    .replace(/^\s*✅\s*(?=run )/iu, 'Always ')
    .replace(/^\[[ x]\]|[\p{Extended_Pictographic}✓]|\uFE0F|(?<![/*])\*+(?![/*]|\.\w)|(?<!\w)_+|_+(?!\w)/gu, '')
    .replace(/\s+/g, ' ')
    .replace(/^ |[ .!:]+$/g, '');
  return encodeUnquotedTerms(plainText);
}

/** Converts each command of a shell block to "`command` - comment", with the comment above it or beside it. */
function parseCodeLines({ info, content }: Token, firstLine: number): Sentence[] {
  // Alternatives and shell syntax do not form a checklist.
  const isChecklist = !/^\s*(?:\$ )?(?:if|for) |#\s*(?:or|alternative\w*)\b/im.test(content);
  if (!isChecklist || !/^(?:|(?:ba|z)?sh|shell|console|powershell|(?:plain)?text|txt)$/i.test(info.trim())) return [];
  let precedingComment = '';
  let directoryChange = '';
  return content.split('\n').flatMap((source, index, lines) => {
    // The first line of a continued command is a prefix of it.
    if (lines[index - 1]?.endsWith('\\')) return [];
    const [command = '', comment] = source
      .replace(/\\$/, '')
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/^\$ /, '')
      .split(/(?:^| )#+ ?/);
    if (!command) precedingComment = comment === undefined ? '' : `${precedingComment} ${comment}`.trim();
    if (!command || source.length + precedingComment.length > MAX_SENTENCE_LENGTH) return [];
    // A later `cd ../api` or `cd api` both lead to a directory of the root.
    const [, directory, rest] = /^cd (?:\.\.\/?)?(\S*)(?: ?&& ?(.*))?/.exec(command) ?? [];
    if (directory !== undefined) directoryChange = directory && `cd ${directory} && `;
    if (directory !== undefined && !rest) return [];
    const text = [encodeTerm(directoryChange + (rest ?? command)), precedingComment, comment]
      .filter(Boolean)
      .join(' - ')
      .replace(/(?<=\bafter (?:editing|changing|modifying) )[\w./*-]*(?:\.\w+|\/)$/i, encodeTerm);
    return { text, line: firstLine + index, endLine: firstLine + index };
  });
}
