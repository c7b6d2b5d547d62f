import type { ParsedMarkdown } from './markdown';

/** A word that starts with `@`, outside code and comments. Each client decides whether it is an import. */
export interface ImportCandidate {
  /** The text after the `@`, up to the next unescaped whitespace. */
  text: string;
  followsWhitespace: boolean;
  /** 1-based. */
  line: number;
}

/** Emphasis is not tokenised, so its opening delimiter is part of the match. */
const CANDIDATE_PATTERN = /(?<!\S)([*_]{0,3})@((?:\\ |[^\s@]){1,300})(?!\S)/g;

export function extractImportCandidates(markdown: ParsedMarkdown): ImportCandidate[] {
  const candidates: ImportCandidate[] = [];
  let blockStartLine = 0;
  for (const block of markdown.blocks) {
    // Table cell tokens have no line range, so they use that of their row.
    if (block.map) blockStartLine = block.map[0];
    if (block.type !== 'inline' || !block.content.includes('@')) continue;
    let line = blockStartLine + 1;
    let isAtLineStart = true;
    // Removes an escaped `@`, which the parser would merge into the surrounding text.
    for (const { type, content } of markdown.parseInline(block.content.replaceAll('\\@', ''))) {
      for (const { 1: emphasis, 2: text = '', index } of type === 'text' ? content.matchAll(CANDIDATE_PATTERN) : [])
        candidates.push({ text, followsWhitespace: !emphasis && (index > 0 || isAtLineStart), line });
      isAtLineStart = type === 'softbreak' || type === 'hardbreak';
      if (isAtLineStart) line++;
    }
  }
  return candidates;
}
