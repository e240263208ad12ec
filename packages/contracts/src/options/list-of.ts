import * as z from "zod";

/** A list this short is validated whole, since its problems cannot be many. */
const shortList = 16;

/**
 * A list that may be very long. Its length is checked before its items, and validation stops at the first item that
 * does not fit. zod alone would collect a problem for every item, which can take more memory than the process has.
 */
export function listOf<Item extends z.ZodType>(list: z.ZodArray<Item>, most = Infinity): z.ZodType<z.output<Item>[]> {
  return z.preprocess((value, context) => {
    if (!Array.isArray(value)) return value;
    if (value.length > most) {
      const message = `this has ${value.length} items, and may have at most ${most}. Send fewer.`;
      context.addIssue({ code: "too_big", origin: "array", maximum: most, input: undefined, message });
      return value;
    }
    const bad = value.length > shortList ? value.findIndex((item) => !z.validate(list.element, item)) : -1;
    return bad === -1 ? value : value.slice(0, bad + 1);
  }, list);
}
