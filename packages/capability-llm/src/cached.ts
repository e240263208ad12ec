/** Memoises `make` by the identity of its argument. A value is freed when its key is. */
export function cached<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, make(key));
    return values.get(key) as Value;
  };
}

/**
 * Like `cached`, for a value that also depends on a `context`. Each key keeps only the value for its latest context.
 */
export function cachedInContext<Key extends object, Context, Value>(
  make: (key: Key, context: Context) => Value,
): (key: Key, context: Context) => Value {
  const latest = new WeakMap<Key, { context: Context; value: Value }>();
  return (key, context) => {
    const known = latest.get(key);
    if (known && known.context === context) return known.value;
    const value = make(key, context);
    latest.set(key, { context, value });
    return value;
  };
}
