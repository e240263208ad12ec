import { anthropicRefuses, llamaCppRefuses } from "../schemas/key-aliases.ts";
import { type AddressVariables, asItIs, ollamaUrl, withPath } from "./address.ts";
import {
  claudeModels,
  dashScopeModels,
  deployedModel,
  geminiModels,
  kimiModels,
  type ModelQuirks,
  moonshotRules,
  openAiModels,
  responsesOnly,
  type VendorQuirks,
} from "./quirks.ts";

/** A vendor or a server. It speaks Chat Completions unless its quirks name another protocol. */
export type Preset = {
  baseUrl?: string;
  /**
   * The variables that override `baseUrl`. Where a vendor has several clients, a function chooses them by the variable
   * that gave the key.
   */
  addressVariables?: AddressVariables | ((keyVariable: string | undefined) => AddressVariables);
  /** Variables that, if true, send the vendor's own client to a service that this preset does not speak to. */
  divertingVariables?: string[];
  /** What an error tells the user to set when no `baseUrl` is found. */
  baseUrlAdvice?: string;
  /**
   * The environment variables that may hold the key. The first that is set is used. If none is set, the model is
   * refused, unless `keyIsOptional`.
   */
  keyVariables?: string[];
  keyIsOptional?: true;
  /** The header that carries the key, if it is not the protocol's usual one. */
  keyHeader?: string;
  headers?: Record<string, string>;
  /** The model that `auto` takes when the first of `keyVariables` is set. */
  defaultId?: string;
  /** The provider's name in the price list. */
  priceListId?: string;
  /** Each reply states its charge, so a cost limit needs no price. */
  statesCost?: true;
  quirks?: VendorQuirks;
  models?: ModelQuirks;
  /** The model that an id stands for, where users choose the ids. Its result is what `models` is matched against. */
  modelOf?: (id: string) => string;
};

const openAi: VendorQuirks = {
  structuredOutput: "schema-with-tools",
  strictOutput: true,
  outputCapField: "max_completion_tokens",
  stop: false,
};

/**
 * These servers enforce a schema with a grammar, which would keep the model from calling a tool. So they get one only
 * when no tools are offered.
 */
const selfHosted: VendorQuirks = { structuredOutput: "schema", turns: "alternating" };

/** DashScope's variables name its native API. The one that is compatible with OpenAI's is on the same server. */
const dashScopeUrl = withPath("/compatible-mode/v1", /\/api\/v1$/);

/** The built-in providers, by name. The model `auto` takes the first of them whose key is set. */
export const presets: Record<string, Preset> = {
  "openai-compatible": {
    addressVariables: { BELAY_BASE_URL: asItIs },
    baseUrlAdvice: "set BELAY_BASE_URL, as in http://localhost:8000/v1",
  },
  openai: {
    baseUrl: "https://api.openai.com/v1",
    addressVariables: { OPENAI_BASE_URL: asItIs },
    keyVariables: ["OPENAI_API_KEY"],
    defaultId: "gpt-5.4-mini",
    priceListId: "openai",
    quirks: { ...openAi, protocol: "responses", cache: "key" },
    models: openAiModels,
  },
  anthropic: {
    baseUrl: "https://api.anthropic.com/v1",
    addressVariables: { ANTHROPIC_BASE_URL: withPath("/v1") },
    keyVariables: ["ANTHROPIC_API_KEY"],
    defaultId: "claude-haiku-4-5",
    priceListId: "anthropic",
    quirks: {
      protocol: "anthropic",
      structuredOutput: "schema-with-tools",
      temperature: "unless-thinking",
      forcedChoice: "unless-thinking",
    },
    models: claudeModels,
  },
  google: {
    baseUrl: "https://generativelanguage.googleapis.com/v1beta",
    addressVariables: { GOOGLE_GEMINI_BASE_URL: withPath("/v1beta") },
    divertingVariables: ["GOOGLE_GENAI_USE_VERTEXAI", "GOOGLE_GENAI_USE_ENTERPRISE"],
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"],
    defaultId: "gemini-flash-latest",
    priceListId: "google",
    quirks: { protocol: "gemini", structuredOutput: "schema-with-tools" },
    models: geminiModels,
  },
  deepseek: {
    baseUrl: "https://api.deepseek.com",
    keyVariables: ["DEEPSEEK_API_KEY"],
    defaultId: "deepseek-flash",
    priceListId: "deepseek",
    // DeepSeek's models think by default, and refuse a forced tool choice while they do.
    quirks: { structuredOutput: "json", needsReasoning: true, forcedChoice: "no" },
  },
  mistral: {
    baseUrl: "https://api.mistral.ai/v1",
    keyVariables: ["MISTRAL_API_KEY"],
    defaultId: "mistral-small-latest",
    priceListId: "mistral",
    quirks: {
      structuredOutput: "schema",
      asksForUsage: false,
      requiredChoice: "any",
      turns: "bridged",
      documentUrls: true,
    },
  },
  groq: {
    baseUrl: "https://api.groq.com/openai/v1",
    addressVariables: { GROQ_BASE_URL: withPath("/openai/v1") },
    keyVariables: ["GROQ_API_KEY"],
    defaultId: "openai/gpt-oss-20b",
    priceListId: "groq",
    quirks: { structuredOutput: "json" },
    models: [[/gpt-oss|kimi|llama-4/, { structuredOutput: "schema" }]],
  },
  openrouter: {
    baseUrl: "https://openrouter.ai/api/v1",
    addressVariables: { OPENROUTER_BASE_URL: asItIs },
    keyVariables: ["OPENROUTER_API_KEY"],
    defaultId: "openrouter/auto",
    priceListId: "openrouter",
    statesCost: true,
    quirks: { structuredOutput: "schema" },
    models: [
      [/^~?anthropic\//, { cache: "marks", forcedChoice: "unless-thinking" }],
      [/^~?anthropic\/claude-(?!3|\w+-4|\w+-5$|haiku-5)/, { forcedChoice: "no" }],
      [/^~?openai\/(gpt-[4-9]|o\d)/, { structuredOutput: "schema-with-tools", strictOutput: true }],
      // These may be served by their makers, who refuse a forced tool choice while they think.
      [/^~?(moonshotai\/kimi-(?!k2(-\d|$))|qwen\/(qwen(3\.|[4-9])|qwq|.*thinking))/, { forcedChoice: "no" }],
      // A router may choose Claude.
      [/^openrouter\//, { refusedKeys: anthropicRefuses }],
    ],
  },
  qwen: {
    baseUrl: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
    addressVariables: {
      DASHSCOPE_COMPATIBLE_BASE_URL: asItIs,
      DASHSCOPE_BASE_URL: dashScopeUrl,
      DASHSCOPE_HTTP_BASE_URL: dashScopeUrl,
    },
    keyVariables: ["DASHSCOPE_API_KEY", "ALIBABA_API_KEY"],
    defaultId: "qwen-plus",
    quirks: { structuredOutput: "json", forcedChoice: "if-thinking-off" },
    models: dashScopeModels,
  },
  moonshot: {
    baseUrl: "https://api.moonshot.ai/v1",
    keyVariables: ["MOONSHOT_API_KEY"],
    defaultId: "kimi-k3",
    priceListId: "moonshotai",
    quirks: { ...moonshotRules, structuredOutput: "json" },
    models: kimiModels,
  },
  zhipu: {
    baseUrl: "https://api.z.ai/api/paas/v4",
    addressVariables: (key) => ({ [key === "ZHIPUAI_API_KEY" ? "ZHIPUAI_BASE_URL" : "ZAI_BASE_URL"]: asItIs }),
    keyVariables: ["ZAI_API_KEY", "ZHIPUAI_API_KEY", "ZHIPU_API_KEY"],
    defaultId: "glm-5.3",
    priceListId: "zai",
    quirks: { structuredOutput: "json", forcedChoice: "no", noneChoice: false },
    models: [[/^glm-(4\.[7-9]|[5-9])/, { params: { thinking: { type: "enabled", clear_thinking: false } } }]],
  },
  azure: {
    addressVariables: {
      AZURE_OPENAI_ENDPOINT: withPath("/openai/v1", /\/openai$/),
      AZURE_RESOURCE_NAME: (name) => `https://${name}.openai.azure.com/openai/v1`,
    },
    baseUrlAdvice: "set AZURE_OPENAI_ENDPOINT, as in https://my-resource.openai.azure.com",
    keyVariables: ["AZURE_OPENAI_API_KEY", "AZURE_API_KEY"],
    keyHeader: "api-key",
    priceListId: "azure",
    quirks: openAi,
    models: [...openAiModels, ...responsesOnly],
    modelOf: deployedModel,
  },
  ollama: {
    baseUrl: "http://localhost:11434/v1",
    addressVariables: { OLLAMA_HOST: ollamaUrl },
    quirks: { ...selfHosted, forcedChoice: "no", noneChoice: false, llamaCppSchemas: true },
  },
  vllm: {
    baseUrl: "http://localhost:8000/v1",
    keyVariables: ["VLLM_API_KEY"],
    keyIsOptional: true,
    quirks: selfHosted,
  },
  llamacpp: {
    baseUrl: "http://localhost:9931/v1",
    keyVariables: ["LLAMA_API_KEY"],
    keyIsOptional: true,
    quirks: { ...selfHosted, forcedChoice: "may-ignore", llamaCppSchemas: true, refusedKeys: llamaCppRefuses },
  },
};

/** Other names that are accepted for the presets. */
export const aliases: Record<string, string> = {
  gemini: "google",
  dashscope: "qwen",
  zai: "zhipu",
  "llama.cpp": "llamacpp",
};
