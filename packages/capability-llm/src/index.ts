export { type AiSdkModel, fromAiSdk, isAiSdkModel } from "./ai-sdk/ai-sdk-model.ts";
export { localIdFrom } from "./local/model-source.ts";
export { executeModelTask, type ModelKit } from "./model-executor.ts";
export { parsers } from "./parsing/parsers.ts";
export { familyWindow } from "./pricing/family-window.ts";
export { loadPriceList, type PriceList } from "./pricing/price-list.ts";
export { tariffAt } from "./pricing/tariff.ts";
export { byCredential } from "./providers/by-credential.ts";
export { credentialsIn } from "./providers/credentials.ts";
export {
  type ModelConfig,
  type ModelOptions,
  modelConfig,
  type Parser,
  parserSchema,
  priceSchema,
  type ServerOptions,
} from "./providers/model-config.ts";
export * from "./providers/model-options.ts";
export { configOf, providerNames, type Resolved, resolveEmbedder, resolveModel } from "./providers/resolve-model.ts";
