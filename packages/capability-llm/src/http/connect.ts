import type { AgentOptions, ClientRequest, RequestOptions } from "node:http";
import { urlToHttpOptions } from "node:url";
import { cached } from "../wire/json-text.ts";

export type Connector = (url: URL, options: RequestOptions) => ClientRequest;

const connectors = new Map<string, Promise<Connector>>();

/** `node:http`, because `fetch` costs about twice the CPU for each request and knows no proxy. Loaded on first use. */
export function connectorFor({ protocol }: URL, proxy: URL | undefined): Promise<Connector> {
  const key = proxy ? protocol + proxy.href : protocol;
  const connector = connectors.get(key) ?? load(protocol === "https:", proxy);
  connectors.set(key, connector);
  return connector;
}

async function load(isSecure: boolean, proxy: URL | undefined): Promise<Connector> {
  if (!proxy) return requester(isSecure);
  return isSecure ? tunnelled(proxy) : forwarded(proxy);
}

/** Node's own agent keeps 256 idle connections, so more runs than that would connect again at every step. */
const maxFreeSockets = 4096;

function requester(isSecure: boolean): Connector {
  // Importing `node:http` would read all of its getters, one of which loads the whole of `fetch`.
  const { request, Agent, globalAgent } = isSecure
    ? process.getBuiltinModule("node:https")
    : process.getBuiltinModule("node:http");
  const agent = new Agent({ ...(globalAgent as { options?: AgentOptions }).options, keepAlive: true, maxFreeSockets });
  // Node copies its options several times for each request, and a URL would bring a dozen.
  return (url, options) => {
    const { hostname, port, auth, path } = placeOf(url);
    return request({ agent, hostname, port, auth, path, ...options });
  };
}

const placeOf = cached(urlToHttpOptions);

async function tunnelled(proxy: URL): Promise<Connector> {
  const [{ request }, { checkServerIdentity }, { HttpsProxyAgent }] = await Promise.all([
    import("node:https"),
    import("node:tls"),
    import("https-proxy-agent"),
  ]);
  const agent = new HttpsProxyAgent(proxy, { keepAlive: true });
  // The agent would check the certificate of an IP address against "localhost".
  return (url, options) =>
    request(url, {
      ...options,
      agent,
      checkServerIdentity: (_, certificate) => checkServerIdentity(url.hostname.replace(/^\[|\]$/g, ""), certificate),
    });
}

/** Plain HTTP goes to the proxy itself, with the whole address as its path. */
function forwarded(proxy: URL): Connector {
  const request = requester(proxy.protocol === "https:");
  const origin = new URL(proxy.origin);
  const login = basicLogin(proxy);
  return (url, options) => {
    const own = basicLogin(url);
    const headers = {
      ...(own && { authorization: own }),
      ...options.headers,
      host: url.host,
      ...(login && { "proxy-authorization": login }),
    };
    return request(origin, { ...options, headers, path: url.origin + url.pathname + url.search });
  };
}

function basicLogin({ username, password }: URL): string | undefined {
  if (username === "" && password === "") return undefined;
  return `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64")}`;
}
