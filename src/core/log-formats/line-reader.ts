import type { LogFile } from './log-file';

export const MAX_LINE_BYTES = 64 << 20;
const NEWLINE = 10;

export interface LogLine {
  /** Undefined if the line exceeds `MAX_LINE_BYTES`. */
  text: string | undefined;
  /** The offset of the first byte after the line. */
  endOffset: number;
  /** False for a final line that has no trailing newline. */
  hasNewline: boolean;
}

/** Yields the lines of `log` from the byte `offset`, in constant memory. Only LF terminates a line; U+2028 does not. */
export function* iterateLines(log: LogFile, offset: number): Generator<LogLine> {
  let pendingChunks: Buffer[] = [];
  let pendingBytes = 0;
  const completeLine = (tail: Buffer) => {
    const isWithinLimit = pendingBytes + tail.length <= MAX_LINE_BYTES;
    const text = isWithinLimit ? Buffer.concat([...pendingChunks, tail]).toString() : undefined;
    pendingChunks = [];
    pendingBytes = 0;
    return text;
  };

  for (const chunk of log.iterateUtf8Chunks(offset)) {
    let start = 0;
    for (let newlineIndex; (newlineIndex = chunk.indexOf(NEWLINE, start)) >= 0; start = newlineIndex + 1) {
      const text = pendingBytes
        ? completeLine(chunk.subarray(start, newlineIndex))
        : chunk.toString('utf8', start, newlineIndex);
      yield { text, endOffset: offset + newlineIndex + 1, hasNewline: true };
    }
    pendingBytes += chunk.length - start;
    if (pendingBytes > MAX_LINE_BYTES) pendingChunks = [];
    else if (start < chunk.length) pendingChunks.push(Buffer.from(chunk.subarray(start)));
    offset += chunk.length;
  }
  if (pendingBytes) yield { text: completeLine(Buffer.alloc(0)), endOffset: offset, hasNewline: false };
}
