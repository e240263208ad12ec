import { warnOnce } from "@agent/contracts";

/** Tells the user that a model has not used a setting as it was given. */
export type Warn = (problem: string) => void;

/**
 * Makes a model's `Warn`, which emits each problem once as a process warning. Such a setting is not refused, because an
 * agent's settings go to all of its models, and a fallback may be able to use it.
 */
export function modelWarnings(label: string): Warn {
  return warnOnce(`Model "${label}" `);
}
