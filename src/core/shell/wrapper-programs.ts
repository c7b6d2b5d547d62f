import { runBash } from './bash/interpreter';
import { runPowerShell } from './powershell/interpreter';
import { runGenericProgram } from './programs/generic-program';
import { parseOptions } from './runtime/options';
import { defineAliases, type Program, type ProgramTable, type Shell } from './runtime/shell';
import { isKnown, toValues } from './runtime/values';

/** Creates a program that runs the command in its arguments, after skipping `wrapperOperandCount` operands. */
function createWrapperProgram(valueOptionNames: string, wrapperOperandCount = 0): Program {
  return (args, shell, name) => {
    const options = parseOptions(args, valueOptionNames, true);
    const command = options.operands.slice(wrapperOperandCount);
    while (/^\w+=/.test(command[0] ?? '')) command.shift();
    if (command.length === 0 || (name === 'command' && options.hasOption('v V'))) return shell.runOpaque(name, args);
    const directory = options.getValue('C chdir');
    if (directory === undefined) return shell.runCommand(command);
    const child = shell.createSubshell();
    return child.changeDirectory(directory) && child.runCommand(command);
  };
}

/** `rtk` condenses a command's output, so that only a command which is run for its effect is interpreted. */
const runOutputFilter: Program = (args, shell, name) => {
  const command = args[0] === 'proxy' ? args.slice(1) : args;
  const isPublishing = /^(?:git (?:-[Cc] \S+ )*(?:commit|push)|gh pr create)(?: |$)/.test(command.join(' '));
  return isPublishing ? shell.runCommand(command) : runGenericProgram(args, shell, name);
};

function createChildShell(parent: Shell): Shell {
  const child = parent.createSubshell();
  child.options.clear();
  child.succeeded = true;
  return child;
}

const runPosixShell: Program = (args, parent, name) => {
  const options = parseOptions(args, 'o O', true);
  const [firstOperand, scriptName = name, ...positional] = options.operands;
  if (firstOperand !== undefined && !options.hasOption('c'))
    return /\.sh$/.test(firstOperand) ? parent.runCommand(options.operands) : parent.runOpaque(name, args);
  const script = firstOperand ?? toValues(parent.stdin.splice(0), parent.replay).join('\n');
  if (!isKnown(script)) return parent.runOpaque(name, args);
  const shell = createChildShell(parent);
  shell.variables.set('0', [scriptName]).set('@', positional);
  shell.options = new Set([...options.getValues('o'), ...(options.hasOption('e') ? ['errexit'] : [])]);
  return runBash(script, shell);
};

const runPowerShellProgram: Program = (args, shell, name) => {
  const commandFlagIndex = args.findIndex((arg) => /^[-/]c(ommand)?$/i.test(arg));
  if (commandFlagIndex < 0 && args[0]?.startsWith('-')) return shell.runOpaque(name, args);
  return runPowerShell(args.slice(commandFlagIndex + 1).join(' '), createChildShell(shell));
};

/** The cmd.exe commands that agents use, such as `type a.md` and `cd x && dir`, have the same meaning in PowerShell. */
const runCmd: Program = (args, shell) => {
  const words = args.slice(args.findIndex((arg) => /^\/+c$/i.test(arg)) + 1);
  const line = words.map((word) => (words.length > 1 && word.includes(' ') ? `"${word}"` : word)).join(' ');
  return runPowerShell(line.replace(/ \/[a-z]\b(?!\/)/gi, '').replaceAll(' & ', '; '), createChildShell(shell));
};

export const WRAPPER_PROGRAMS: ProgramTable = {
  ...defineAliases('command builtin exec nohup time', createWrapperProgram('')),
  ...defineAliases('timeout gtimeout', createWrapperProgram('k s signal kill-after', 1)),
  ...defineAliases('sh bash zsh dash ksh', runPosixShell),
  ...defineAliases('powershell pwsh', runPowerShellProgram),
  env: createWrapperProgram('u C unset chdir'),
  sudo: createWrapperProgram('u g user group'),
  nice: createWrapperProgram('n'),
  stdbuf: createWrapperProgram('i o e'),
  rtk: runOutputFilter,
  cmd: runCmd,
};
