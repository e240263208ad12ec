import { BelayError, isBelayError } from "@agent/contracts";

const howToNameAModel =
  'To use another model, set the agent\'s "model" (or pass --model) to local/<path to a .gguf file>, ' +
  'local/<owner>/<repository> on Hugging Face, or a hosted <provider>/<id>. With "auto", a vendor\'s key is enough.';

/**
 * The error for a local model that cannot be obtained or run. `reason` is whole sentences, or a line that ends in a
 * command. Advice on naming another model is added to it.
 */
export function unavailable(reason: string, cause?: unknown): BelayError {
  return new BelayError("model_unavailable", `${reason}${reason.endsWith("\n") ? "" : " "}${howToNameAModel}`, {
    cause,
  });
}

/**
 * The error for a repository that the hub will not serve. After this failure, and no other, the next default model is
 * tried.
 */
export function refused(repo: string, status: number): BelayError {
  const hint = status === 404 ? "Check its name." : "Check its name, and set HF_TOKEN if it is private or gated.";
  return unavailable(`The model hub refused ${repo} (${status}). ${hint}`, { refusedWith: status });
}

/** The status of an error made by `refused`. */
export function refusalStatus(error: unknown): number | undefined {
  return isBelayError(error) ? (error.cause as { refusedWith?: number } | undefined)?.refusedWith : undefined;
}

/** What an error made by `unavailable` says, without its advice on naming a chat model. */
export function reasonOf(error: unknown): string | undefined {
  return isBelayError(error) ? error.message.replace(howToNameAModel, "").trim() : undefined;
}
