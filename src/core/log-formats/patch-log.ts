import { asArray, asNumber, isObject, type JsonObject } from '../util/json';
import { readAllRecords, type SkipReporter } from './all-records';

enum PatchKind {
  initialize,
  set,
  splice,
  delete,
}

/**
 * Replays a JSON Lines file whose records are changes `{kind, k, v, i}` to one object, and returns that object. `k` is
 * a path, `v` a value, and `i` the length to which an array is truncated before the items of `v` are appended.
 */
export function replayPatchLog(file: string, reportSkipped: SkipReporter): JsonObject {
  let state: JsonObject = {};
  const applyPatch = ({ kind, k, v: value, i }: JsonObject): boolean => {
    if (kind === PatchKind.initialize) {
      if (isObject(value)) state = value;
      return isObject(value);
    }
    const path = asArray(k);
    const parent = path.slice(0, -1).reduce(getChild, state);
    const key = path.at(-1);
    if (!isWritableKey(parent, key)) return false;
    const container = parent as JsonObject;
    if (kind === PatchKind.set) container[key] = value;
    else if (kind === PatchKind.delete) container[key] = undefined;
    else if (kind === PatchKind.splice) {
      const items = (container[key] = asArray(getChild(container, key)));
      const length = asNumber(i) ?? items.length;
      if (length >= 0) items.splice(length);
      for (const item of asArray(value)) items.push(item);
    } else return false;
    return true;
  };
  readAllRecords(
    file,
    (record, line) => void (applyPatch(record) || reportSkipped('a change that cannot be applied', line)),
    reportSkipped,
  );
  return state;
}

/** Follows only own properties, so that a path cannot reach a prototype. */
function getChild(parent: unknown, key: unknown): unknown {
  return isWritableKey(parent, key) && Object.hasOwn(parent as object, key) ? (parent as JsonObject)[key] : undefined;
}

function isWritableKey(parent: unknown, key: unknown): key is string {
  if (Array.isArray(parent)) return Number.isInteger(key) && (key as number) >= 0 && (key as number) <= parent.length;
  return isObject(parent) && typeof key === 'string' && key !== '__proto__';
}
