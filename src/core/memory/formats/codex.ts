import { parseMarkdown } from '../../docs/markdown';
import type { Heading } from '../../docs/outline';
import { isAbsolutePath } from '../../fs/paths';
import type { ParsedEntry } from '../../search/entries/entry';
import { formatLocalDate } from '../../util/time';
import { splitIntoPassages, toNoteEntry } from './notes';

const CWD_PATTERN = /^[^\w\n]*(?:applies_to:.*?cwd=|cwd: *)`?([^;,`\n]+?)(?: and cwd=.*)?(?:[;,`]|\s*$)/m;
const UPDATED_AT_PATTERN = /\bupdated_at[=:] *(\d{4}-\d\d-\d\d)/;
const METADATA_LINE_PATTERN =
  /^(thread_id|updated_at|rollout_path|rollout_summary_file|cwd|applies_to|git_branch):.*\n?/gm;

/**
 * Codex stores the memory of all projects in the same files. A `cwd` field below a heading sets the project of every
 * note under that heading.
 */
export function parseCodexEntries(text: string, modifiedAt: number): ParsedEntry[] {
  const passages = splitIntoPassages(parseMarkdown(text));
  const directoryByHeading = new Map<Heading | undefined, string>();
  const dateByHeading = new Map<Heading | undefined, string>();
  for (const { text, headings } of passages) {
    const directory = CWD_PATTERN.exec(text)?.[1];
    if (directory && isAbsolutePath(directory)) directoryByHeading.set(headings.at(-1), directory);
    const date = UPDATED_AT_PATTERN.exec(text)?.[1];
    for (const heading of headings.length > 0 ? headings : [undefined]) {
      if (date && date > (dateByHeading.get(heading) ?? '')) dateByHeading.set(heading, date);
    }
  }
  // A rollout summary may specify its directory in its front matter.
  const fileDirectory = CWD_PATTERN.exec(text.split(/^#/m, 1)[0] ?? '')?.[1];
  if (fileDirectory && isAbsolutePath(fileDirectory)) directoryByHeading.set(undefined, fileDirectory);

  return passages.flatMap((passage) => {
    const content = passage.text.replace(METADATA_LINE_PATTERN, '').trim();
    if (!content || passage.headings.at(-1)?.text === 'rollout_summary_files') return [];
    const getNearestValue = (values: Map<Heading | undefined, string>) =>
      [undefined, ...passage.headings].map((heading) => values.get(heading)).findLast(Boolean);
    const entry = toNoteEntry({ ...passage, text: content });
    const directory = getNearestValue(directoryByHeading);
    return {
      ...entry,
      date: entry.date ?? getNearestValue(dateByHeading) ?? formatLocalDate(modifiedAt),
      owner: directory ? { directory } : undefined,
    };
  });
}
