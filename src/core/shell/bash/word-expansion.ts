import type * as Ast from 'unbash';
import { escapeWildcards, hasWildcard, unescapeWildcards } from '../../util/wildcard';
import { expandGlob } from '../runtime/glob';
import { MAX_WORD_LENGTH } from '../runtime/limits';
import type { Shell } from '../runtime/shell';
import { isKnown, toValues, UNKNOWN } from '../runtime/values';
import { evaluateArithmetic } from './arithmetic';
import { expandBraces } from './braces';
import { captureOutput } from './interpreter';
import { expandParameter, getParameterValues } from './parameters';

// Intermediate expansion results are glob patterns in which quoted wildcards are escaped. The final step unescapes
// them.

/** Applies all expansions to `words` and returns the resulting arguments. */
export function expandWords(words: readonly Ast.Word[], shell: Shell): string[] {
  const args: string[] = [];
  for (const sourceWord of words) {
    for (const word of sourceWord.parts ? expandBraces(sourceWord) : [sourceWord]) {
      if (!word.parts) args.push(expandTilde(word.value, word, shell));
      else for (const pattern of expandToFields(word, shell, true)) args.push(...expandPathnames(pattern, shell));
    }
  }
  return args;
}

function expandPathnames(pattern: string, shell: Shell): string[] {
  shell.replay.consumeSteps(1);
  const matches = isKnown(pattern) && pattern.length < 1024 && hasWildcard(pattern) ? expandGlob(pattern, shell) : [];
  return matches.length > 0 ? matches : [unescapeWildcards(pattern)];
}

export function expandPattern(word: Ast.Word, shell: Shell): string {
  return expandToFields(word, shell, false).join(' ');
}

/** Expands `word` to one string, without field splitting or globbing. */
export function expandText(word: Ast.Word | undefined, shell: Shell): string {
  return word ? unescapeWildcards(expandPattern(word, shell)) : '';
}

export function applyAssignment({ name, value, append }: Ast.Assignment, shell: Shell): void {
  const previousValues = append ? (shell.variables.get(name) ?? []) : [];
  if (value.type === 'ArrayValue')
    shell.variables.set(name, [...previousValues, ...expandWords(value.elements, shell)]);
  else shell.variables.set(name, [(previousValues[0] ?? '') + expandText(value, shell)]);
}

function expandTilde(value: string, word: Ast.Word, shell: Shell): string {
  return /^~(\/|$)/.test(word.text) ? shell.replay.context.call.home + value.slice(1) : value;
}

function expandToFields(word: Ast.Word, shell: Shell, splitsFields: boolean): string[] {
  if (!word.parts) return [escapeWildcards(expandTilde(word.value, word, shell))];
  const fields: string[] = [];
  let continuesField = false;
  const appendValues = (values: string[], retainsEmptyValues: boolean) => {
    for (const [index, value] of values.entries()) {
      shell.replay.consumeSteps(value.length / 1000);
      if (index > 0) continuesField = false;
      if (value === '' && !retainsEmptyValues) continue;
      const field = (continuesField ? (fields.pop() ?? '') : '') + value;
      fields.push(field.length > MAX_WORD_LENGTH ? UNKNOWN : field);
      continuesField = true;
    }
  };
  for (const part of word.parts) {
    if (part.type === 'DoubleQuoted' || part.type === 'LocaleString') {
      if (part.parts.length === 0) appendValues([''], true);
      for (const child of part.parts) appendValues(expandPart(child, shell).map(escapeWildcards), true);
    } else if (part.type === 'Glob' || part.type === 'BraceExpansion') appendValues([part.text], true);
    else if ('value' in part) appendValues([escapeWildcards(part.value)], true);
    else {
      const value = expandPart(part, shell).join(' ').replaceAll('\\', '\\\\');
      appendValues(splitsFields ? value.split(/\s+/) : [value], false);
    }
  }
  return fields.map((field, index) => (index === 0 ? expandTilde(field, word, shell) : field));
}

export function expandPart(part: Ast.WordPart, shell: Shell): string[] {
  const { replay } = shell;
  switch (part.type) {
    case 'Literal':
      return [part.value];
    case 'SimpleExpansion':
      return getParameterValues(part.text.slice(1), undefined, shell) ?? [UNKNOWN];
    case 'ParameterExpansion':
      return expandParameter(part, shell);
    case 'CommandExpansion':
      return [toValues(captureOutput(part.script, shell), replay).join('\n')];
    case 'ArithmeticExpansion': {
      const value = evaluateArithmetic(part.expression, shell);
      return [Number.isNaN(value) ? UNKNOWN : String(value)];
    }
    case 'ProcessSubstitution': {
      const pipePath = `/dev/fd/${part.pos}`;
      replay.files.write(pipePath, captureOutput(part.script, shell));
      return [pipePath];
    }
    default:
      return [UNKNOWN];
  }
}
