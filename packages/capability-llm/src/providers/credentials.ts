import { basicLogin, percentDecoded } from "@agent/contracts";
import type { ModelConfig } from "./model-config.ts";

/**
 * Every value in a config that may be a credential, in each form in which a server could echo it, so that it can be
 * redacted.
 */
export function credentialsIn({ apiKey, headers = {}, baseUrl = "" }: Partial<ModelConfig>): string[] {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  const fields = [...Object.entries(headers), ...(url?.searchParams ?? [])]
    .filter(([field]) => /auth|key|token|secret|cookie|password|^(code|sig|signature)$/i.test(field))
    .map(([, value]) => value.replace(/^(Bearer|Basic) /i, ""));
  const login = url?.password ? [url.password, percentDecoded(url.password), basicLogin(url) ?? ""] : [];
  return [apiKey ?? "", ...login, ...fields];
}
