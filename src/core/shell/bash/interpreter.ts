import type * as Ast from 'unbash';
import { parse } from 'unbash';
import { memoizeLast } from '../../util/collections';
import { createWildcardMatcher } from '../../util/wildcard';
import { MAX_ITERATION_COUNT } from '../runtime/limits';
import type { Shell } from '../runtime/shell';
import { OPAQUE_CHUNK, type Stream } from '../runtime/stream';
import { isKnown } from '../runtime/values';
import { evaluateArithmetic } from './arithmetic';
import { evaluateTestExpression } from './conditions';
import { runWithRedirects } from './redirects';
import { listStatementsBeforeSyntaxError } from './syntax-errors';
import { applyAssignment, expandPattern, expandText, expandWords } from './word-expansion';

type ExecutableNode = Ast.PipelineNode | Ast.AndOr | Ast.CompoundList | Ast.ParsedScript;

/** Memoized because the same command is replayed once for each uncertain assumption. */
const parseMemoized = memoizeLast((source: string) => parse(source));

export function runBash(source: string, shell: Shell): boolean {
  shell.replay.consumeSteps(source.length / 1000);
  const script = parseMemoized(source);
  const precedingStatements = listStatementsBeforeSyntaxError(source, script, shell.replay.context);
  if (precedingStatements) {
    runList(precedingStatements, shell);
    shell.print([OPAQUE_CHUNK]);
    return false;
  }
  // A script that is not valid bash may still have run, because the shell may have been zsh.
  if (script.errors?.length && !shell.assumeSuccess('parse', [source])) return false;
  return executeNode(script, shell);
}

/** Runs the `script` of a command or process substitution and returns its stdout. */
export function captureOutput(script: Ast.ParsedScript | undefined, shell: Shell): Stream {
  if (!script) return [OPAQUE_CHUNK];
  const child = shell.createSubshell(shell.stdin, []);
  const onlyCommand = script.commands.length === 1 ? script.commands[0]?.command : undefined;
  const isInputRedirectOnly =
    onlyCommand?.type === 'Command' && !onlyCommand.name && onlyCommand.redirects[0]?.operator === '<';
  shell.succeeded = isInputRedirectOnly
    ? runWithRedirects(onlyCommand.redirects, child, () => child.runCommand(['cat']))
    : executeNode(script, child);
  return child.stdout;
}

function executeNode(node: ExecutableNode, shell: Shell): boolean {
  return (shell.succeeded = shell.replay.runNested(() => dispatchNode(node, shell)));
}

function dispatchNode(node: ExecutableNode, shell: Shell): boolean {
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      return runList(node.commands, shell);
    case 'Command':
      return runCommand(node, shell);
    case 'Pipeline':
      return runPipeline(node, shell);
    case 'AndOr':
      return runAndOrList(node, shell);
    case 'Redirected':
      return runWithRedirects(node.redirects, shell, () => executeNode(node.command, shell));
    case 'Subshell':
      return executeNode(node.body, shell.createSubshell());
    case 'BraceGroup':
      return executeNode(node.body, shell);
    case 'If': {
      shell.replay.hasSkippedBranch = true;
      const body = [node, ...node.elif].find(({ clause }) => evaluateCondition(clause, shell))?.then ?? node.else;
      return !body || executeNode(body, shell);
    }
    case 'Case':
      return runCase(node, shell);
    case 'For': {
      const values = node.wordlist ? expandWords(node.wordlist, shell) : (shell.variables.get('@') ?? []);
      return runLoop(node.body, shell, (iteration) => {
        if (iteration < values.length) shell.variables.set(node.name.value, values.slice(iteration, iteration + 1));
        return iteration < values.length;
      });
    }
    case 'ArithmeticFor':
      return runLoop(node.body, shell, (iteration) => {
        evaluateArithmetic(iteration === 0 ? node.initialize : node.update, shell);
        return iteration < MAX_ITERATION_COUNT && !!evaluateArithmetic(node.test, shell);
      });
    case 'While':
      return runWhile(node, shell);
    case 'Function':
      shell.functions.set(node.name.value, (args, caller) => callFunction(node.body, args, caller));
      return true;
    case 'TestCommand':
      return evaluateTestExpression(node.expression, shell);
    case 'ArithmeticCommand': {
      const value = evaluateArithmetic(node.expression, shell);
      return Number.isNaN(value) ? shell.assumeSuccess('let', [node.body]) : value !== 0;
    }
    default:
      return shell.runOpaque(node.type, []);
  }
}

function runList(statements: readonly Ast.Statement[], shell: Shell): boolean {
  for (const { command, background } of statements) {
    if (shell.pendingJump) break;
    shell.succeeded = background ? executeNode(command, shell.createSubshell()) || true : executeNode(command, shell);
    if (command.type === 'Command' || (command.type === 'Pipeline' && !isNegated(command))) exitOnError(shell);
  }
  return shell.succeeded;
}

function exitOnError(shell: Shell): void {
  if (!shell.succeeded && shell.options.has('errexit')) shell.pendingJump = 'exit';
}

/** Runs `condition` with `set -e` suspended, so that its failure does not exit the shell. */
function evaluateCondition(condition: ExecutableNode, shell: Shell): boolean {
  const exitsOnError = shell.options.delete('errexit');
  const result = executeNode(condition, shell);
  if (exitsOnError) shell.options.add('errexit');
  return result;
}

function runCommand(node: Ast.Command, shell: Shell): boolean {
  const words = node.name ? [node.name] : [];
  for (const arg of node.args) {
    if (arg.type === 'Word') words.push(arg);
    else applyAssignment(arg, shell);
  }
  const args = expandWords(words, shell);
  const assignments = node.prefix.filter((item) => item.type === 'Assignment');
  // Assignments that precede a command name apply only to that command.
  const shadowedVariables = node.name ? assignments.map(({ name }) => [name, shell.variables.get(name)] as const) : [];
  // Without a command name, the exit status is that of the last command substitution, if any.
  if (!node.name && !assignments.some(({ text }) => text.includes('$?'))) shell.succeeded = true;
  for (const assignment of assignments) applyAssignment(assignment, shell);
  const succeeded = runWithRedirects(node.redirects, shell, () =>
    node.name ? shell.runCommand(args) : shell.succeeded,
  );
  for (const [name, values] of shadowedVariables) {
    if (values) shell.variables.set(name, values);
    else shell.variables.delete(name);
  }
  return succeeded;
}

const isNegated = (node: Ast.Pipeline) => node.prefixes.filter(({ type }) => type === 'Negation').length % 2 === 1;

function runPipeline(node: Ast.Pipeline, shell: Shell): boolean {
  let input = shell.stdin;
  const results = node.commands.map((command, index) => {
    if (node.commands.length === 1) return executeNode(command, shell);
    const stage = shell.createSubshell(input, index === node.commands.length - 1 ? shell.stdout : []);
    if (node.operators[index] === '|&') stage.stderr = stage.stdout;
    input = stage.stdout;
    return executeNode(command, stage);
  });
  return (shell.options.has('pipefail') ? results.every(Boolean) : (results.at(-1) ?? true)) !== isNegated(node);
}

function runAndOrList({ commands, operators }: Ast.AndOr, shell: Shell): boolean {
  for (const [index, command] of commands.entries()) {
    if (shell.pendingJump) break;
    if (index > 0 && shell.succeeded !== (operators[index - 1] === '&&')) shell.replay.hasSkippedBranch = true;
    else if (index < commands.length - 1) evaluateCondition(command, shell);
    else if (!executeNode(command, shell)) exitOnError(shell);
  }
  return shell.succeeded;
}

function runCase(node: Ast.Case, shell: Shell): boolean {
  const value = expandText(node.word, shell);
  const matchesItem = ({ pattern, pos }: Ast.CaseItem) =>
    isKnown(value)
      ? pattern.some((word) => createWildcardMatcher(expandPattern(word, shell))(value))
      : shell.replay.assume(`case ${pos} matched`, false);
  shell.replay.hasSkippedBranch = true;
  const item = node.items.find(matchesItem);
  return !item || executeNode(item.body, shell);
}

function runWhile(node: Ast.While, shell: Shell): boolean {
  let previousState: string | undefined;
  return runLoop(node.body, shell, (iteration) => {
    if (iteration >= MAX_ITERATION_COUNT || evaluateCondition(node.clause, shell) !== (node.kind === 'while'))
      return false;
    // A loop that polls an external resource, such as a server, repeats the same state, so one iteration is sufficient.
    const state = [shell.stdin.length, ...shell.variables.values()].join();
    shell.replay.consumeSteps(state.length / 1000);
    const isStateUnchanged = state === previousState;
    previousState = state;
    return !isStateUnchanged;
  });
}

function runLoop(body: Ast.CompoundList, shell: Shell, startIteration: (iteration: number) => boolean): boolean {
  let result = true;
  for (let iteration = 0; !shell.pendingJump && startIteration(iteration); iteration++) {
    result = executeNode(body, shell);
    if (shell.consumeJump('break')) break;
    shell.consumeJump('continue');
  }
  return result;
}

function callFunction(body: ExecutableNode, args: string[], shell: Shell): boolean {
  const outerArguments = shell.variables.get('@') ?? [];
  shell.variables.set('@', args);
  const result = executeNode(body, shell);
  shell.variables.set('@', outerArguments);
  shell.consumeJump('return');
  return result;
}
