import { MAX_ITERATION_COUNT } from '../runtime/limits';
import type { Shell } from '../runtime/shell';
import { OPAQUE_CHUNK } from '../runtime/stream';
import { UNKNOWN } from '../runtime/values';
import { runCmdlet } from './cmdlets';
import { captureValues, evaluateExpression, expandLoopItems, isTruthy, takeValue, valuesToStream } from './expressions';
import { getKeyword, isOperator, splitAtOperators, tokenizePowerShell, type PowerShellToken } from './tokenizer';

const CMDLET_PATTERN =
  /(^|[;|({=\n]) *((Get|Set|Add|Select|Test|Write|Out|Push|New|Remove|ForEach|Where)-[A-Z][a-z]+|get-content|gc )/;

const QUOTED_STRING_PATTERN = /'[^']*'|"[^"]*"/g;

/** Detects the dialect for logs that do not specify the shell. */
export function isLikelyPowerShell(command: string, cwd: string): boolean {
  const isWindowsStyle = /^[A-Z]:/.test(cwd) && /^(type |\w+ [\w.]+\\\w)/.test(command);
  return (
    isWindowsStyle ||
    (CMDLET_PATTERN.test(command.replace(QUOTED_STRING_PATTERN, '')) &&
      !/<<|^(\S*[\\/])?(pwsh|powershell|bash)/.test(command))
  );
}

export function runPowerShell(source: string, shell: Shell): boolean {
  const tokens = tokenizePowerShell(source);
  // Agents sometimes send bash heredocs to PowerShell. It then runs nothing, so the body must not be interpreted as
  // commands.
  if (!tokens.some((token) => getKeyword(token).startsWith('<<'))) return runStatements(tokens, shell);
  shell.print([OPAQUE_CHUNK]);
  return false;
}

export function runStatements(tokens: PowerShellToken[], shell: Shell): boolean {
  return shell.replay.runNested(() => {
    const joinedTokens = tokens.filter(
      (token, index) => token.text !== '\n' || !/^(else|catch|finally)/.test(getKeyword(tokens[index + 1])),
    );
    for (const statement of splitAtOperators(joinedTokens, ';', '\n', '&&', '||')) {
      if (shell.pendingJump) break;
      if (statement.precedingOperator === (shell.succeeded ? '||' : '&&')) shell.replay.hasSkippedBranch = true;
      else shell.succeeded = runStatement(statement.tokens, shell);
    }
    return shell.succeeded;
  });
}

function runStatement(tokens: PowerShellToken[], shell: Shell): boolean {
  const [first, second, third] = tokens;
  const keyword = getKeyword(first);
  if (first?.kind === 'variable' && isOperator(second, '=', '+=')) {
    const value = second?.text === '=' ? captureValues(tokens.slice(2), shell) : evaluateExpression(tokens, shell);
    shell.variables.set(first.text.slice(1).toLowerCase(), value);
    return shell.succeeded;
  }
  if (second?.text === '++') return !!evaluateExpression(tokens, shell);
  if (/^(exit|return|break|continue)$/.test(keyword)) return shell.runCommand(tokens.map(({ text }) => text));
  if (keyword === 'if') return runIf(tokens, shell);
  if (keyword === 'try') return runStatements(second?.children ?? [], shell);
  if (!/^for(each)?$/.test(keyword) || second?.kind !== '(' || !third) return runPipeline(tokens, shell);
  if (keyword === 'for') runForLoop(second.children, third.children, shell);
  else {
    const [name, , ...items] = second.children;
    runForEach(name?.text.slice(1) ?? '', captureValues(items, shell), third.children, shell);
  }
  return runStatements(tokens.slice(3), shell);
}

function runIf(tokens: PowerShellToken[], shell: Shell): boolean {
  shell.replay.hasSkippedBranch = true;
  let isBranchTaken = false;
  while (/^(if|elseif|else)$/.test(getKeyword(tokens[0]))) {
    const condition = getKeyword(tokens.shift()) === 'else' ? undefined : tokens.shift();
    const body = tokens.shift()?.children ?? [];
    if (isBranchTaken || (condition && !isTruthy(captureValues(condition.children, shell), condition, shell))) continue;
    isBranchTaken = true;
    runStatements(body, shell);
  }
  return runStatements(tokens, shell);
}

function runForLoop(header: PowerShellToken[], body: PowerShellToken[], shell: Shell): void {
  const [start = [], condition = [], step = []] = splitAtOperators(header, ';').map(({ tokens }) => tokens);
  runStatements(start, shell);
  for (let iteration = 0; iteration < MAX_ITERATION_COUNT && !shell.pendingJump; iteration++) {
    const [conditionValue] = captureValues(condition, shell);
    if (conditionValue === '0' || conditionValue === '') break;
    // If the loop bound is unknown, one iteration represents all of them, with an unknown counter.
    if (conditionValue === UNKNOWN) shell.variables.set(start[0]?.text.slice(1).toLowerCase() ?? '', [UNKNOWN]);
    runStatements(body, shell);
    if (shell.consumeJump('break') || conditionValue === UNKNOWN) break;
    shell.consumeJump('continue');
    runStatements(step, shell);
  }
}

export function runForEach(name: string, items: string[], body: PowerShellToken[], shell: Shell): true {
  for (const item of expandLoopItems(items, shell)) {
    shell.variables.set(name.toLowerCase(), [item]);
    runStatements(body, shell);
    if (shell.consumeJump('break')) break;
    shell.consumeJump('continue');
  }
  return true;
}

function runPipeline(tokens: PowerShellToken[], shell: Shell): boolean {
  const { stdin, stdout, stderr } = shell;
  const stages = splitAtOperators(tokens, '|');
  const results = stages.map((stage, index) => {
    const output = (shell.stdout = index === stages.length - 1 ? stdout : []);
    const result = runStage(stage.tokens, shell);
    Object.assign(shell, { stdin: output, stderr });
    return result;
  });
  Object.assign(shell, { stdin, stdout });
  return results.every(Boolean);
}

function runStage(tokens: PowerShellToken[], shell: Shell): boolean {
  const redirectIndex = tokens.findIndex(({ kind, text }) => kind === 'operator' && text.includes('>'));
  if (redirectIndex >= 0) {
    const remainingTokens = tokens.slice(redirectIndex + 1);
    const operator = tokens[redirectIndex]?.text ?? '';
    if (!operator.includes('&')) {
      const [target = ''] = takeValue(remainingTokens, shell);
      shell.writeFile(target, (shell[operator.startsWith('2') ? 'stderr' : 'stdout'] = []));
    }
    return runStage([...tokens.slice(0, redirectIndex), ...remainingTokens], shell);
  }
  const isCall = isOperator(tokens[0], '&');
  if (isCall && tokens[1]?.kind === '{') return runStatements(tokens[1].children, shell);
  if (isCall || /^[a-z.%?]/.test(getKeyword(tokens[0]))) return runCmdlet(tokens.slice(Number(isCall)), shell);
  // Assignments such as `[Console]::OutputEncoding = …` print nothing.
  return (
    tokens.some((token) => isOperator(token, '=')) ||
    shell.print(valuesToStream(evaluateExpression(tokens, shell), shell))
  );
}
