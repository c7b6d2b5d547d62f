import type { AgentEvent } from '../../model/events';
import type { Operation } from '../../model/operation';
import type { Invocation, Replay } from '../runtime/replay';
import { runAndScoreReplay, type ReplayRunner } from './best-replay';
import { scoreReplay, type ScoredReplay } from './scoring';

const MAX_INVERSION_COUNT = 24;
/** The programs whose output is text that the agent wrote, as opposed to the output of a generator. */
const MANUAL_WRITER_PATTERN =
  /^(cat|echo|printf|tee|g?sed|perl|g?awk|apply_?patch|set-content|add-content|out-file|write-output)$/;

const getInvocationKey = ({ args }: Invocation) => args.join('\n');
const listInvocations = ({ trace }: Replay) => trace.filter((item) => item.kind === 'invocation');

/**
 * Returns the operations of `bestReplay` in execution order. `effects` are its confirmed effects, and `otherReplays`
 * those that were tried while searching for it.
 */
export function listOperations(
  bestReplay: ScoredReplay,
  effects: AgentEvent[],
  otherReplays: Replay[],
  runReplay: ReplayRunner,
): Operation[] {
  const { replay } = bestReplay;
  const commandLine = [replay.context.call.command].flat().join(' ');
  const createCommand = (invocation: Invocation, isCertain: () => boolean): Operation => {
    const { args, cwd, input, succeeded } = invocation;
    const branch = args.includes('commit') ? findCommitBranch(replay.context.output.text) : undefined;
    return { kind: 'command', args, cwd, input, branch, succeeded, commandLine, isCertain };
  };
  const operations: Operation[] = [];
  let lastInvocation: Invocation | undefined;
  for (const item of replay.trace) {
    if (item.kind === 'invocation') {
      lastInvocation = item;
      operations.push(createCommand(item, () => hasCertainlyRun(item, bestReplay, runReplay)));
    } else if (item.kind === 'edit') {
      const isGenerated = lastInvocation && !MANUAL_WRITER_PATTERN.test(lastInvocation.name);
      const isUncertain = isGenerated || !effects.includes(item);
      operations.push({ kind: 'edit', path: item.path, isUncertain, commandLine });
    } else if (item.kind === 'test') {
      operations.push({ kind: 'test', passed: effects.includes(item) ? item.passed : undefined });
    } else if (item.kind === 'commit' && effects.includes(item)) {
      operations.push({ kind: 'commit', cwd: replay.commitDirectory });
    }
  }
  if (replay.hasSkippedBranch)
    for (const [index, invocation] of listSkippedInvocations(bestReplay, otherReplays)) {
      const commitIndex = operations.findIndex(({ kind }) => kind === 'commit');
      const command = createCommand(invocation, () => false);
      operations.splice(commitIndex < 0 ? index : Math.min(index, commitIndex), 0, command);
    }
  if (replay.incompleteReason) operations.push({ kind: 'opaque' });
  return operations;
}

/** Returns the branch in git's summary lines, such as `[main 1a2b3c4] Fix`, if `output` has exactly one such branch. */
function findCommitBranch(output: string): string | undefined {
  const summaries = output.matchAll(/^\[(\S+) (?:\([^()\n]+\) )?[\da-f]{7,}\] /gm);
  const [branch, otherBranch] = new Set(summaries.map(([, name]) => name));
  return otherBranch === undefined ? branch : undefined;
}

/** Whether every replay that omits `invocation` matches the log worse than the best one. */
function hasCertainlyRun(invocation: Invocation, { replay, score }: ScoredReplay, runReplay: ReplayRunner): boolean {
  if (invocation.mayBeSkipped || replay.context.output.reportsCommandNotFound(invocation.name)) return false;
  if (invocation.assumptionCount > MAX_INVERSION_COUNT) return false;
  const key = getInvocationKey(invocation);
  return [...replay.assumptions.keys()].slice(0, invocation.assumptionCount).every((assumptionKey) => {
    if (replay.context.budget.isHalfConsumed) return false;
    const invertedAssumptions = new Set(replay.invertedAssumptions);
    if (!invertedAssumptions.delete(assumptionKey)) invertedAssumptions.add(assumptionKey);
    const alternative = runAndScoreReplay(runReplay, invertedAssumptions);
    return alternative.score < score || listInvocations(alternative.replay).map(getInvocationKey).includes(key);
  });
}

/** Lists the invocations that only an equally good replay reaches, each with its index in that replay's trace. */
function listSkippedInvocations({ replay, score }: ScoredReplay, otherReplays: Replay[]): [number, Invocation][] {
  const keys = new Set(listInvocations(replay).map(getInvocationKey));
  return otherReplays.flatMap((otherReplay) => {
    const invocations = listInvocations(otherReplay).filter((item) => !keys.has(getInvocationKey(item)));
    if (invocations.length === 0 || scoreReplay(otherReplay).score < score) return [];
    for (const invocation of invocations) keys.add(getInvocationKey(invocation));
    return invocations.map((item): [number, Invocation] => [otherReplay.trace.indexOf(item), item]);
  });
}
