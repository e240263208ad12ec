import type { Delta } from "./model.ts";

// What a user's function returns can be any value at all. These checks make a bad one the failure of that one call.

/** Deeper than any real value, and far below the depth at which copying or writing one overflows the stack. */
const deepestStored = 500;

/** Throws unless the value can be written as JSON, and copied, without an error. */
export function assertStorable(given: unknown, depth = 0): void {
  if (typeof given === "bigint") throw new TypeError("it holds a BigInt, which JSON cannot");
  if (typeof given !== "object" || given === null) return;
  if (depth > deepestStored) throw new TypeError(`it holds itself, or is nested more than ${deepestStored} deep`);
  if ("toJSON" in given && typeof given.toJSON === "function") assertStorable(given.toJSON(), depth + 1);
  else for (const inner of Object.values(given)) assertStorable(inner, depth + 1);
}

/**
 * Gives back what a function returned, and throws if that is a promise. The promise is marked as handled, since its
 * rejection would otherwise end the process.
 */
export function synchronous<T>(returned: T): T {
  if (!ignoreRejection(returned)) return returned;
  throw new TypeError("it returned a promise, and cannot be async");
}

/** Keeps a promise that nobody will await from ending the process. Returns whether the value was one. */
export function ignoreRejection(returned: unknown): boolean {
  if (typeof Object(returned).then !== "function") return false;
  Promise.resolve(returned).catch(() => {});
  return true;
}

/** Live text is only a preview of a reply, so a piece of another shape can be dropped. Never throws. */
export function isDelta(given: unknown): given is Delta {
  try {
    const { type, text } = Object(given);
    return (type === "text" || type === "reasoning") && typeof text === "string";
  } catch {
    return false;
  }
}
