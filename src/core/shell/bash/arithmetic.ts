import type * as Ast from 'unbash';
import { applyOperator } from '../runtime/operators';
import type { Shell } from '../runtime/shell';
import { UNKNOWN } from '../runtime/values';
import { getParameterValues } from './parameters';

/** Evaluates the expression of `$((…))`. Returns NaN if the value is unknown. */
export function evaluateArithmetic(node: Ast.ArithmeticExpression | undefined, shell: Shell): number {
  switch (node?.type) {
    case 'ArithmeticWord': {
      const name = /^\d+$/.test(node.value) ? undefined : node.value.replace(/[${}]/g, '');
      return Number(name ? getParameterValues(name, undefined, shell)?.[0] : node.value);
    }
    case 'ArithmeticGroup':
      return evaluateArithmetic(node.expression, shell);
    case 'ArithmeticUnary': {
      const value = evaluateArithmetic(node.operand, shell);
      if (node.operator.length === 1) return node.operator === '-' ? -value : NaN;
      const updatedValue = assignNumber(node.operand, value + (node.operator === '++' ? 1 : -1), shell);
      return node.prefix ? updatedValue : value;
    }
    case 'ArithmeticBinary': {
      const right = evaluateArithmetic(node.right, shell);
      if (node.operator === '=') return assignNumber(node.left, right, shell);
      const isAssignment = /^[-+*/%]=$/.test(node.operator);
      const value = applyOperator(
        isAssignment ? node.operator.charAt(0) : node.operator,
        evaluateArithmetic(node.left, shell),
        right,
      );
      return isAssignment ? assignNumber(node.left, Math.trunc(value), shell) : Math.trunc(value);
    }
    default:
      return NaN;
  }
}

function assignNumber(target: Ast.ArithmeticExpression, value: number, shell: Shell): number {
  if (target.type === 'ArithmeticWord') shell.variables.set(target.value, [Number.isNaN(value) ? UNKNOWN : `${value}`]);
  return value;
}
