import * as z from "zod";

// A request's schema has a row for each field that its clients can send. A field that does not work is one of these
// two, and /openapi.json shows the reason.

/** A field that ordinary clients send, and without which the answer is still right. */
export function ignored(reason: string): z.ZodOptional<z.ZodUnknown> {
  return z.unknown().optional().describe(`Ignored: ${reason}`);
}

/** A field that cannot be ignored without a wrong result. Only null and the `neutral` values are accepted. */
export function refused(reason: string, ...neutral: unknown[]): z.ZodOptional<z.ZodUnknown> {
  const accepted = [null, ...neutral].map((value) => JSON.stringify(value));
  return z
    .unknown()
    .refine((value) => accepted.includes(JSON.stringify(value)), `${reason} Leave this out.`)
    .optional()
    .describe(`Refused unless it is ${accepted.join(" or ")}: ${reason}`);
}
