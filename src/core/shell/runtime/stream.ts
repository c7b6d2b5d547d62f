import type { LineRange } from '../../model/line-ranges';
import { MAX_ITERATION_COUNT } from './limits';

/** The abstract content of a pipe. It records the origin of the data instead of the bytes. */
export type Stream = StreamChunk[];
export type StreamChunk = FileSpan | { kind: 'text'; lines: string[] } | LazyListing | typeof OPAQUE_CHUNK;

export interface FileSpan {
  kind: 'file';
  path: string;
  first: number;
  /** If `lines` is undefined, this is only an upper bound and may be Infinity. */
  last: number;
  /** All lines of the file, if its text at the time of the call is known. */
  lines?: string[];
  /** The span covers an unknown subset of the lines from `first` to `last`. */
  isRangeUnknown?: boolean;
  /** The subset may be empty, so the span counts as a read only if the logged output confirms it. */
  needsConfirmation?: boolean;
}

/** A list of file names. The file tree is traversed only if a later command consumes them. */
interface LazyListing {
  kind: 'listing';
  evaluate: () => Stream;
}

/** The output of an unsupported program: arbitrary text, possibly empty. */
export const OPAQUE_CHUNK = { kind: 'opaque' } as const;

export const createTextChunk = (lines: string[]): StreamChunk => ({ kind: 'text', lines });
export const createListingChunk = (listNames: () => string[]): StreamChunk => ({
  kind: 'listing',
  evaluate: () => [createTextChunk(listNames())],
});
export const isFileSpan = (chunk: StreamChunk): chunk is FileSpan => chunk.kind === 'file';
export const resolveListings = (stream: Stream): Stream =>
  stream.flatMap((chunk) => (chunk.kind === 'listing' ? chunk.evaluate() : chunk));

/** Returns the lines of `chunk`, or undefined if they are unknown. */
export function getChunkLines(chunk: StreamChunk): string[] | undefined {
  if (chunk.kind === 'text') return chunk.lines;
  return isFileSpan(chunk) && !chunk.isRangeUnknown ? chunk.lines?.slice(chunk.first - 1, chunk.last) : undefined;
}

/** Returns the number of lines in `stream`, or Infinity if it is unknown. */
export const countLines = (stream: Stream): number => stream.reduce((sum, chunk) => sum + countChunkLines(chunk), 0);

function countChunkLines(chunk: StreamChunk): number {
  if (chunk.kind === 'text') return chunk.lines.length;
  return isFileSpan(chunk) && chunk.lines && !chunk.isRangeUnknown ? chunk.last - chunk.first + 1 : Infinity;
}

/**
 * Selects sorted ranges from `lineCount` lines (Infinity if unknown). Returns undefined if the ranges cannot be
 * determined.
 */
export type LineSelector = (lineCount: number, input: Stream) => LineRange[] | undefined;

/** Returns the lines of `input` that `selector` selects. */
export function selectLines(input: Stream, selector: LineSelector): Stream {
  const filter = (stream: Stream) => {
    const ranges = selector(countLines(stream), stream);
    return ranges
      ? ranges.flatMap((range) => sliceStream(stream, range))
      : discardLineRanges(stream, stream.length > 1);
  };
  return applyLazily(input, filter);
}

/**
 * Applies `filter` to `input`. If `input` contains a listing and no file span, this is deferred until the names are
 * needed.
 */
export function applyLazily(input: Stream, filter: (stream: Stream) => Stream): Stream {
  const isDeferred = input.some((chunk) => chunk.kind === 'listing') && !input.some(isFileSpan);
  return isDeferred ? [{ kind: 'listing', evaluate: () => filter(resolveListings(input)) }] : filter(input);
}

/**
 * Splits `stream` into one chunk per line. A file span is split only if its lines are known and number at most
 * `MAX_ITERATION_COUNT`.
 */
export function splitIntoLines(stream: Stream): Stream {
  return stream.flatMap((chunk): Stream => {
    if (chunk.kind === 'text') return chunk.lines.map((line) => createTextChunk([line]));
    if (!isFileSpan(chunk) || countChunkLines(chunk) > MAX_ITERATION_COUNT) return [chunk];
    return Array.from({ length: countChunkLines(chunk) }, (_, offset) => ({
      ...chunk,
      first: chunk.first + offset,
      last: chunk.first + offset,
    }));
  });
}

/** Returns a stream that represents an unknown subset of the lines of `stream`. */
export function discardLineRanges(stream: Stream, needsConfirmation: boolean): Stream {
  return stream.map((chunk) =>
    isFileSpan(chunk)
      ? { ...chunk, isRangeUnknown: true, needsConfirmation: needsConfirmation || chunk.needsConfirmation }
      : OPAQUE_CHUNK,
  );
}

function sliceStream(stream: Stream, [first, last]: LineRange): Stream {
  const selectedChunks: Stream = [];
  let precedingLineCount = 0;
  for (const [index, chunk] of stream.entries()) {
    const length = countChunkLines(chunk);
    const from = Math.max(first - precedingLineCount, 1);
    const to = Math.min(last - precedingLineCount, length);
    if (from <= to) selectedChunks.push(...sliceChunk(chunk, from, to));
    if (length === Infinity && from <= to) {
      const remainingChunks = stream.slice(index + 1);
      return selectedChunks.concat(
        from === 1 && to === Infinity ? remainingChunks : discardLineRanges(remainingChunks, to < Infinity),
      );
    }
    precedingLineCount += length;
    if (precedingLineCount >= last) break;
  }
  return selectedChunks;
}

function sliceChunk(chunk: StreamChunk, from: number, to: number): Stream {
  if (chunk.kind === 'text') return [createTextChunk(chunk.lines.slice(from - 1, to))];
  if (!isFileSpan(chunk)) return [OPAQUE_CHUNK];
  if (chunk.isRangeUnknown) return [chunk];
  const first = chunk.first + from - 1;
  return first > chunk.last ? [] : [{ ...chunk, first, last: Math.min(chunk.last, chunk.first + to - 1) }];
}
