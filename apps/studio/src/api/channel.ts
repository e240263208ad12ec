/** A small event emitter. `listen` returns the function that removes the listener. */
export type Channel<Value> = { emit(value: Value): void; listen(listener: (value: Value) => void): () => void };

export function channel<Value = void>(): Channel<Value> {
  const listeners = new Set<(value: Value) => void>();
  return {
    emit(value) {
      for (const listener of [...listeners]) listener(value);
    },
    listen(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}
