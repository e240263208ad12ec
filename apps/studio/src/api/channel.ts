/** `listen` returns the function that stops listening. */
export type Channel<Value> = { tell(value: Value): void; listen(listener: (value: Value) => void): () => void };

export function channel<Value = void>(): Channel<Value> {
  const listeners = new Set<(value: Value) => void>();
  return {
    tell(value) {
      for (const listener of [...listeners]) listener(value);
    },
    listen(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}
