import type * as Ast from 'unbash';
import { createWildcardMatcher, hasWildcard, unescapeWildcards } from '../../util/wildcard';
import type { Shell } from '../runtime/shell';
import { isKnown, UNKNOWN } from '../runtime/values';
import { expandPattern, expandText } from './word-expansion';

const MAX_OPERAND_LENGTH = 1024;

/** Returns undefined for a variable that the command did not set: it may be unset or inherited from the environment. */
export function getParameterValues(name: string, index: string | undefined, shell: Shell): string[] | undefined {
  if (name === 'PWD') return [shell.cwd];
  if (name === '?') return [shell.succeeded ? '0' : '1'];
  const positionalArguments = shell.variables.get('@') ?? [];
  if (name === '@' || name === '*') return positionalArguments;
  if (name === '#') return [String(positionalArguments.length)];
  if (/^[1-9]\d*$/.test(name)) return [positionalArguments[Number(name) - 1] ?? ''];
  const values = shell.variables.get(name) ?? (name === 'HOME' ? [shell.replay.context.call.home] : undefined);
  if (!values || index === '@' || index === '*') return values;
  const arrayIndex = Number(index ?? 0);
  return [Number.isNaN(arrayIndex) ? UNKNOWN : (values.at(arrayIndex) ?? '')];
}

/** Expands `${name…}` and applies its operator. */
export function expandParameter(part: Ast.ParameterExpansionPart, shell: Shell): string[] {
  const { parameter, index, prefix, operation } = part;
  const values = getParameterValues(parameter, index && expandText(index, shell), shell);
  if (operation?.type === 'Default') {
    const isSet = !!values?.join('');
    if (operation.operator.endsWith('?')) return values ?? [UNKNOWN];
    if (operation.operator.endsWith('+')) return [isSet ? expandText(operation.operand, shell) : ''];
    return values && isSet ? values : [expandText(operation.operand, shell)];
  }
  if (!values || prefix === '!') return [UNKNOWN];
  if (!prefix && !operation) return values;
  if (values.some((value) => !isKnown(value) || value.length > MAX_OPERAND_LENGTH)) return [UNKNOWN];
  if (!operation) return [String(index ? values.length : values.join('').length)];
  return values.map((value) => applyParameterOperation(value, operation, shell));
}

function applyParameterOperation(value: string, operation: Ast.ParameterOperation, shell: Shell): string {
  if (operation.type === 'Remove') {
    shell.replay.consumeSteps(value.length / 10);
    return removePrefixOrSuffix(
      value,
      operation.operator,
      createWildcardMatcher(expandPattern(operation.operand, shell)),
    );
  }
  if (operation.type !== 'Replace' || !/^\/+$/.test(operation.operator)) return UNKNOWN;
  const pattern = expandPattern(operation.pattern, shell);
  if (hasWildcard(pattern)) return UNKNOWN;
  const replacement = expandText(operation.replacement, shell);
  return value[operation.operator === '/' ? 'replace' : 'replaceAll'](unescapeWildcards(pattern), () => replacement);
}

/** The `operator` `#` removes a prefix and `%` a suffix. `##` and `%%` remove the longest match. */
function removePrefixOrSuffix(value: string, operator: string, matchesPattern: (text: string) => boolean): string {
  const removesPrefix = operator.startsWith('#');
  for (let step = 0; step <= value.length; step++) {
    const length = operator.length === 2 ? value.length - step : step;
    const splitIndex = removesPrefix ? length : value.length - length;
    const [start, end] = [value.slice(0, splitIndex), value.slice(splitIndex)];
    if (matchesPattern(removesPrefix ? start : end)) return removesPrefix ? end : start;
  }
  return value;
}
