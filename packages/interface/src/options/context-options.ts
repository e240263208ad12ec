import type { ModelOptions } from "@agent/capability-llm";
import { modelConfig, type OneModel, oneModelSchema } from "@agent/capability-llm";
import { type ContextPolicy, type Embedder, type LongTermMemory, largestAttachmentBytes } from "@agent/contracts";
import { amount, count, flag, numeric, port, positive } from "@agent/contracts/options";
import { type PolicyOptions, policies } from "@agent/orchestration";
import * as z from "zod";
import { optionalFields } from "./fields.ts";

/** How an agent's conversation is kept within its model's window. */
export type ContextOptions = PolicyOptions & {
  /** Decides when to compact, and what to keep. Default: `tiered`. */
  policy?: keyof typeof policies | ContextPolicy;
  /**
   * The size of request at which compaction begins. Default: three quarters of the model's window, and at most
   * 100,000.
   */
  compactAtTokens?: number;
  /**
   * How much base64 of images and files a request may hold before older ones are left out. Default: 30,000,000, and at
   * most 50,000,000.
   */
  maxAttachmentBytes?: number;
  /** Writes the summaries, and consolidates memories. Default: the run's own model. */
  model?: OneModel;
};

/**
 * An agent's long-term memory. `recall` looks memories up at the start of each run: 5 for `true`, or that many.
 * `tools: false` leaves out the memory tools. Each user has memories of their own, unless `per` is `"scope"`.
 */
export type AgentMemory = boolean | { recall?: boolean | number; tools?: boolean; per?: "user" | "scope" };

/** How the store's long-term memory is searched. */
export type MemoryOptions = {
  /** `local`, `local/<owner>/<repository>`, `provider/id`, a config or your own. Without it, search is by full text alone. */
  embedding?: string | ModelOptions | Embedder;
  /** The least similarity of embeddings that counts as a match. Default: 0.2. */
  minSimilarity?: number;
  /** How many days it takes a memory's importance to halve. Default: 90. */
  halfLifeDays?: number;
};

const ownPolicy = port<ContextPolicy>("a ContextPolicy", "plan");
const policyNames = Object.keys(policies) as (keyof typeof policies)[];

export const contextSchema: z.ZodType<ContextOptions> = z.preprocess(
  (value) => (typeof Object(value).plan === "function" || typeof value === "string" ? { policy: value } : value),
  optionalFields({
    policy: z.union([z.enum(policyNames), ownPolicy], {
      error: `give ${policyNames.join(", ")}, or a ContextPolicy with a plan method.`,
    }),
    compactAtTokens: count,
    maxAttachmentBytes: numeric(z.int().min(1).max(largestAttachmentBytes)),
    keepRecent: numeric(z.int().min(0)),
    summarize: z.enum(["hybrid", "model", "rules"]),
    model: oneModelSchema,
  }),
);

export const agentMemorySchema: z.ZodType<AgentMemory> = z.union(
  [
    flag,
    z.strictObject({
      recall: z
        .union([flag, numeric(z.int().min(0).max(50))], { error: "give true, false or a number up to 50." })
        .optional(),
      tools: flag.optional(),
      per: z.enum(["user", "scope"]).optional(),
    }),
  ],
  { error: "give true, or options such as { recall: true }." },
);

const ownEmbedder = port<Embedder>("an Embedder", "embed").refine(
  ({ id }) => typeof id === "string",
  "an Embedder needs an id.",
);
const embeddingSchema = z.union([z.string().min(1), ownEmbedder, modelConfig], {
  error: 'give "local", "provider/id", options such as { provider, id, baseUrl }, or an Embedder.',
});

export const memorySchema: z.ZodType<MemoryOptions | LongTermMemory> = z.union(
  [
    port<LongTermMemory>("a LongTermMemory", "store", "search", "list", "remove", "forget"),
    z.strictObject({
      embedding: embeddingSchema.optional(),
      minSimilarity: amount.optional(),
      halfLifeDays: positive.optional(),
    }),
  ],
  { error: "give options such as { embedding }, or a LongTermMemory." },
);
