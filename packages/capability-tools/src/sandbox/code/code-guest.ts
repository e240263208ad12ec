/** Sends a value out of QuickJS. It is sent as JSON text, because a plain string would be cut at its first NUL. */
type Send = (json: string) => void;

/**
 * This function's source text is run inside QuickJS, so it can use nothing else in this module. It sets up `console`,
 * and returns a function that awaits the model's code and reports its value or its error. The code can tamper with all
 * of this, so the limits are enforced outside.
 */
export function codeGuest(maxChars: number, print: Send, returned: Send, threw: Send) {
  const quote = JSON.stringify;

  /**
   * Formats values as `console.log` does. It stops soon after `maxChars`, so that a huge value hits the output limit
   * rather than the time or memory limit.
   */
  function show(values: unknown[]): string {
    let text = "";
    const parents = new Set<unknown>();
    const list = <T>(open: string, items: Iterable<T>, each: (item: T) => void, close: string): void => {
      text += open;
      let separator = "";
      for (const item of items) {
        if (text.length > maxChars) return;
        text += separator;
        separator = ", ";
        each(item);
      }
      text += close;
    };
    const pair = ([key, value]: [unknown, unknown]): void => {
      add(key);
      text += ": ";
      add(value);
    };
    const add = (value: unknown): void => {
      if (typeof value === "string") text += quote(value.slice(0, maxChars + 1));
      else if (typeof value === "function") text += `[Function ${value.name}]`;
      else if (typeof value !== "object" || value === null) text += String(value);
      else if (value instanceof Error || value instanceof RegExp || value instanceof Promise) text += String(value);
      else if (value instanceof Date) text += value.toJSON() ?? "Invalid Date";
      else if (parents.has(value)) text += "[Circular]";
      else {
        parents.add(value);
        if (value instanceof Map) list("Map {", value, pair, "}");
        else if (value instanceof Set) list("Set {", value, add, "}");
        else if (Array.isArray(value) || (ArrayBuffer.isView(value) && Symbol.iterator in value)) {
          list("[", value as Iterable<unknown>, add, "]");
        } else list("{", Object.entries(value), pair, "}");
        parents.delete(value);
      }
    };
    for (const [at, value] of values.entries()) {
      if (at > 0) text += " ";
      if (typeof value === "string") text += value.slice(0, maxChars + 1);
      else add(value);
    }
    return text;
  }

  const log = (...values: unknown[]): void => print(quote(`${show(values)}\n`));
  const methods = ["log", "info", "warn", "error", "debug", "trace", "dir", "table", "group"];
  const ignored = ["groupEnd", "time", "timeLog", "timeEnd", "count"];
  Object.assign(globalThis, {
    console: Object.fromEntries([
      ...methods.map((name) => [name, log]),
      ...ignored.map((name) => [name, () => {}]),
      ["assert", (holds: unknown, ...values: unknown[]) => holds || log("Assertion failed:", ...values)],
    ]),
  });

  return async (evaluation: Promise<{ value: unknown }>): Promise<void> => {
    try {
      const value = await (await evaluation).value;
      returned(quote(value === undefined ? null : show([value])));
    } catch (error) {
      let described = ["An error that cannot be shown", ""];
      try {
        described = error instanceof Error ? [String(error), String(error.stack)] : [`Uncaught ${show([error])}`, ""];
      } finally {
        threw(quote(described.map((part) => part.slice(0, 1_000))));
      }
    }
  };
}
