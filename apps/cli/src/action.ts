import type { Invocation } from "./invocation.ts";

/** Carries out a command. It gives an exit code, or nothing if it can fail only by throwing. */
export type Perform<Args extends unknown[] = []> = (
  invocation: Invocation,
  ...args: Args
) => Promise<number> | Promise<void>;

/**
 * Makes a commander action from a command's function. The action only records the function with its arguments and
 * flags, because the `Invocation` that it needs is made once the whole command line has been parsed.
 */
export type Deferred = <Args extends unknown[]>(perform: Perform<Args>) => (...args: Args) => void;
