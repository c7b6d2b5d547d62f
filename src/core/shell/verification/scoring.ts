import { getUnchangedAssumptionKey } from '../runtime/historical-file-system';
import { isDistinctiveLine } from '../runtime/logged-output';
import type { Replay } from '../runtime/replay';
import { getChunkLines, isFileSpan, type FileSpan } from '../runtime/stream';

// Penalties for contradictions and scores for confirmations, on the same scale as the weights of assumptions.
const EXIT_STATUS_MISMATCH_PENALTY = 6;
const FILE_MATCH_SCORE = 4;
const TEXT_MATCH_SCORE = 1;
const MISSING_OUTPUT_PENALTY = 2;
const MISSING_CURRENT_TEXT_PENALTY = 1;
const LINE_COUNT_MISMATCH_PENALTY = 2;
/** A login shell or the client may add one or two lines to the output. */
const MAX_EXTRA_LINE_COUNT = 2;

/** A replay with a score for how well it matches the log. */
export interface ScoredReplay {
  replay: Replay;
  score: number;
  isContradicted: boolean;
  /** The keys of the "file is unchanged" assumptions for files whose current text differs from the output. */
  refutedAssumptions: string[];
}

export function scoreReplay(replay: Replay): ScoredReplay {
  const { output, call, budget } = replay.context;
  const isComplete = output.isLogged && !call.truncated;
  const penalizesMissingFiles = isComplete && output.hasMultipleLines;
  // Each file or text contributes only its highest score, regardless of how often it is printed.
  const scoreByKey = new Map<string, number>();
  const recordScore = (key: string, score: number) =>
    scoreByKey.set(key, Math.max(score, scoreByKey.get(key) ?? -Infinity));
  const unmatchedFiles = new Set<string>();
  const refutedAssumptions = [];
  let unmatchedLineCount = output.nonBlankLineCount;
  let hasUnknownOutput = false;

  for (const chunk of replay.visibleOutput) {
    const lines = getChunkLines(chunk)?.filter((line) => line.trim());
    if (!lines) {
      hasUnknownOutput = true;
      if (!isFileSpan(chunk) || chunk.needsConfirmation) continue;
      const hasOverlap = overlapsOutput(chunk, replay);
      if (!hasOverlap) unmatchedFiles.add(chunk.path);
      recordScore(
        chunk.path,
        hasOverlap
          ? FILE_MATCH_SCORE / 2
          : hasOverlap === false && penalizesMissingFiles
            ? -MISSING_CURRENT_TEXT_PENALTY
            : 0,
      );
      continue;
    }
    budget.consume(lines.length / 200);
    const matchLevel = output.matchLines(lines);
    const isMatched = matchLevel !== 'none';
    if (isMatched) unmatchedLineCount -= lines.length;
    if (!isFileSpan(chunk)) {
      recordScore(
        lines.join(),
        isMatched ? (lines.some(isDistinctiveLine) ? TEXT_MATCH_SCORE : 0) : isComplete ? -MISSING_OUTPUT_PENALTY : 0,
      );
      continue;
    }
    recordScore(
      chunk.path,
      isMatched
        ? lines.some(isDistinctiveLine)
          ? FILE_MATCH_SCORE
          : 0
        : penalizesMissingFiles
          ? -MISSING_OUTPUT_PENALTY
          : 0,
    );
    if (!isMatched) unmatchedFiles.add(chunk.path);
    if (!isMatched || (matchLevel === 'some' && !call.truncated))
      refutedAssumptions.push(getUnchangedAssumptionKey(chunk.path));
  }

  // A range beyond the current end of a doc selects nothing, but the output shows if the doc was longer at the time.
  for (const path of replay.files.assumedUnchangedPaths)
    if (!scoreByKey.has(path) && output.containsFileText(replay.context.tree.readLines(path) ?? []))
      refutedAssumptions.push(getUnchangedAssumptionKey(path));

  const isPlaceholder = !output.hasMultipleLines && unmatchedFiles.size > 0;
  const hasExtraLines =
    unmatchedLineCount > MAX_EXTRA_LINE_COUNT ||
    (unmatchedLineCount > 0 && unmatchedLineCount === output.nonBlankLineCount && !isPlaceholder);
  const lineCountMismatchCount =
    unmatchedLineCount <= 0 ? unmatchedFiles.size : Number(hasExtraLines && !hasUnknownOutput);
  const partialScores = [
    ...scoreByKey.values(),
    replay.evidencedKinds.size * TEXT_MATCH_SCORE,
    isComplete ? -lineCountMismatchCount * LINE_COUNT_MISMATCH_PENALTY : 0,
    hasExitStatusMismatch(replay) ? -EXIT_STATUS_MISMATCH_PENALTY : 0,
  ];
  const weights = [...replay.invertedAssumptions].map(
    (assumptionKey) => replay.assumptions.get(assumptionKey)?.weight ?? 0,
  );
  return {
    replay,
    score: sumNumbers(partialScores) - sumNumbers(weights),
    isContradicted: partialScores.some((partialScore) => partialScore < 0),
    refutedAssumptions: refutedAssumptions.filter((assumptionKey) => replay.assumptions.has(assumptionKey)),
  };
}

const sumNumbers = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

export function hasExitStatusMismatch({ succeeded, context: { call } }: Replay): boolean {
  return call.exitCode !== undefined && succeeded !== (call.exitCode === 0);
}

/**
 * Whether the output contains any text of `span` or, if that is unknown, any of the file's current text. Returns
 * undefined if neither text is available.
 */
export function overlapsOutput(span: FileSpan, { context: { tree, output, budget } }: Replay): boolean | undefined {
  const spanLines = getChunkLines(span);
  if (spanLines && output.matchLines(spanLines) !== 'none') return true;
  const lines = spanLines ?? tree.readLines(span.path);
  budget.consume((lines?.length ?? 0) / 200);
  return lines && output.findCommonLines(lines).length > 0;
}
