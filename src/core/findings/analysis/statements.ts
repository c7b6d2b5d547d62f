import { CLIENTS } from '../../clients/definitions';
import type { Doc } from '../../docs/doc-set';
import { memoizeWeak } from '../../util/collections';
import { readDocLines } from './client-files';

const MIN_STATEMENT_LENGTH = 12;
const CLIENT_NAME_PATTERN = new RegExp(
  `\\b(${CLIENTS.map(({ id }) => id).join('|')})(?![a-z])|AGENTS\\.md|\\.agents/`,
  'i',
);

/** A line of a doc that is neither a heading, front matter nor a comment. */
export interface Statement {
  line: number;
  /** The line's letters and digits in lower case, so that formatting and line wrapping do not affect a comparison. */
  key: string;
  bytes: number;
  isInCodeBlock: boolean;
  /** Whether it names a client or one of its files, and is therefore expected to differ between clients. */
  isClientSpecific: boolean;
}

const toKey = (text: string) => text.toLowerCase().replace(/^\s*\d+[.)]|[^\p{L}\p{N}]+/gu, '');

const parseStatements = memoizeWeak((doc: Doc) => {
  const lines = readDocLines(doc);
  const bodyIndex = lines[0] === '---' ? lines.indexOf('---', 1) + 1 : 0;
  const statements: Statement[] = [];
  let [isInCodeBlock, isInComment] = [false, false];
  for (const [index, text] of lines.entries()) {
    if (/^\s*(```|~~~)/.test(text)) isInCodeBlock = !isInCodeBlock;
    isInComment ||= !isInCodeBlock && /^\s*<!--/.test(text);
    const key = toKey(text);
    if (index >= bodyIndex && !isInComment && !/^#+ /.test(text) && key.length >= MIN_STATEMENT_LENGTH) {
      const [bytes, isClientSpecific] = [Buffer.byteLength(text) + 1, CLIENT_NAME_PATTERN.test(text)];
      statements.push({ line: index + 1, key, bytes, isInCodeBlock, isClientSpecific });
    }
    if (text.includes('-->')) isInComment = false;
  }
  return { statements, keys: new Set(statements.map(({ key }) => key)), text: lines.map(toKey).join('') };
});

export const listStatements = (doc: Doc): Statement[] => parseStatements(doc).statements;

/** Splits the statements of `doc` that apply to every client by whether one of `otherDocs` contains them. */
export function compareStatements(doc: Doc, otherDocs: Doc[]): Record<'shared' | 'missing', Statement[]> {
  const others = otherDocs.map(parseStatements);
  const { shared = [], missing = [] } = Object.groupBy(
    listStatements(doc).filter(({ isClientSpecific }) => !isClientSpecific),
    ({ key }) => (others.some(({ keys, text }) => keys.has(key) || text.includes(key)) ? 'shared' : 'missing'),
  );
  return { shared, missing };
}

/** Whether `doc` has a line about a client that `otherDoc` lacks. */
export const hasOwnClientStatement = (doc: Doc, otherDoc: Doc): boolean =>
  listStatements(doc).some(({ key, isClientSpecific }) => isClientSpecific && !parseStatements(otherDoc).keys.has(key));

export const mentionsClient = (text: string): boolean => CLIENT_NAME_PATTERN.test(text);
