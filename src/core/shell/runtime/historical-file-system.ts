import { getBaseName, isDocPath } from '../../fs/paths';
import type { Replay } from './replay';
import { isFileSpan, OPAQUE_CHUNK, type Stream } from './stream';

export const getUnchangedAssumptionKey = (path: string): string => `${path} is unchanged`;

/** The file system at the time of the call, inferred from the current file tree and the logged output. */
export class HistoricalFileSystem {
  /** Maps each word produced by glob expansion to its pattern. */
  readonly patternByWord = new Map<string, string>();
  /** Paths that were found in the current file tree rather than named by the command. */
  readonly discoveredPaths = new Set<string>();
  /** The opened docs that were modified after the call, and whose current text is assumed to apply. */
  readonly assumedUnchangedPaths = new Set<string>();
  private readonly unconfirmedPaths = new Set<string>();
  /** The content that the command wrote to each path, or null if it removed the file. */
  private readonly writtenFiles = new Map<string, Stream | null>();

  constructor(private readonly replay: Replay) {}

  /**
   * Returns the content of `path`, or undefined if it cannot be opened. `isStderrVisible` is true if an error message
   * would appear in the output.
   */
  open(path: string, word: string, isStderrVisible: boolean): Stream | undefined {
    const { tree } = this.replay.context;
    const writtenContent = this.writtenFiles.get(path);
    // A temporary file outside the project yields the content that the command wrote to it, so the read is attributed
    // to the original files.
    if (writtenContent && !tree.isInProject(path) && (writtenContent.some(isFileSpan) || !this.isPlausiblePath(path)))
      return [...writtenContent];
    if (path === '/dev/null' || (this.unconfirmedPaths.has(path) && !this.predatesCall(path))) return [];
    if (tree.getEntry(path)?.isDirectory || !this.exists(path, word, isStderrVisible)) return undefined;
    if (!this.isPlausiblePath(path)) return [OPAQUE_CHUNK];
    const currentLines = writtenContent ? undefined : tree.readLines(path);
    const lines =
      currentLines && (this.predatesCall(path) || this.replay.assume(getUnchangedAssumptionKey(path), true, 0.5))
        ? currentLines
        : undefined;
    if (lines && !this.predatesCall(path)) this.assumedUnchangedPaths.add(path);
    return lines?.length === 0 ? [] : [{ kind: 'file', path, first: 1, last: lines?.length ?? Infinity, lines }];
  }

  exists(path: string, word: string, isStderrVisible = false): boolean {
    const { tree, output } = this.replay.context;
    if (this.writtenFiles.has(path)) return this.writtenFiles.get(path) !== null;
    if (output.findFileError(path, word)) {
      // The message may refer to a file of the same name in another directory, or be quoted in a doc.
      const lines = tree.readLines(path);
      return !!lines?.length && output.matchLines(lines) === 'all';
    }
    const assumptionKey = `${path} existed`;
    if (tree.getEntry(path))
      return this.replay.assume(assumptionKey, true, isStderrVisible || this.predatesCall(path) ? 3 : 1);
    if (/[*?]/.test(word)) return false;
    return this.replay.assume(
      assumptionKey,
      !tree.isInProject(path) || (isStderrVisible && output.hasMultipleLines),
      1,
    );
  }

  canEnterDirectory(path: string, word: string, isStderrVisible: boolean): boolean {
    const { tree, output } = this.replay.context;
    if (output.findFileError(path, word)) return false;
    const existsNow = !!tree.getEntry(path);
    return this.replay.assume(
      `${path} existed`,
      isStderrVisible || existsNow || !tree.isInProject(path),
      isStderrVisible && existsNow ? 5 : 1,
    );
  }

  /** Stores `content` for `path`. Returns whether an edit event may be recorded for `path`. */
  write(path: string, content: Stream): boolean {
    this.writtenFiles.set(path, content);
    return this.isPlausiblePath(path);
  }

  remove(path: string): void {
    this.writtenFiles.set(path, null);
  }

  /**
   * Whether `path` exists on disk or has the form of a file name. Paths are persisted in events, so arbitrary command
   * text must not be accepted as one.
   */
  isPlausiblePath(path: string): boolean {
    if (this.replay.context.tree.getEntry(path)) return true;
    const mayBeProse = /\s/.test(getBaseName(path)) && !isDocPath(path);
    return !mayBeProse && /^(?!\/dev\/)[^*?<>|"$=;]*\.[a-z]\w{0,9}$/i.test(path);
  }

  /**
   * Verifies the files that a glob or a listing finds in the current file tree. `wordByPath` maps each path to its
   * spelling in the command. A file modified after the call may not have existed at that time, so the output must
   * contain its name, or a line that is not attributed to another of the files. With `requiresConfirmation`, this
   * applies to every file. Returns the paths that fail the check.
   */
  findUnconfirmedPaths(wordByPath: Map<string, string>, requiresConfirmation: boolean): ReadonlySet<string> {
    const { tree, output } = this.replay.context;
    const paths = [...wordByPath.keys()];
    for (const path of paths) this.discoveredPaths.add(path);
    const uncertainPaths = new Set(paths.filter((path) => requiresConfirmation || !this.predatesCall(path)));
    // After a fresh clone, every file is newer than the call. If the log also has only placeholder output, it cannot
    // show that any file was missing, so all paths are accepted.
    if (
      uncertainPaths.size === 0 ||
      (!requiresConfirmation && uncertainPaths.size === paths.length && !output.hasMultipleLines)
    )
      return new Set();

    const candidates = paths.map((path) => {
      const lines = tree.readLines(path) ?? [];
      this.replay.consumeSteps(lines.length / 200);
      const commonLines = output.findCommonLines(lines);
      return { path, commonLines, rank: uncertainPaths.has(path) ? commonLines.length / (lines.length + 1) : 1 };
    });
    const attributedLines = new Set<string>();
    for (const { path, commonLines } of candidates.sort((a, b) => b.rank - a.rank)) {
      const isConfirmed =
        commonLines.some((line) => !attributedLines.has(line)) || output.listsFileName(wordByPath.get(path) ?? path);
      if (uncertainPaths.has(path) && !isConfirmed) this.unconfirmedPaths.add(path);
      for (const line of commonLines) attributedLines.add(line);
    }
    return this.unconfirmedPaths;
  }

  private predatesCall(path: string): boolean {
    const { tree, call } = this.replay.context;
    return (tree.getEntry(path)?.modifiedAt ?? Infinity) <= call.timestamp;
  }
}
