// The options of one model and of a user's server, each as a type and as the schema that checks it in code and YAML.
import type { ActionParser, CredentialRef, Price } from "@agent/contracts";
import { amount, count, credentialRef, flag, port, positive, withoutUndefined } from "@agent/contracts/options";
import * as z from "zod";
import { type ParserName, parsers } from "../parsing/parsers.ts";
import { type OutputSupport, outputSupports } from "../wire/quirks.ts";
import { type ProtocolName, protocols } from "./protocols.ts";

/** How replies are read: the name of a built-in parser, or your own `ActionParser`. */
export type Parser = ParserName | ActionParser;

/** A model of a built-in provider, or of one that the runtime's `providers` adds. */
export type ModelConfig = {
  /** Who serves the model: a built-in name such as `openai` or `local`, or a key of the runtime's `providers`. */
  provider: string;
  /** The provider's name for the model. */
  id: string;
  /**
   * The server's address, with its version, as in `http://localhost:8000/v1`. Default: the one in the vendor's
   * variable, such as `OPENAI_BASE_URL`, or else the provider's.
   */
  baseUrl?: string;
  /** The key to send. Default: the value of the provider's environment variable, such as `OPENAI_API_KEY`. */
  apiKey?: string;
  /** HTTP headers to add to every request. */
  headers?: Record<string, string>;
  /** The wire protocol that the server speaks. Default: the provider's. */
  protocol?: ProtocolName;
  /** How much of an output schema the server can enforce. Default: the provider's. */
  structuredOutput?: OutputSupport;
  /** Whether to ask for the reply as a stream, so that its text can be shown as it comes. Default: true. */
  stream?: boolean;
  /** Whether to ask for prompt caching, at vendors that cache only when asked. Default: true. */
  cache?: boolean;
  /**
   * The most tokens that the model takes. It decides when a history is compacted, and how much memory a local model
   * reserves. Default: what the price list says, or else its family's. Ollama is asked, and a local model has 8,192.
   */
  contextWindow?: number;
  /** How long the server may send nothing before the attempt fails. Default: 2 minutes. */
  idleTimeoutMs?: number;
  /** How long one attempt may take in all. Default: 10 minutes. */
  timeoutMs?: number;
  /**
   * What the model's tokens cost. Default: the runtime's `prices`, then the charge that the server states, then the
   * price list that comes with Belay.
   */
  price?: Price;
};

/** A provider that the user adds: a server that speaks one of the protocols. */
export type ServerOptions = Pick<ModelConfig, "protocol" | "structuredOutput" | "headers" | "apiKey"> & {
  /** The server's address, with its version, as in `http://localhost:8000/v1`. */
  baseUrl: string;
  /** The name of the environment variable that holds the server's key. */
  keyVariable?: string;
};

/** A key and headers as a user gives them, where each may be a credential of the run's scope and user. */
type OwnAccess = {
  /**
   * The key to send, or `{ credential: name }` for the run's own. Default: the value of the provider's environment
   * variable, such as `OPENAI_API_KEY`.
   */
  apiKey?: string | CredentialRef;
  /** HTTP headers to add to every request. A value may be `{ credential: name }`. */
  headers?: Record<string, string | CredentialRef>;
};

/** A `ModelConfig` whose credentials are still to be fetched. */
export type ModelOptions = Omit<ModelConfig, keyof OwnAccess> & OwnAccess;

/** `ServerOptions` whose credentials are still to be fetched. */
export type ProviderOptions = Omit<ServerOptions, keyof OwnAccess> & OwnAccess;

export const priceSchema = z.strictObject({
  inputPerMTok: amount,
  outputPerMTok: amount,
  cachedInputPerMTok: amount.optional(),
  cacheWritePerMTok: amount.optional(),
});

const parserNames = Object.keys(parsers) as ParserName[];

export const parserSchema = z.union([z.enum(parserNames), port<ActionParser>("an ActionParser", "parse")], {
  error: `give ${parserNames.join(", ")}, or an ActionParser with a parse method.`,
});

const textOrCredential = z.union([z.string(), credentialRef], { error: "give text, or { credential: name }." });

const server = {
  apiKey: textOrCredential.optional(),
  headers: z.record(z.string(), textOrCredential).optional(),
  protocol: z.enum(Object.keys(protocols) as ProtocolName[]).optional(),
  structuredOutput: z.enum(outputSupports).optional(),
};

/** The options that hold for any model, even one that makes its own requests. */
export const aiSdkOptions = z.strictObject({
  cache: flag.optional(),
  contextWindow: count.optional(),
  idleTimeoutMs: positive.optional(),
  timeoutMs: positive.optional(),
  price: priceSchema.optional(),
});

export const modelConfig = z
  .strictObject({
    provider: z.string().min(1),
    id: z.string().min(1),
    baseUrl: z.string().optional(),
    ...server,
    stream: flag.optional(),
    ...aiSdkOptions.shape,
    parser: parserSchema.optional(),
  })
  .transform(withoutUndefined);

export const serverSchema = z.strictObject({
  baseUrl: z.string(),
  keyVariable: z.string().min(1).optional(),
  ...server,
});
