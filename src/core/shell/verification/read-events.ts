import { createReadEvent, type AgentEvent } from '../../model/events';
import { mergeRanges } from '../../model/line-ranges';
import { getUnchangedAssumptionKey } from '../runtime/historical-file-system';
import { measureLines, MIN_MATCHING_LINE_COUNT } from '../runtime/logged-output';
import type { Replay } from '../runtime/replay';
import { getChunkLines, isFileSpan, type FileSpan } from '../runtime/stream';
import { hasExitStatusMismatch, overlapsOutput } from './scoring';
import { TruncatedOutput } from './truncated-output';
import { listWrapperReadEvents } from './wrapper-reads';

/** Returns one read event for each file whose text the model received. */
export function listReadEvents(replay: Replay): AgentEvent[] {
  const { call, output } = replay.context;
  if (output.isLogged && output.nonBlankLineCount === 0) return [];
  let spans = replay.visibleOutput.filter(isFileSpan).filter((span) => isPlausibleRead(span, replay));
  if (call.truncated && spans.length > 0) {
    const truncatedOutput = new TruncatedOutput(output.text);
    spans = spans.flatMap((span) => findVisibleSpans(span, truncatedOutput, replay));
  }
  const reads = [...Map.groupBy(spans, (span) => span.path)].map(([path, fileSpans]) =>
    toReadEvent(path, fileSpans, replay),
  );
  const scriptReads = listScriptReadEvents(replay);
  return [...reads, ...scriptReads, ...(scriptReads.length > 0 ? [] : listWrapperReadEvents(replay, spans))];
}

/**
 * Returns a read event for each path in `scriptDocPaths` whose lines occur in the output. Returns none if another
 * command also produced output: `git diff` after a script that edits a doc also prints the doc's lines.
 */
function listScriptReadEvents(replay: Replay): AgentEvent[] {
  const {
    visibleOutput,
    scriptDocPaths,
    context: { tree, output },
  } = replay;
  if (visibleOutput.length > 1) return [];
  const isVisible = (path: string) =>
    new Set(output.findCommonLines(tree.readLines(path) ?? [])).size >= MIN_MATCHING_LINE_COUNT;
  return [...scriptDocPaths]
    .filter(isVisible)
    .map((path) => createReadEvent(path, undefined, undefined, measureCommonLines(path, replay)));
}

function isPlausibleRead(span: FileSpan, replay: Replay): boolean {
  if (span.needsConfirmation || hasExitStatusMismatch(replay)) return overlapsOutput(span, replay) === true;
  // A file found by a glob may have been moved there after the call, which preserves its modification time, so its text
  // must occur in the output.
  const requiresOverlap =
    span.lines && replay.files.discoveredPaths.has(span.path) && replay.context.output.hasMultipleLines;
  return !requiresOverlap || overlapsOutput(span, replay) === true;
}

function findVisibleSpans(span: FileSpan, truncatedOutput: TruncatedOutput, replay: Replay): FileSpan[] {
  const lines = getChunkLines(span);
  const ranges = lines ? truncatedOutput.findVisibleRanges(lines, span.first) : [];
  if (ranges.length > 0) return ranges.map(([first, last]) => ({ ...span, first, last }));
  const isFirstOrLastChunk =
    (truncatedOutput.hasHead && span === replay.visibleOutput[0]) ||
    (truncatedOutput.hasTail && span === replay.visibleOutput.at(-1));
  const currentLines = replay.context.tree.readLines(span.path) ?? [];
  const isVisible =
    isFirstOrLastChunk || (!lines && replay.context.output.matchLines(currentLines.slice(0, 20)) === 'some');
  return isVisible || hasOwnLinesInOutput(span, replay) ? [{ ...span, isRangeUnknown: true }] : [];
}

/**
 * Returns whether the output has lines of the current text of `span` that no other file of the command has. This
 * detects a read of a doc that was modified after the call and therefore has no exact match.
 */
function hasOwnLinesInOutput({ path }: FileSpan, replay: Replay): boolean {
  const {
    assumptions,
    visibleOutput,
    context: { tree, output },
  } = replay;
  if (!assumptions.has(getUnchangedAssumptionKey(path))) return false;
  const ownLines = new Set(output.findCommonLines(tree.readLines(path) ?? []));
  if (ownLines.size < MIN_MATCHING_LINE_COUNT) return false;
  for (const chunk of visibleOutput)
    if (isFileSpan(chunk) && chunk.path !== path)
      for (const line of output.findCommonLines(tree.readLines(chunk.path) ?? [])) ownLines.delete(line);
  return ownLines.size >= MIN_MATCHING_LINE_COUNT;
}

function toReadEvent(path: string, spans: FileSpan[], replay: Replay): AgentEvent {
  const lineCount = spans.find((span) => span.lines)?.lines?.length;
  const isExact = spans.every((span) => !span.isRangeUnknown && span.last < Infinity);
  return createReadEvent(
    path,
    isExact ? mergeRanges(spans.map((span) => [span.first, span.last])) : undefined,
    lineCount,
    measureSpans(path, spans, replay),
  );
}

/** Returns the size in bytes of the text that `spans` printed, or undefined if it is unknown. */
function measureSpans(path: string, spans: FileSpan[], replay: Replay): number | undefined {
  const linesBySpan = spans.map(getChunkLines);
  if (linesBySpan.every((lines) => lines !== undefined)) return measureLines(linesBySpan.flat());
  const { output } = replay.context;
  const isOnlyOutput = replay.visibleOutput.every((chunk) => isFileSpan(chunk) && chunk.path === path);
  return isOnlyOutput && output.hasMultipleLines ? Buffer.byteLength(output.text) : measureCommonLines(path, replay);
}

/** Returns the size of the current lines of `path` that occur in the output, or undefined if there are none. */
function measureCommonLines(path: string, { context: { tree, output } }: Replay): number | undefined {
  const lines = tree.readLines(path);
  return (lines && measureLines(output.findCommonLines(lines))) || undefined;
}
