import type { ParsedEntry } from '../entries/entry';

// Nearly every observation has these labels, so all observations would match a query that contains one of the words.
const FIELD_LABEL_PATTERN =
  /^[-*+ \t]*[*_]{0,2}(?:(?:before|after|why|symptoms|impact|context|what|signal|resolved)[*_ ]*:|(?:status|files)[*_ ]*:(?:[*_ ]*(?:open|resolved)\b)?)/gim;

/** Link definitions are not rendered, and wikis append dozens of them to a page. */
const LINK_DEFINITION_PATTERN = /^\[[^\]^\n]{1,200}\]: \S+(?: ["'(].*)?$/gm;

/** Returns the text of an entry that query words are matched against. */
export function getSearchableText({ summary, context = '', details, files = [] }: Omit<ParsedEntry, 'owner'>): string {
  const otherFiles = files.filter((file) => !details.includes(file) && !summary.includes(file));
  return [
    summary,
    context,
    details.replace(FIELD_LABEL_PATTERN, '').replace(LINK_DEFINITION_PATTERN, ''),
    ...otherFiles,
  ].join('\n');
}
