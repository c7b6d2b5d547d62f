import type { Replay } from './replay';
import { createTextChunk, isFileSpan, OPAQUE_CHUNK, resolveListings, type Stream } from './stream';

// Words and variables are plain strings. A real shell value cannot contain NUL, so NUL delimits placeholders: two
// consecutive NULs represent an unknown value, and two around an index represent a captured file span, as in
// `x=$(cat a.md)`.

export const UNKNOWN = '\0\0';

export const isKnown = (value: string): boolean => !value.includes('\0');

/** Converts `stream` to one value per line. A file span becomes a single placeholder, regardless of its length. */
export function toValues(stream: Stream, replay: Replay): string[] {
  const values = resolveListings(stream).flatMap((chunk) => {
    if (chunk.kind === 'text') return chunk.lines;
    return isFileSpan(chunk) ? `\0${replay.capturedStreams.push([chunk]) - 1}\0` : UNKNOWN;
  });
  replay.consumeSteps(values.length);
  return values;
}

/** Returns the stream that printing `value` produces. */
export function toStream(value: string, replay: Replay): Stream {
  replay.consumeSteps(value.length / 1000);
  if (isKnown(value)) return [createTextChunk(value.split('\n'))];
  return value.split('\n').flatMap((line) => {
    // Text on the same line as a file span placeholder, such as a line number, does not add a line.
    const capturedChunks = line
      .split('\0')
      .flatMap((part, index) => (index % 2 === 1 && part && replay.capturedStreams[Number(part)]) || []);
    return capturedChunks.length > 0 ? capturedChunks : isKnown(line) ? createTextChunk([line]) : OPAQUE_CHUNK;
  });
}
