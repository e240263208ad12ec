import { hash } from "node:crypto";
import {
  type AiSdkModel,
  byCredential,
  configOf,
  credentialsIn,
  familyWindow,
  fromAiSdk,
  isAiSdkModel,
  loadPriceList,
  type ModelConfig,
  type ModelKit,
  type ModelOptions,
  modelObjectSchema,
  type OneModel,
  type Parser,
  type PriceList,
  type Provider,
  parsers,
  type Resolved,
  resolveEmbedder,
  resolveModel,
  type ServerOptions,
  tariffAt,
} from "@agent/capability-llm";
import { BelayError, type Credentials, type Embedder, type Model, ownerOfMemories } from "@agent/contracts";
import { check } from "@agent/contracts/options";
import type { ModelPlan } from "@agent/orchestration";
import type { RuntimeOptions } from "../options/runtime-options.ts";

/**
 * A model with its parser, price and limits. `priceListId` is present until the price list has been consulted for it.
 */
export type WiredModel = Omit<ModelPlan, "key"> & ModelKit & Pick<Resolved, "priceListId">;

/**
 * Makes a runtime's models from its `providers` and `prices`. Each configured credential that it finds goes to
 * `onSecrets`, to be redacted.
 */
export class ModelFactory {
  readonly #options: Pick<RuntimeOptions, "providers" | "prices">;
  readonly #baseDir: string;
  readonly #onSecrets: (secrets: string[]) => void;
  readonly #credentials: Credentials | undefined;
  /** The agents' own models by `provider/id`, as their options give them. */
  readonly #configured = new Map<string, OneModel>();
  #priceList: PriceList | undefined;

  constructor(
    options: Pick<RuntimeOptions, "providers" | "prices">,
    baseDir: string,
    onSecrets: (secrets: string[]) => void,
    credentials?: Credentials,
  ) {
    this.#options = options;
    this.#baseDir = baseDir;
    this.#onSecrets = onSecrets;
    this.#credentials = credentials;
  }

  /** Loading the price list takes some 80 ms, so this is called only if a model may need it. */
  async loadPriceList(): Promise<void> {
    this.#priceList ??= await loadPriceList();
  }

  make(choice: OneModel, agentParser: Parser = "auto"): WiredModel {
    const { config, withOwn } = isModelObject(choice)
      ? {}
      : this.#byCredential(configOf(choice, process.env), (own, keyName) => this.#resolve(own, keyName).model);
    // The credentials are registered before a user's provider runs, because an error that it throws may quote them.
    if (config && typeof this.#ownProvider(config.provider) === "function") this.#onSecrets(credentialsIn(config));
    const resolved = config ? this.#resolve(config) : wrapped(choice as Model | AiSdkModel);
    const { model, secrets, priceListId, statesCost, baseUrl = config?.baseUrl } = resolved;
    this.#onSecrets(secrets);
    const { provider, id } = model;
    const parser = (config && "parser" in config && (config.parser as Parser)) || agentParser;
    const { prices = {} } = this.#options;
    const inPrices = prices[`${config?.provider ?? provider}/${config?.id ?? id}`] ?? prices[`${provider}/${id}`];
    // A local model's own price is only a default of zero.
    const price = config?.price ?? (provider === "local" ? (inPrices ?? model.price) : (model.price ?? inPrices));
    return this.listed({
      provider,
      id,
      model,
      ...(withOwn && { withOwn, hasOwnKey: true as const }),
      // The endpoint is stored in the journal as a hash, because an address can hold a credential.
      endpoint: baseUrl && hash("sha256", baseUrl, "hex").slice(0, 8),
      parser: typeof parser === "string" ? parsers[parser] : parser,
      contextWindow: config?.contextWindow ?? model.contextWindow,
      timeoutMs: config?.timeoutMs ?? model.timeoutMs,
      price,
      tariff: price && tariffAt(price),
      priceListId,
      statesCost,
    });
  }

  /** Like `make`, for a model that an agent lists. `named` then finds it. */
  makeConfigured(choice: OneModel, agentParser?: Parser): WiredModel {
    const made = this.make(choice, agentParser);
    const name = `${made.provider}/${made.id}`;
    if (!this.#configured.has(name)) this.#configured.set(name, choice);
    return made;
  }

  /** The model of this name. One that an agent lists keeps its options, such as its address and key. */
  named(name: string, agentParser?: Parser): WiredModel {
    return this.make(this.#configured.get(name) ?? name, agentParser);
  }

  /** Fills in what the user has not said from the price list, once that is loaded, or else from the model's family. */
  listed(wired: WiredModel): WiredModel {
    const { priceListId, ...model } = wired;
    const isHosted = priceListId !== undefined;
    if (isHosted && !this.#priceList) return wired;
    const { price, tariff, contextWindow: listed } = (isHosted && this.#priceList?.(priceListId, model.id)) || {};
    const contextWindow = model.contextWindow ?? listed ?? familyWindow(model.id, { isHosted });
    return { ...model, contextWindow, ...(!model.price && { price, tariff }) };
  }

  embedder(choice: string | ModelOptions): Embedder {
    const { provider } = configOf(choice, {});
    if (typeof this.#ownProvider(provider) === "function") {
      throw new BelayError(
        "invalid_config",
        `Provider "${provider}" makes chat models. For embeddings, give a server's options or an Embedder.`,
      );
    }
    const { config, withOwn } = this.#byCredential(
      configOf(choice === "auto" ? "local" : choice, process.env),
      (own, keyName) => resolveEmbedder(own, this.#resolver(keyName)).embedder,
    );
    const { embedder, secrets } = resolveEmbedder(config, this.#resolver());
    this.#onSecrets(secrets);
    if (!withOwn) return embedder;
    const { signal } = new AbortController();
    const embedFor = (scope: string, texts: readonly string[]): Promise<number[][]> =>
      withOwn(ownerOfMemories(scope), signal, (own) => own.embed(texts));
    return { id: embedder.id, embed: (texts) => embedFor("", texts), embedFor };
  }

  #byCredential<Made>(
    options: ModelOptions,
    make: (config: ModelConfig, keyName: string) => Made,
  ): ReturnType<typeof byCredential<Made>> {
    const own = this.#ownProvider(options.provider);
    const provider = typeof own === "function" ? undefined : own;
    return byCredential(options, { provider, credentials: this.#credentials }, make);
  }

  /**
   * What capability-llm needs to resolve a name. The cast is safe because providers that are functions are handled
   * before this is used, and a config overrides each credential of its provider's.
   */
  #resolver(keyName?: string): Parameters<typeof resolveModel>[1] {
    return {
      env: process.env,
      keyName,
      baseDir: this.#baseDir,
      servers: this.#options.providers as Record<string, ServerOptions>,
    };
  }

  /** What the runtime's `providers` option holds under this name, if anything. */
  #ownProvider(name: string): Provider | undefined {
    const { providers = {} } = this.#options;
    return Object.hasOwn(providers, name) ? providers[name] : undefined;
  }

  #resolve(config: ModelConfig, keyName?: string): Resolved {
    const own = this.#ownProvider(config.provider);
    if (typeof own === "function") {
      const made = check(modelObjectSchema, own(config), `What provider "${config.provider}" returned`);
      const { cache, idleTimeoutMs } = config;
      return wrapped(isAiSdkModel(made) ? fromAiSdk(made, { cache, idleTimeoutMs }) : made);
    }
    return resolveModel(config, this.#resolver(keyName));
  }
}

export { ownerOfMemories };

export function isModelObject(choice: OneModel): choice is Model | AiSdkModel {
  return typeof choice === "object" && ("generate" in choice || isAiSdkModel(choice));
}

function wrapped(given: Model | AiSdkModel): Resolved {
  const model = "generate" in given ? given : fromAiSdk(given);
  return { model, secrets: [], priceListId: (model as { priceListId?: string }).priceListId };
}
