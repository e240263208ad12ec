import type { ModelKit } from "@agent/capability-llm";
import { type Models, modelsSchema, type OneModel } from "@agent/capability-llm";
import { BelayError, canonicalJson, ignoreRejection, type Json } from "@agent/contracts";
import { check } from "@agent/contracts/options";
import type { AgentPlan, ModelChoice, ModelPlan, RouteContext } from "@agent/orchestration";
import type { AgentOptions } from "../options/agent-options.ts";
import { isModelObject, type ModelFactory, type WiredModel } from "./model-factory.ts";

export type WiredModels = Pick<AgentPlan, "choice" | "choiceNamed" | "summarizer"> & {
  modelFor(key: string): ModelKit | undefined;
};

type Entry = ModelPlan & WiredModel;

/** How many of a function's choices are kept ready. Making a model again costs only its caches. */
const mostKept = 256;

/** An agent's models: a fixed list, or a function's choice for each run. */
export async function wireModels(
  { model, parser }: AgentOptions,
  forSummaries: OneModel | undefined,
  factory: ModelFactory,
): Promise<WiredModels> {
  const table = new ModelTable();
  const fixed = async (choices: readonly OneModel[]): Promise<Entry[]> => {
    const made = choices.map((one) => factory.makeConfigured(one, parser));
    if (made.some(({ priceListId }) => priceListId !== undefined)) await factory.loadPriceList();
    return made.map((wired) => table.add(factory.listed(wired)));
  };
  const models = typeof model === "function" ? [] : await fixed(listOf(model));
  const [summarizer] = await fixed(forSummaries === undefined ? [] : [forSummaries]);
  const modelFor = (key: string): ModelKit | undefined => table.get(key);
  const choiceNamed = (name: string): ModelChoice => {
    const own = models.find(({ provider, id }) => `${provider}/${id}` === name);
    return { models: [own ?? table.add(factory.named(name, parser))] };
  };
  if (typeof model !== "function") return { choice: { models }, choiceNamed, summarizer, modelFor };

  await factory.loadPriceList();
  const kept = new Map<string, ModelChoice>();
  const choose = (context: RouteContext, route?: Json): ModelChoice => {
    const choices = listOf(checked(route ?? model(context)));
    const make = (): ModelPlan[] => choices.map((one) => table.add(factory.make(one, parser)));
    if (!choices.every(isPlain)) return { models: make() };
    const text = canonicalJson(choices);
    const known = kept.get(text) ?? {
      models: make(),
      route: choices.some(mayHoldCredential) ? undefined : JSON.parse(text),
    };
    if (kept.size >= mostKept) kept.clear();
    kept.set(text, known);
    return known;
  };
  return { choice: choose, choiceNamed, summarizer, modelFor };
}

/** Models by key. It keeps none alive: a function may make a new one for each run, whose driver holds it meanwhile. */
class ModelTable {
  readonly #entries = new Map<string, WeakRef<Entry>>();
  readonly #gone = new FinalizationRegistry<string>((key) => this.#entries.delete(key));
  #count = 0;

  add(wired: WiredModel): Entry {
    const name = `${wired.provider}/${wired.id}`;
    const entry = { ...wired, key: this.#entries.has(name) ? `${name}#${++this.#count}` : name };
    this.#entries.set(entry.key, new WeakRef(entry));
    this.#gone.register(entry, entry.key);
    return entry;
  }

  get(key: string): Entry | undefined {
    return this.#entries.get(key)?.deref();
  }
}

function checked(choice: unknown): Models {
  if (ignoreRejection(choice)) {
    throw new BelayError(
      "invalid_config",
      "its model function cannot be async. Look things up first, and pass them as the run's data.",
    );
  }
  return check(modelsSchema, choice, "what its model function returned");
}

function listOf(models: Models): readonly OneModel[] {
  return Array.isArray(models) ? models : [models as OneModel];
}

function isPlain(choice: OneModel): boolean {
  return typeof choice === "string" || (!isModelObject(choice) && typeof choice.parser !== "object");
}

function mayHoldCredential(choice: OneModel): boolean {
  if (typeof choice === "string" || isModelObject(choice)) return false;
  return choice.apiKey !== undefined || choice.headers !== undefined || !isPlainAddress(choice.baseUrl);
}

/** Some gateways take a token as a step of the path. */
function isPlainAddress(baseUrl: string | undefined): boolean {
  return baseUrl === undefined || /^https?:\/\/[^/@?]+(\/([a-z-]{1,15}|v\d\w{0,6}))*\/?$/.test(baseUrl);
}
