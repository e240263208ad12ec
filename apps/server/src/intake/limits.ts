/** The most that one request may hold. docs/reference/limits.md states each of these. */
export const most = {
  bodyBytes: 10_000_000,
  urlLength: 16_384,
  /** How deeply a body's JSON may be nested. */
  depth: 64,
  /** Strings, numbers, booleans, nulls, objects and lists in a body, at any depth. */
  values: 1_000_000,
  /** Objects and lists in a body, which cost more memory than other values. */
  containers: 250_000,
  /** The different names of a body's fields. Each new one costs a parser far more than one that it has seen. */
  names: 100_000,
  messages: 20_000,
  /** The parts of all of an input's messages together. */
  parts: 50_000,
  attachments: 1_000,
  /** The interrupts that one request answers. */
  answers: 2_000,
  /** The values in edited arguments or a reply. A tool's or a question's schema reports every one that does not fit. */
  answerValues: 50_000,
  /** The length of an error's message, which may quote the request. */
  errorLength: 2_000,
} as const;

/** A limit as an error's message gives it. */
export function written(limit: number): string {
  return limit.toLocaleString("en-US");
}
