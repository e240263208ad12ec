import type { OneModel, Parser } from "@agent/capability-llm";
import { configOf } from "@agent/capability-llm";
import { isBelayError, type Model } from "@agent/contracts";
import { isModelObject, ModelFactory, type WiredModel } from "./model-factory.ts";

export const standIn: Model = {
  provider: "none",
  id: "none",
  price: { inputPerMTok: 0, outputPerMTok: 0 },
  generate: () => Promise.reject(new Error("A check calls no model.")),
};

/** Makes models that have their names, windows and prices, need no key, and cannot be called. */
export class OfflineFactory extends ModelFactory {
  override make(choice: OneModel, parser?: Parser): WiredModel {
    // These depend on the machine, or stand in for a real one in tests.
    if (isModelObject(choice) || choice === "auto") return super.make(standIn);
    try {
      const config = configOf(choice, process.env);
      const withKey = config.provider === "local" ? config : { ...config, apiKey: "none" };
      return { ...super.make(withKey, parser), model: standIn };
    } catch (error) {
      if (isBelayError(error)) return super.make(standIn);
      throw error;
    }
  }
}
