import { setImmediate } from "node:timers/promises";

type AnyGenerator = Generator<unknown, unknown> | AsyncGenerator<unknown, unknown>;

/** How many values are taken from an iterator before timers and I/O get a turn. */
export const valuesPerTurn = 1_000;

/**
 * The final value of what a user's function returned. A promise is awaited. A generator is run to its end, and gives
 * what it returns, or else the last value that it yielded.
 *
 * Once `signal` has aborted, a generator is closed at its next `yield`, and this rejects with the signal's reason. A
 * value from a generator that was stopped is only progress, so it is never taken for the result.
 */
export async function runToEnd(returned: unknown, signal: AbortSignal): Promise<unknown> {
  const generator = await returned;
  if (!isGenerator(generator)) return generator;
  let last: unknown;
  try {
    for (let count = 1; ; count++) {
      signal.throwIfAborted();
      const { done, value } = await generator.next();
      if (done) return await runToEnd(value === undefined ? last : value, signal);
      last = await value;
      // A generator that never waits would otherwise keep the timeout from firing.
      if (count % valuesPerTurn === 0) await setImmediate();
    }
  } finally {
    // This runs the generator's `finally` blocks. An error of theirs is dropped, because a `ToolError` there would
    // promise that the part which has run changed nothing.
    await (async () => generator.return(undefined))().catch(() => {});
  }
}

/** Goes by the methods, so that a generator that a compiler has rewritten counts too. */
function isGenerator(value: unknown): value is AnyGenerator {
  return ["next", "return", "throw"].every((method) => typeof Object(value)[method] === "function");
}
