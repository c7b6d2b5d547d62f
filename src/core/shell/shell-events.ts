import type { Operation } from '../model/operation';
import { listOperations } from './verification/operations';
import type { AgentEvent } from '../model/events';
import type { FileTree } from '../model/file-tree';
import { runBash } from './bash/interpreter';
import { isLikelyPowerShell, runPowerShell } from './powershell/interpreter';
import { findProgram } from './program-registry';
import { MAX_COMMAND_LENGTH, ReplayLimitError, StepBudget } from './runtime/limits';
import { LoggedOutput } from './runtime/logged-output';
import { Replay, type ReplayContext } from './runtime/replay';
import { Shell } from './runtime/shell';
import type { ShellCall } from './runtime/shell-call';
import { OPAQUE_CHUNK } from './runtime/stream';
import { findBestReplay, listConfirmedEffects } from './verification/best-replay';
import { listReadEvents } from './verification/read-events';

/**
 * Returns the read, search, edit, test and commit events of a logged shell command. It executes nothing and never
 * throws. If `operations` is given, the command's operations are appended to it.
 */
export function extractShellEvents(
  call: ShellCall,
  files: FileTree,
  reportSkipped: (reason: string) => void,
  operations?: Operation[],
): AgentEvent[] {
  if (String(call.command).length > MAX_COMMAND_LENGTH) {
    reportSkipped(`a shell command that is longer than ${MAX_COMMAND_LENGTH} characters`);
    operations?.push({ kind: 'opaque' });
    return [];
  }
  const context = { call, tree: files, output: new LoggedOutput(call.output), budget: new StepBudget() };
  const runReplay = (invertedAssumptions: ReadonlySet<string>) => replayCall(context, invertedAssumptions);
  const triedReplays: Replay[] = [];
  const bestReplay = findBestReplay((invertedAssumptions) => {
    triedReplays.push(runReplay(invertedAssumptions));
    return triedReplays.at(-1)!;
  });
  if (bestReplay.replay.incompleteReason) reportSkipped(`a shell command that ${bestReplay.replay.incompleteReason}`);
  const effects = listConfirmedEffects(bestReplay, runReplay);
  const distinctEffects = new Map(effects.map((event) => [JSON.stringify(event), event]));
  const events = [...listReadEvents(bestReplay.replay), ...distinctEffects.values()];
  if (operations)
    for (const item of listOperations(bestReplay, effects, triedReplays, runReplay)) operations.push(item);
  return events;
}

function replayCall(context: ReplayContext, invertedAssumptions: ReadonlySet<string>): Replay {
  const replay = new Replay(context, invertedAssumptions);
  try {
    replay.succeeded = runCall(context.call, new Shell(replay, findProgram, context.call.cwd));
  } catch (error) {
    // When a limit is reached, the results so far are retained and no further replay is attempted.
    replay.incompleteReason = error instanceof ReplayLimitError ? error.message : 'could not be interpreted completely';
    replay.visibleOutput.push(OPAQUE_CHUNK);
    replay.succeeded = !context.call.exitCode;
    context.budget.consume(Infinity);
  }
  return replay;
}

function runCall({ command, dialect, cwd }: ShellCall, shell: Shell): boolean {
  if (typeof command !== 'string') return shell.runCommand(command);
  const isPowerShell = dialect ? dialect === 'powershell' : isLikelyPowerShell(command, cwd);
  return isPowerShell ? runPowerShell(command, shell) : runBash(command, shell);
}
