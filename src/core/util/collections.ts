/** Returns the value for `key`, calling `create` and storing the result if there is none. */
export function getOrAdd<K, V>(map: Map<K, V>, key: K, create: (key: K) => V): V {
  let value = map.get(key);
  if (value === undefined && !map.has(key)) map.set(key, (value = create(key)));
  return value as V;
}

export function memoize<K, V>(compute: (key: K) => V): (key: K) => V {
  const cache = new Map<K, V>();
  return (key) => getOrAdd(cache, key, compute);
}

/** Like `memoize`, but caches only the most recent result. */
export function memoizeLast<K, V>(compute: (key: K) => V): (key: K) => V {
  let last: { key: K; value: V } | undefined;
  return (key) => (last && last.key === key ? last : (last = { key, value: compute(key) })).value;
}

export function incrementCount<K>(counts: Map<K, number>, key: K, amount = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}

/** Compares by UTF-16 code unit, which gives the same order on every machine, unlike `localeCompare`. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** Like `memoize`, but uses a `WeakMap`, so a value is garbage-collected with its key. */
export function memoizeWeak<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const cache = new WeakMap<K, V>();
  return (key) => {
    if (!cache.has(key)) cache.set(key, compute(key));
    return cache.get(key)!;
  };
}
