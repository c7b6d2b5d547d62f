import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { lock } from 'proper-lockfile';
import { ignoreMissingFile, readText, tryRealPath, writeFileAtomically } from '../../fs/files';
import { normalizeText } from '../../search/entries/read-source-file';
import { detectLineEnding } from '../../text/line-ending';
import { formatErrorMessage, UserError, wrapFileError } from '../../util/errors';

const LOCK_RETRY_OPTIONS = { retries: 400, factor: 1.2, minTimeout: 10, maxTimeout: 100, randomize: true };

/** Edits individual lines of a file and preserves all other bytes, including invalid text. */
export class LineEditor {
  /** Each line includes its line ending. One character represents one code unit of the file. */
  private readonly lines: string[];
  private readonly insertionsByLine = new Map<number, string[]>();
  private readonly lineEnding: string;
  private readonly encoding: 'latin1' | 'utf16le';

  constructor(
    bytes: Buffer,
    /** The normalised text that parsers receive, with the same line numbers. */
    readonly text: string,
  ) {
    this.encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'latin1';
    const rawText = bytes.toString(this.encoding);
    this.lines = rawText.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
    this.lineEnding = detectLineEnding(rawText);
  }

  get lineCount(): number {
    return this.lines.length;
  }

  /** `line` is a line number in the original file; 0 inserts at the start. */
  insertAfter(line: number, addedLines: string[]): void {
    this.insertionsByLine.set(line, [...(this.insertionsByLine.get(line) ?? []), ...addedLines]);
  }

  /** `pattern` and `replacement` must be ASCII. */
  replaceInLine(line: number, pattern: RegExp, replacement: string): void {
    this.lines[line - 1] = this.lines[line - 1]!.replace(pattern, replacement);
  }

  /** The line count after the pending insertions. */
  get newLineCount(): number {
    return this.lineCount + [...this.insertionsByLine.values()].flat().length;
  }

  toBuffer(): Buffer {
    const chunks = ['', ...this.lines].map((content, line) => {
      const addedLines = this.insertionsByLine.get(line)?.map((text) => this.encodeText(text + this.lineEnding));
      return addedLines ? content + (/[^\r\n]$/.test(content) ? this.lineEnding : '') + addedLines.join('') : content;
    });
    return Buffer.from(chunks.join(''), this.encoding);
  }

  private encodeText(text: string): string {
    return this.encoding === 'latin1' ? Buffer.from(text).toString('latin1') : text;
  }
}

/** Edits `file`, creating it if necessary, under a lock shared by all Dogear processes. */
export async function editFileLines<T>(file: string, edit: (editor: LineEditor) => T): Promise<T> {
  wrapFileError(`write ${file}`, () => mkdirSync(dirname(file), { recursive: true }));
  const releaseLock = await lock(tryRealPath(file) ?? file, { realpath: false, retries: LOCK_RETRY_OPTIONS }).catch(
    (error) => {
      throw new UserError(`Cannot write ${file}: ${formatErrorMessage(error)}.`, { cause: error });
    },
  );
  try {
    const bytes = wrapFileError(`read ${file}`, () => ignoreMissingFile(() => readFileSync(file))) ?? Buffer.alloc(0);
    const editor = new LineEditor(bytes, normalizeText(readText(file) ?? ''));
    if (bytes[0] === 0xfe || editor.text.includes('\0'))
      throw new UserError(`Cannot edit ${file}: unsupported encoding. Save the file as UTF-8.`);
    const result = edit(editor);
    const editedBytes = editor.toBuffer();
    if (!editedBytes.equals(bytes)) writeFileAtomically(file, editedBytes);
    return result;
  } finally {
    await releaseLock();
  }
}
