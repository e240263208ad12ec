import type { AgentOptions, ClientRequest, RequestOptions } from "node:http";
import { basicLogin } from "@agent/contracts";
import { cached } from "../cached.ts";

export type Connector = (url: URL, options: RequestOptions) => ClientRequest;

const connectors = new Map<string, Promise<Connector>>();

/**
 * The function that opens requests for this URL's scheme and proxy, made on first use. It uses `node:http`, because
 * `fetch` costs about twice the CPU for each request and has no proxy support on Node 20.
 */
export function connectorFor({ protocol }: URL, proxy: URL | undefined): Promise<Connector> {
  const key = proxy ? protocol + proxy.href : protocol;
  const connector = connectors.get(key) ?? load(protocol === "https:", proxy);
  connectors.set(key, connector);
  return connector;
}

async function load(isSecure: boolean, proxy: URL | undefined): Promise<Connector> {
  if (!proxy) return withUrlLogin(requester(isSecure));
  return withUrlLogin(isSecure ? await tunnelled(proxy) : forwarded(proxy));
}

/**
 * Sends the user name and password in a URL as Basic authorisation. Node could do that itself, but throws if they hold
 * a bare `%`.
 */
function withUrlLogin(connector: Connector): Connector {
  return (url, options) => {
    const login = basicLogin(url);
    if (!login) return connector(url, options);
    return connector(url, { ...options, headers: { authorization: `Basic ${login}`, ...options.headers } });
  };
}

/**
 * Node's default agent keeps only 256 idle connections. With more runs than that, the others would reconnect at every
 * step.
 */
const maxFreeSockets = 4096;

function requester(isSecure: boolean): Connector {
  // Importing `node:http` would read all of its getters, one of which loads the whole of `fetch`.
  const { request, Agent, globalAgent } = isSecure
    ? process.getBuiltinModule("node:https")
    : process.getBuiltinModule("node:http");
  const agent = new Agent({ ...(globalAgent as { options?: AgentOptions }).options, keepAlive: true, maxFreeSockets });
  // Only the needed fields are passed. Node copies the options several times for each request, and a URL object would
  // add a dozen fields.
  return (url, options) => {
    const { hostname, port, path } = hostAndPath(url);
    return request({ agent, hostname, port, path, ...options });
  };
}

const hostAndPath = cached(({ hostname, port, pathname, search }: URL) => ({
  hostname: hostname.replace(/^\[|\]$/g, ""),
  port,
  path: pathname + search,
}));

async function tunnelled(proxy: URL): Promise<Connector> {
  const [{ request }, { checkServerIdentity }, { TunnelAgent }] = await Promise.all([
    import("node:https"),
    import("node:tls"),
    import("./tunnel-agent.ts"),
  ]);
  const agent = new TunnelAgent(proxy, { keepAlive: true });
  return (url, options) => {
    const place = hostAndPath(url);
    return request({
      ...place,
      ...options,
      agent,
      // Without this, the agent reads the stack trace to decide whether to use TLS.
      protocol: "https:",
      // By default, the certificate of a server at an IP address would be checked against "localhost".
      checkServerIdentity: (_, certificate) => checkServerIdentity(place.hostname, certificate),
    });
  };
}

/** Plain HTTP goes to the proxy itself, with the whole address as its path. */
function forwarded(proxy: URL): Connector {
  const request = requester(proxy.protocol === "https:");
  const origin = new URL(proxy.origin);
  const login = basicLogin(proxy);
  return (url, options) => {
    const headers = { ...options.headers, host: url.host, ...(login && { "proxy-authorization": `Basic ${login}` }) };
    return request(origin, { ...options, headers, path: url.origin + url.pathname + url.search });
  };
}
