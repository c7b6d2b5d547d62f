import type * as Ast from 'unbash';
import { createWildcardMatcher, escapeWildcards } from '../../util/wildcard';
import { isDirectory } from '../runtime/glob';
import { applyOperator, NAMED_COMPARISONS } from '../runtime/operators';
import type { Shell } from '../runtime/shell';
import { isKnown } from '../runtime/values';
import { expandPattern, expandText } from './word-expansion';

/** Evaluates `[[ … ]]`. */
export function evaluateTestExpression(node: Ast.TestExpression, shell: Shell): boolean {
  switch (node.type) {
    case 'TestUnary':
      return evaluateUnaryTest(node.operator, expandText(node.operand, shell), shell);
    case 'TestBinary':
      return evaluateBinaryTest(expandText(node.left, shell), node.operator, expandPattern(node.right, shell), shell);
    case 'TestLogical':
      return node.operands[node.operator === '&&' ? 'every' : 'some']((operand) =>
        evaluateTestExpression(operand, shell),
      );
    case 'TestNot':
      return evaluateTestExpression(node.operand, shell) === (node.negations.length % 2 === 0);
    case 'TestGroup':
      return evaluateTestExpression(node.expression, shell);
  }
}

/** Evaluates `test …` and `[ … ]`. */
export function evaluateTestArguments(args: string[], shell: Shell): boolean {
  const [first = '', second, third] = args;
  const operatorIndex = args.includes('-o') ? args.indexOf('-o') : args.indexOf('-a');
  if (operatorIndex > 0) {
    const operandResults = [
      evaluateTestArguments(args.slice(0, operatorIndex), shell),
      evaluateTestArguments(args.slice(operatorIndex + 1), shell),
    ];
    return args[operatorIndex] === '-o' ? operandResults.includes(true) : !operandResults.includes(false);
  }
  if (first === '!') return !evaluateTestArguments(args.slice(1), shell);
  if (second === undefined) return evaluateUnaryTest('-n', first, shell);
  return third === undefined
    ? evaluateUnaryTest(first, second, shell)
    : evaluateBinaryTest(first, second, escapeWildcards(third), shell);
}

function evaluateUnaryTest(operator: string, operand: string, shell: Shell): boolean {
  if (isKnown(operand) && /^-[nz]$/.test(operator)) return (operand === '') === (operator === '-z');
  const path = /^-[defrs]$/.test(operator) ? shell.resolvePath(operand) : undefined;
  if (path === undefined) return shell.assumeSuccess('test', [operator, operand]);
  const isWrongFileType = /[df]/.test(operator) && isDirectory(operand, shell) !== (operator === '-d');
  return !(isWrongFileType && shell.replay.context.tree.getEntry(path)) && shell.replay.files.exists(path, operand);
}

function evaluateBinaryTest(left: string, operator: string, pattern: string, shell: Shell): boolean {
  if (isKnown(left + pattern) && /^[=!]?=$/.test(operator))
    return createWildcardMatcher(pattern)(left) === (operator !== '!=');
  const result = applyOperator(NAMED_COMPARISONS.get(operator) ?? '', Number(left), Number(pattern));
  return Number.isNaN(result) ? shell.assumeSuccess('test', [left, operator, pattern]) : result === 1;
}
