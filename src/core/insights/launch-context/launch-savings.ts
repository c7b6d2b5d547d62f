import type { Doc, DocSet } from '../../docs/doc-set';
import type { ClientFileLoad, ClientLoading } from '../../docs/loading';
import { readDocLines } from '../../findings/analysis/client-files';
import { listStatements } from '../../findings/analysis/statements';
import { getBaseName, isDocPath, listAncestorDirectories } from '../../fs/paths';
import { formatPlural } from '../../text/format';
import { estimateTokens } from '../../text/tokens';
import { incrementCount, memoizeWeak } from '../../util/collections';
import type { LaunchSection } from './launch-sections';

/** A shorter line, such as a command, is often repeated on purpose. */
const MIN_DUPLICATE_LENGTH = 20;
const MIN_SAVED_TOKENS = 10;
/** Directories that matter for work anywhere in the project. */
const GENERAL_DIRECTORY_PATTERN = /^(src|lib|app|tests?)$|^(\.|(scripts?|tools|bin)(\/|$))/;
const MIN_SCOPED_TOKENS = 50;
const MIN_PATH_COUNT = 3;
/** A directory with a larger fraction of the project's code is relevant to most sessions. */
const MAX_DIRECTORY_FRACTION = 0.5;
const MIN_MOVED_TOKENS = 1500;

/** A change that would reduce the launch context of a client. */
export interface LaunchSaving {
  action: 'scope' | 'merge' | 'move';
  path: string;
  line: number;
  tokens: number;
  /** An imperative sentence without the location. */
  message: string;
}

export interface LaunchFile {
  doc: Doc;
  load: ClientFileLoad;
  sections: LaunchSection[];
}

/** Lists what to merge, scope or move in `files`. No line counts towards two savings. */
export function listLaunchSavings(files: LaunchFile[], loading: ClientLoading, docSet: DocSet): LaunchSaving[] {
  const firstPathByKey = new Map<string, string>();
  return files.flatMap((file) => {
    const { doc, load, sections } = file;
    const { path, size, clientMetadata: metadata } = doc;
    const problem =
      metadata && load.kind === 'rule' && loading.rules.findMetadataProblem?.({ kind: 'rule', path, size, metadata });
    if (problem) {
      const tokens = sections.reduce((sum, section) => sum + section.tokens, 0);
      return { action: 'scope', path, line: 1, tokens, message: `Correct the rule's scope: ${problem.reason}` };
    }
    const duplicates = findDuplicates(file, firstPathByKey);
    const merges = [...Map.groupBy(duplicates, ({ firstPath }) => firstPath)].map(
      ([firstPath, group]): LaunchSaving => ({
        action: 'merge',
        path,
        line: group[0]!.line,
        tokens: estimateTokens(group.reduce((sum, { bytes }) => sum + bytes, 0)),
        message: `Remove ${formatPlural(group.length, 'line')} that ${firstPath === path ? 'this file' : firstPath} already has`,
      }),
    );
    const lines = readDocLines(doc);
    const sectionSavings = sections.flatMap(
      ({ heading, startLine, endLine, tokens: sectionTokens }): LaunchSaving[] => {
        const duplicateBytes = duplicates.reduce(
          (sum, { line, bytes }) => sum + (line >= startLine && line <= endLine ? bytes : 0),
          0,
        );
        const tokens = sectionTokens - estimateTokens(duplicateBytes);
        if (tokens < MIN_SCOPED_TOKENS) return [];
        const [name, location] = [heading ? `"${heading}"` : 'this text', { path, line: startLine, tokens }];
        const directory = findTopicDirectory(heading || getBaseName(path), lines.slice(startLine - 1, endLine), docSet);
        if (directory) return [{ action: 'scope', ...location, message: `Load ${name} only for ${directory}/` }];
        return tokens >= MIN_MOVED_TOKENS && sections.length > 1
          ? [{ action: 'move', ...location, message: `Move the detail of ${name} into a linked doc` }]
          : [];
      },
    );
    return [...merges.filter(({ tokens }) => tokens >= MIN_SAVED_TOKENS), ...sectionSavings];
  });
}

/** Returns the loaded prose lines that are already in `firstPathByKey`, and adds the others to it. */
function findDuplicates({ doc, load, sections }: LaunchFile, firstPathByKey: Map<string, string>) {
  const truncatedLine = sections.find(({ isTruncated }) => isTruncated)?.startLine ?? Infinity;
  const statements = listStatements(doc).filter(
    ({ key, line }) => key.length >= MIN_DUPLICATE_LENGTH && line < truncatedLine,
  );
  return statements.flatMap(({ key, line, bytes, isInCodeBlock }) => {
    const firstPath = firstPathByKey.get(key);
    if (firstPath === undefined) firstPathByKey.set(key, load.path);
    // Within one file, examples and tables repeat lines.
    const isRepeatedRule = !isInCodeBlock && bytes > 3 * MIN_DUPLICATE_LENGTH;
    return firstPath !== undefined && (firstPath !== load.path || isRepeatedRule) ? { firstPath, line, bytes } : [];
  });
}

/** Maps each file and directory to the number of files at or below it that are not docs. */
const countCodeFiles = memoizeWeak(({ files }: DocSet) => {
  const counts = new Map<string, number>();
  for (const path of files.filter((file) => !isDocPath(file)))
    for (const entry of [path, ...listAncestorDirectories(path)]) incrementCount(counts, entry);
  return counts;
});

/** Returns the directory that contains every path in `lines`, if it has several of them or `heading` names it. */
function findTopicDirectory(heading: string, lines: string[], docSet: DocSet): string | undefined {
  const counts = countCodeFiles(docSet);
  const words = lines.flatMap((line) => line.match(/[\w@./-]+/g) ?? []).map((word) => word.replace(/^\.\/|\.+$/g, ''));
  const paths = [...new Set(words.filter((word) => /[./]/.test(word)).map((word) => word.replace(/\/$/, '')))].filter(
    (path) => path !== '' && counts.has(path),
  );
  const directory = listAncestorDirectories(`${paths[0]}/_`)
    .toSorted((a, b) => b.length - a.length)
    .find((candidate) => counts.get(candidate)! > 1 && paths.every((path) => `${path}/`.startsWith(`${candidate}/`)));
  if (
    !directory ||
    GENERAL_DIRECTORY_PATTERN.test(directory) ||
    counts.get(directory)! > MAX_DIRECTORY_FRACTION * counts.get('')!
  )
    return undefined;
  const isNamed = heading
    .toLowerCase()
    .split(/[^\w-]+/)
    .includes(getBaseName(directory).toLowerCase());
  return isNamed || paths.length >= MIN_PATH_COUNT ? directory : undefined;
}
