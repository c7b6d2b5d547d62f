// Compiled once: compiling a pattern for each row's words would take longer than rendering the page.
const LOWERCASE_LETTER = /\p{Ll}/u;
const CASED_LETTER = /[\p{Ll}\p{Lu}]/u;

/**
 * Renders `text` with `words` highlighted. It creates only text nodes and `<mark>` elements, so markup in a memory
 * entry is never interpreted.
 */
export function HighlightedText({ text, words }: { text: string; words: string[] }) {
  const ranges = words.flatMap((word) => findWordRanges(word, text)).sort((a, b) => a.start - b.start || b.end - a.end);
  const nodes = [];
  let offset = 0;
  for (const { start, end } of ranges) {
    if (start < offset) continue;
    nodes.push(text.slice(offset, start), <mark>{text.slice(start, end)}</mark>);
    offset = end;
  }
  return <>{[...nodes, text.slice(offset)]}</>;
}

/** Finds `word` at word or camel-case boundaries: `go` does not match in `good`, but `User` matches in `getUserId`. */
function findWordRanges(word: string, text: string): { start: number; end: number }[] {
  const matchesAt = (pattern: RegExp, index: number) => pattern.test(text.charAt(index));
  const ranges = [];
  for (let start = text.indexOf(word); word && start >= 0; start = text.indexOf(word, start + 1)) {
    const end = start + word.length;
    const isInsideWord =
      (matchesAt(LOWERCASE_LETTER, start) && matchesAt(CASED_LETTER, start - 1)) ||
      (matchesAt(LOWERCASE_LETTER, end - 1) && matchesAt(LOWERCASE_LETTER, end));
    if (!isInsideWord) ranges.push({ start, end });
  }
  return ranges;
}
