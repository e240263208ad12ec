import { type Caller, isRecord, type Permission } from "@agent/contracts";
import { amount, count, identifier, textual, withoutUndefined } from "@agent/contracts/options";
import * as z from "zod";

/** `key` is the bearer token. One that is not set is an error only when serving. Default for `can`: run and read. */
export type ApiKey = Omit<Caller, "can"> & { key: string | undefined; can?: readonly Permission[] };

export type ServerOptions = {
  keys?: readonly ApiKey[];
  /** The agents that clients may start. Default: those that the config lists, without their members. */
  agents?: readonly string[];
  /** The web origins that may call it from a browser, as in `https://app.example`. */
  cors?: readonly string[];
  /** The names besides localhost by which it is reached while on loopback, as through a proxy. */
  hosts?: readonly string[];
  /** `requestsPerMinute` is for each key, `queue` counts queued and running runs, and `streams` those that are open. */
  limits?: { requestsPerMinute?: number; queue?: number; streams?: number };
  /** How long runs get to end after SIGTERM. Default: 25 seconds. */
  drainMs?: number;
};

const list = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.preprocess((value) => (typeof value === "string" ? value.split(/\s*,\s*/) : value), z.array(item));

/** A scope that is named and has no value, as when its variable is unset, must not leave the key reaching all of them. */
const hasBlankScope = (key: unknown): boolean => isRecord(key) && "scope" in key && (key.scope ?? "") === "";

const keyFields = z.strictObject({
  name: textual(identifier),
  key: textual(
    z
      .string()
      .trim()
      .regex(/^[!-~]*$/, "use printable ASCII, with no spaces."),
  ).optional(),
  scope: textual(identifier).optional(),
  can: list(z.enum(["run", "read", "answer", "admin"])).optional(),
});

const key = z
  .custom(
    (given) => !hasBlankScope(given),
    "its scope is empty. Give one, or leave it out for a key that reaches every scope.",
  )
  .pipe(keyFields);

const origin = z
  .string()
  .refine(
    (text) => /^https?:\/\/[^/*]+\/?$/i.test(text) && URL.canParse(text),
    "give an origin, as in https://app.example.",
  )
  .transform((text) => new URL(text).origin);

export const serverSchema = z
  .strictObject({
    keys: z.array(key),
    agents: list(identifier),
    cors: list(origin),
    hosts: list(
      z
        .string()
        .toLowerCase()
        .regex(/^[\w.-]+$/, "give a host's name alone, as in agents.example."),
    ),
    limits: z
      .strictObject({ requestsPerMinute: count, queue: count, streams: count })
      .partial()
      .transform(withoutUndefined),
    drainMs: amount,
  })
  .partial()
  .transform(withoutUndefined) as z.ZodType<ServerOptions>;
