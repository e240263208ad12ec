// The environment variables that tell a vendor's own client where its server is. A key that is meant for a gateway
// must go to that gateway, so Belay reads them as that client does.
import { isIPv6 } from "node:net";
import type { Env } from "../env.ts";

/** A server's address, with its version, and the variable that gave it. */
export type Address = { baseUrl: string; variable?: string };

/**
 * The variables that may hold a provider's address. Each has the function that makes a `baseUrl` of its value, and the
 * first that is set is used.
 */
export type AddressVariables = Record<string, (value: string) => string>;

export function addressIn(env: Env, variables: AddressVariables): Address | undefined {
  for (const [variable, toBaseUrl] of Object.entries(variables)) {
    const value = env[variable]?.trim();
    if (value) return { baseUrl: toBaseUrl(value), variable };
  }
  return undefined;
}

export function asItIs(value: string): string {
  return value;
}

/**
 * For a variable to which the vendor's client adds `path`. Other clients expect the path in the value, so it is not
 * added twice. `replaced` matches another ending that `path` takes the place of.
 */
export function withPath(path: string, replaced?: RegExp): (value: string) => string {
  return (value) => {
    if (!URL.canParse(value)) return value;
    const url = new URL(value);
    const given = url.pathname.replace(/\/+$/, "");
    url.pathname = given.endsWith(path) ? given : given.replace(replaced ?? /$/, "") + path;
    return url.href;
  };
}

/** Reads `OLLAMA_HOST`, in which the scheme, the host, the port and the path are each optional. */
export function ollamaUrl(value: string): string {
  const text = value.replace(/^["'\s]+|["'\s]+$/g, "").replace(/^ollama\.com$/, "https://$&");
  const [, scheme, login = "", hostAndPort = "", path] = /^(\w+:\/\/)?([^/]*@)?([^/]*)(.*)$/s.exec(text) ?? [];
  const bracketed = isIPv6(hostAndPort) ? `[${hostAndPort}]` : hostAndPort;
  const [, host = "", port] = /^(.*?)(:\d+)?$/s.exec(bracketed) ?? [];
  // The variable also tells the server where to listen. A server that listens everywhere is reached on loopback.
  const reachable = host.replace(/^(0\.0\.0\.0)?$/, "127.0.0.1").replace(/^\[::\]$/, "[::1]");
  // An address with a scheme has that scheme's default port, and not Ollama's.
  return withPath("/v1")(`${scheme ?? "http://"}${login}${reachable}${port ?? (scheme ? "" : ":11434")}${path}`);
}
