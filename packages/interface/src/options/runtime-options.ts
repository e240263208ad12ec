import { type Provider, priceSchema, providerSchema } from "@agent/capability-llm";
import type {
  CredentialSource,
  Dispatcher,
  Executor,
  Interrupt,
  Logger,
  LongTermMemory,
  Observer,
  Price,
  Store,
} from "@agent/contracts";
import { callback, count, flag, port, positive } from "@agent/contracts/options";
import { type LogOptions, logLevels, storeAddressForms } from "@agent/infra";
import type { Concurrency } from "@agent/orchestration";
import * as z from "zod";
import { type AgentOptions, type Definition, overridableOptions } from "./agent-options.ts";
import { type MemoryOptions, memorySchema } from "./context-options.ts";
import { definitionSchema } from "./definition-schema.ts";
import { allOptional, optionalFields } from "./fields.ts";
import { type GuardOptions, guardOptions } from "./guard-options.ts";
import { modelSchema } from "./model-options.ts";
import { scopeLimitFields } from "./scope-limits.ts";
import { type ServerOptions, serverSchema } from "./server-options.ts";

/** The options that a profile can override. */
type Deployment = {
  /**
   * Where runs are kept: `memory` (the default), `sqlite:<path>`, `postgres://...`, or your own `Store`, which you
   * then close yourself.
   */
  store?: string | Store;
  /** How long-term memory, which is kept in the store, is searched. Or a `LongTermMemory` of your own. */
  memory?: MemoryOptions | LongTermMemory;
  /** The level and destination of the JSON log. Default: nothing is logged. */
  log?: LogOptions;
  /**
   * How much runs at once in this runtime. `models` is the limit for each provider that `providers` does not name.
   * Default: 100 sessions, 32 model calls and 64 tool calls. Scopes share these fairly, and `perScope` and `scopes`
   * can hold a scope to less.
   */
  concurrency?: Partial<Concurrency>;
  /** How often the store is searched for crashed runs and passed deadlines. Default: 5 seconds. `false` is never. */
  sweepMs?: number | false;
  /**
   * With `false`, this runtime accepts and streams runs, and other processes on its store carry them out. Default:
   * true.
   */
  worker?: boolean;
  /** The options of `belay serve` and `createApp`. `createRuntime` ignores them. */
  server?: ServerOptions;
};

/** Overrides for one environment, such as production. */
export type Profile = Deployment & {
  /** Replaces every agent's model. */
  model?: AgentOptions["model"];
  /** Overrides of agents' options, by agent name. */
  agents?: Record<string, Partial<Pick<AgentOptions, keyof typeof overridableOptions>>>;
};

/** The options of `createRuntime`, and the contents of a config file. */
export type RuntimeOptions = Deployment &
  GuardOptions & {
    /** The agents, flows and patterns that can be run. Their workers and other members need not be listed too. */
    agents: readonly Definition[];
    /**
     * More providers, by the name that comes before the slash in `provider/id`. One with the name of a built-in
     * provider replaces it.
     */
    providers?: Record<string, Provider>;
    /** Prices by `provider/id`. These override the price list, and a model's own `price` overrides them. */
    prices?: Record<string, Price>;
    /** Called when an interrupt opens, and again later if it throws or its process dies. The run does not wait for it. */
    onInterrupt?: (interrupt: Interrupt) => unknown;
    /** Hooks that are told what runs do. They cannot change a run or hold it up. */
    observers?: readonly Observer[];
    /** OpenTelemetry is used if a provider is registered or the OTLP variables are set. `false` switches it off. */
    telemetry?:
      | false
      | {
          /** Puts messages in the spans too. Default: false. */
          content?: boolean;
        };
    /** Wakes sessions when they are due. Default: timers in this process, or a queue on PostgreSQL. */
    dispatcher?: Dispatcher;
    /** Your own logger, in place of `log`. Records are redacted before it gets them. */
    logger?: Logger;
    /** Replaces the default executor, or wraps it. */
    executor?: Executor | ((standard: Executor) => Executor);
    /** More values to keep out of the journal, logs and output, besides models' keys and credentials in the environment. */
    secrets?: readonly (string | undefined)[];
    /**
     * Gives the credential of a name for a run's scope and user, or nothing if there is none. It is called for each use,
     * by `credential(name)` in a tool and for each `{ credential: name }` of a model or an MCP server. What it gives is
     * redacted, and never stored.
     */
    credentials?: CredentialSource;
    /** Overrides by environment. The one that `profile` names is laid over these options. */
    profiles?: Record<string, Profile>;
    /** Which of `profiles` applies. Default: `BELAY_PROFILE`, else `NODE_ENV`, else `development`. */
    profile?: string;
    /** Where relative paths start. Default: the config file's folder, or the working one. */
    baseDir?: string;
  };

export const observerHooks = [
  "onStepStart",
  "onModelCall",
  "onToolCall",
  "onToolResult",
  "onStepEnd",
  "onEvent",
] as const;

export function isObserver(value: unknown): value is Observer {
  const hooks = observerHooks.map((name) => Object(value)[name]).filter((hook) => hook !== undefined);
  return hooks.length > 0 && hooks.every((hook) => callback().safeParse(hook).success);
}

const deployment = allOptional({
  store: z.union([z.string(), port<Store>("a Store", "append", "read", "acquire", "due")], {
    error: `give ${storeAddressForms.join(", ")} or a Store.`,
  }),
  memory: memorySchema,
  log: optionalFields({
    level: z.enum(logLevels),
    destination: z.string().regex(/^(?!\w{2,}:\/\/)./, "give stderr, stdout or a file's path."),
  }),
  concurrency: optionalFields({
    sessions: count,
    models: count,
    tools: count,
    providers: z.record(z.string(), count),
    ...scopeLimitFields({ sessions: count, models: count, tools: count }),
  }),
  sweepMs: z.union([flag.pipe(z.literal(false)), positive], { error: "give milliseconds, or false." }),
  worker: flag,
  server: serverSchema,
});

const profileSchema = z.strictObject({
  ...deployment,
  model: modelSchema.optional(),
  agents: z.record(z.string(), z.strictObject(overridableOptions)).optional(),
});

/** The options that no profile can override. */
const fixedOptions = allOptional({
  providers: z.record(z.string().regex(/^[^/]+$/), providerSchema, {
    error: ({ code }) => (code === "invalid_key" ? "a provider's name cannot hold a slash." : undefined),
  }),
  prices: z.record(z.string().regex(/^[^/]+\/./), priceSchema, {
    error: ({ code }) => (code === "invalid_key" ? "name the model as provider/id." : undefined),
  }),
  onInterrupt: callback<(interrupt: Interrupt) => unknown>(),
  observers: z.array(z.custom<Observer>(isObserver, `give an object with one of ${observerHooks.join(", ")}.`)),
  telemetry: z.union([flag.pipe(z.literal(false)), z.strictObject({ content: flag.optional() })], {
    error: "give false, or { content: true }.",
  }),
  dispatcher: port<Dispatcher>("a Dispatcher", "listen", "wake"),
  logger: port<Logger>("a Logger", "debug", "info", "warn", "error"),
  executor: z.union([callback<(standard: Executor) => Executor>(), port<Executor>("an Executor", "execute")], {
    error: "give an Executor, or a function that wraps one.",
  }),
  secrets: z.array(z.string().optional()),
  credentials: callback<CredentialSource>(),
  profiles: z.record(z.string(), profileSchema),
  profile: z.string(),
  baseDir: z.string(),
});

export const runtimeSchema: z.ZodType<RuntimeOptions> = z.strictObject({
  agents: z.array(definitionSchema),
  ...deployment,
  ...guardOptions,
  ...fixedOptions,
});
