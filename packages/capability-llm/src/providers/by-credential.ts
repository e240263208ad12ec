import { hash } from "node:crypto";
import { type CredentialOwner, type CredentialRef, type Credentials, isCredentialRef } from "@agent/contracts";
import { requiredCredentials, withCredentials } from "@agent/infra";
import type { ModelConfig, ModelOptions, ProviderOptions } from "./model-config.ts";

/** How many credentials' models are kept ready. Making one again costs only its caches. */
const mostKept = 64;

/** Fetches an owner's credentials, and does `work` with what is made of them. Rejects if one cannot be had. */
export type WithOwn<Made> = <Result>(
  owner: CredentialOwner,
  signal: AbortSignal,
  work: (made: Made) => Promise<Result>,
) => Promise<Result>;

/**
 * Splits a model's options into a plain `config` and, if its key or a header is a credential, a way to make the model
 * for each owner. The config then has placeholders, and serves only to check the options and to describe the model.
 * `make` is also given words for the key, to put in an error.
 */
export function byCredential<Made>(
  options: ModelOptions,
  { provider, credentials }: { provider?: ProviderOptions; credentials?: Credentials },
  make: (config: ModelConfig, keyName: string) => Made,
): { config: ModelConfig; withOwn?: WithOwn<Made> } {
  const apiKey = options.apiKey ?? provider?.apiKey;
  const headers = { ...provider?.headers, ...options.headers };
  // No header's name has a space, so the key cannot clash with one.
  const fields: Record<string, string | CredentialRef> =
    apiKey === undefined ? headers : { "api key": apiKey, ...headers };
  const first = Object.values(fields).find(isCredentialRef);
  if (!first) return { config: options as ModelConfig };

  const vault = requiredCredentials(credentials, `Model "${options.provider}/${options.id}"`, first);
  const configWith = ({ "api key": apiKey, ...headers }: Record<string, string>): ModelConfig => ({
    ...options,
    apiKey,
    headers: Object.keys(headers).length > 0 ? headers : undefined,
  });
  const kept = new Map<string, Made>();
  const withOwn: WithOwn<Made> = async (owner, signal, work) => {
    const loan = vault.borrow(owner);
    try {
      const filled = await withCredentials(fields, loan, { signal });
      const key = hash("sha256", JSON.stringify(filled), "base64url");
      const made = kept.get(key) ?? make(configWith(filled), `the credential "${first.credential}"`);
      kept.delete(key);
      kept.set(key, made);
      if (kept.size > mostKept) kept.delete(kept.keys().next().value as string);
      return await work(made);
    } finally {
      loan.end();
    }
  };
  const placeholders = Object.entries(fields).map(([name, value]) => [name, isCredentialRef(value) ? "none" : value]);
  return { config: configWith(Object.fromEntries(placeholders)), withOwn };
}
