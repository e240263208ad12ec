import type { ModelConfig } from "@agent/capability-llm";
import { modelConfig, type OneModel, oneModelSchema } from "@agent/capability-llm";
import type { ContextPolicy, Embedder, LongTermMemory } from "@agent/contracts";
import { amount, count, flag, numeric, port, positive, withoutUndefined } from "@agent/contracts/options";
import { type PolicyOptions, policies } from "@agent/orchestration";
import * as z from "zod";

export type ContextOptions = PolicyOptions & {
  /** Default: `tiered`. */
  policy?: keyof typeof policies | ContextPolicy;
  /** Default: three quarters of the model's window, and at most 100,000. */
  compactAtTokens?: number;
  /** Writes the summaries, and consolidates memories. Default: the run's own model. */
  model?: OneModel;
};

/** `recall` looks memories up at the start of each run: 5, or so many. */
export type AgentMemory = boolean | { recall?: boolean | number; tools?: boolean };

export type MemoryOptions = {
  /** `local`, `local/<owner>/<repository>`, `provider/id`, a config or your own. Without it, search is by full text alone. */
  embedding?: string | ModelConfig | Embedder;
  /** Default: 0.2. */
  minSimilarity?: number;
  /** Default: 90. */
  halfLifeDays?: number;
};

const ownPolicy = port<ContextPolicy>("a ContextPolicy", "plan");
const policyNames = Object.keys(policies) as (keyof typeof policies)[];

export const contextSchema: z.ZodType<ContextOptions> = z.preprocess(
  (value) => (typeof Object(value).plan === "function" || typeof value === "string" ? { policy: value } : value),
  z
    .strictObject({
      policy: z.union([z.enum(policyNames), ownPolicy], {
        error: `give ${policyNames.join(", ")}, or a ContextPolicy with a plan method.`,
      }),
      compactAtTokens: count,
      keepRecent: numeric(z.int().min(0)),
      summarize: z.enum(["hybrid", "model", "rules"]),
      model: oneModelSchema,
    })
    .partial()
    .transform(withoutUndefined),
);

export const agentMemorySchema: z.ZodType<AgentMemory> = z.union(
  [
    flag,
    z.strictObject({
      recall: z
        .union([flag, numeric(z.int().min(0).max(50))], { error: "give true, false or a number up to 50." })
        .optional(),
      tools: flag.optional(),
    }),
  ],
  { error: "give true, or options such as { recall: true }." },
);

export const memorySchema: z.ZodType<MemoryOptions | LongTermMemory> = z.union(
  [
    port<LongTermMemory>("a LongTermMemory", "store", "search", "list", "remove", "forget"),
    z.strictObject({
      embedding: z
        .union(
          [
            z.string().min(1),
            port<Embedder>("an Embedder", "embed").refine(
              ({ id }) => typeof id === "string",
              "an Embedder needs an id.",
            ),
            modelConfig,
          ],
          {
            error: 'give "local", "provider/id", options such as { provider, id, baseUrl }, or an Embedder.',
          },
        )
        .optional(),
      minSimilarity: amount.optional(),
      halfLifeDays: positive.optional(),
    }),
  ],
  { error: "give options such as { embedding }, or a LongTermMemory." },
);
