import { hash } from 'node:crypto';
import { join } from 'node:path';
import { createCacheFile } from '../fs/cache-file';
import { tryStat } from '../fs/files';
import { runGit } from '../git/git';
import type { DirectiveSource } from '../model/directive';
import type { Project } from '../model/project';
import type { RecordStore } from '../storage/record-store';
import { incrementCount, memoize } from '../util/collections';
import { readProjectFile } from './sources/project-file';

/** When a line that was not committed was first seen. */
export interface LineDateRecord {
  id: string;
  at: number;
}

const MAX_COMMIT_COUNT = 500;

/** Removes what reformatting changes: list markers, emphasis and whitespace. */
const normalizeLine = (line: string) => line.replace(/^\s*([-*+]|\d+[.)])\s/, '').replace(/[\s*_]+/g, '');

/**
 * Returns the creation timestamp of the text of each of `sources`: the minimum of its commit time, if it is committed,
 * and the file's modification time when the line was first seen.
 */
export function findLineDates(
  { root, gitDirectory }: Project,
  sources: DirectiveSource[],
  store: RecordStore<LineDateRecord>,
  cacheDirectory: string,
): Map<DirectiveSource, number> {
  const head = gitDirectory && sources.length > 0 ? runGit(root, ['rev-parse', 'HEAD'])?.trim() : undefined;
  const cache = createCacheFile<Map<string, Map<string, number>>>(join(cacheDirectory, 'line-dates'), head);
  const commitDatesByFile = (head && cache.load()) || new Map<string, Map<string, number>>();
  const missingFiles = head ? new Set(sources.map(({ file }) => file)).difference(commitDatesByFile) : [];
  for (const file of missingFiles) commitDatesByFile.set(file, readCommitDates(root, file));
  if ([...missingFiles].length > 0) cache.save(commitDatesByFile);

  const readLines = memoize((file: string) => readProjectFile(root, file)?.split('\n') ?? []);
  const records = store.readRecords();
  const newRecords: LineDateRecord[] = [];
  const findDate = (file: string, text: string) => {
    const id = `line ${hash('sha1', `${file}\n${text}`).slice(0, 16)}`;
    const date = Math.min(commitDatesByFile.get(file)?.get(text) ?? Infinity, records.get(id)?.at ?? Infinity);
    if (date < Infinity) return date;
    newRecords.push({ id, at: Math.floor(tryStat(join(root, file))?.mtimeMs ?? 0) });
    return newRecords.at(-1)!.at;
  };
  const dates = new Map(
    sources.map((source) => {
      const { file, line, endLine = line } = source;
      const texts = readLines(file)
        .slice(line - 1, endLine)
        .map(normalizeLine)
        .filter(Boolean);
      return [source, Math.max(0, ...texts.map((text) => findDate(file, text)))];
    }),
  );
  store.addRecords(newRecords);
  return dates;
}

/** Returns, by normalised text, the time of the commit since which each line of `file` at HEAD has existed. */
function readCommitDates(root: string, file: string): Map<string, number> {
  const options = ['-p', '-U0', '--follow', '--no-textconv', '--no-ext-diff', '--no-color', `-n${MAX_COMMIT_COUNT}`];
  const log = runGit(root, ['log', '--format=%x00%ct', ...options, '--', `:(literal)${file}`]) ?? '';
  const occurrenceCounts = new Map<string, number>();
  const dates = new Map<string, number>();
  for (const commit of log.split('\0').slice(1).reverse()) {
    const changedTexts = new Set<string>();
    for (const [, sign, line = ''] of commit.slice(Math.max(0, commit.indexOf('\n@@'))).matchAll(/^([-+])(.*)/gm)) {
      const text = normalizeLine(line);
      changedTexts.add(text);
      incrementCount(occurrenceCounts, text, sign === '+' ? 1 : -1);
    }
    // A line that a commit moves or reformats retains its date.
    for (const text of changedTexts)
      if (occurrenceCounts.get(text)! <= 0) dates.delete(text);
      else if (!dates.has(text)) dates.set(text, parseInt(commit) * 1000);
  }
  return dates;
}
