const LONGEST_CACHED_KEY = 4096;

/** Remembers what `compute` gave for recent keys. Both the number of keys and their length are bounded. */
export function memoize<T>(compute: (key: string) => T, capacity = 512): (key: string) => T {
  const cache = new Map<string, T>();
  return (key) => {
    let value = cache.get(key);
    if (value !== undefined) return value;
    if (key.length > LONGEST_CACHED_KEY) return compute(key);
    // A slice keeps its whole parent string alive, so the cache works from a copy.
    const owned = ` ${key}`.slice(1);
    value = compute(owned);
    if (cache.size >= capacity) cache.clear();
    cache.set(owned, value);
    return value;
  };
}
