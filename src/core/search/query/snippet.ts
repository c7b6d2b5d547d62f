const MAX_SNIPPET_LENGTH = 180;
const LEADING_CONTEXT_LENGTH = 50;

const removeBoldMarkers = (line: string) => line.replaceAll('**', '');

/** Returns `line` without list or bold markup, truncated around `match`. */
export function createSnippet(line: string, match: string): string {
  const text = removeBoldMarkers(line)
    .replace(/^\s*[-*+>]\s+/, '')
    .trim();
  const start = text.length > MAX_SNIPPET_LENGTH ? Math.max(0, text.indexOf(match) - LEADING_CONTEXT_LENGTH) : 0;
  const end = start + MAX_SNIPPET_LENGTH;
  return `${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`;
}

/**
 * Returns the 1-based line of `fileText` that `snippet` was taken from, searching from `entryLine`. Returns `entryLine`
 * if `snippet` is empty or was edited. The current text is searched, because it may have unsaved changes.
 */
export function findSnippetLine(fileText: string, entryLine: number, snippet = ''): number {
  const snippetText = snippet.replace(/^…|…$/g, '');
  if (!snippetText) return entryLine;
  const isComplete = !snippet.includes('…');
  const lines = fileText.split(/\r\n?|\n/).slice(entryLine - 1);
  // A short snippet may also be a part of an earlier line, such as the entry's heading.
  const exactOffset = isComplete ? lines.findIndex((line) => createSnippet(line, '') === snippet) : -1;
  const offset =
    exactOffset >= 0 ? exactOffset : lines.findIndex((line) => removeBoldMarkers(line).includes(snippetText));
  return entryLine + Math.max(0, offset);
}
