import { isDeepStrictEqual } from 'node:util';
import type { AgentEvent } from '../../model/events';
import type { Replay } from '../runtime/replay';
import { scoreReplay, type ScoredReplay } from './scoring';

const MAX_ROUND_COUNT = 4;
const MAX_INVERSIONS_PER_ROUND = 24;

/** Replays the command with the assumptions in `invertedAssumptions` inverted. */
export type ReplayRunner = (invertedAssumptions: ReadonlySet<string>) => Replay;

/** A replay, and the others that explain the log equally well, as when any of several commands may have failed. */
interface BestReplay extends ScoredReplay {
  tiedReplays?: Replay[];
}

/** Finds the replay that best matches the log. This is nearly always the first replay. */
export function findBestReplay(runReplay: ReplayRunner): BestReplay {
  let bestReplay: BestReplay = runAndScoreReplay(runReplay, new Set());
  for (let round = 0; round < MAX_ROUND_COUNT; round++) {
    const bestAtRoundStart = bestReplay;
    for (const assumptionKey of listInversionCandidates(bestAtRoundStart)) {
      if (bestAtRoundStart.replay.context.budget.isHalfConsumed) return bestReplay;
      if (bestAtRoundStart.replay.invertedAssumptions.has(assumptionKey)) continue;
      const candidate = runAndScoreReplay(
        runReplay,
        new Set(bestAtRoundStart.replay.invertedAssumptions).add(assumptionKey),
      );
      if (candidate.replay.context.budget.isExhausted) continue;
      if (candidate.score > bestReplay.score) bestReplay = candidate;
      else if (
        candidate.score === bestReplay.score &&
        bestAtRoundStart.isContradicted &&
        bestReplay !== bestAtRoundStart
      )
        (bestReplay.tiedReplays ??= []).push(candidate.replay);
    }
    if (bestReplay === bestAtRoundStart) break;
  }
  return bestReplay;
}

/** Lists the assumptions whose inversion may give a better match, last command first. */
function listInversionCandidates({ isContradicted, replay }: ScoredReplay): string[] {
  // The last command is the most likely cause of the exit status.
  const assumptionKeys = [...replay.assumptions.keys()].reverse();
  if (isContradicted || replay.hasSkippedBranch) return assumptionKeys.slice(0, MAX_INVERSIONS_PER_ROUND);
  if (!replay.effects.some(({ event }) => isSideEffect(event))) return [];
  return assumptionKeys
    .filter((key) => (replay.assumptions.get(key)?.weight ?? 0) < 0)
    .slice(0, MAX_INVERSIONS_PER_ROUND);
}

const isSideEffect = ({ kind }: AgentEvent) => kind === 'edit' || kind === 'commit';

/**
 * Returns the effects of `replay`, except those that depend on an assumption whose inverse scores at least as well, and
 * the edits and commits that a tied replay does not reach.
 */
export function listConfirmedEffects(
  { replay, score, tiedReplays = [] }: BestReplay,
  runReplay: ReplayRunner,
): AgentEvent[] {
  const isConfirmed = (assumptionKey: string) => {
    const invertedAssumptions = new Set(replay.invertedAssumptions);
    if (!invertedAssumptions.delete(assumptionKey)) invertedAssumptions.add(assumptionKey);
    return !replay.context.budget.isHalfConsumed && runAndScoreReplay(runReplay, invertedAssumptions).score < score;
  };
  const isReachedByAll = (event: AgentEvent) =>
    tiedReplays.every(({ effects }) => effects.some((effect) => isDeepStrictEqual(effect.event, event)));
  return replay.effects
    .filter(
      ({ event, dependsOn }) =>
        (!isSideEffect(event) || isReachedByAll(event)) && (!dependsOn || isConfirmed(dependsOn)),
    )
    .map(({ event }) => event);
}

export function runAndScoreReplay(runReplay: ReplayRunner, invertedAssumptions: Set<string>): ScoredReplay {
  const scoredReplay = scoreReplay(runReplay(invertedAssumptions));
  if (scoredReplay.refutedAssumptions.length === 0 || scoredReplay.replay.context.budget.isHalfConsumed)
    return scoredReplay;
  return scoreReplay(runReplay(new Set([...invertedAssumptions, ...scoredReplay.refutedAssumptions])));
}
