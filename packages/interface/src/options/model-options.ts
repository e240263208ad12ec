import { type AiSdkModel, isAiSdkModel, type ParserName, parsers, type ServerOptions } from "@agent/capability-llm";
import type { ActionParser, Model, ModelConfig } from "@agent/contracts";
import { amount, callback, count, flag, port, positive, withoutUndefined } from "@agent/contracts/options";
import type { RouteContext } from "@agent/orchestration";
import * as z from "zod";

export type Parser = ParserName | ActionParser;

/** `provider/id`, `local`, `auto`, a config, an AI SDK language model, or your own `Model`. A config's `parser` overrides the agent's. */
export type OneModel = string | (ModelConfig & { parser?: Parser }) | Model | AiSdkModel;

/** A list means fallbacks. */
export type Models = OneModel | readonly OneModel[];

/** A function chooses for each run. */
export type ModelOption = Models | ((run: RouteContext) => Models);

/** A server that speaks one of the protocols, or a function that makes a model from the config that names it. */
export type Provider = ServerOptions | ((config: ModelConfig) => Model | AiSdkModel);

export const priceSchema = z.strictObject({
  inputPerMTok: amount,
  outputPerMTok: amount,
  cachedInputPerMTok: amount.optional(),
  cacheWritePerMTok: amount.optional(),
});

const parserNames = Object.keys(parsers) as ParserName[];

export const parserSchema = z.union([z.enum(parserNames), port<ActionParser>("an ActionParser", "parse")], {
  error: `give ${parserNames.join(", ")}, or an ActionParser with a parse method.`,
});

const server = {
  apiKey: z.string().optional(),
  headers: z.record(z.string(), z.string()).optional(),
  protocol: z.enum(["chat", "responses", "anthropic", "gemini"]).optional(),
  structuredOutput: z.enum(["none", "json", "schema", "schema-with-tools"]).optional(),
};

export const modelConfig = z
  .strictObject({
    provider: z.string().min(1),
    id: z.string().min(1),
    baseUrl: z.string().optional(),
    ...server,
    stream: flag.optional(),
    cache: flag.optional(),
    contextWindow: count.optional(),
    idleTimeoutMs: positive.optional(),
    timeoutMs: positive.optional(),
    price: priceSchema.optional(),
    parser: parserSchema.optional(),
  })
  .transform(withoutUndefined);

const ownModel = port<Model>("a Model", "generate").refine(
  (model) => typeof model.provider === "string" && typeof model.id === "string",
  "a Model needs a provider and an id.",
);

export const modelObjectSchema = z.union([ownModel, z.custom<AiSdkModel>(isAiSdkModel)], {
  error: "give a Model or an AI SDK language model.",
});

const error = 'give "provider/id", "local", "auto", or options such as { provider, id, baseUrl }.';
const alternatives = [z.string().min(1), ownModel, z.custom<AiSdkModel>(isAiSdkModel), modelConfig] as const;

export const oneModelSchema: z.ZodType<OneModel> = z.union(alternatives, { error });

const list = z.array(oneModelSchema).min(1);

export const modelsSchema: z.ZodType<Models> = z.union([...alternatives, list], { error });

export const modelSchema: z.ZodType<ModelOption> = z.union(
  [...alternatives, list, callback<(run: RouteContext) => Models>()],
  { error },
);

export const providerSchema: z.ZodType<Provider> = z.union(
  [
    callback<Extract<Provider, CallableFunction>>(),
    z.strictObject({ baseUrl: z.string(), keyVariable: z.string().min(1).optional(), ...server }),
  ],
  { error: "give options such as { baseUrl, keyVariable }, or a function that makes a model." },
);
