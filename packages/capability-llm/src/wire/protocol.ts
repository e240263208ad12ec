import type { Delta } from "@agent/contracts";
import type { FittedRequest } from "./fit-request.ts";
import type { ReplyBuilder } from "./reply-builder.ts";
import type { Target } from "./target.ts";

/** `prefix` is a hash of the conversation, for a vendor that binds its reasoning to one. */
export type Written = { body: string; prefix?: string };

/** All that differs between wire protocols. Transport, framing, errors and usage on failure are shared. */
export type Protocol = {
  /** The endpoint's path and query, after the base URL. */
  path(target: Target): string;
  headers(apiKey: string | undefined): Record<string, string>;
  /** Set if servers of this protocol also offer OpenAI's `/embeddings`. */
  hasEmbeddings?: true;
  /** Called once for a model, so the function that it returns may cache. */
  writer(target: Target): (request: FittedRequest) => Written;
  reader(target: Target, onDelta: (delta: Delta) => void, sent: Written & Pick<FittedRequest, "tools">): ReplyBuilder;
};

export function bearer(apiKey: string | undefined): Record<string, string> {
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}
