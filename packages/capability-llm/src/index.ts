export { type AiSdkModel, fromAiSdk, isAiSdkModel } from "./ai-sdk/ai-sdk-model.ts";
export { localIdFrom } from "./local/model-source.ts";
export { executeModelTask, type ModelKit } from "./model-executor.ts";
export { type ParserName, parsers } from "./parsing/parsers.ts";
export { loadPriceList, type PriceList } from "./pricing/price-list.ts";
export { tariffAt } from "./pricing/tariff.ts";
export { credentialsIn } from "./providers/credentials.ts";
export {
  configOf,
  providerNames,
  type Resolved,
  resolveEmbedder,
  resolveModel,
  type ServerOptions,
} from "./providers/resolve-model.ts";
