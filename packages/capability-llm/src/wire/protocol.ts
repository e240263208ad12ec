import type { FittedRequest } from "./fit-request.ts";
import type { ReplyBuilder } from "./reply-builder.ts";
import type { Fill } from "./stand-ins.ts";
import type { Target } from "./target.ts";

/**
 * Writes a request's body. `prefix` is a hash of the conversation, for a vendor whose reasoning signatures depend on
 * it. The request may hold stand-ins for attachments, and `fill` gives what a text with those will be sent as.
 */
export type RequestWriter = (request: FittedRequest, fill: Fill) => { body: string; prefix?: string };

type ReplyClass = new (...inputs: ConstructorParameters<typeof ReplyBuilder>) => ReplyBuilder;

/** All that differs between wire protocols. Transport, framing, errors and usage on failure are shared. */
export type Protocol = {
  /** The endpoint's path and query, after the base URL. */
  path(target: Target): string;
  /** The headers that every request carries, including the one for the key. */
  headers(apiKey: string | undefined): Record<string, string>;
  /** Set if servers of this protocol also offer OpenAI's `/embeddings`. */
  hasEmbeddings?: true;
  /** The property keys that its servers refuse in a schema, unless a quirk says otherwise. */
  refusedKeys?: RegExp;
  /** Makes the function that writes requests. It is called once for each model, so that function may keep a cache. */
  writer(target: Target): RequestWriter;
  /** The class that builds the reply to one request. */
  Reply: ReplyClass;
};
