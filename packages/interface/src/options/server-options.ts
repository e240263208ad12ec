import { type Caller, isRecord, type Permission } from "@agent/contracts";
import { amount, count, identifier, textual } from "@agent/contracts/options";
import type { ScopeLimits } from "@agent/contracts/sharing";
import * as z from "zod";
import { optionalFields } from "./fields.ts";
import { scopeLimitFields } from "./scope-limits.ts";
import { userSchema } from "./user.ts";

/**
 * A client of the server. `key` is its bearer token, which must be set by the time the server starts. `can` is by
 * default run and read.
 */
export type ApiKey = Omit<Caller, "can"> & { key: string | undefined; can?: readonly Permission[] };

export type ServerOptions = {
  /** The API keys that clients authenticate with. */
  keys?: readonly ApiKey[];
  /** The agents that clients may start. Default: those that the config lists, without their members. */
  agents?: readonly string[];
  /** The web origins that may call the server from a browser, as in `https://app.example`. Default: none. */
  cors?: readonly string[];
  /** The host names, besides localhost, by which a server on loopback is reached, as through a proxy. */
  hosts?: readonly string[];
  /**
   * The load beyond which the server refuses requests. Scopes share these fairly, and `perScope` and `scopes` can hold
   * a scope to less. There, `requestsPerMinute` is for all of a scope's keys together.
   */
  limits?: {
    /** For each key. Default: 6,000. */
    requestsPerMinute?: number;
    /** Runs that are queued or running. Default: 10,000. */
    queue?: number;
    /** Event streams that are open. Default: 4,000. */
    streams?: number;
    /** Requests that have no answer yet, such as those that wait for a run. Default: 4,000 more than `queue`. */
    openRequests?: number;
  } & ScopeLimits<keyof typeof limitFields>;
  /** How long runs get to end after SIGTERM. Default: 25 seconds. */
  drainMs?: number;
};

const list = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.preprocess((value) => (typeof value === "string" ? value.split(/\s*,\s*/) : value), z.array(item));

/**
 * Whether a key has a `scope` with no value, as when its variable is unset. That is refused, since the key would reach
 * every scope.
 */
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
  user: userSchema.optional(),
  can: list(z.enum(["run", "read", "answer", "admin", "chat", "delegate"])).optional(),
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

const limitFields = { requestsPerMinute: count, queue: count, streams: count, openRequests: count };

export const serverSchema = optionalFields({
  keys: z.array(key),
  agents: list(identifier),
  cors: list(origin),
  hosts: list(
    z
      .string()
      .toLowerCase()
      .regex(/^[\w.-]+$/, "give a host's name alone, as in agents.example."),
  ),
  limits: optionalFields({ ...limitFields, ...scopeLimitFields(limitFields) }),
  drainMs: amount,
}) as z.ZodType<ServerOptions>;
