// The forms in which a user can name a model or add a provider, with the schemas that check them.
import type { Model } from "@agent/contracts";
import { callback, port } from "@agent/contracts/options";
import * as z from "zod";
import { type AiSdkModel, isAiSdkModel } from "../ai-sdk/ai-sdk-model.ts";
import {
  type ModelConfig,
  type ModelOptions,
  modelConfig,
  type Parser,
  type ProviderOptions,
  serverSchema,
} from "./model-config.ts";

/** One model: `provider/id`, `local`, `auto`, a config, an AI SDK language model, or your own `Model`. */
export type OneModel =
  | string
  | (ModelOptions & {
      /** How this model's replies are read. It overrides the agent's `parser`. */
      parser?: Parser;
    })
  | Model
  | AiSdkModel;

/** One model, or a list whose later models are fallbacks for the earlier ones. */
export type Models = OneModel | readonly OneModel[];

/** A server that speaks one of the protocols, or a function that makes a model from the config that names it. */
export type Provider = ProviderOptions | ((config: ModelConfig) => Model | AiSdkModel);

const ownModel = port<Model>("a Model", "generate").refine(
  (model) => typeof model.provider === "string" && typeof model.id === "string",
  "a Model needs a provider and an id.",
);

const aiSdkModel = z.custom<AiSdkModel>(isAiSdkModel);

export const modelObjectSchema = z.union([ownModel, aiSdkModel], {
  error: "give a Model or an AI SDK language model.",
});

const error = 'give "provider/id", "local", "auto", or options such as { provider, id, baseUrl }.';
const alternatives = [z.string().min(1), ownModel, aiSdkModel, modelConfig] as const;

export const oneModelSchema: z.ZodType<OneModel> = z.union(alternatives, { error });

const list = z.array(oneModelSchema).min(1);

export const modelsSchema: z.ZodType<Models> = z.union([...alternatives, list], { error });

/** Also takes a function that chooses the models. The caller gives its type, since this layer knows nothing of runs. */
export function modelsOrRouterSchema<Router>(): z.ZodType<Models | Router> {
  return z.union([...alternatives, list, callback<Router>()], { error });
}

export const providerSchema: z.ZodType<Provider> = z.union(
  [callback<Extract<Provider, CallableFunction>>(), serverSchema],
  { error: "give options such as { baseUrl, keyVariable }, or a function that makes a model." },
);
