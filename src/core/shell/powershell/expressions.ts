import { generateSequence } from '../bash/braces';
import { applyOperator, NAMED_COMPARISONS } from '../runtime/operators';
import type { Shell } from '../runtime/shell';
import { countLines, discardLineRanges, isFileSpan, selectLines, splitIntoLines, type Stream } from '../runtime/stream';
import { isKnown, toStream, toValues, UNKNOWN } from '../runtime/values';
import { runStatements } from './interpreter';
import { getKeyword, isOperator, splitAtOperators, tokenizePowerShell, type PowerShellToken } from './tokenizer';

// Every value is an array of strings, as in `values.ts`. `$true` is 'True' and `$false` is ''.

const OPERATORS_BY_ASCENDING_PRECEDENCE = [
  '-or',
  '-and',
  '-join',
  '-split',
  '-replace',
  ...NAMED_COMPARISONS.keys(),
  '-f',
];

export const valuesToStream = (values: string[], shell: Shell): Stream =>
  values.flatMap((value) => toStream(value, shell.replay));

export function isTruthy(values: string[], token: PowerShellToken | undefined, shell: Shell): boolean {
  const value = values.join('');
  return value === UNKNOWN ? shell.assumeSuccess('if', [JSON.stringify(token)]) : value !== '' && value !== '0';
}

/** Runs the statements in `tokens` and returns their output as values. */
export function captureValues(tokens: PowerShellToken[], shell: Shell): string[] {
  const { stdout } = shell;
  const output = (shell.stdout = []);
  runStatements(tokens, shell);
  shell.stdout = stdout;
  return toValues(output, shell.replay);
}

export function evaluateExpression(tokens: PowerShellToken[], shell: Shell): string[] {
  const operatorIndex = OPERATORS_BY_ASCENDING_PRECEDENCE.map((word) =>
    tokens.findIndex((token) => getKeyword(token) === word),
  ).find((index) => index > 0);
  if (operatorIndex) {
    const [left, operator] = [
      evaluateExpression(tokens.slice(0, operatorIndex), shell),
      getKeyword(tokens[operatorIndex]),
    ];
    const evaluateRight = () => evaluateExpression(tokens.slice(operatorIndex + 1), shell);
    if (operator === '-f') return [[UNKNOWN, ...evaluateRight()].join(' ')];
    if (operator === '-and' || operator === '-or')
      return isTruthy(left, tokens[0], shell) === (operator === '-and') ? evaluateRight() : left;
    return NAMED_COMPARISONS.has(operator) ? applyBinaryOperator(left, operator, evaluateRight(), shell) : left;
  }
  const items = splitAtOperators(tokens, ',');
  if (items.length > 1) return items.flatMap((item) => evaluateExpression(item.tokens, shell));
  const remainingTokens = [...tokens];
  const takeOperand = (): string[] => {
    if (getKeyword(remainingTokens[0]) !== '-not' && !isOperator(remainingTokens[0], '!'))
      return takeValue(remainingTokens, shell);
    remainingTokens.shift();
    return [isTruthy(takeOperand(), tokens.at(-1), shell) ? '' : 'True'];
  };
  let left = takeOperand();
  for (let operator; (operator = remainingTokens.shift()?.text.replace('+=', '+'));) {
    const isOffset = /^[-+]\d+$/.test(operator);
    left = isOffset
      ? applyBinaryOperator(left, '+', [operator], shell)
      : applyBinaryOperator(left, operator, takeOperand(), shell);
  }
  return left;
}

function applyBinaryOperator(left: string[], operator: string, right: string[], shell: Shell): string[] {
  const [a, b] = [left.join(''), right.join('')];

  if (operator === '..') return isKnown(a + b) ? [`${a}..${b}`] : [UNKNOWN];
  const result = applyOperator(NAMED_COMPARISONS.get(operator) ?? operator, Number(a), Number(b));
  shell.replay.consumeSteps((a.length + b.length) / 1000);
  return [Number.isNaN(result) ? (operator === '+' ? a + b : UNKNOWN) : String(result)];
}

/**
 * Converts `values` to the items of a loop. In `values`, a range such as `1..3` or a file span is a single element; it
 * is expanded to one item per number or line.
 */
export function expandLoopItems(values: string[], shell: Shell): string[] {
  return values.flatMap((value) => {
    const [, from, to] = /^(\d+)\.\.(\d+)$/.exec(value) ?? [];
    if (from) return generateSequence(Number(from), Number(to));
    return isKnown(value) ? value : toValues(splitIntoLines(toStream(value, shell.replay)), shell.replay);
  });
}

const formatNumber = (value: number) => (Number.isFinite(value) ? String(value) : UNKNOWN);

/** Removes one value, including its index and property accesses, from the start of `tokens` and evaluates it. */
export function takeValue(tokens: PowerShellToken[], shell: Shell): string[] {
  const token = tokens.shift();
  let values = token ? evaluatePrimary(token, tokens, shell) : [];
  for (let nextToken; (nextToken = tokens[0])?.isAttached && nextToken; tokens.shift()) {
    if (nextToken.kind === '[') values = selectByIndex(values, evaluateExpression(nextToken.children, shell), shell);
    else if (/^\.(count|length)$/.test(getKeyword(nextToken)))
      values = [formatNumber(countLines(valuesToStream(values, shell)))];
    else if (nextToken.text === '++' && token)
      shell.variables.set(token.text.slice(1).toLowerCase(), [formatNumber(Number(values[0]) + 1)]);
    else if (nextToken.kind !== '(' && !getKeyword(nextToken).startsWith('.')) break;
    else if (/^\.(contains|indexof|startswith|endswith)$/.test(getKeyword(nextToken))) values = [UNKNOWN];
    else if (getKeyword(nextToken) === '.name') values = values.map((value) => value.replace(/.*[\\/]/, ''));
  }
  return values;
}

function evaluatePrimary(token: PowerShellToken, followingTokens: PowerShellToken[], shell: Shell): string[] {
  if (token.kind === 'literal') return [token.text];
  if (token.kind === 'variable') return getVariable(token.text.slice(1), shell);
  if (token.kind === '(') return captureValues(token.children, shell);
  if (token.kind === 'word' || token.kind === 'string') return [interpolateString(token.text, shell)];
  const method = token.kind === '[' ? /^::(\w+)$/.exec(getKeyword(followingTokens[0]))?.[1] : undefined;
  if (!method) return [UNKNOWN];
  const args = evaluateExpression(followingTokens.splice(0, 2)[1]?.children ?? [], shell);
  if (method === 'min' || method === 'max') return [formatNumber(Math[method](...args.map(Number)))];
  return /^readall(text|lines)$/.test(method) ? toValues(shell.openFile(args[0] ?? '') ?? [], shell.replay) : [UNKNOWN];
}

function getVariable(variableName: string, shell: Shell): string[] {
  const name = variableName.toLowerCase();
  if (name === 'pwd') return [shell.cwd];
  if (name === 'home' || name === 'env:userprofile') return [shell.replay.context.call.home];
  if (name === 'true' || name === 'false' || name === 'null') return name === 'true' ? ['True'] : [];
  return shell.variables.get(name) ?? [UNKNOWN];
}

function interpolateString(text: string, shell: Shell): string {
  return text.replace(
    /`(.)|\$\(([^()]*)\)|\$\{?((?:env:)?\w+)\}?/gs,
    (_, escaped?: string, code?: string, name = '') => {
      if (escaped) return escaped === 'n' ? '\n' : escaped;
      return (
        code === undefined ? getVariable(String(name), shell) : captureValues(tokenizePowerShell(code), shell)
      ).join(' ');
    },
  );
}

function selectByIndex(values: string[], indexes: string[], shell: Shell): string[] {
  const input = valuesToStream(values, shell);
  // If an index is unknown, the selected line range is also unknown.
  if (!indexes.every(isKnown))
    return input.some(isFileSpan) ? toValues(discardLineRanges(input, false), shell.replay) : [UNKNOWN];
  const selectedChunks = indexes.flatMap((indexOrRange) => {
    const [from = NaN, to = from] = indexOrRange.split('..').map(Number);
    return selectLines(input, (length) => {
      const toLineNumber = (offset: number) => (offset < 0 ? length + offset : offset) + 1;
      const bounds = [toLineNumber(from), toLineNumber(to)];
      return bounds.every(Number.isFinite) ? [[Math.min(...bounds), Math.max(...bounds)]] : undefined;
    });
  });
  return toValues(selectedChunks, shell.replay);
}
