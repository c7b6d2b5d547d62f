import {
  concatenateValues,
  deriveUnknownValue,
  enforceSizeLimit,
  UnknownValue,
  type ScriptFunction,
  type ScriptValue,
} from './values';

// The subset of the JavaScript standard library that scripts use to build commands and print results.

/** Fields of a tool result that contain none of its output. */
const METADATA_FIELDS = new Set([
  'exit_code',
  'session_id',
  'wall_time_seconds',
  'chunk_id',
  'original_token_count',
  'length',
  'status',
]);
/** Methods whose result contains all the text of their receiver. */
const TEXT_PRESERVING_METHODS = new Set(['trim', 'trimEnd', 'trimStart', 'toString', 'catch', 'finally']);
/** Methods whose result contains no text of their receiver. */
const PREDICATE_METHODS = new Set(['includes', 'startsWith', 'endsWith', 'indexOf', 'test']);

const returnFirstArgument: ScriptFunction = ([value]) => value;
const toSettledResults: ScriptFunction = ([array]) =>
  Array.isArray(array)
    ? array.map(
        (value) =>
          new Map([
            ['status', 'fulfilled'],
            ['value', value],
          ]),
      )
    : array;
const getEntries = (value: ScriptValue): ScriptValue[][] | undefined =>
  value instanceof Map ? [...value] : Array.isArray(value) ? value.map((item, index) => [index, item]) : undefined;
export const getKeys = (value: ScriptValue): ScriptValue =>
  getEntries(value)?.map(([key]) => key) ?? deriveUnknownValue([value]);
const createObjectValue = (fields: Record<string, ScriptFunction>) =>
  new Map<string, ScriptValue>(Object.entries(fields));

export function createGlobals(): Map<string, ScriptValue> {
  const createEntryMapper =
    (select: (entry: ScriptValue[]) => ScriptValue): ScriptFunction =>
    (args) =>
      getEntries(args[0])?.map(select) ?? deriveUnknownValue(args);
  const storedValues = new Map<ScriptValue, ScriptValue>();
  return new Map<string, ScriptValue>([
    ['undefined', undefined],
    ['store', ([key, value]) => void storedValues.set(key, value)],
    ['load', ([key]) => storedValues.get(key) ?? new UnknownValue()],
    ['String', ([value]) => concatenateValues([value])],
    [
      'Promise',
      createObjectValue({ all: returnFirstArgument, allSettled: toSettledResults, resolve: returnFirstArgument }),
    ],
    [
      'Object',
      createObjectValue({
        entries: createEntryMapper((entry) => entry),
        keys: ([value]) => getKeys(value),
        values: createEntryMapper(([, item]) => item),
      }),
    ],
    [
      'JSON',
      createObjectValue({
        stringify: (args) =>
          typeof args[0] === 'string' ? enforceSizeLimit(JSON.stringify(args[0])) : deriveUnknownValue(args),
      }),
    ],
  ]);
}

export function getProperty(target: ScriptValue, key: ScriptValue): ScriptValue {
  if (target instanceof UnknownValue)
    return typeof key === 'string' && METADATA_FIELDS.has(key) ? new UnknownValue() : target;
  if (typeof key !== 'string' && typeof key !== 'number') return deriveUnknownValue([target]);
  if (target instanceof Map) return target.get(String(key));
  if (!Array.isArray(target) && typeof target !== 'string') return new UnknownValue();
  return key === 'length' ? target.length : target[Number(key)];
}

export function callMethod(target: ScriptValue, name: string, args: ScriptValue[]): ScriptValue {
  const [callback] = args;
  if (name === 'then' && typeof callback === 'function') return callback([target]);
  if (TEXT_PRESERVING_METHODS.has(name) && typeof target !== 'string') return target;
  if (Array.isArray(target)) return callArrayMethod(target, name, args);
  if (typeof target === 'string') return callStringMethod(target, name, args);
  const method = target instanceof Map ? target.get(name) : undefined;
  if (typeof method === 'function') return method(args);
  if (PREDICATE_METHODS.has(name)) return new UnknownValue();
  // For an unknown collection, such as the content blocks of an MCP result, the callback is called once with the whole
  // collection.
  const isIteration = (name === 'forEach' || name === 'map') && typeof callback === 'function';
  return isIteration ? callback([target, new UnknownValue()]) : deriveUnknownValue([target, ...args], true);
}

function callArrayMethod(array: ScriptValue[], name: string, args: ScriptValue[]): ScriptValue {
  const [argument] = args;
  const mapItems = () =>
    [...array].map((item, index) => (typeof argument === 'function' ? argument([item, index, array]) : item));
  switch (name) {
    case 'map':
    case 'forEach':
      return mapItems();
    case 'flatMap':
    case 'flat':
      return enforceSizeLimit(mapItems().flatMap((item) => item));
    case 'filter': {
      const predicateResults = mapItems();
      return array.filter((_, index) => predicateResults[index]);
    }
    case 'push':
      array.push(...args);
      return enforceSizeLimit(array).length;
    case 'concat':
      return enforceSizeLimit(array.concat(...args));
    case 'slice':
      return args.every((bound) => typeof bound === 'number') ? array.slice(...args) : deriveUnknownValue(array);
    case 'entries':
      return getEntries(array);
    case 'join':
      return concatenateValues(array.flatMap((item, index) => (index > 0 ? [argument ?? ',', item] : [item])));
    default:
      return deriveUnknownValue([array, ...args]);
  }
}

function callStringMethod(text: string, name: string, args: ScriptValue[]): ScriptValue {
  const [pattern, replacement] = args;
  if (name === 'trim') return text.trim();
  if (name === 'split' && typeof pattern === 'string') return enforceSizeLimit(text.split(pattern));
  if (name === 'replaceAll' && typeof pattern === 'string' && typeof replacement === 'string') {
    return callArrayMethod(enforceSizeLimit(text.split(pattern)), 'join', [replacement]);
  }
  // Regular expressions are never executed. Shell-quoting helpers call `replace` on paths without quotes or
  // backslashes, which it leaves unchanged.
  if (name === 'replace' && !/['"\\]/.test(text) && typeof replacement === 'string' && /['"\\]/.test(replacement))
    return text;
  return deriveUnknownValue(args);
}

export function applyBinaryOperator(operator: string, left: ScriptValue, right: ScriptValue): ScriptValue {
  if (typeof left === 'number' && typeof right === 'number') {
    const resultsByOperator: Record<string, ScriptValue> = {
      '+': left + right,
      '-': left - right,
      '*': left * right,
      '<': left < right,
      '<=': left <= right,
      '>': left > right,
      '>=': left >= right,
    };
    if (operator in resultsByOperator) return resultsByOperator[operator];
  }
  if (operator === '+') return concatenateValues([left, right]);
  if (left instanceof UnknownValue || right instanceof UnknownValue) return new UnknownValue();
  if (operator === '===') return left === right;
  return operator === '!==' ? left !== right : new UnknownValue();
}
