import { splitProseAndCode } from '../text/prose';

const HEADING_PATTERN = /^#{1,6} .*/gm;
/**
 * Matches the first word of a sentence, line, table cell, link or definition, where capitalization carries no
 * information.
 */
const SENTENCE_START_PATTERN =
  /(?:^|[.!?:|[—–]| - )[^\p{L}\n]{0,12}\p{Lu}[\p{L}\p{N}_]*(?:[+#]+|(?: \p{Lu}\p{Ll}+)*)/gmu;
/** Consecutive capitalized words are more often a title or a person's name than separate terms. */
const TITLE_CASE_PATTERN = /\b\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+\b)+/gu;
const CODE_SPAN_PATTERN = /`[^`\n]+`/g;
const ENGLISH_FUNCTION_WORDS = / (?:the|and|of|to|is) /g;
/** German, Dutch, French, Spanish, Portuguese, Italian, Polish, Swedish, Turkish, Indonesian and Vietnamese. */
const NON_ENGLISH_FUNCTION_WORDS =
  / (?:der|und|die|das|für|het|een|les|des|une|que|de|la|en|para|che|di|nie|się|och|att|bir|ve|yang|và|của) /g;

/** The positions in which a word can occur. */
export const WORD_POSITIONS = [
  'midSentence',
  'sentenceStart',
  'titleCase',
  'heading',
  'codeSpan',
  'codeBlock',
] as const;
export type WordPosition = (typeof WORD_POSITIONS)[number];

/** Splits a doc's text by word position, and detects whether it is in a language other than English. */
export function splitByPosition(markdown: string): { texts: Record<WordPosition, string>; isNonEnglish: boolean } {
  const { prose, code } = splitProseAndCode(markdown.normalize());
  const isNonEnglish =
    (prose.match(NON_ENGLISH_FUNCTION_WORDS)?.length ?? 0) > (prose.match(ENGLISH_FUNCTION_WORDS)?.length ?? 0);
  const spans = extractMatches(prose, CODE_SPAN_PATTERN, '|');
  const headings = extractMatches(spans.remainingText, HEADING_PATTERN, ' ');
  const sentenceStarts = extractMatches(headings.remainingText, SENTENCE_START_PATTERN, ' ');
  const titles = extractMatches(sentenceStarts.remainingText, TITLE_CASE_PATTERN, ' ');
  const texts = {
    midSentence: titles.remainingText,
    sentenceStart: sentenceStarts.matchedText,
    titleCase: titles.matchedText,
    heading: headings.matchedText,
    codeSpan: spans.matchedText,
    codeBlock: code,
  };
  return { texts, isNonEnglish };
}

function extractMatches(
  text: string,
  pattern: RegExp,
  replacement: string,
): { matchedText: string; remainingText: string } {
  let matchedText = '';
  const remainingText = text.replace(pattern, (match) => {
    matchedText += `${match}\n`;
    return replacement;
  });
  return { matchedText, remainingText };
}
