import { type Provider, priceSchema, providerSchema } from "@agent/capability-llm";
import type { Dispatcher, Executor, Interrupt, Logger, LongTermMemory, Observer, Price, Store } from "@agent/contracts";
import { callback, count, flag, port, positive, withoutUndefined } from "@agent/contracts/options";
import { type LogOptions, logLevels, storeAddressForms } from "@agent/infra";
import type { Concurrency } from "@agent/orchestration";
import * as z from "zod";
import { type AgentOptions, agentTuning, type Definition, definitionSchema } from "./agent-options.ts";
import { type MemoryOptions, memorySchema } from "./context-options.ts";
import { type GuardOptions, guardOptions } from "./guard-options.ts";
import { modelSchema } from "./model-options.ts";
import { type ServerOptions, serverSchema } from "./server-options.ts";

type Deployment = {
  /** `memory` (the default), `sqlite:<path>`, `postgres://...`, or your own `Store`, which you then close yourself. */
  store?: string | Store;
  /** For long-term memory, which is kept in the store. Or your own. */
  memory?: MemoryOptions | LongTermMemory;
  /** Without it, nothing is logged. */
  log?: LogOptions;
  /** How much runs at once in this runtime. `models` is for each provider that `providers` does not name. */
  concurrency?: Partial<Concurrency>;
  /** How often the store is searched for crashed runs and passed deadlines. Default: 5 seconds. `false` is never. */
  sweepMs?: number | false;
  /** With `false` it accepts and streams runs, and leaves it to other processes on its store to carry them out. */
  worker?: boolean;
  /** For `belay serve` and `createApp`. A runtime alone ignores it. */
  server?: ServerOptions;
};

export type Profile = Deployment & {
  /** Replaces every agent's model. */
  model?: AgentOptions["model"];
  /** Changes by agent name. */
  agents?: Record<string, Partial<Pick<AgentOptions, keyof typeof agentTuning>>>;
};

export type RuntimeOptions = Deployment &
  GuardOptions & {
    /** Their workers and other members need not be listed too. */
    agents: readonly Definition[];
    /** More providers, by the name that comes before the slash. One of these replaces a built-in one. */
    providers?: Record<string, Provider>;
    /** By `provider/id`. These override the price list, and a model's own `price` overrides them. */
    prices?: Record<string, Price>;
    /** Called when an interrupt opens, and again later if it throws or its process dies. The run does not wait for it. */
    onInterrupt?: (interrupt: Interrupt) => unknown;
    /** Told of what runs do. They cannot change or hold up one. */
    observers?: readonly Observer[];
    /** OpenTelemetry is used if a provider is registered or the OTLP variables are set. `content` puts messages in spans. */
    telemetry?: false | { content?: boolean };
    /** Default: timers in this process, or on PostgreSQL a queue. */
    dispatcher?: Dispatcher;
    /** Takes the place of `log`. Records are redacted first. */
    logger?: Logger;
    /** Replaces the default executor, or wraps it. */
    executor?: Executor | ((standard: Executor) => Executor);
    /** More values to keep out of the journal, logs and output, besides models' keys and credentials in the environment. */
    secrets?: readonly (string | undefined)[];
    profiles?: Record<string, Profile>;
    /** Default: `BELAY_PROFILE`, else `NODE_ENV`, else `development`. */
    profile?: string;
    /** Where relative paths start. Default: the config file's folder, or the working one. */
    baseDir?: string;
  };

const observerHooks = ["onStepStart", "onModelCall", "onToolCall", "onToolResult", "onStepEnd", "onEvent"] as const;

export function isObserver(value: unknown): value is Observer {
  const hooks = observerHooks.map((name) => Object(value)[name]).filter((hook) => hook !== undefined);
  return hooks.length > 0 && hooks.every((hook) => typeof hook === "function");
}

const deployment = {
  store: z
    .union([z.string(), port<Store>("a Store", "append", "read", "acquire", "due")], {
      error: `give ${storeAddressForms.join(", ")} or a Store.`,
    })
    .optional(),
  memory: memorySchema.optional(),
  log: z
    .strictObject({ level: z.enum(logLevels), destination: z.string().min(1) })
    .partial()
    .transform(withoutUndefined)
    .optional(),
  concurrency: z
    .strictObject({ sessions: count, models: count, tools: count, providers: z.record(z.string(), count) })
    .partial()
    .transform(withoutUndefined)
    .optional(),
  sweepMs: z.union([flag.pipe(z.literal(false)), positive], { error: "give milliseconds, or false." }).optional(),
  worker: flag.optional(),
  server: serverSchema.optional(),
};

const profileSchema = z.strictObject({
  ...deployment,
  model: modelSchema.optional(),
  agents: z.record(z.string(), z.strictObject(agentTuning)).optional(),
});

export const runtimeSchema: z.ZodType<RuntimeOptions> = z.strictObject({
  agents: z.array(definitionSchema),
  ...deployment,
  ...guardOptions,
  providers: z
    .record(z.string().regex(/^[^/]+$/), providerSchema, {
      error: ({ code }) => (code === "invalid_key" ? "a provider's name cannot hold a slash." : undefined),
    })
    .optional(),
  prices: z
    .record(z.string().regex(/^[^/]+\/./), priceSchema, {
      error: ({ code }) => (code === "invalid_key" ? "name the model as provider/id." : undefined),
    })
    .optional(),
  onInterrupt: callback<(interrupt: Interrupt) => unknown>().optional(),
  observers: z
    .array(z.custom<Observer>(isObserver, `give an object with one of ${observerHooks.join(", ")}.`))
    .optional(),
  telemetry: z
    .union([flag.pipe(z.literal(false)), z.strictObject({ content: flag.optional() })], {
      error: "give false, or { content: true }.",
    })
    .optional(),
  dispatcher: port<Dispatcher>("a Dispatcher", "listen", "wake").optional(),
  logger: port<Logger>("a Logger", "debug", "info", "warn", "error").optional(),
  executor: z
    .union([callback<(standard: Executor) => Executor>(), port<Executor>("an Executor", "execute")], {
      error: "give an Executor, or a function that wraps one.",
    })
    .optional(),
  secrets: z.array(z.string().optional()).optional(),
  profiles: z.record(z.string(), profileSchema).optional(),
  profile: z.string().optional(),
  baseDir: z.string().optional(),
});
