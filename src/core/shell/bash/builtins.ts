import { posix } from 'node:path';
import { parseOptions } from '../runtime/options';
import { defineAliases, type Program, type ProgramTable, type Shell } from '../runtime/shell';
import { createTextChunk, OPAQUE_CHUNK, resolveListings, splitIntoLines } from '../runtime/stream';
import { isKnown, toStream, toValues, UNKNOWN } from '../runtime/values';
import { generateSequence } from './braces';
import { evaluateTestArguments } from './conditions';
import { runBash } from './interpreter';

const printValue = (value: string, shell: Shell) => shell.print(toStream(value, shell.replay));
const decodeEscapes = (value: string) => value.replace(/\\[n0]/g, '\n').replaceAll('\\t', '\t');
const parseOperands = (args: string[]) => parseOptions(args).operands;

const runEcho: Program = (args, shell) => {
  const flags = /^-[neE]+$/.test(args[0] ?? '') ? (args[0] ?? '') : '';
  const line = args.slice(flags ? 1 : 0).join(' ');
  return printValue(flags.includes('e') ? decodeEscapes(line) : line, shell);
};

const runPrintf: Program = (args, shell) => {
  const [format = '', ...values] = args[0] === '--' ? args.slice(1) : args;
  if (format === '-v') return true;
  const applyFormat = () =>
    decodeEscapes(format).replace(/%[-\d.]*[a-z%]/g, (specifier) =>
      specifier === '%%' ? '%' : (values.shift() ?? ''),
    );
  let output = '';
  for (let remainingCount = Infinity; values.length < remainingCount && remainingCount > 0; output += applyFormat()) {
    remainingCount = values.length;
    shell.replay.consumeSteps(1 + format.length / 1000);
  }
  return printValue(output.replace(/\n$/, ''), shell);
};

const runRead: Program = (args, shell) => {
  const names = parseOptions(args, 'd n N p t u').operands;
  shell.stdin.unshift(...splitIntoLines(resolveListings(shell.stdin.splice(0, 1))));
  const [line] = toValues(shell.stdin.splice(0, 1), shell.replay);
  if (line === undefined) return false;
  const fields = names.length > 1 ? line.trim().split(/\s+/) : [line];
  for (const [index, name] of (names.length ? names : ['REPLY']).entries()) {
    const value = fields.slice(index, index < names.length - 1 ? index + 1 : undefined).join(' ');
    shell.variables.set(name, [isKnown(line) ? value : line]);
  }
  return true;
};

const runSet: Program = (args, shell) => {
  for (const [index, arg] of args.entries()) {
    if (arg === '--') return !!shell.variables.set('@', args.slice(index + 1));
    const option = /^[-+]\w*e/.test(arg) ? 'errexit' : arg;
    const isDisabled = (option === arg ? args[index - 1] : arg)?.startsWith('+');
    shell.options[isDisabled ? 'delete' : 'add'](option);
  }
  return true;
};

const runCd: Program = (args, shell) => {
  const [target = shell.replay.context.call.home] = parseOperands(args);
  return shell.changeDirectory(target === '-' ? (shell.variables.get('OLDPWD')?.[0] ?? UNKNOWN) : target);
};

const runControlFlowBuiltin: Program = ([status], shell, name) => {
  shell.pendingJump = name as Shell['pendingJump'];
  if (name === 'break' || name === 'continue') return true;
  if (status === undefined) return shell.succeeded;
  return isKnown(status) ? status === '0' : shell.assumeSuccess(name, []);
};

const runSeq: Program = (args, shell) => {
  const numbers = args.map(Number);
  if (numbers.some(Number.isNaN)) return shell.print([OPAQUE_CHUNK]);
  const step = numbers.length === 3 ? numbers[1] : 1;
  return shell.print([
    createTextChunk(generateSequence(numbers.length > 1 ? (numbers[0] ?? 1) : 1, numbers.at(-1) ?? 0, step)),
  ]);
};

/** Shell builtins, and the small utilities that scripts use to manipulate paths. */
export const BUILTINS: ProgramTable = {
  ...defineAliases(': true export local declare typeset readonly shopt trap sleep wait', () => true),
  ...defineAliases('exit return break continue', runControlFlowBuiltin),
  ...defineAliases('mapfile readarray', (args, shell) => {
    return !!shell.variables.set(
      parseOperands(args).at(-1) ?? 'MAPFILE',
      toValues(shell.stdin.splice(0), shell.replay),
    );
  }),
  ...defineAliases('realpath readlink', (args, shell) =>
    printValue(shell.resolvePath(args.at(-1) ?? '') ?? UNKNOWN, shell),
  ),
  echo: runEcho,
  printf: runPrintf,
  read: runRead,
  set: runSet,
  cd: runCd,
  seq: runSeq,
  test: evaluateTestArguments,
  '[': (args, shell) => evaluateTestArguments(args.slice(0, -1), shell),
  false: () => false,
  eval: (args, shell) => (args.every(isKnown) ? runBash(args.join(' '), shell) : shell.runOpaque('eval', args)),
  shift: ([shiftCount = '1'], shell) =>
    !!shell.variables.set('@', shell.variables.get('@')?.slice(Number(shiftCount)) ?? []),
  unset: (names, shell) => names.every((name) => shell.variables.set(name, [])),
  pwd: (_, shell) => printValue(shell.cwd, shell),
  pushd: (args, shell) => {
    const previousDirectory = shell.cwd;
    return runCd(args, shell, 'cd') && shell.directoryStack.push(previousDirectory) > 0 && shell.print([OPAQUE_CHUNK]);
  },
  popd: (_, shell) => shell.changeDirectory(shell.directoryStack.pop() ?? '.') && shell.print([OPAQUE_CHUNK]),
  basename: ([path = '', suffix], shell) => printValue(isKnown(path) ? posix.basename(path, suffix) : UNKNOWN, shell),
  dirname: ([path = ''], shell) => printValue(isKnown(path) ? posix.dirname(path) : UNKNOWN, shell),
};
