import { isUtility } from '../runtime/failure-evidence';
import type { Program, Shell } from '../runtime/shell';
import { OPAQUE_CHUNK } from '../runtime/stream';
import { runTestCommand } from './test-runners';

/** The exit codes of a shell that SIGINT, SIGKILL or SIGTERM ended, as on a timeout. */
const SIGNAL_EXIT_CODES = new Set<number | undefined>([130, 137, 143]);
/** A program or subcommand that prints selected lines of its input. */
const LINE_SELECTOR_PATTERN = /^(\w*grep|rg|\w*diff|comm|search|blame)$/;

/**
 * Simulates any program without a dedicated implementation. It determines whether the program ran tests, and which docs
 * it may have printed.
 */
export const runGenericProgram: Program = (args, shell, name) => {
  const { replay } = shell;
  if (replay.context.output.reportsCommandNotFound(name)) {
    shell.print([OPAQUE_CHUNK]);
    return false;
  }
  if (isUtility(name)) return shell.runOpaque(name, args);
  if (![name, ...args.slice(0, 2)].some((word) => LINE_SELECTOR_PATTERN.test(word))) recordDocArguments(args, shell);
  const succeeded = runTestCommand(name, args, shell) ?? shell.runOpaque(name, args);
  replay.mayBeTerminated ||= SIGNAL_EXIT_CODES.has(replay.context.call.exitCode);
  return succeeded;
};

function recordDocArguments(args: string[], shell: Shell): void {
  const { argumentDocPaths, context } = shell.replay;
  for (const arg of args) {
    const path = /\.\w+$/.test(arg) ? shell.resolvePath(arg.replace(/^--?[\w-]+=/, '')) : undefined;
    if (path !== undefined && context.tree.readLines(path)) argumentDocPaths.add(path);
  }
}
