import type { ToolUse } from '../payloads/tools';

/** The statically known value of an expression. Objects are represented as maps, so no prototype is reachable. */
export type ScriptValue =
  | string
  | number
  | boolean
  | null
  | undefined
  | ScriptValue[]
  | Map<string, ScriptValue>
  | ScriptFunction
  | UnknownValue;

export type ScriptFunction = (args: ScriptValue[]) => ScriptValue;

/** Text that is known only at run time: a tool's output, a part of it, or another unknown value. */
export interface OutputPlaceholder {
  toolUse?: ToolUse;
  isPartial?: boolean;
}

export type TextFragment = string | OutputPlaceholder;

/** A value that is at most partially known, such as a literal heading followed by a command's output. */
export class UnknownValue {
  constructor(readonly fragments: TextFragment[] = [{}]) {}
}

/** Thrown when a script exceeds a size limit or the limit on visited nodes. */
export class ScriptLimitError extends Error {}

const MAX_STRING_LENGTH = 1 << 20;
const MAX_ITEM_COUNT = 2000;

/**
 * Returns `value`, or throws if its length exceeds the limit. Prevents exponential growth in a script that repeatedly
 * doubles a value.
 */
export function enforceSizeLimit<T extends string | unknown[]>(value: T): T {
  if (value.length > (typeof value === 'string' ? MAX_STRING_LENGTH : MAX_ITEM_COUNT)) throw new ScriptLimitError();
  return value;
}

/** Converts `value` to its string representation, with placeholders for unknown text. */
export function toTextFragments(value: ScriptValue): TextFragment[] {
  if (value instanceof UnknownValue) return value.fragments;
  if (typeof value === 'function') return [{}];
  if (typeof value !== 'object' || value === null) return [String(value)];
  return [{}, ...collectPlaceholders([value])];
}

export function concatenateValues(values: ScriptValue[]): ScriptValue {
  const fragments = enforceSizeLimit(values.flatMap(toTextFragments));
  const text = enforceSizeLimit(fragments.filter((fragment) => typeof fragment === 'string').join(''));
  return fragments.some((fragment) => typeof fragment !== 'string') ? new UnknownValue(fragments) : text;
}

/** Returns an unknown value that contains all tool output referenced by `values`. */
export function deriveUnknownValue(values: ScriptValue[], isPartial = false): UnknownValue {
  const placeholders = collectPlaceholders(values).map((placeholder) =>
    isPartial ? { ...placeholder, isPartial } : placeholder,
  );
  return new UnknownValue(placeholders.length > 0 ? placeholders : undefined);
}

function collectPlaceholders(values: ScriptValue[]): OutputPlaceholder[] {
  const placeholders: OutputPlaceholder[] = [];
  const visitedValues = new Set<ScriptValue>();
  const visitValue = (value: ScriptValue) => {
    if (typeof value !== 'object' || value === null || visitedValues.has(value)) return;
    if (visitedValues.add(value).size > MAX_ITEM_COUNT) throw new ScriptLimitError();
    if (!(value instanceof UnknownValue)) return value.forEach(visitValue);
    for (const fragment of value.fragments)
      if (typeof fragment !== 'string' && fragment.toolUse) placeholders.push(fragment);
    enforceSizeLimit(placeholders);
  };
  values.forEach(visitValue);
  return placeholders;
}

/**
 * Converts `value` to a tool argument. Primitives and string arrays are preserved; any other value becomes undefined.
 */
export function toToolArgument(value: ScriptValue): unknown {
  if (Array.isArray(value)) return value.every((item) => typeof item === 'string') ? [...value] : undefined;
  return typeof value === 'object' || typeof value === 'function' ? undefined : value;
}
